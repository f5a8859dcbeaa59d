// Each export, read by the tools of the engine that it is for and held to the JSON export.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { playbook, resolved } from "../support/awkward.js";
import { scratch, setpiece } from "../support/setpiece.js";

const run = (tool, ...args) => execFileSync(tool, args, { encoding: "utf8", stdio: "pipe" });

function exported(folder, format, name) {
  setpiece("export", folder, "--to", format, "-o", join(folder, name));
  return join(folder, name);
}

/** The keys that each language spells in its own way. */
const LUAU = ["angularFrequency", "sharedCooldown", "baseCategory", "windupShare", "activeShare"];
const GDSCRIPT = ["angular_frequency", "shared_cooldown", "base_category", "windup_share", "active_share"];

function timing({ cooldown, duration, frequency, shared_cooldown }, [angular, shared]) {
  return { cooldown, duration, frequency, [angular]: 2 * Math.PI * frequency, [shared]: shared_cooldown };
}

/** Leaves out what is unset or empty, since Luau has no null and one empty table for both sorts. */
function filled(value) {
  const isEmpty = (it) => it === null || (typeof it === "object" && Object.keys(it).length === 0);
  return JSON.parse(JSON.stringify(value, (_, it) => (isEmpty(it) ? undefined : it)) ?? "{}");
}

/** Holds an export's tables of moves, categories and rules to the JSON export's. */
function assertTables(actual, expected, keys) {
  const [, , base, windupShare, activeShare] = keys;
  assert.equal(actual.hash, expected.hash);
  assert.deepEqual(actual.rules, expected.rules);
  const category = ([name, it]) => [name, { [base]: it.base_category, ...timing(it, keys) }];
  assert.deepEqual(actual.categories, Object.fromEntries(Object.entries(expected.categories).map(category)));
  assert.equal(Object.keys(actual.moves).length, expected.moves.length);
  for (const move of expected.moves) {
    const { windup, active, recovery, ...rest } = actual.moves[move.name];
    const isRespelt = (key) => /_ticks$|_overridden$|^(windup|active|base_category|shared_cooldown)$/.test(key);
    const same = Object.fromEntries(Object.entries(move).filter(([key]) => !isRespelt(key)));
    const respelt = { [base]: move.base_category, [windupShare]: move.windup, [activeShare]: move.active };
    assert.deepEqual(filled(rest), filled({ ...same, ...respelt, ...timing(move, keys) }));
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
      assert.deepEqual(actual.game[move.moveset][move.name], { power: 9, ...timing(move, LUAU), ...filled(move.fields) });
    }
    const shoot = expected.moves.find((move) => move.name === "Shoot");
    assert.deepEqual(actual.game.Own, {
      "No such move": { power: 9, ...timing(expected.categories.light, LUAU) },
      sHOOT: { ...timing(shoot, LUAU), ...filled(shoot.fields) },
      icon: "own.png",
    });
    assert.deepEqual(actual.unknown, ["No such move"]);
  });

  test(`gdtoolkit parses the export of ${which}, which holds the JSON export's values`, (t) => {
    const folder = playbook(t, awkward);
    const file = exported(folder, "gdscript", "playbook.gd");
    run("gdparse", file);
    const script = readFileSync(file, "utf8");
    const [hash, categories, moves, rules] = ["HASH", "CATEGORIES", "MOVES", "RULES"].map((it) => constant(script, it));
    const withoutNul = (_, it) => (typeof it === "string" ? it.replaceAll("\0", "␀") : it);
    assertTables({ hash, categories, moves, rules }, JSON.parse(JSON.stringify(resolved(folder), withoutNul)), GDSCRIPT);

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

test("apply gives each move the timing that the league's own module does, through a rename", (t) => {
  const [folder, names] = [join(scratch(t), "league"), join(scratch(t), "names.json")];
  const module = join(import.meta.dirname, "../../../../compiler/tests/fixtures/league/Timing.luau");
  setpiece("new", folder, "--from", module);
  writeFileSync(names, JSON.stringify([...resolved(folder).moves.map((move) => move.name), "Unlisted"]));
  setpiece("rename", "Volley", "Smash", folder);

  const answer = (file, script) => JSON.parse(run("luau-run", file, join(import.meta.dirname, script), names));
  const own = answer(module, "timing_of.luau");
  const { moves, unknown } = answer(exported(folder, "luau", "Playbook.luau"), "apply_frozen.luau");
  for (const move of Object.values(moves)) delete move.angularFrequency;
  assert.equal(Object.keys(own).length, 10);
  assert.deepEqual([moves, unknown], [own, ["Unlisted"]]);
});

test("apply sets a game's own spellings, in a table with movesets or without", (t) => {
  const [folder, module, games] = ["league", "Moves.luau", "games.json"].map((name) => join(scratch(t), name));
  const shoot = "CooldownMs = 600, Stats = { Duration = 0.4, Freq = 9 }, Power = { min = 10 }, AnimId = 'a'";
  writeFileSync(module, `return { Shoot = { ${shoot} } }`);
  setpiece("new", folder, "--from", module);
  const stale = { CooldownMs: 1, Stats: { Duration: 1, Freq: 1 }, Power: { min: 1, max: 7 }, anim_id: "old" };
  writeFileSync(games, JSON.stringify([{ Shoot: stale, Other: {} }, { Shoot: { Shoot: stale } }, { Shoot: { Other: {} } }]));
  const script = join(import.meta.dirname, "apply_given.luau");
  const [flat, nested, namesake] = JSON.parse(run("luau-run", exported(folder, "luau", "P.luau"), script, games));

  for (const { CooldownMs, Stats, Power, anim_id, cooldown } of [flat.game.Shoot, nested.game.Shoot.Shoot]) {
    const expected = [600, { Duration: 0.4, Freq: 9 }, { min: 10, max: 7 }, "a", 0.6];
    assert.deepEqual([CooldownMs, Stats, Power, anim_id, cooldown], expected);
  }
  assert.deepEqual([flat.unknown, nested.unknown, namesake.unknown], ["Other", "", "Other"]);
  assert.deepEqual(Object.keys(namesake.game.Shoot), ["Other"]);
});
