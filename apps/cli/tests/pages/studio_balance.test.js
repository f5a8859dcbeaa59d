// The studio's categories, its effect panel and its lab, by mouse and by keyboard, against the files.
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { resolved } from "../support/awkward.js";
import { setpiece } from "../support/setpiece.js";
import { commit, studio } from "../support/studio.js";

const bar = (page, name) => page.locator(".move-bar", { has: page.locator(`bdi:text-is("${name}")`) });
const waits = (page, names) => Promise.all(names.map(async (name) => parseFloat(await bar(page, name).locator("small").textContent())));

test("a category's slider moves every bar that follows it, at once, and then one line", async (t) => {
  const { page, box, hold, keys, press, settled, newLines, assertUntouched, undoAll } = await studio(t);
  await press("Balance");
  await hold(box("dribble cooldown slider"), 20);
  const seconds = (await box("dribble cooldown").inputValue()) / 1000;
  await bar(page, "Dribble").filter({ hasText: `${seconds} s` }).waitFor();
  assert.ok(seconds > 0.6);
  assert.deepEqual(await waits(page, ["ChopLeft", "Rainbow", "DragBack", "Shoot"]), [seconds, Number((3 * seconds).toFixed(2)), 0.7, 0.5]);
  const [long, short] = await Promise.all(["Dribble", "Shoot"].map((it) => bar(page, it).locator(".waiting").boundingBox()));
  assert.ok(Math.abs(long.width / short.width - seconds / 0.5) < 0.05);
  assertUntouched();
  await page.mouse.up();
  await settled();
  assert.deepEqual(newLines(), [`cooldown = "${seconds * 1000}ms"`]);

  await box("flair frequency slider").focus();
  await keys("ArrowRight");
  await box("flair duration slider").focus();
  await keys("ArrowLeft");
  assert.deepEqual(newLines().slice(1), ['duration = "683ms"', 'frequency = "4.25Hz"']);
  assert.equal(await page.getByRole("region", { name: "flair" }).locator("figcaption").textContent(), "90% in 146 ms");
  await keys("1");
  await undoAll(3);
});

test("a move goes to another category or takes a value of its own, and a formula is not lost unasked", async (t) => {
  const { page, folder, box, type, keys, press, settled, text, undoAll } = await studio(t);
  const moveIn = (name) => resolved(folder).moves.find((it) => it.name === name);
  await keys("2");
  await bar(page, "Roulette").dragTo(page.getByRole("region", { name: "strike" }));
  await settled();
  await bar(page, "Header").press("Enter");
  await page.locator("#own-name", { hasText: "Header" }).waitFor();
  await box("category").selectOption("light");
  await settled();
  await type("cooldown", "900");
  assert.deepEqual([moveIn("Roulette").category, moveIn("Header").category, moveIn("Header").cooldown], ["strike", "light", 0.9]);

  await bar(page, "Rainbow").click();
  await page.locator("#own-name", { hasText: "Rainbow" }).waitFor();
  for (const [answer, line] of [["Cancel", 'Rainbow = "dribble.cooldown * 3"'], ["Replace it", 'Rainbow = "1250ms"']]) {
    await box("cooldown slider").press("ArrowRight");
    await page.getByRole("dialog").filter({ hasText: "dribble.cooldown * 3" }).waitFor();
    await press(answer);
    await settled();
    assert.ok(text("balance.toml").includes(line), answer);
  }
  await undoAll(4);
});

