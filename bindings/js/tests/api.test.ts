import assert from "node:assert/strict";
import { test } from "node:test";
import type { DrawGroup, EngineOptions } from "../src/index.js";
import { salvo } from "./salvo.js";

const SCRIPT = `local salvo = require "salvo"
salvo.projectile "dart" { startSpeed = 10, components = { salvo.ImpactDamage { damage = 30 } }, view = { color = { 1, 0.5, 0 } } }
salvo.projectile "stone" { startSpeed = 10, components = { salvo.GravityMovement { gravity = 10 } } }
salvo.weapon "gun" { clipSize = 3, fireRate = 10, launchers = { salvo.Launcher { projectilePrefab = "dart" } } }
salvo.weapon "sling" { launchers = { salvo.Launcher { projectilePrefab = "stone" } } }
salvo.status "burning" { period = 1, duration = 2.5, damage = 4 }
salvo.pattern "ring" { prefab = "dart", args = { count = 3 }, salvo.steps.loop { salvo.steps.fire { ring = "count" }, salvo.steps.wait(1) } }`;

async function start(options?: EngineOptions) {
  const engine = await salvo.createEngine(options);
  engine.loadString(SCRIPT, "game.lua");
  return { engine, world: engine.createWorld() };
}

function near(actual: number | undefined, wanted: number, within = 1e-4): void {
  assert.ok(Math.abs((actual ?? Number.NaN) - wanted) <= within, `${actual} is not ${wanted}`);
}

test("a shot hits a named part, at the time that its speed gives", async () => {
  const { engine, world } = await start();
  const head = { shape: engine.shapes.sphere(1), position: [0, 0, -1], name: "tête", material: "bone" };
  const target = world.addTarget({
    shape: engine.shapes.compound([head]),
    position: [0, 0, -5],
    health: 50,
    userId: 2n ** 63n + 1n,
  });
  const dart = world.launch("dart", { data: { tags: ["a", "b"], at: { x: 1, y: 2, z: 3 }, victim: target } });
  assert.deepEqual(dart.get("data"), {
    tags: ["a", "b"],
    at: { x: 1, y: 2, z: 3 },
    victim: new salvo.ObjectId(target.id),
  });
  world.step(1);
  const hit = world.events().find((event) => event.type === "collision");
  near(hit?.time, 0.5);
  assert.deepEqual(
    [hit?.body, hit?.part, hit?.material, hit?.bodyUserId],
    [target.id, "tête", "bone", 2n ** 63n + 1n],
  );
  assert.equal(engine.prefabName(hit?.prefab ?? 0), "dart");
  assert.equal(target.read().health, 20);
  assert.throws(() => dart.read(), { name: "SalvoError", status: "errorStaleId" });
});

test("bodies move, pose, suffer and revive", async () => {
  const { engine, world } = await start();
  const shape = engine.shapes.compound([{ shape: engine.shapes.box([1, 2, 3]), name: "chest" }]);
  const body = world.addTarget({ shape, health: 10, survivesDeath: true });
  shape.release();
  body.moveTo([4, 0, 0]);
  body.pose({ positions: Float32Array.of(0, 1, 0) });
  body.apply("burning");
  world.step(3);
  const [box] = body.hitboxes();
  assert.deepEqual(
    [box?.name, box?.position, box?.parts[0]?.size],
    ["chest", { x: 4, y: 1, z: 0 }, { x: 1, y: 2, z: 3 }],
  );
  assert.equal(body.read().health, 2);
  body.damage({ amount: 5 });
  assert.ok(body.read().isDead);
  body.revive();
  assert.equal(body.get("health"), 10);
  body.setEnabled(false);
  assert.equal(world.findTargets({ radius: 10 }).length, 0);
  body.remove();
  assert.deepEqual(world.bodies(), []);
});

