// Runs the binary under test, and gives each test a folder of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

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

/** An empty folder that is removed when the test `t` ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "setpiece-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
