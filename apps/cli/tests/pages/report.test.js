// The report in a real browser, against the JSON export and `explain`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { NAMES, playbook, resolved } from "../support/awkward.js";
import { open } from "../support/browser.js";
import { setpiece } from "../support/setpiece.js";

async function report(t, { awkward = false, ...options } = {}) {
  const folder = playbook(t, awkward);
  const file = join(folder, "report.html");
  setpiece("report", folder, "-o", file);
  return { page: await open(t, file, options), folder, ...resolved(folder) };
}

const cells = (page, section) =>
  page.$$eval(`${section} tbody tr:not([hidden])`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
const cardNames = (page) => page.locator("article:visible h3 bdi").allTextContents();
const card = (page, name) => page.locator("article", { has: page.locator(`h3 :text-is("${name}")`) });
const millis = (seconds) => String(Math.round(seconds * 1e4) / 10);
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

test("the tables give the playbook's values, even with scripts off", async (t) => {
  const { page, moves, categories } = await report(t, { javaScriptEnabled: false });
  assert.deepEqual(
    (await cells(page, "#categories")).map((row) => row.slice(0, 5)),
    Object.entries(categories).map(([name, it]) =>
      [name, millis(it.cooldown), millis(it.duration), it.duration_ticks, it.frequency].map(String),
    ),
  );
  assert.deepEqual(
    (await cells(page, "#moves")).map((row) => row.slice(0, 6)),
    moves.map((it) => [it.name, it.moveset, it.kind, it.category, millis(it.cooldown), millis(it.duration)]),
  );
  const marked = await page.locator("#moves tr:has(.own) a").allTextContents();
  assert.deepEqual(marked, moves.filter((it) => it.cooldown_overridden).map((it) => it.name));
  assert.equal(await page.locator("#filter").isVisible(), false);
});

test("the keyboard sorts and filters the table, and the cards follow", async (t) => {
  const { page, moves } = await report(t);
  const cooldowns = moves.map((it) => it.cooldown).sort((a, b) => a - b).map(millis);
  for (const expected of [cooldowns, cooldowns.toReversed()]) {
    await page.getByRole("button", { name: "Cooldown" }).press("Enter");
    const rows = await cells(page, "#moves");
    assert.deepEqual(rows.map((row) => row[4]), expected);
    assert.deepEqual(await cardNames(page), rows.map((row) => row[0]));
  }
  for (const order of ["ascending", "descending"]) {
    await page.getByRole("button", { name: "Range" }).press("Space");
    assert.equal(await page.locator("[aria-sort]").getAttribute("aria-sort"), order);
    const ranges = (await cells(page, "#moves")).map((row) => row[11]);
    assert.ok(ranges[0] !== "–" && ranges.at(-1) === "–", "unmeasured moves come last");
  }

  await page.getByLabel("Filter").fill("AERIAL");
  const aerial = moves.filter((it) => it.category === "aerial").map((it) => it.name);
  assert.deepEqual((await cardNames(page)).sort(), aerial);
  assert.equal(await page.locator("#count").textContent(), `${aerial.length} of ${moves.length} shown`);
  await page.getByRole("link", { name: aerial[0], exact: true }).press("Enter");
  assert.equal(await page.locator(":focus h3 bdi").textContent(), aerial[0]);
});

test("a card draws the move's timeline, spring and flight to scale", async (t) => {
  const { page, moves, folder } = await report(t);
  const move = moves.find((it) => it.name === "Chip");
  const chip = card(page, "Chip");
  const share = async (selector) =>
    (await chip.locator(`.timeline ${selector}`).boundingBox()).width /
    (await chip.locator(".timeline .cooldown").boundingBox()).width;
  for (const phase of ["windup", "active", "recovery"]) {
    assert.equal(Math.round((await share(`.${phase}`)) * move.cooldown_ticks), move[`${phase}_ticks`]);
  }

  // Each line's points as shares of its plot, which the axes outline.
  const [spring, side] = await chip.locator("svg").evaluateAll((charts) =>
    charts.map((svg) => {
      const plot = svg.querySelector("path:not(.grid)").getBBox();
      const points = [...svg.querySelector("polyline").points];
      const [, right, , top] = [...svg.querySelectorAll("text")].map((it) => parseFloat(it.textContent));
      return points.map(({ x, y }) => [((x - plot.x) / plot.width) * right, (1 - (y - plot.y) / plot.height) * top]);
    }),
  );
  for (const [ms, percent] of spring) {
    const angle = (2 * Math.PI * move.frequency * ms) / 1e3;
    assert.ok(Math.abs(percent - 100 * (1 - (1 + angle) * Math.exp(-angle))) < 0.5, `at ${ms} ms`);
  }
  const explained = setpiece("explain", "Chip", folder);
  const measured = (key) => Number(explained.match(new RegExp(`^ +${key} +([\\d.]+) studs$`, "m"))[1]);
  assert.ok(Math.abs(side.at(-1)[0] - measured("range")) < 1);
  assert.ok(Math.abs(Math.max(...side.map(([, height]) => height)) - measured("apex")) < 1);
  assert.match(await card(page, "StepOver").textContent(), /The ball is not touched/);
});

test("awkward names stay text, and fit a phone in the dark", async (t) => {
  const viewport = { width: 360, height: 740 };
  const { page, moves } = await report(t, { awkward: true, viewport, colorScheme: "dark" });
  const shown = await cardNames(page);
  assert.equal(shown.length, moves.length);
  for (const name of NAMES.filter((it) => it.trim() && !/[\p{Cc}\u202e]/u.test(it))) {
    assert.ok(shown.includes(name), name);
  }
  assert.ok(shown.includes('""') && shown.includes("two\\nlines"));
  assert.equal(await page.locator("img, script").count(), 1);
  assert.equal(await overflows(page), false);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.ok(background.match(/\d+/g).every((channel) => channel < 64), background);
});

test("a category can be chosen apart from the moveset of the same name", async (t) => {
  const { page, moves } = await report(t);
  for (const [column, value] of [["category", "dribble"], ["moveset", "Dribble"], ["kind", "flick"]]) {
    const list = page.getByRole("combobox", { name: column });
    await list.selectOption(value);
    assert.deepEqual(await cardNames(page), moves.filter((it) => it[column] === value).map((it) => it.name));
    await list.selectOption("");
  }
});

test("each figure is as explain has it, and a card names the armed limbs", async (t) => {
  const { page, folder } = await report(t, { javaScriptEnabled: false });
  for (const [name, ...row] of await cells(page, "#moves")) {
    const explained = setpiece("explain", name, folder).split("Frame data")[1];
    const figures = ["reach", "exit_speed", "range", "apex"].map((key) => explained.match(`\n +${key} +([\\d.]+) `)?.[1] ?? "–");
    assert.deepEqual(row.slice(8), figures, name);
    const text = await card(page, name).textContent();
    if (figures[1] !== "–") assert.ok(text.includes(`exit speed ${figures[1]} studs/s`) && text.includes(`Range ${figures[2]}, apex ${figures[3]}`), name);
  }
  assert.match(await card(page, "Rainbow").textContent(), /Arms the left leg and right leg, and reaches/);
  assert.match(await card(page, "StepOver").textContent(), /Arms no limb\./);
});

test("a card's body plays, pauses and turns", async (t) => {
  const { page } = await report(t);
  const body = card(page, "Bicycle").locator("canvas");
  const picture = () => body.evaluate((canvas) => new Promise((done) => requestAnimationFrame(() => done(canvas.toDataURL()))));
  await body.scrollIntoViewIfNeeded();
  const pictures = new Set();
  for (let frame = 0; frame < 600 && pictures.size < 5; frame++) pictures.add(await picture());
  assert.equal(pictures.size, 5);
  await body.press("Space");
  const paused = await picture();
  assert.equal(await picture(), paused);
  await body.press("ArrowLeft");
  assert.notEqual(await picture(), paused);
});