test("queries meet meshes, terrain and hulls", async () => {
  const obj = "\ufeffv -1 -1 0\r\nv 1 -1 0\r\nv 0 1 0\r\nf 1 2 3\r\n";
  const { engine, world } = await start({ files: { "levels/é.obj": obj } });
  const { shapes } = engine;
  const wall = world.addCollider({
    shape: shapes.mesh([-1, -1, 0, 1, -1, 0, 0, 1, 0], [0, 1, 2], ["wood"]),
    position: [0, 0, -2],
  });
  world.addCollider({ shape: shapes.loadMesh("levels/é.obj"), position: [0, 0, -4], layer: "glass" });
  world.addCollider({ shape: shapes.heightfield({ heights: [-3, -3, -3, -3], columns: 2, cellSize: 9 }) });
  world.addCollider({
    shape: shapes.hull([
      [5, 0, 0],
      [6, 0, 0],
      [5, 1, 0],
      [5, 0, 1],
    ]),
  });
  const ahead = { translation: [0, 0, -8] };
  assert.deepEqual(
    world.sweepAll(ahead).map((hit) => [hit.fraction, hit.material]),
    [
      [0.25, "wood"],
      [0.5, undefined],
    ],
  );
  assert.equal(world.sweep({ ...ahead, mask: engine.layerMask("glass") })?.fraction, 0.5);
  near(world.sweep({ origin: [1, 0, 2], translation: [0, -6, 0] })?.fraction, 0.5);
  assert.equal(world.sweep({ translation: [0, 1, 0] }), undefined);
  assert.equal(world.overlap({ position: [4.9, 0.2, 0.2], radius: 0.2 }).length, 1);
  assert.equal(wall.parts()[0]?.triangles?.length, 9);
});

test("weapons spend ammo, and inventories switch", async () => {
  const { world } = await start();
  const hands = world.addInventory(["gun", "sling"]);
  hands.setEye([0, 0, 0], [1, 0, 0]);
  assert.ok(hands.startFiring());
  hands.stopFiring();
  world.step(0.5);
  assert.equal(hands.read().ammoInClip, 2);
  assert.equal(world.findProjectiles([5, 0, 0], 0.01).length, 1);
  assert.ok(hands.select(2));
  world.step(0.1);
  assert.deepEqual([hands.read().name, hands.read().state], ["sling", "idle"]);
});

test("patterns, zones and aiming follow their arithmetic", async () => {
  const { engine, world } = await start();
  const play = world.play("ring", { args: { count: 5 } });
  world.step(1.5);
  play.cancel();
  assert.deepEqual([play.isAlive, world.cancelShots()], [false, 10]);
  const path = world.predict("stone", { direction: [1, 0, 0] }, { dt: 0.5, maxTime: 1 });
  near(path.points.at(-1)?.y, -5);
  // A range of v² sin(2a) / g is 5 m at 15 degrees.
  near(world.solveAim("stone", { aimPoint: [5, 0, 0] }).direction.y, Math.sin(Math.PI / 12), 1e-3);
  near(engine.intercept({ speed: 5, position: [3, 0, 0], velocity: [0, 4, 0] }).time, 1);
  world.addZone({ shape: engine.shapes.sphere(100), timeScale: 0.5 });
  const dart = world.launch("dart");
  world.step(1);
  near(dart.read().position.z, -5);
});

test("drawn arrays stay right when memory grows", async () => {
  const { engine, world } = await start();
  const count = 100_000;
  const arrays = {
    positions: new Float32Array(3 * count),
    prefabs: new Uint32Array(count),
    ids: new BigUint64Array(count),
  };
  const first = world.launch("dart", { position: [1, 2, 3] });
  assert.equal(world.draw(arrays), 1);
  const before = engine.memoryBytes;
  const dart = engine.prefab("dart");
  for (let index = 1; index < count; index++) world.launch(dart, { position: [index, 0, 0] });
  assert.ok(engine.memoryBytes > before);
  assert.deepEqual([arrays.ids[0], ...arrays.positions.subarray(0, 3)], [first.id, 1, 2, 3]);
  world.step(1);
  assert.equal(world.draw(arrays), count);
  assert.equal(
    arrays.positions.reduce((sum, value, index) => sum + (index % 3 === 0 ? value : 0), 0),
    1 + (count * (count - 1)) / 2,
  );
  assert.ok(arrays.prefabs.every((prefab) => prefab === dart));
  assert.throws(() => world.draw({ positions: new Float32Array(3) }), { status: "errorLimit" });
});

