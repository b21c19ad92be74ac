import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { BUILD, startBrowser } from "../../js/tests/support";
import { ADDRESS, Site } from "./site";

const HEAD = 'local salvo = require "salvo"\n';
const linkOf = (work: object) => `#work=${gzipSync(JSON.stringify(work)).toString("base64url")}`;
const linkTo = (source: string, title = "test") => linkOf({ title, scripts: { "test.lua": HEAD + source } });

// One shot that hangs in the air for ever, and tells of each reload.
const hanging = (gravity: string) => `salvo.projectile "ball" {
  startSpeed = 0, maxLifeTime = false, bounciness = 0.5,
  components = { salvo.GravityMovement { gravity = ${gravity} } },
  onCollision = function() print "landed" end,
}
salvo.scene "hang" { setup = function(_, world)
  world:addCollider { shape = salvo.plane { 0, 1, 0 } }
  world:launch("ball", { position = { 0, 1, 0 } })
  print "launched"
end }
`;

test("opens on a weapon that is firing, whose time can be paused, stepped and scrubbed", async (context) => {
  const site = await Site.open(context, "", { viewport: { width: 1280, height: 760 } });
  const { page } = site;
  await site.shows("#events", /damage +swarmMissile +25 /);
  await site.shows(".numbers span", "25");
  await site.plays(1.5);
  await site.pause();
  const present = await site.time();
  await site.press("Step");
  await site.until(async () => Math.abs((await site.time()) - present - 1 / 60) < 0.0011);
  await page.getByLabel("Speed").selectOption("0.1");
  await site.press("Step");
  await site.until(async () => Math.abs((await site.time()) - present - 1.1 / 60) < 0.0011);

  // A snapshot is taken on every fourth step.
  const scrubTo = async (index: number) => {
    await page.getByLabel("Timeline").fill(String(index));
    await site.shows("#clock", `${(((index + 1) * 4) / 60).toFixed(3)} s`);
  };
  await scrubTo(0);
  await site.shows("#count", /^0 in flight/);
  // It takes 0.5 s to equip, and a sixth of a second to fire three pairs.
  await scrubTo(11);
  await site.shows("#count", /^6 in flight/);
  await scrubTo(16);
  await site.screenshot("playground");
  for (const layer of ["Trails", "Hitboxes", "2D"]) {
    const before = await site.picture();
    await page.getByLabel(layer, { exact: true }).click();
    await site.until(async () => !before.equals(await site.picture()));
  }
  await site.screenshot("hitboxes");
  await page.getByLabel("Speed").selectOption("1");
  await site.press("Play");
  await site.plays(0.2);
});

test("a click fires at what is under it, and a drag orbits instead", async (context) => {
  const gun = `salvo.weapon "gun" { fireType = "instantHit", fireRate = 100,
    onHit = function(_, w, hit) print(("hit %s at x = %.0f"):format(hit.material or "a figure", hit.point.x)) end }`;
  const site = await Site.open(context, linkTo(gun));
  const { page } = site;
  await site.shows("#output", "hit a figure");
  await page.getByLabel("Fire by itself").uncheck();
  await page.getByLabel("2D").check();
  await site.plays(0.2);
  const { x, y, width, height } = (await page.locator("#view").boundingBox()) ?? assert.fail();
  // The middle of the 2D view is (10, 0.5), and the line to it from the eye at (0, 1.5) lands at x = 15.
  await page.mouse.click(x + width / 2, y + height / 2);
  await site.shows("#output", "hit ground at x = 15");
  await site.pause();
  await page.getByLabel("2D").uncheck();
  await site.press("Step");
  const [output, before] = [await site.text("#output"), await site.picture()];
  await page.mouse.move(x + 100, y + 100);
  await Promise.all([page.mouse.down(), page.mouse.move(x + 200, y + 120)]);
  await page.mouse.up();
  await site.until(async () => !before.equals(await site.picture()));
  await site.press("Play");
  await site.plays(0.4);
  assert.equal(await site.text("#output"), output);
});

test("an edit changes a shot in the air, and an error is underlined while the last good version runs", async (context) => {
  const site = await Site.open(context, linkTo(hanging("0")));
  await site.shows("#count", /^1 in flight/);
  await site.write(HEAD + hanging('"much"'));
  await site.shows("#problems .error", /test\.lua:4: .*gravity/);
  await site.shows("#problems", "The last good version is running.");
  await site.shows(".cm-line:has(.cm-lintRange-error)", 'gravity = "much"');
  await site.plays(0.5);
  await site.screenshot("error");
  assert.equal(await site.text("#output"), "launched");
  await site.write(HEAD + hanging("10"));
  await site.shows("#output", /^launched\s+landed$/);
  assert.equal(await site.page.locator(".cm-lintRange-error, #problems button").count(), 0);
});

