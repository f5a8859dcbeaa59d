// Which files start the server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { isPlaybookFile } from "../src/playbook.js";
import { folderWith } from "./support.js";

test("only TOML in a playbook or a variant starts the server", async (t) => {
  const starts = {
    "game/club/balance.toml": true,
    "game/club/rules.toml": true,
    "game/club/movesets/Shoot.TOML": true,
    "game/futsal/Variant.toml": true,
    "game/club/playbook.snap": false,
    "game/Cargo.toml": false,
    "game/tools/ruff.toml": false,
  };
  const folder = folderWith(t, Object.fromEntries(Object.keys(starts).map((name) => [name, ""])));
  for (const [name, expected] of Object.entries(starts)) {
    assert.equal(await isPlaybookFile(join(folder, name)), expected, name);
  }
  assert.equal(await isPlaybookFile(join(folder, "deleted/Shoot.toml")), false);
});
