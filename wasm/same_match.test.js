// Compares the module that WASM names with the native program that SETPIECE names. `.ci/wasm` runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const [MATCHES, TEAM_SIZE, MINUTES, SEED] = [10, 11, 10, 7];

const module = new WebAssembly.Module(readFileSync(process.env.WASM));
// Dependencies import a clock and randomness. A match that used either could not be the same twice.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => assert.fail(`the module called ${name}`);
}
const wasm = new WebAssembly.Instance(module, imports).exports;
const hex = (number) => BigInt.asUintN(64, number).toString(16).padStart(16, "0");

const options = { matches: MATCHES, "team-size": TEAM_SIZE, minutes: MINUTES, seed: SEED };
const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
const native = JSON.parse(execFileSync(process.env.SETPIECE, ["simulate", "builtin", "--json", ...flags]));

test("the shipped playbook compiles to the same bytes", () => {
  assert.equal(hex(wasm.playbook_hash()), native.playbook_hash.slice(0, 16));
});

test("ten matches of 11 v 11 end in the same states, and those of another seed do not", () => {
  assert.equal(hex(wasm.state_hash(MATCHES, TEAM_SIZE, MINUTES, SEED)), native.state_hash);
  assert.notEqual(hex(wasm.state_hash(MATCHES, TEAM_SIZE, MINUTES, SEED + 1)), native.state_hash);
});
