// What the user is told about each program that `setpiece.path` might name.
import assert from "node:assert/strict";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { commandFor, problemWith } from "../src/program.js";
import { folderWith } from "./support.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} body
 */
function script(t, body, mode = 0o755) {
  return join(folderWith(t, { setpiece: `#!/bin/sh\n${body}\n` }, mode), "setpiece");
}

test("the real program is accepted", async () => {
  assert.ok(process.env.SETPIECE, "set SETPIECE to the path of the setpiece binary");
  assert.equal(await problemWith(process.env.SETPIECE), undefined);
});

test("a missing program gets the install command and the setting", async (t) => {
  for (const command of ["setpiece-is-not-installed", join(folderWith(t, {}), "setpiece")]) {
    const problem = String(await problemWith(command));
    assert.ok(problem.startsWith(`\`${command}\` was not found`), problem);
    assert.match(problem, /cargo install .*setpiece\.path/);
  }
});

test("a program with no `lsp` is too old", async (t) => {
  const old = script(t, `[ "$1" = --version ] || exit 2; echo setpiece 0.0.9`);
  assert.match(String(await problemWith(old)), /\(0\.0\.9\) is too old.*cargo install/);
});

test("another program is not taken for an old one", async (t) => {
  assert.match(String(await problemWith(script(t, "echo setpiece-play 0.1.0"))), /is not the setpiece program/);
});

test("a program that cannot run has its reason given", async (t) => {
  assert.match(String(await problemWith(script(t, "", 0o644))), /could not be run \(.*EACCES\)/);
  assert.match(String(await problemWith(script(t, "echo no libc >&2; exit 1"))), /could not be run \(no libc\)/);
  assert.match(String(await problemWith(script(t, "exec sleep 5"), 100)), /did not answer/);
});

test("the setting is a name on PATH, or a path", () => {
  assert.equal(commandFor(" ", "/club"), "setpiece");
  assert.equal(commandFor("setpiece-next", "/club"), "setpiece-next");
  assert.equal(commandFor("/opt/my tools/setpiece", "/club"), "/opt/my tools/setpiece");
  assert.equal(commandFor("~/bin/setpiece", "/club"), join(homedir(), "bin/setpiece"));
  assert.equal(commandFor("./setpiece", "/club"), "/club/setpiece");
  assert.equal(commandFor("./setpiece"), join(homedir(), "setpiece"));
});
