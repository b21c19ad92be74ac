import assert from "node:assert/strict";
import { test } from "node:test";
import { outline } from "../src/editor/outline";

function numbersIn(source: string): string[] {
  return outline(source).numbers.map(({ place, name, axis, from, to, value }) => {
    assert.equal(Number(source.slice(from, to)), value);
    return `${place.owners[0]} ${name}${axis === undefined ? "" : `[${axis}]`} ${value}`;
  });
}

test("finds whose field each number is", () => {
  const source = `salvo.weapon("gun") { fireRate = 1e1; swing = { pitch = -10 }, fireModes = { { clipSize = 2 } },
    launchers = { salvo.Launcher({ offset = { .5, 0 } }) } }`;
  assert.deepEqual(numbersIn(source), [
    "kind:weapon fireRate 10",
    "kind:weapon swing.pitch -10",
    "kind:weapon fireModes.clipSize 2",
    "component:Launcher offset[0] 0.5",
    "component:Launcher offset[1] 0",
  ]);
});

test("passes over comments, strings, expressions and the bodies of functions", () => {
  const source = `salvo.projectile "é" { -- a = 1,\r\n--[==[ b = 2, ]] } ]==] doc = "\\" c = 3, }", d = 2 * 2, e = 4 + 1,
    onLaunch = function(self) if self then local f, g = 5, 6 end end, text = [[ h = 7, ]], startSpeed = 8 }`;
  assert.deepEqual(numbersIn(source), ["kind:projectile startSpeed 8"]);
});