test("sliders rewrite numbers within their ranges, and completion and hover know the declarations", async (context) => {
  const own =
    'local Wobble = salvo.component "Wobble" { sway = salvo.field { default = 2, min = 1, max = 3, unit = "cubits" } }\n';
  const site = await Site.open(context, linkTo(own + hanging("0")));
  const { page } = site;
  const slider = (name: string) => page.getByRole("slider", { name });
  await slider("bounciness of ball").press("End");
  await site.shows(".cm-line", "bounciness = 1,");
  await slider("sway of Wobble").fill("1.25");
  await site.shows(".cm-line", "default = 1.25, min = 1,");
  await site.shows(".slider", /sway.*cubits/s);
  await site.shows(".slider", /gravity.*m\/s²/s);
  await page.getByRole("spinbutton", { name: "bounciness of ball" }).fill("7");
  await slider("gravity of ball").fill("9.5");
  await site.shows(".cm-line", "{ gravity = 9.5 }");
  await site.shows(".cm-line", "bounciness = 1,");
  await site.shows("#output", "landed");
  await site.pause();

  const word = page.locator(".cm-line", { hasText: "startSpeed" });
  await word.hover({ position: { x: 50, y: 8 } });
  await site.shows(".help", /startSpeed: number, 0 or more \(m\/s\).*The launch speed/s);
  const completes = async (typed: string, wanted: string) => {
    await page.keyboard.type(typed);
    await site.shows('.cm-tooltip-autocomplete [aria-selected="true"]', wanted);
    // CodeMirror ignores Enter for a moment after the list opens.
    await page.waitForTimeout(150);
    await page.keyboard.press("Enter");
  };
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await completes('salvo.projectile "next" { collisionBe', "collisionBehaviour");
  await completes(' = "bou', "bounce");
  await completes('", components = { salvo.Ricoc', "Ricochet");
  await completes(" { maxBo", "maxBounces");
  await completes(" = 2 }, Wobble { sw", "sway");
  await page.keyboard.type(" = 1 } }, onLaunch = function(_, p) p.world:findT");
  await site.shows(".cm-tooltip-autocomplete", "findTargets");
  await site.screenshot("completion");
  await site.shows(
    ".cm-line",
    '{ collisionBehaviour = "bounce", components = { salvo.Ricochet { maxBounces = 2 }, Wobble { sway = 1',
  );
});

