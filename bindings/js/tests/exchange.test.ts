// Plays tests/platforms/scene.lua by the rules at its top.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { World } from "../src/index.js";
import { salvo } from "./salvo.js";
import { BUILD, readText } from "./support.js";

const FOLDER = join(BUILD, "platforms");
const [first, last] = readText("tests/platforms/hashes.txt").match(/\b[0-9a-f]{16}\b/g) ?? [];

function hashAfter(world: World, steps: number): string {
  for (let step = 0; step < steps; step++) world.step(1 / 60);
  return world.hash().toString(16).padStart(16, "0");
}

test("gives the golden hashes, and opens each platform's save", async () => {
  const engine = await salvo.createEngine({ files: { "scene.lua": readText("tests/platforms/scene.lua") } });
  engine.load("scene.lua");
  const world = engine.startScene("exchange");
  assert.equal(hashAfter(world, 60), first);
  writeFileSync(join(FOLDER, "web.save"), world.save());
  assert.equal(hashAfter(world, 120), last);
  const saves = readdirSync(FOLDER).filter((name) => name.endsWith(".save"));
  assert.ok(saves.includes("linux.save"));
  for (const name of saves) {
    const loaded = engine.loadWorld(readFileSync(join(FOLDER, name)));
    assert.deepEqual([hashAfter(loaded, 0), hashAfter(loaded, 120)], [first, last], name);
  }
});