test("draws within the step, by prefab or in groups", async () => {
  const { engine, world } = await start();
  for (const prefab of ["dart", "stone", "dart"]) world.launch(prefab);
  world.step(1);
  const positions = new Float32Array(9);
  assert.equal(world.draw({ positions }, { only: "dart", alpha: 0.25 }), 2);
  assert.deepEqual([positions[2], positions[5]], [-2.5, -2.5]);
  const groups: DrawGroup[] = [];
  world.draw({ positions }, { groups });
  const stones = groups.find((group) => group.prefab === engine.prefab("stone"));
  assert.deepEqual([groups.length, stones?.count], [2, 1]);
  near(positions[3 * (stones?.first ?? 0) + 1], -5);
});

test("snapshots and saves bring a world back", async () => {
  const { engine, world } = await start();
  const stone = world.launch("stone");
  world.set("data.score", 7);
  const early = world.snapshot();
  const saved = world.save();
  world.step(1);
  world.set("data.score", 8);
  const late = world.snapshot();
  assert.ok(early.diff(late));
  world.restore(early);
  assert.equal(world.get("data.score"), 7);
  world.step(1);
  assert.ok(world.isReplaying);
  assert.deepEqual(world.replayEvents(), { isComplete: true, cancelled: [], added: [] });
  world.set("data.score", 8);
  assert.equal(world.snapshot(early).hash(), late.hash());
  const loaded = engine.loadWorld(saved);
  loaded.syncTest(8);
  loaded.step(1);
  near(loaded.projectile(stone).read().position.y, -5);
  assert.throws(() => engine.loadWorld(saved.subarray(0, 40)), salvo.SalvoError);
});

test("a server's record flies in a client of another engine", async () => {
  const [server, client] = [await start(), await start()];
  assert.equal(client.engine.compareFingerprint(server.engine.fingerprint()), undefined);
  server.world.replicate();
  client.world.replicate({ isClient: true });
  const gun = server.world.addWeapon("gun");
  gun.equip();
  gun.startFiring();
  server.world.step(0);
  const record = server.world.takeRecord() ?? assert.fail("no record");
  assert.deepEqual(
    [client.world.receiveRecord(record), client.world.receiveRecord(record)],
    ["new", "duplicate"],
  );
  client.world.step(1);
  assert.equal(client.world.findProjectiles([0, 0, -10], 0.01).length, 1);
});

test("files reload, and a broken one leaves the last good version", async () => {
  const version = (gravity: string) =>
    `local salvo = require "salvo"\nsalvo.projectile "ball" { components = { salvo.GravityMovement { gravity = ${gravity} } } }`;
  const engine = await salvo.createEngine({ files: { "game/shots/ball.lua": version("0") } });
  engine.load("game");
  const world = engine.createWorld();
  const ball = world.launch("ball");
  engine.files.write("game/shots/ball.lua", version("10"));
  assert.deepEqual([engine.reload(), engine.reload()], [1, 0]);
  engine.files.write("game/shots/ball.lua", version("'much'"));
  assert.throws(() => engine.reload(), {
    status: "errorScript",
    message: /^game\/shots\/ball\.lua:2: .*gravity/,
  });
  world.step(1);
  near(ball.read().position.y, -5);
  assert.deepEqual(engine.definitions("projectile"), ["ball"]);
  assert.throws(() => engine.load("missing.lua"), { status: "errorFile" });
});