test("work survives a refresh, an example and a link, and goes out as a link and as a folder", async (context) => {
  const site = await Site.open(context, linkTo(hanging("0"), "mine"));
  const { page } = site;
  await site.shows("#output", "launched");
  await site.write(
    `${HEAD}salvo.weapon "fusil \\"é\\"" { fireType = "instantHit", onHit = function() print "touché" end }`,
  );
  await site.shows("#output", "touché");
  await page.reload();
  await site.shows("#output", "touché");

  await site.press("Share");
  await page.getByLabel("Link", { exact: true }).waitFor();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  const [download] = await Promise.all([page.waitForEvent("download"), site.press("Download")]);
  const folder = mkdtempSync(join(tmpdir(), "salvo-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(await download.path())))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  assert.match(
    execFileSync(join(BUILD, "salvo"), ["run", "mine/main.lua"], { cwd: folder, encoding: "utf8" }),
    /touché/,
  );

  await page.getByLabel("Gallery").selectOption("patterns/rose.lua");
  await site.shows("#count", /\d{3} in flight/);
  assert.ok(await page.getByLabel("2D").isChecked());
  await site.screenshot("pattern");
  await page.goto(ADDRESS + linkTo(hanging("0")));
  await site.shows("#output", /^launched$/);
  const mine = await page.locator('#gallery optgroup[label="Your work"] option').getAttribute("value");
  await page.getByLabel("Gallery").selectOption(mine);
  await site.shows("#output", "touché");
  await site.press("Stop");

  const colleague = await Site.open(context, link.slice(ADDRESS.length));
  await colleague.shows("#output", "touché");
});

test("two tabs that edit one work each keep their own, and a full storage is reported", async (context) => {
  const first = await Site.open(context, linkTo(""));
  await first.write("-- begun");
  await first.shows("#gallery", /test, /);
  const second = new Site(await first.page.context().newPage());
  await second.page.goto(ADDRESS);
  await second.shows(".cm-content", "begun");
  await second.write("-- second");
  await second.page.waitForTimeout(500);
  await first.write("-- first");
  for (const [site, text] of [
    [first, "first"],
    [second, "second"],
  ] as const) {
    await site.page.reload();
    await site.shows(".cm-content", text);
  }
  await first.page.evaluate(`for (let size = 1 << 23; size >= 1; size >>= 1)
    try { localStorage.setItem(size, "x".repeat(size)) } catch {}`);
  await first.write(`-- ${"more ".repeat(40)}`);
  await first.shows("#notice", "this is not saved");
});

test("a damaged link is refused, and a link's text stays text", async (context) => {
  const markup = '<img src="x" onerror="document.title = 1">';
  const good = linkTo(
    `print [[${markup}]] salvo.projectile [[${markup}]] { onLaunch = function() error [[${markup}]] end }`,
    markup,
  );
  const site = await Site.open(context, good);
  const { page } = site;
  for (const place of ["#output", "#problems", "#events", "#gallery", "#subject"])
    await site.shows(place, markup);
  assert.equal(await page.locator('img[src="x"]').count(), 0);

  const damaged = [
    good.slice(0, -9),
    good.slice(0, 60) + (good[60] === "A" ? "B" : "A") + good.slice(61),
    "#work=%%",
    linkOf({ title: "out", scripts: { "../out.lua": "" } }),
    linkOf({ title: "large", scripts: { "a.lua": " ".repeat(2 << 20) } }),
  ];
  for (const hash of damaged) {
    await page.goto(ADDRESS + linkTo(""));
    await site.shows("#notice", "Opened from a link");
    await page.goto(ADDRESS + hash);
    await site.shows("#notice", "That link is damaged");
  }
  await site.shows("#events", "launch");
});

test("endless loops and hoards are stopped, and the page goes on", async (context) => {
  const site = await Site.open(context, linkTo("\nwhile true do end"));
  await site.shows("#problems .error", /test\.lua:3: .*instructions/);
  await site.write(`${HEAD}local hoard = {}\nfor i = 1, 1e9 do hoard[i] = ("x"):rep(1e6) .. i end`);
  await site.shows("#problems .error", /memory/);
  await site.write(`${HEAD}salvo.projectile "spin" { onUpdate = function() while true do end end }`);
  await site.shows("#problems .error", /test\.lua:2: .*instructions/);
  await site.plays(0.2);

  // Each call keeps within its budget, so only ending the worker stops this one.
  await site.write(`${HEAD}salvo.projectile "slow" { onUpdate = function() for _ = 1, 9e6 do end end }
    salvo.scene "crowd" { setup = function(_, world) for _ = 1, 1e4 do world:launch "slow" end end }`);
  await site.shows("#stopped", "stopped after 10 seconds");
  await site.press("Restart");
  await site.shows("#count", "10000 in flight");
  await site.press("Stop");
  await site.shows("#stopped", /^Stopped/);
  await site.until(async () => site.page.workers().length === 0);
  await site.write(HEAD + hanging("10"));
  await site.shows("#output", "landed");
});

test("works from the keyboard in a narrow window", async (context) => {
  const site = await Site.open(context, "", { viewport: { width: 380, height: 700 } });
  const { page } = site;
  await site.shows("#events", "launch");
  const tabTo = (selector: string) =>
    site.until(async () => {
      await page.keyboard.press("Tab");
      return (await page.locator(`${selector}:focus`).count()) > 0;
    });
  await tabTo("#gallery");
  await page.keyboard.type("pistol");
  await site.shows("#subject", "weapon pistol");
  await tabTo("#view");
  await page.keyboard.press("Space");
  assert.equal(await page.getByLabel("Fire by itself").isChecked(), false);
  await site.plays(1);
  const countShots = async () => (await site.text("#events")).split("launch").length;
  const shots = await countShots();
  await page.keyboard.press("Space");
  await site.until(async () => (await countShots()) === shots + 1);
  await tabTo("#pause");
  await page.keyboard.press("Enter");
  await site.shows("#pause", "Play");
  await page.keyboard.press("Shift+Tab");
  const before = await site.picture();
  await page.keyboard.press("ArrowLeft");
  await site.until(async () => !before.equals(await site.picture()));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await site.screenshot("narrow");
});

test("says so if WebGL is missing, and every example of the gallery still plays without a fault", async (context) => {
  const browser = await startBrowser("--disable-3d-apis");
  const site = await Site.open(context, "", {}, browser);
  context.after(() => browser.close());
  const { page } = site;
  await site.shows("#view", "This browser has no WebGL 2");
  await site.screenshot("no-webgl");
  const paths = await page
    .locator("#gallery option")
    .evaluateAll((all) => all.map((each) => (each as HTMLOptionElement).value));
  assert.ok(
    ["weapons/rifle.lua", "cookbook/railgun.lua", "patterns/rose.lua"].every((path) => paths.includes(path)),
  );
  for (const path of paths) {
    await page.getByLabel("Gallery").selectOption(path);
    await page
      .locator("#problems button")
      .or(page.locator("#events", { hasText: /launch|fire|ray/ }))
      .first()
      .waitFor();
    assert.equal(await site.text("#problems"), "", path);
  }
});
