// The built playground, served on loopback, and a user's ways of working it.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { preview } from "vite";
import { BUILD, startBrowser, watchForFaults } from "../../js/tests/support";

const server = await preview({
  root: join(import.meta.dirname, ".."),
  logLevel: "error",
  preview: { port: 0 },
});
export const ADDRESS = server.resolvedUrls?.local[0] ?? "";
export const browser = await startBrowser();
after(() => Promise.all([browser.close(), server.close()]));

export const SCREENSHOTS = join(BUILD, "platforms/web/screenshots");
mkdirSync(SCREENSHOTS, { recursive: true });

const PATIENCE = 1000 * Number(process.env.PATIENCE ?? 60);

export class Site {
  constructor(readonly page: Page) {}

  /** In a browser profile of its own. The test fails if the console gets an error. */
  static async open(
    test: TestContext,
    hash = "",
    options: BrowserContextOptions = {},
    inBrowser = browser,
  ): Promise<Site> {
    const context = await inBrowser.newContext({ viewport: { width: 900, height: 620 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    const faults = watchForFaults(page, ADDRESS);
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(ADDRESS + hash);
    return new Site(page);
  }

  text(selector: string): Promise<string> {
    return this.page.locator(selector).first().innerText();
  }

  async shows(selector: string, text: string | RegExp): Promise<void> {
    try {
      await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
    } catch {
      const texts = await this.page.locator(`${selector}, #problems, #stopped`).allInnerTexts();
      assert.fail(`${selector} never showed ${text}. The page has ${JSON.stringify(texts).slice(0, 1500)}`);
    }
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async write(source: string): Promise<void> {
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async time(): Promise<number> {
    return Number.parseFloat(await this.text("#clock"));
  }

  async until(holds: () => Promise<boolean>): Promise<void> {
    for (const end = Date.now() + PATIENCE; !(await holds()); await this.page.waitForTimeout(100))
      assert.ok(Date.now() < end, `it never came true: ${holds}`);
  }

  async plays(seconds: number): Promise<void> {
    const start = await this.time();
    await this.until(async () => (await this.time()) >= start + seconds);
  }

  /** Returns once the steps that were on their way have arrived. */
  async pause(): Promise<void> {
    await this.press("Pause");
    await this.until(async () => {
      const before = await this.time();
      await this.page.waitForTimeout(500);
      return before === (await this.time());
    });
  }

  picture(): Promise<Buffer> {
    return this.page.locator("#view").screenshot();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
  }
}
