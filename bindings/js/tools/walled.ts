// The cost of the benchmark `walled` in WebAssembly against native, in interleaved rounds of processor time.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const ROUNDS = 9;
const [nativePath = "", loaderPath = ""] = process.argv.slice(2);

const native = spawn(nativePath, { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: native.stdout })[Symbol.asyncIterator]();
const { default: start } = await import(pathToFileURL(loaderPath).href);
const wasm: { _walled_start(): void; _walled_round(): number } = await start({
  wasmBinary: readFileSync(loaderPath.replace(/mjs$/, "wasm")),
});
wasm._walled_start();

const rounds: { native: number; wasm: number }[] = [];
while (rounds.length < ROUNDS) {
  native.stdin.write("\n");
  const cost = Number((await replies.next()).value);
  if (!(cost > 0)) throw new Error(`${nativePath} gave no cost`);
  const before = process.cpuUsage();
  const projectileTicks = wasm._walled_round();
  const { user, system } = process.cpuUsage(before);
  rounds.push({ native: cost, wasm: (1000 * (user + system)) / projectileTicks });
}
native.stdin.end();

const median = (values: number[]) => values.toSorted((a, b) => a - b)[ROUNDS >> 1]?.toFixed(2);
console.log(
  `walled, in ns a projectile-tick: native ${median(rounds.map((round) => round.native))},`,
  `WebAssembly ${median(rounds.map((round) => round.wasm))},`,
  `which is ${median(rounds.map((round) => round.wasm / round.native))} times the cost.`,
);
