// The studio's list, stage, controls and timeline, by mouse and by keyboard, against the files.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NAMES, resolved } from "../support/awkward.js";
import { setpiece } from "../support/setpiece.js";
import { filesIn, studio } from "../support/studio.js";

const listed = (page) => page.locator("#list [role=option] bdi").allTextContents();
const moveIn = (folder, name) => resolved(folder).moves.find((it) => it.name === name);

test("the list narrows by search and by category, and the stage plays what explain measures", async (t) => {
  const { page, folder, pick, keys, figure, picture, press, hold, assertUntouched } = await studio(t);
  await page.getByLabel("Show one category").selectOption({ label: "dribble" });
  assert.deepEqual((await listed(page)).sort(), resolved(folder).moves.filter((it) => it.category === "dribble").map((it) => it.name));
  await page.getByRole("option", { name: "Sombrero" }).click();
  await page.getByRole("heading", { name: "Sombrero" }).waitFor();
  await page.getByLabel("Show one category").selectOption("");
  await keys("/");
  await page.keyboard.type("shoot curl");
  await keys("ArrowDown", "ArrowDown");
  assert.deepEqual(await listed(page), ["Finesse", "Trivela", "Rabona"]);
  await page.getByRole("heading", { name: "Trivela" }).waitFor();

  await pick("Finesse");
  for (const [, key, text] of setpiece("explain", "Finesse", folder).split("first contact\n")[1].matchAll(/^ +(\w+) +(.+)$/gm)) {
    assert.equal(await figure(key.replace("_", " ")).textContent(), text);
  }
  const pictures = new Set([await picture()]);
  for (const change of [
    () => keys("."),
    () => press("Back one tick").then(() => press("Back one tick")),
    () => page.getByLabel("Playhead", { exact: true }).press("End"),
    () => page.locator("#ruler").click({ position: { x: 250, y: 10 } }),
    () => hold(page.locator("#canvas"), 80, 10).then(() => page.mouse.up()),
    () => page.locator("#canvas").press("ArrowLeft"),
    () => press("Flight"),
    () => Promise.all([page.waitForResponse((it) => it.request().postData()?.includes('"is_left_foot":true')), page.getByLabel("Left foot").check()]),
  ]) {
    await change();
    await keys();
    assert.ok(!pictures.has(await picture()), String(change));
    pictures.add(await picture());
  }
  await page.locator("#canvas").press("Space");
  await page.locator("#moment", { hasText: "after the move" }).waitFor();
  assertUntouched();
});

test("a slider is previewed with nothing written, saved on release, and shown against a ghost", async (t) => {
  const { page, pick, box, hold, keys, settled, figure, picture, newLines, assertUntouched, undoAll } = await studio(t);
  await pick("Shoot");
  await hold(box("speed slider"), -30);
  const speed = await box("speed").inputValue();
  await figure("exit speed").filter({ hasText: `125 ${speed} studs/s` }).waitFor();
  await keys("Escape");
  await page.mouse.up();
  await settled();
  assert.deepEqual([await figure("exit speed").textContent(), await box("speed").inputValue()], ["125 studs/s", "125"]);
  assertUntouched();

  await hold(box("speed slider"), -30);
  await page.mouse.up();
  await settled();
  assert.deepEqual(newLines(), [`speed = ${speed}`]);
  const withGhost = await picture();
  await page.getByLabel("Ghost").uncheck();
  assert.notEqual(await picture(), withGhost);
  await box("tap power slider").focus();
  await keys("ArrowLeft", "ArrowLeft", "ArrowLeft");
  assert.deepEqual(newLines(), [`speed = ${speed}`, "tap_power = 0.77"]);
  await keys("Control+z", "Control+z");
  assertUntouched();
  await keys("Control+Shift+z", "Control+y");
  assert.equal(newLines().length, 2);
  await undoAll(2);
});

