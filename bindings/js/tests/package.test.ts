// The packed package, installed in an empty project.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { BUILD, ROOT, readText, scriptsUnder, startBrowser, watchForFaults } from "./support.js";

const { name, version } = JSON.parse(readText("bindings/js/package.json"));
const tarball = join(BUILD, "packages", `${name}-${version}.tgz`);
const project = mkdtempSync(join(tmpdir(), "salvo-é "));
const installed = join(project, "node_modules", name);
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: project, encoding: "utf8" });
after(() => rmSync(project, { recursive: true }));

writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", tarball);
symlinkSync(join(ROOT, "bindings/node_modules/three"), join(project, "node_modules/three"));
const salvo: typeof import("../src/index.js") = await import(
  pathToFileURL(join(installed, "dist/index.js")).href
);

function exampleIn(page: string): { code: string; output: string } {
  const [, code = "", output = ""] =
    /```js\n(.*?)```\s*```text\n(.*?)```/s.exec(page) ?? assert.fail("no example");
  return { code, output };
}
const example = exampleIn(readFileSync(join(installed, "README.md"), "utf8"));

test("has not grown far past the size in docs/web.md, and has the library's version", async (context) => {
  context.diagnostic(`${statSync(tarball).size} bytes`);
  assert.ok(statSync(tarball).size < 650_000);
  assert.equal((await salvo.createEngine()).version, version);
});

test("runs the examples of its README and of the manual in Node, and their types check", () => {
  for (const [index, { code, output }] of [example, exampleIn(readText("docs/web.md"))].entries()) {
    writeFileSync(join(project, `example${index}.js`), code);
    assert.equal(run(process.execPath, `example${index}.js`), output);
  }
  const options = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext", "--target", "es2022"];
  run(join(ROOT, "bindings/node_modules/.bin/tsc"), ...options, "example0.js", "example1.js");
});

test("gives the native golden hashes", async () => {
  const lines: string[] = [];
  const engine = await salvo.createEngine({
    files: scriptsUnder("scripts", "tests/determinism"),
    log: (_, text) => lines.push(text),
  });
  engine.runFile("tests/determinism/scenes.lua");
  assert.equal(`${lines.join("\n")}\n`, readText("tests/determinism/hashes.txt"));
});

test("opens a native save", async () => {
  const engine = await salvo.createEngine({ files: scriptsUnder("tests/platforms") });
  engine.load("tests/platforms/scene.lua");
  const world = engine.loadWorld(readFileSync(join(BUILD, "platforms/linux.save")));
  for (let step = 0; step < 120; step++) world.step(1 / 60);
  assert.match(
    readText("tests/platforms/hashes.txt"),
    new RegExp(`^180 0*${world.hash().toString(16)}$`, "m"),
  );
});

test("runs through Vite: the README's example as it is served, and the three.js one as it is built", async (context) => {
  const browser = await startBrowser();
  context.after(() => browser.close());
  const loopback = { host: "127.0.0.1", port: 0 };

  writeFileSync(join(project, "main.js"), example.code);
  cpSync(join(installed, "example"), join(project, "fountain"), { recursive: true });
  writeFileSync(
    join(project, "index.html"),
    '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  );
  const server = await (
    await createServer({
      root: project,
      logLevel: "error",
      server: loopback,
      optimizeDeps: { entries: "index.html" },
    })
  ).listen();
  context.after(() => server.close());
  const address = server.resolvedUrls?.local[0] ?? "";
  const page = await browser.newPage();
  const faults = watchForFaults(page, address);
  let output = "";
  page.on("console", (message) => {
    if (message.type() === "log") output += `${message.text()}\n`;
  });
  await Promise.all([
    page.waitForEvent("console", (message) => /health left/.test(message.text())),
    page.goto(address),
  ]).catch(() => {});
  assert.deepEqual([faults, output], [[], example.output]);

  const root = join(project, "fountain");
  await build({ root, logLevel: "error" });
  const site = await preview({ root, logLevel: "error", preview: loopback });
  context.after(() => site.close());
  const fountain = await browser.newPage({ viewport: { width: 480, height: 320 } });
  const fountainFaults = watchForFaults(fountain, site.resolvedUrls?.local[0] ?? "");
  await fountain.goto(site.resolvedUrls?.local[0] ?? "");
  await fountain.waitForFunction(() => Number.parseInt(document.title, 10) >= 60);
  await fountain.screenshot({ path: join(BUILD, "platforms/web/fountain.png") });
  assert.deepEqual(fountainFaults, []);
});
