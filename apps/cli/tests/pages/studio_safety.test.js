// The studio beside other tabs, editors and programs, and against requests that are not its page's.
import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { playbook } from "../support/awkward.js";
import { scratch, setpiece, started } from "../support/setpiece.js";
import { filesIn, studio, tab } from "../support/studio.js";

const SHOOT = "movesets/Shoot.toml";

/** The status and the headers that a request gets. Unlike `fetch`, it may name any host. */
async function answerTo(url, headers = {}, body = undefined) {
  const asked = request(url, { method: body ? "POST" : "GET", headers });
  const [response] = await once(asked.end(body), "response");
  return response.resume();
}

test("two tabs see each other's edits, share one history, and never replace what they have not seen", async (t) => {
  const one = await studio(t);
  const other = await tab(t, one.link);
  for (const each of [one, other]) await each.pick("Shoot");
  await other.box("speed").fill("99");
  await one.type("speed", "140");
  await other.notice("In another tab: Shoot.speed = 140");
  await other.keys("Enter");
  await other.notice(/now has speed = 140\. Yours was not saved: Shoot\.speed = 99/);
  assert.deepEqual(one.newLines(), ["speed = 140"]);
  await other.press("Use mine");
  await one.notice("In another tab: Shoot.speed = 99");
  assert.deepEqual([one.newLines(), await one.box("speed").inputValue()], [["speed = 99"], "99"]);
  await one.undoAll(2);
});

test("a save from outside in mid-drag is shown and kept, whether or not it is of the dragged line", async (t) => {
  const { page, pick, box, hold, settled, notice, newLines, saveOutside, keys } = await studio(t);
  await pick("Shoot");
  await hold(box("speed slider"), -30);
  const dragged = await box("speed").inputValue();
  saveOutside(SHOOT, "spread = 4\n", "spread = 4.5\n");
  await notice("movesets/Shoot.toml was changed outside the studio");
  assert.deepEqual([await box("spread").inputValue(), await box("speed").inputValue()], ["4.5", dragged]);
  await page.mouse.up();
  await settled();
  assert.deepEqual(newLines(), [`speed = ${dragged}`, "spread = 4.5"]);
  await keys("Control+z");
  assert.deepEqual(newLines(), ["spread = 4.5"]);

  await hold(box("speed slider"), -30);
  saveOutside(SHOOT, "speed = 125", "speed = 201");
  await page.mouse.up();
  await notice(new RegExp(`now has speed = 201\\. Yours was not saved: Shoot\\.speed = ${dragged}`));
  await settled();
  assert.deepEqual([newLines(), await box("speed").inputValue()], [["speed = 201", "spread = 4.5"], "201"]);
});

test("an edit straight after an outside save leaves the tab able to edit on", async (t) => {
  const { page, pick, type, notice, newLines, saveOutside } = await studio(t);
  await pick("Shoot");
  // With its questions held back, the page learns of the save only from its own edit.
  await page.route("**/ask", (route) => route.request().postData().includes('"pulse"') || route.continue());
  await page.waitForRequest((it) => it.postData()?.includes('"pulse"'));
  saveOutside("balance.toml", '"400ms"', '"450ms"');
  await type("speed", "130");
  await notice("changed outside");
  await type("speed", "131");
  assert.deepEqual(newLines(), ['cooldown = "450ms"', "speed = 131"]);
});

test("a save that breaks a file is shown, with the move as it last played", async (t) => {
  const { page, pick, figure, saveOutside } = await studio(t);
  await pick("Shoot");
  saveOutside(SHOOT, "speed = 125", "speed = = 125");
  await page.locator(".problem.error", { hasText: "speed = = 125" }).waitFor();
  assert.match(await page.textContent("#stage-note"), /before the errors/);
  saveOutside(SHOOT, "speed = = 125", "speed = 77");
  await figure("exit speed").filter({ hasText: "77 studs/s" }).waitFor();
});

test("a read-only file is left alone, and the edit can be tried again", async (t) => {
  const { folder, pick, box, type, press, settled, notice, newLines, assertUntouched } = await studio(t);
  await pick("Shoot");
  chmodSync(join(folder, SHOOT), 0o444);
  await type("speed", "140");
  await notice(/Not saved: speed = 140 for Shoot\. movesets\/Shoot\.toml is read-only/);
  assert.equal(await box("speed").inputValue(), "125");
  assertUntouched();
  chmodSync(join(folder, SHOOT), 0o644);
  await press("Try again");
  await settled();
  assert.deepEqual(newLines(), ["speed = 140"]);
});