test("the effect is the diff against the last commit, its patch notes, and the scenarios", async (t) => {
  const { page, folder, type, keys, press, notice } = await studio(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await keys("2");
  await type("challenge duration", "1200");
  await page.locator("#changes", { hasText: "challenge.duration" }).waitFor();
  const printed = (...args) => setpiece(...args.slice(0, 1), ...args.slice(1).map((it) => it.replace("OLD", "builtin").replace("NEW", folder)));
  const lines = printed("diff", "OLD", "NEW").split("\n").map((it) => it.trim()).filter(Boolean);
  assert.deepEqual(await page.locator("#changes p").allTextContents(), lines);
  await press("Copy patch notes");
  await notice(/clipboard/);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), printed("diff", "OLD", "NEW", "--format=notes"));
  await page.locator("#scenarios[aria-busy=false] .detail").first().waitFor();
  const report = printed("lab", "scenarios", "OLD", "NEW").replace(/\s+/g, " ");
  for (const line of await page.locator("#scenarios p").allTextContents()) assert.ok(report.includes(line), line);

  commit(folder);
  await page.locator("#changes", { hasText: "None." }).waitFor();
});

test("a playbook with errors opens, shows them, and is mended by their fixes", async (t) => {
  const prepare = (club) => appendFileSync(join(club, "movesets", "Long.toml"), '\n[moves.Odd]\nkind = "voley"\ninput = "G"\n');
  const { page, folder, press, settled, undoAll } = await studio(t, { prepare });
  await page.locator(".problem.error .link").click();
  await page.getByRole("heading", { name: "Odd" }).waitFor();
  assert.match(await page.textContent("#stage-note"), /errors/);
  await press("Change to volley");
  await page.locator("#figures dt").first().waitFor();
  await page.getByLabel("Fixes").selectOption({ label: "List Odd in strike" });
  await page.getByRole("button", { name: "Fix", exact: true }).press("Enter");
  await settled();
  assert.match(setpiece("check", folder, "--deny-warnings"), /61 moves/);
  await undoAll(2);
});

test("the lab shows its progress, stops, and plays its replays in place", async (t) => {
  const { page, box, type, keys, press, undoAll } = await studio(t);
  await keys("2");
  await type("dribble cooldown", "2000");
  await press("Lab");
  await box("Matches").fill("100000");
  await press("Start");
  await page.waitForFunction(() => document.querySelector("#progress").value > 0);
  await keys("Enter");
  await page.locator("#run-state", { hasText: "Stopped" }).waitFor();

  await page.getByLabel("Search for an exploit too").uncheck();
  await type("Matches", "24");
  const report = page.frameLocator("#report");
  await report.getByText("dribble.cooldown 400 → 2000 ms").waitFor({ timeout: 120_000 });
  await report.getByRole("button", { name: "New: a goal" }).click();
  await report.frameLocator("#plays iframe").locator("#timeline", { hasText: "Goal for" }).waitFor();

  await page.getByLabel("Compare").press("ArrowDown");
  await type("Matches", "4");
  await report.locator("header", { hasText: /tactic/ }).waitFor({ timeout: 120_000 });
  await undoAll(1);
});

test("a tuned result is applied in one click, and a bad range is explained", async (t) => {
  const expect = '[run]\nteam_size = 2\nminutes = 0.5\n\n[moves.Dribble]\nuses = { max = 4 }\n';
  const { page, folder, press, settled, newLines, undoAll } = await studio(t, { prepare: (club) => writeFileSync(join(club, "expect.toml"), expect) });
  await press("Lab");
  await page.getByLabel("Tune").check();
  await page.getByLabel("Search for an exploit too").uncheck();
  await page.getByLabel("Matches", { exact: true }).fill("100");
  await page.fill("#vary", "dribble.cooldwn=200ms..9s");
  await press("Start");
  await page.locator("#run-state", { hasText: "did you mean dribble.cooldown" }).waitFor();
  await page.fill("#vary", "dribble.cooldown=200ms..20s");
  await press("Start");
  await page.getByRole("button", { name: "Apply these values" }).click({ timeout: 120_000 });
  await settled();
  const [line, ...others] = newLines();
  assert.deepEqual([await page.frameLocator("#report").locator(".patch .added").textContent(), others], [`+ ${line}`, []]);
  assert.ok(resolved(folder).categories.dribble.cooldown > 0.4);
  await undoAll(1);
});
