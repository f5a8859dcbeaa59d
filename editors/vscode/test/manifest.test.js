// What package.json and its lock file must agree with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MARKERS } from "../src/playbook.js";

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const manifest = JSON.parse(read("../package.json"));

test("the version is the one in Cargo.toml", () => {
  const version = read("../../../Cargo.toml").match(/^\[workspace\.package\][^[]*^version = "(.+)"/m)?.[1];
  const fix = `run \`npm version ${version} --no-git-tag-version\` in editors/vscode`;
  assert.equal(manifest.version, version, fix);
  assert.equal(JSON.parse(read("../package-lock.json")).version, version, fix);
});

test("a workspace that wakes the extension starts the server", () => {
  assert.ok(manifest.activationEvents.includes(`workspaceContains:${MARKERS}`));
});

test("an untrusted workspace cannot choose the program", () => {
  const { supported, restrictedConfigurations } = manifest.capabilities.untrustedWorkspaces;
  // VS Code applies the list only to an extension whose support is limited.
  assert.equal(supported, "limited");
  assert.ok(restrictedConfigurations.includes("setpiece.path"));
});