test("a stopped program leaves the saved edits, and the page says which were not", async (t) => {
  const { page, child, pick, box, type, hold, notice, newLines } = await studio(t);
  await pick("Shoot");
  await type("speed", "140");
  await hold(box("spread slider"), 30);
  const dragged = await box("spread").inputValue();
  child.kill("SIGKILL");
  await page.locator("#banner", { hasText: "The studio has stopped" }).waitFor();
  await page.mouse.up();
  await notice(`Not saved: spread = ${dragged} for Shoot`);
  assert.deepEqual(newLines(), ["speed = 140"]);
});

test("a program that follows the folder picks each edit up", async (t) => {
  const { folder, pick, type } = await studio(t);
  const binary = join(scratch(t), "club.pbk");
  started(t, ["watch", folder, "-o", binary]);
  await pick("Shoot");
  await type("speed", "140");
  const isRebuilt = () => existsSync(binary) && setpiece("diff", binary, folder).startsWith("No change");
  for (let tries = 0; tries < 200 && !isRebuilt(); tries++) await setTimeout(100);
  assert.match(setpiece("diff", "builtin", binary), /speed 125 → 140/);
});

test("it answers only on loopback, with its secret, to its own host and origin", async (t) => {
  const folder = playbook(t, false);
  const [link, before] = [await started(t, ["studio", folder, "--no-open"]).line(), filesIn(folder)];
  const { origin, hostname, port, pathname } = new URL(link);
  assert.deepEqual([hostname, /^\/[0-9a-f]{32}\/$/.test(pathname)], ["127.0.0.1", true]);
  const json = { "content-type": "application/json" };
  const edit = JSON.stringify({ tab: "", ask: "edit", revision: 0, edit: { op: "remove_move", name: "Chip" } });
  for (const [url, headers, status] of [
    [`${origin}/ask`, json, 403],
    [`${origin}/${"0".repeat(32)}/ask`, json, 403],
    [`${link}ask`, { ...json, host: `example.com:${port}` }, 403],
    [`${link}ask`, { ...json, host: `127.0.0.1.example.com:${port}` }, 403],
    [`${link}ask`, { ...json, origin: "http://example.com" }, 403],
    [`${link}ask`, { ...json, origin: "http://127.0.0.1:1" }, 403],
    [`${link}ask`, { ...json, origin: "null" }, 403],
    [`${link}ask`, { "content-type": "text/plain" }, 415],
  ]) {
    assert.equal((await answerTo(url, headers, edit)).statusCode, status, JSON.stringify([url, headers]));
  }
  assert.deepEqual(filesIn(folder), before);
  const statuses = [`${origin}/`, `${origin}/studio/page.js`, `${link}balance.toml`, `${link}..%2fbalance.toml`, link].map((url) => answerTo(url));
  assert.deepEqual((await Promise.all(statuses)).map((it) => it.statusCode), [403, 403, 404, 404, 200]);
  await answerTo(`${link}ask`, { ...json, origin }, edit);
  assert.notDeepEqual(filesIn(folder), before);
  assert.throws(() => setpiece("studio", folder, "--no-open", "--port", port), /cannot listen on port/);
  assert.throws(() => setpiece("studio", scratch(t), "--no-open"), /is not a playbook/);
});

test("a browser is started with a link that works once, and does not hold the secret", { skip: process.platform !== "linux" }, async (t) => {
  const programs = scratch(t);
  writeFileSync(join(programs, "xdg-open"), '#!/bin/sh\necho "$1" > "$0.part" && mv "$0.part" "$0.link"\n', { mode: 0o755 });
  const link = await started(t, ["studio", playbook(t, false)], { PATH: `${programs}${delimiter}${process.env.PATH}` }).line();
  for (let tries = 0; tries < 200 && !existsSync(join(programs, "xdg-open.link")); tries++) await setTimeout(100);
  const [opened, { pathname }] = [readFileSync(join(programs, "xdg-open.link"), "utf8").trim(), new URL(link)];
  assert.ok(!opened.includes(pathname.replaceAll("/", "")));
  assert.equal((await answerTo(opened)).headers.location, pathname);
  assert.equal((await answerTo(opened)).statusCode, 403);
});
