// The schemas, as an editor's TOML tool applies them to what `setpiece new` writes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { playbook } from "../support/awkward.js";
import { setpiece } from "../support/setpiece.js";

function tombi(folder, ...files) {
  const flags = ["lint", "--offline", "--no-cache"];
  const { status, stdout, stderr, error } = spawnSync("tombi", [...flags, ...files], { cwd: folder });
  assert.ifError(error);
  return { status, said: `${stdout}${stderr}` };
}

test("tombi accepts the shipped files, and awkward names", (t) => {
  for (const awkward of [false, true]) {
    const folder = playbook(t, awkward);
    const movesets = readdirSync(join(folder, "movesets")).map((name) => join("movesets", name));
    const { status, said } = tombi(folder, "balance.toml", "rules.toml", "expect.toml", ...movesets);
    assert.equal(status, 0, said);
    // It discourages the empty name.
    assert.equal(said.includes("Warning"), awkward, said);
    assert.match(said, new RegExp(`${movesets.length + 3} files linted successfully`));
  }
});

test("tombi accepts a variant's partial files, and knows its parent's fields", (t) => {
  const parent = playbook(t, true);
  const folder = join(parent, "..", "futsal");
  setpiece("new", folder, "--extends", parent);
  assert.equal(tombi(parent, "fields.toml").status, 0);
  for (const [field, status] of [["func", 0], ["fnuc", 1]]) {
    writeFileSync(join(folder, "balance.toml"), `[categories.flair]\nfields.${field} = [3]\n`);
    const found = tombi(folder, "variant.toml", "balance.toml");
    assert.equal(found.status, status, found.said);
  }
});

test("tombi rejects a misspelt key in each sort of file", (t) => {
  const folder = playbook(t, false);
  for (const [file, key, slip] of [
    ["balance.toml", "moves", "mvoes"],
    ["rules.toml", "gravity", "gravty"],
    ["expect.toml", "goals", "gaols"],
    ["movesets/Pass.toml", "arrival_speed", "arival_speed"],
  ]) {
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replace(`\n${key} =`, `\n${slip} =`));
    const { status, said } = tombi(folder, file);
    assert.equal(status, 1, said);
    assert.match(said, new RegExp(`${slip}.* not allowed`));
    assert.equal(said.match(/Error|Warning/g).length, 1, said);
  }
});

test("taplo gives one error for one misspelt key, and names it", (t) => {
  const folder = playbook(t, false);
  const lint = () => spawnSync("taplo", ["lint", "--colors", "never", "movesets/Pass.toml"], { cwd: folder });
  assert.equal(lint().status, 0);
  const path = join(folder, "movesets/Pass.toml");
  writeFileSync(path, readFileSync(path, "utf8").replace("\narrival_speed =", "\narival_speed ="));
  // It shows an error about a table's keys, in the same words, at several places in that table.
  const errors = [...new Set(`${lint().stderr}`.match(/^error: .*/gm))];
  assert.equal(errors.length, 1, `${errors}`);
  assert.match(errors[0], /arival_speed/);
});