test("every sort of key and field has a control that writes it", async (t) => {
  const fields = { cost: 'type = "number"\nunit = "points"\nmin = 0\nmax = 9', loud: 'type = "boolean"', clip: 'type = "text"', then: 'type = "move"' };
  fields.tags = 'type = "choice"\nchoices = ["low", "high"]\nlist = true';
  const declared = Object.entries(fields).map(([name, keys]) => `[fields.${name}]\n${keys}\nrequired = false\ndescription = "About ${name}."\n`);
  const prepare = (club) => writeFileSync(join(club, "fields.toml"), declared.join(""));
  const { page, folder, pick, box, type, press, keys, settled, notice, undoAll } = await studio(t, { prepare });
  await pick("Finesse");
  assert.match(await page.locator(".control", { has: page.getByLabel("speed", { exact: true }) }).innerText(), /Shoot\.toml:\d+[^]*studs\/s[^]*The ball's speed\. From 0 to 300/);
  await type("speed", "30 m/s");
  await type("speed", "31");
  await type("duration", "450");
  await type("cost", "2,5");
  await type("clip", 'a "b" \\ <i>');
  await type("then", "shoot");
  await box("loud").press("Space");
  await box("sound").selectOption("blast");
  await box("limbs").getByLabel("left leg").check();
  await press("Add to tags");
  await box("tags 1").selectOption("high");
  await press("Record input");
  await keys("Shift+KeyJ");
  await press("Reset bend");
  await settled();
  const { fields: set, input, duration, speed, limbs, sound } = moveIn(folder, "Finesse");
  assert.deepEqual(set, { cost: 2.5, loud: true, clip: 'a "b" \\ <i>', then: "Shoot", tags: ["high"] });
  assert.deepEqual([input, duration, speed.toFixed(2), limbs, sound], ["Shift+J", 0.45, "110.71", ["left_leg", "right_leg"], "blast"]);

  await type("spread", "90");
  await notice(/Not saved: .*spread.*45/);
  assert.equal(await box("spread").inputValue(), "1.5");
  await type("cooldown", "1.5");
  await notice("For seconds, type 1.5s");
  await pick("Trivela");
  await box("kind").selectOption("volley");
  await page.getByRole("dialog").filter({ hasText: "no use for bend = -12" }).waitFor();
  await keys("Escape");
  await undoAll(13);
});

test("the ends of the phases and the pose keys are dragged or nudged, and frame data follows", async (t) => {
  const { page, folder, pick, box, drag, keys, press, settled, figure, undoAll } = await studio(t);
  await pick("Rabona");
  const tick = ((await page.locator("#ruler").boundingBox()).width * 0.86) / 30;
  const phases = () => Promise.all(["windup", "active", "recovery"].map(async (it) => (await figure(it).textContent()).match(/(\d+) ticks?$/)[1]));
  const pose = () => moveIn(folder, "Rabona").pose;
  await drag(box("End of wind-up"), 3 * tick);
  assert.deepEqual(await phases(), ["12", "11", "7"]);
  await box("End of active").focus();
  await keys("ArrowRight", "ArrowRight");
  assert.deepEqual(await phases(), ["12", "13", "5"]);

  await drag(box("pose key 2"), 3 * tick);
  await keys("ArrowLeft");
  assert.equal(Math.round(pose()[1].at * 30), 11);
  await keys("d");
  assert.deepEqual({ ...pose()[2], at: 0 }, { ...pose()[1], at: 0 });
  await page.locator(".row-mark:focus[aria-label='pose key 3']").waitFor();
  await keys("Delete");
  await page.locator(".lane.rows").dblclick({ position: { x: 27 * tick, y: 10 } });
  await settled();
  assert.deepEqual(pose().map((it) => Math.round(it.at * 30)), [0, 11, 27]);
  await press("Copy key");
  await settled();
  await page.getByRole("button", { name: "Delete key" }).evaluate((it) => (it.click(), it.click()));
  await settled();
  assert.equal(pose().length, 3);
  await undoAll(9);
});

test("a limb follows the pointer or the arrow keys, and a miss is plain to see", async (t) => {
  const { page, folder, pick, box, drag, keys, press, type, undoAll } = await studio(t);
  await pick("ToePoke");
  await box("pose key 1").click();
  await press("Side");
  await keys();
  const [leg, joint] = [box("Turn the right leg"), (part) => moveIn(folder, "ToePoke").pose[0][part]];
  const centre = (handle) => handle.boundingBox().then(({ x, y, width }) => [x + width / 2, y + width / 2]);
  // Mirrored about the hip, which is above the standing foot, the foot is as far behind as it was ahead.
  const [[ahead, height], [under]] = [await centre(leg), await centre(box("Turn the left leg"))];
  await drag(leg, 2 * (under - ahead));
  assert.ok(Math.abs(joint("right_leg")[0] + 52) < 4 && joint("right_leg")[1] === 0, String(joint("right_leg")));
  assert.ok(Math.hypot((await centre(leg))[0] - (2 * under - ahead), (await centre(leg))[1] - height) < 8);
  await page.locator("#verdict", { hasText: /Misses the ball by [\d.]+ studs/ }).waitFor();
  assert.equal(await page.locator("#phases .miss").count(), 1);

  await box("Turn the left arm").focus();
  await keys("ArrowRight", "ArrowUp", "ArrowUp");
  assert.deepEqual(joint("left_arm"), [5, 10]);
  await type("pose key 1 right leg forward", "55");
  assert.ok(await page.locator("#verdict").isHidden());
  await undoAll(3);
});

test("moves are added, copied, renamed and removed, and a refusal keeps what was typed", async (t) => {
  const { page, folder, box, press, keys, settled, undoAll } = await studio(t);
  const shown = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  await press("Add move");
  await page.keyboard.type("shoot");
  await page.getByRole("dialog").getByLabel("Kind").selectOption("volley");
  await box("Moveset").fill("Tricks");
  await box("Input").fill("E");
  await press("Add");
  await page.getByRole("alert").filter({ hasText: "There is a move Shoot already" }).waitFor();
  await box("Name").fill("Side Volley");
  await keys("Enter");
  await shown("Side Volley");
  assert.equal(filesIn(folder)["movesets/Tricks.toml"], '[moves."Side Volley"]\nkind = "volley"\ninput = "E"\n');

  await page.locator("#copy-move").press("Enter");
  await page.keyboard.type("Second");
  await keys("Enter");
  await shown("Second");
  await press("Rename");
  await page.keyboard.type("Third");
  await keys("Enter");
  await shown("Third");
  assert.deepEqual([moveIn(folder, "Third").category, moveIn(folder, "Second")], ["strike", undefined]);
  await press("Remove");
  await press("Remove");
  await shown("Side Volley");
  await settled();
  assert.equal(moveIn(folder, "Third"), undefined);
  await undoAll(4);
});

test("a variant shows what it inherits, and its parent is not written", async (t) => {
  const prepare = (club) => (setpiece("new", `${club}-futsal`, "--extends", club), `${club}-futsal`);
  const { page, folder, pick, type, text, undoAll } = await studio(t, { prepare });
  const parent = filesIn(folder.replace(/-futsal$/, ""));
  await pick("Shoot");
  const row = page.locator(".control", { has: page.getByLabel("speed", { exact: true }) });
  assert.match(await row.textContent(), /parent’s Shoot\.toml:\d+/);
  await type("speed", "90");
  assert.equal(text("movesets/Shoot.toml"), "[moves.Shoot]\nspeed = 90\n");
  assert.doesNotMatch(await row.textContent(), /parent’s/);
  assert.deepEqual(filesIn(folder.replace(/-futsal$/, "")), parent);
  await undoAll(1);
});

test("awkward names stay text on every screen, and each can be edited", async (t) => {
  const { page, folder, keys, type, undoAll } = await studio(t, { awkward: true, colorScheme: "dark" });
  await page.locator("#list").press("Home");
  for (const [at, name] of NAMES.entries()) {
    await page.waitForFunction((name) => new URLSearchParams(location.hash.slice(1)).get("move") === name, name);
    await type("speed", String(at + 1));
    await page.locator("#list").press("ArrowDown");
  }
  const speeds = new Map(resolved(folder).moves.map((it) => [it.name, it.speed]));
  assert.deepEqual(NAMES.map((name) => speeds.get(name)), NAMES.map((_, at) => at + 1));
  await keys("2");
  await page.getByRole("button", { name: "<img src=x onerror=alert(1)>" }).waitFor();
  assert.equal(await page.locator("img, script").count(), 1);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
  await undoAll(NAMES.length);
});