test("scripts call the host, which may call back or throw", async () => {
  const lines: string[] = [];
  const { engine, world } = await start({ log: (level, text) => lines.push(`${level} ${text}`) });
  assert.deepEqual(engine.get("projectile", "dart", "view"), { color: [1, 0.5, 0] });
  engine.register("greet", (name: string, count: number) => ({
    text: `${name}${count}`,
    age: world.launch("dart").read().age,
  }));
  engine.register("jam", () => assert.fail("jammed"));
  engine.loadString('local got = require("salvo").host.greet("é", 3) print(got.text)', "a.lua");
  assert.deepEqual([lines, world.projectileCount], [["print é3"], 1]);
  assert.throws(() => engine.loadString('\nrequire("salvo").host.jam()', "b.lua"), {
    message: /b\.lua:2: .*jammed/,
  });
  world.call("emit", "score", { points: 3 });
  world.step(0);
  assert.deepEqual(JSON.parse(world.eventJson(1)).data, { points: 3 });
});

test("the host's physics stops shots, and what it throws comes out of the step", async () => {
  const { engine } = await start();
  let isBroken = false;
  const world = engine.createWorld({
    events: ["collision"],
    sweep({ origin, translation }) {
      if (isBroken) throw new Error("no physics");
      const fraction = (-4 - origin.z) / translation.z;
      return fraction > 1
        ? undefined
        : { fraction, point: { x: 0, y: 0, z: -4 }, normal: { x: 0, y: 0, z: 1 }, material: "brick" };
    },
  });
  world.launch("dart");
  world.step(1);
  assert.deepEqual(
    world.events().map((event) => [event.material, event.time.toFixed(3)]),
    [["brick", "0.400"]],
  );
  isBroken = true;
  world.launch("dart");
  assert.throws(() => world.step(0.1), /no physics/);
  isBroken = false;
  world.step(1);
  assert.equal(world.projectileCount, 0);
});

test("bad input is refused by name, and nothing is used after its end", async () => {
  const { engine, world } = await start();
  const other = await salvo.createEngine();
  const refusals: [() => unknown, RegExp][] = [
    [() => world.launch("drat"), /drat/],
    [() => world.launch("dart", { postion: [0, 0, 0] } as never), /no option 'postion'/],
    [() => world.launch("dart", { clamped: 8 } as never), /no option 'clamped'/],
    [() => world.launch("dart", { position: [1] }), /position must have 3/],
    [() => world.launch("dart", { speed: "9" as never }), /speed must be a number/],
    [() => world.launch("dart", { direction: [0, Number.NaN, 0] }), /direction/],
    [() => world.launch("dart", { team: "a\0b" }), /zero character/],
    [() => engine.createWorld({ maxProjectiles: -1 }), /maxProjectiles must be a whole number/],
    [() => engine.createWorld({ plane: "yz" as never }), /one of none, xy, xz/],
    [() => world.addCollider({ shape: other.shapes.sphere(1) }), /shape of this engine/],
    [() => world.restore(other.createWorld().snapshot()), /snapshot of this engine/],
    [() => world.draw({ positions: new Float64Array(3) as never }), /Float32Array/],
    [() => engine.shapes.mesh([0, 0], [0, 1, 2]), /vertices/],
  ];
  for (const [action, message] of refusals) assert.throws(action, message);
  assert.equal(world.projectileCount, 0);
  const dart = world.launch("dart");
  world.destroy();
  assert.throws(() => dart.read(), /world was destroyed/);
  engine.destroy();
  assert.throws(() => engine.createWorld(), /engine was destroyed/);
});

test("an engine outlives endless loops, deep recursion and a full memory", async () => {
  const { engine, world } = await start({ maxMemory: 48 << 20, loadBudget: 20_000_000 });
  assert.throws(
    () => engine.loadString("while true do end", "loop.lua"),
    /loop\.lua:1: .*budget|instructions/,
  );
  assert.throws(
    () => engine.loadString('local function f() string.gsub("a", "a", f) end f()', "deep.lua"),
    /overflow/,
  );
  assert.throws(
    () => engine.loadString('local t = {} for i = 1, 99 do t[i] = ("x"):rep(1e6) .. i end', "big.lua"),
    /memory/,
  );
  assert.ok(engine.memoryBytes <= 48 << 20);
  const dart = world.launch("dart");
  world.step(1);
  near(dart.read().position.z, -10);
});
