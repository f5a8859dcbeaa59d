// The lab's page in a real browser, against the JSON of the same run.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { playbook } from "../support/awkward.js";
import { open } from "../support/browser.js";
import { scratch, setpiece } from "../support/setpiece.js";

async function lab(t, args, options) {
  const file = join(scratch(t), "lab.html");
  const found = JSON.parse(setpiece("lab", ...args, "--json", "--html", file));
  return { page: await open(t, file, options), ...found };
}

/** A playbook whose dribbles and challenges have ten times the cooldown. */
function slowed(t, awkward) {
  const folder = playbook(t, awkward);
  const balance = join(folder, "balance.toml");
  writeFileSync(balance, readFileSync(balance, "utf8").replace('"400ms"', '"4s"').replace('"1.4s"', '"14s"'));
  writeFileSync(join(folder, "expect.toml"), "");
  return folder;
}

const middle = async (shape) => {
  const { x, y, width, height } = await shape.evaluate((it) => it.getBoundingClientRect().toJSON());
  return { x: x + width / 2, y: y + height / 2 };
};

test("the plots, the maps and the words agree with the numbers, with scripts off", async (t) => {
  const folder = slowed(t, false);
  // Long stoppages leave less of everything, however the bots play.
  writeFileSync(join(folder, "rules.toml"), "[referee]\nrestart_pause = 30\n");
  const run = ["builtin", folder, "--matches", "60", "--no-exploit"];
  const { page, metrics } = await lab(t, run, { javaScriptEnabled: false });
  assert.match(await page.locator("header").innerText(), /Play changed: .*down[^]*bots playing on Setpiece's physics/);

  const rows = await page.locator("section:has(h2:text-is('The match')) tbody tr").all();
  const figures = metrics.filter((it) => !it.name.includes("."));
  assert.equal(rows.length, figures.length);
  assert.equal(new Set(figures.map((it) => it.significant)).size, 2);
  for (const [at, { name, old, difference, significant }] of figures.entries()) {
    const verdict = await rows[at].locator(".remark").innerText();
    assert.equal(verdict === (difference > 0 ? "up" : "down"), significant, name);
    if (old === 0 || Math.abs(difference / old) < 0.02) continue;
    const [mark, dot] = await Promise.all([".mark", "circle"].map((it) => middle(rows[at].locator(it))));
    assert.equal(dot.x > mark.x, difference > 0, name);
  }

  assert.match(await page.locator("#shots > p").innerText(), /own goals/);
  const shots = metrics.find((it) => it.name === "shots");
  const drawn = await page.$$eval("#shots svg", (maps) =>
    maps.map((map) => [...map.querySelectorAll("title")].reduce((sum, it) => sum + Number(it.textContent.split(" ")[2]), 0)),
  );
  assert.deepEqual(drawn, [shots.old, shots.new].map((each) => Math.round(each * 60)));
});

test("each play opens in the frame, and a goal's clip has its goal", async (t) => {
  const { page } = await lab(t, ["builtin", slowed(t, false), "--matches", "30", "--no-exploit"]);
  const frame = page.frameLocator("iframe");
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await frame.locator("#timeline", { hasText: "Goal for" }).waitFor();
  const before = await frame.locator("#file").textContent();
  await page.getByRole("button", { name: "New: a goal" }).click();
  await page.waitForFunction((old) => !document.querySelector("iframe").srcdoc.includes(old), before);
  await frame.locator("#timeline", { hasText: "Goal for" }).waitFor();
  assert.deepEqual(await page.locator("[aria-pressed=true]").allInnerTexts(), ["New: a goal"]);
  await frame.locator("body").evaluate(() => new Promise((done) => (document.hasFocus() ? done() : addEventListener("focus", done))));
  await page.keyboard.press("c");
  await frame.locator("#cameras [aria-pressed=true]", { hasText: "Close" }).waitFor();
});

test("an exploit is told first, with a replay of its team's goal", async (t) => {
  const folder = playbook(t, false);
  const balance = join(folder, "balance.toml");
  writeFileSync(join(folder, "movesets", "Dash.toml"), '[moves.Dash]\nkind = "feint"\nmobility = 2\nsway = 0\nwindup = 0\n');
  writeFileSync(balance, readFileSync(balance, "utf8").replace("\n[cooldowns]\n", "\n[cooldowns]\nDash = 0\n"));
  writeFileSync(join(folder, "expect.toml"), "");
  const { page, win_rate, tactic } = await lab(t, ["exploit", folder, "--matches", "120", "--team-size", "1", "--minutes", "1.5"]);
  assert.match(await page.locator("#headline").innerText(), /spams Dash/);
  const [, told] = (await page.locator("#headline").innerText()).match(/wins (\d+)%/);
  assert.ok(Math.abs(told - 100 * win_rate) <= 0.5);
  assert.equal(await page.locator("main li").first().innerText(), tactic);
  const [, team] = (await page.locator("#tactic figcaption").innerText()).match(/: (.*) plays the tactic/);
  await page.locator("#tactic").scrollIntoViewIfNeeded();
  await page.frameLocator("#tactic iframe").locator("#timeline", { hasText: `Goal for ${team}` }).waitFor();
});

test("a sweep's curve rises and falls as its numbers do", async (t) => {
  const sweep = ["sweep", "dribble.cooldown", "builtin", "--from", "100ms", "--to", "1.9s", "--steps", "3"];
  const { page, points } = await lab(t, [...sweep, "--metric", "uses.dribble", "--matches", "6"]);
  const uses = points.map((point) => point.metrics.find((it) => it.name === "uses.Dribble"));
  const values = [uses[0].new, uses[0].old, uses[1].new, uses[2].new];
  const dots = await Promise.all((await page.locator(".curve circle").all()).map(middle));
  assert.equal(dots.length, values.length);
  const slope = (dots[3].y - dots[0].y) / (values[3] - values[0]);
  assert.ok(slope < 0);
  dots.forEach((dot, at) => assert.ok(Math.abs(dot.y - dots[0].y - slope * (values[at] - values[0])) < 1));
  assert.ok(Math.abs((await middle(page.locator(".today"))).x - dots[1].x) < 1);
});

test("awkward names stay text, and a phone does not scroll sideways", async (t) => {
  const names = ["<img src=x onerror=alert(1)>", "</script><!--", "W".repeat(255)];
  const run = ["worth", playbook(t, true), ...names.flatMap((name) => ["--move", name]), "--matches", "4"];
  const { page } = await lab(t, run, { viewport: { width: 360, height: 700 } });
  assert.deepEqual((await page.locator("tbody th").allTextContents()).sort(), names.sort());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
});

test("a broken range's verdict is whole and in view at any width", async (t) => {
  const [folder, file] = [playbook(t, false), join(scratch(t), "lab.html")];
  writeFileSync(join(folder, "expect.toml"), "[match]\ngoals = { min = 4 }\n\n[moves.GlancingHeader]\nuses = { min = 90 }\n");
  assert.throws(() => setpiece("lab", folder, folder, "--matches", "6", "--no-exploit", "--html", file), /expect.toml/);
  const page = await open(t, file);
  for (const width of [1280, 700, 400]) {
    await page.setViewportSize({ width, height: 800 });
    const fits = await page.locator(".failed .remark").evaluateAll((cells) =>
      cells.map((cell) => {
        const words = new Range();
        words.selectNodeContents(cell);
        const [text, frame] = [words, cell.closest(".scroll")].map((it) => it.getBoundingClientRect());
        return text.left >= frame.left && text.right <= frame.right && frame.right <= innerWidth;
      }),
    );
    assert.ok(fits.length > 0 && fits.every(Boolean), `at ${width} px`);
  }
});
