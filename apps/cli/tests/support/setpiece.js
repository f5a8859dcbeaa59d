// Runs the binary under test, and gives each test a folder of its own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const cache = mkdtempSync(join(tmpdir(), "setpiece-cache-"));
process.on("exit", () => rmSync(cache, { recursive: true, force: true }));

/** Runs the binary that SETPIECE names and returns its standard output. A failure throws. */
export function setpiece(...args) {
  assert.ok(process.env.SETPIECE, "set SETPIECE to the path of the setpiece binary");
  return execFileSync(process.env.SETPIECE, args, {
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, SETPIECE_CACHE: cache },
    maxBuffer: 64 << 20,
  });
}

/** Starts the binary for as long as the test `t` lasts, and returns it with a way to read its next line. */
export function started(t, args, env) {
  const options = { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, SETPIECE_CACHE: cache, ...env } };
  const child = spawn(process.env.SETPIECE, args, options);
  t.after(() => child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, line: async () => (await lines.next()).value };
}

/** An empty folder that is removed when the test `t` ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "setpiece-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
