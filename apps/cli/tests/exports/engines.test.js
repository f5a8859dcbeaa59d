// Each export, read by the tools of the engine that it is for and held to the JSON export.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { playbook, resolved } from "../support/awkward.js";
import { setpiece } from "../support/setpiece.js";

const run = (tool, ...args) => execFileSync(tool, args, { encoding: "utf8", stdio: "pipe" });

function exported(folder, format, name) {
  setpiece("export", folder, "--to", format, "-o", join(folder, name));
  return join(folder, name);
}

/** The two keys that each language spells in its own way. */
const LUAU = ["angularFrequency", "sharedCooldown"];
const GDSCRIPT = ["angular_frequency", "shared_cooldown"];

function timing({ cooldown, duration, frequency, shared_cooldown }, [angular, shared]) {
  return { cooldown, duration, frequency, [angular]: 2 * Math.PI * frequency, [shared]: shared_cooldown };
}

/** Holds an export's tables of moves and categories to the JSON export's. */
function assertTables(actual, expected, keys) {
  assert.equal(actual.hash, expected.hash);
  const categories = Object.entries(expected.categories).map(([name, it]) => [name, timing(it, keys)]);
  assert.deepEqual(actual.categories, Object.fromEntries(categories));
  assert.equal(Object.keys(actual.moves).length, expected.moves.length);
  for (const move of expected.moves) {
    const { windup, active, recovery, ...rest } = actual.moves[move.name];
    const { moveset, kind, category } = move;
    assert.deepEqual(rest, { moveset, kind, category, ...timing(move, keys) });
    assert.deepEqual(
      [windup, active, recovery].map((seconds) => Math.round(seconds * expected.tick_rate)),
      [move.windup_ticks, move.active_ticks, move.recovery_ticks],
    );
  }
}

/** A GDScript constant, whose syntax is JSON's but for last commas and one escape. */
function constant(script, name) {
  const [, literal] = script.match(new RegExp(`^const ${name}: \\w+ = (".*"|\\{[^]*?\\n\\})`, "m"));
  const unescape = (all, digits) => (digits ? String.fromCodePoint(parseInt(digits, 16)) : all);
  return JSON.parse(literal.replace(/,(\n\t*\})/g, "$1").replace(/\\(?:U(\w{6})|.)/g, unescape));
}

for (const [which, awkward] of [["the shipped playbook", false], ["awkward names", true]]) {
  test(`Luau loads the export of ${which}, and apply sets the JSON export's values`, (t) => {
    const folder = playbook(t, awkward);
    const expected = resolved(folder);
    const files = [exported(folder, "luau", "Playbook.luau"), join(import.meta.dirname, "apply.luau")];
    const actual = JSON.parse(run("luau-run", ...files, exported(folder, "json", "playbook.json")));

    assertTables(actual, expected, LUAU);
    for (const move of expected.moves) {
      assert.deepEqual(actual.game[move.moveset][move.name], { power: 9, ...timing(move, LUAU) });
    }
    assert.deepEqual(actual.game.Own, {
      "No such move": { power: 9, ...timing(expected.categories.light, LUAU) },
      sHOOT: timing(expected.moves.find((move) => move.name === "Shoot"), LUAU),
      icon: "own.png",
    });
    assert.deepEqual(actual.unknown, ["No such move"]);
  });

  test(`gdtoolkit parses the export of ${which}, which holds the JSON export's values`, (t) => {
    const folder = playbook(t, awkward);
    const file = exported(folder, "gdscript", "playbook.gd");
    run("gdparse", file);
    const script = readFileSync(file, "utf8");
    const [hash, categories, moves] = ["HASH", "CATEGORIES", "MOVES"].map((it) => constant(script, it));
    const expected = resolved(folder);
    for (const move of expected.moves) move.name = move.name.replaceAll("\0", "␀");
    assertTables({ hash, categories, moves }, expected, GDSCRIPT);

    if (awkward) {
      writeFileSync(file, script.replace('\\"hi\\"', '"hi"'));
      assert.throws(() => run("gdparse", file), /Unexpected token/);
    } else {
      run("gdlint", file);
    }
  });

  test(`the sheet of ${which} imports with no change`, (t) => {
    const folder = playbook(t, awkward);
    const before = readFileSync(join(folder, "balance.toml"));
    assert.match(setpiece("import", exported(folder, "csv", "moves.csv"), folder), /^No changes/);
    assert.deepEqual(readFileSync(join(folder, "balance.toml")), before);
  });
}

test("Luau's apply leaves a game's sharedCooldown alone if the playbook has none", (t) => {
  const folder = playbook(t, false);
  const balance = join(folder, "balance.toml");
  writeFileSync(balance, readFileSync(balance, "utf8").replace(/^shared_cooldown = .*$/m, ""));
  const files = [exported(folder, "luau", "Playbook.luau"), join(import.meta.dirname, "apply.luau")];
  const { game } = JSON.parse(run("luau-run", ...files, exported(folder, "json", "playbook.json")));
  assert.deepEqual(Object.keys(game.Tackle.Poke).sort(), ["angularFrequency", "cooldown", "duration", "frequency", "power"]);
});
