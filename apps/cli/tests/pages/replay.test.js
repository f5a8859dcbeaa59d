// The replay page, on the first release's file and on a match that the demo has just played.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readReplay } from "../../../reports/src/pages/replay/file.js";
import { lensOf } from "../../../reports/src/pages/replay/cameras.js";
import { drawNames } from "../../../reports/src/pages/replay/labels.js";
import { Viewport } from "../../../reports/src/pages/scene/viewport.js";
import { Playback, changeEnds } from "../../../reports/src/pages/replay/playback.js";
import { Scoreboard } from "../../../reports/src/pages/replay/scoreboard.js";
import { open } from "../support/browser.js";
import { scratch, setpiece } from "../support/setpiece.js";

const fixture = readFileSync(
  fileURLToPath(new URL("../../../../runtime/replay/tests/fixtures/version-1.replay", import.meta.url)),
);

/** Opens the page of a replay. It starts paused, as it does for anyone who asks for less motion. */
async function watch(t, bytes = fixture, options = {}) {
  const [file, html] = ["match.replay", "match.html"].map((name) => join(scratch(t), name));
  writeFileSync(file, bytes);
  setpiece("replay", file, "--html", html);
  const page = await open(t, html, { reducedMotion: "reduce", ...options });
  await drawn(page);
  return page;
}

const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const position = async (page) => Number(await page.inputValue("#seek"));
const renderer = (page) => page.$eval("canvas", (canvas) => canvas.toDataURL());

async function seek(page, tick) {
  await page.fill("#seek", String(tick));
  await drawn(page);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

/** How many of the canvas's pixels are exactly this colour. */
const pixels = (page, colour) =>
  page.$eval(
    "canvas",
    (canvas, colour) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        count += colour.every((value, channel) => data[at + channel] === value);
      }
      return count;
    },
    colour,
  );

test("the page's decoder reads what the crate's does, and a kicking leg is shown as recorded", () => {
  const replay = readReplay(fixture);
  assert.equal(replay.frames.length, 120);
  const playback = new Playback(replay);
  const { players, balls } = playback.at(76);
  assert.deepEqual(balls[0].position, [2045 / 32, 48 / 32, 4 / 32]);
  const [x, y, z] = players[1].legs[1][2];
  assert.equal(y, 24 / 16);
  assert.ok(Math.abs(Math.hypot(x - 1772 / 32, z) - Math.hypot(38, 7) / 16) < 1e-9 && x > 57 && z > 0);
  assert.equal(players[1].move, "shot");
  assert.equal(playback.at(78).balls[0].position[0], (balls[0].position[0] + playback.at(80).balls[0].position[0]) / 2);
});

test("extra time changes ends again, and the scoreboard follows breaks and a shoot-out", () => {
  const [recorded, shown] = [0, 1].map(() => readReplay(fixture));
  shown.frames.forEach((frame, at) => Object.assign(frame, { half: Math.min(1 + Math.floor(at / 4), 6), status: 0 }));
  changeEnds(shown);
  const isTurned = (at) => shown.frames[at].players[0][0] === -recorded.frames[at].players[0][0];
  assert.deepEqual([1, 5, 9, 13, 17, 21].map(isTurned), [false, true, false, true, false, true]);

  const event = (at, kind, side) => ({ tick: shown.frames[at].tick, kind, side });
  shown.events = [event(6, "extra_time"), event(17, "shoot_out_goal", "home"), event(21, "shoot_out_miss", "away")];
  const board = new Scoreboard(shown);
  assert.deepEqual(
    [5, 7, 8, 16].map((at) => board.period(shown.frames[at])),
    ["2nd", "Extra time next", "Extra 1st", "Penalties"],
  );
  assert.equal(board.score({ ...shown.frames[22], score: [2, 2] }), "2 (1) – (0) 2");
});

test("the teams change ends at half-time, and nobody is seen crossing the pitch", () => {
  const [recorded, shown] = [0, 1].map(() => readReplay(fixture));
  for (const frame of shown.frames) frame.half = frame.tick < 76 ? 1 : 2;
  changeEnds(shown);
  const [before, after] = [recorded, shown].map((replay) => new Playback(replay));
  const places = ({ players, balls }) => [...players.map((it) => it.legs[1][2]), balls[0].position];
  assert.deepEqual(places(after.at(40)), places(before.at(40)));
  assert.deepEqual(after.at(75).players[1].position, before.at(72).players[1].position);
  places(after.at(76)).forEach(([x, y, z], at) => {
    const was = places(before.at(76))[at];
    assert.ok(Math.hypot(x + was[0], y - was[1], z + was[2]) < 1e-9);
  });
});

test("seeking shows that moment's score, caption and picture, the same every time", async (t) => {
  const page = await watch(t);
  assert.deepEqual([await page.textContent("#score"), await page.textContent("#clock")], ["0 – 0", "0:00 1st"]);
  await seek(page, 76);
  const kick = await renderer(page);
  await seek(page, 120);
  assert.deepEqual([await page.textContent("#score"), await page.textContent("#clock")], ["1 – 0", "0:01 Review"]);
  assert.equal(await page.textContent("#caption"), "Under review: Goal for Home");
  assert.notEqual(await renderer(page), kick);
  await seek(page, 76);
  assert.equal(await renderer(page), kick);
});

test("each camera shows the pitch and the striker's kit, and the close one shows it largest", async (t) => {
  const page = await watch(t);
  await seek(page, 76);
  const shirt = readReplay(fixture).header.clubs[0].shirt;
  const sizes = {};
  for (const camera of ["Follow", "Close", "Overhead"]) {
    await page.getByRole("button", { name: camera }).click();
    await drawn(page);
    sizes[camera] = await pixels(page, shirt);
    assert.ok((await pixels(page, [0x2f, 0x84, 0x43])) > 50_000 && sizes[camera] > 40, camera);
  }
  assert.ok(sizes.Close > 2 * sizes.Follow, JSON.stringify(sizes));
  const named = await renderer(page);
  await press(page, "n");
  assert.notEqual(await renderer(page), named);
});

test("names stay text, and the timeline filters, follows and plays from before an event", async (t) => {
  const page = await watch(t);
  const rows = page.locator("#timeline button");
  assert.equal(await rows.count(), 8);
  await page.getByRole("button", { name: "Highlights" }).click();
  assert.equal(await rows.count(), 5);
  assert.equal(await rows.first().textContent(), "0:01Goal for Home by Zoë </script> (shot)");
  await seek(page, 360);
  assert.match(await page.textContent("#timeline [aria-current]"), /Yellow card for Away 2/);

  await page.evaluate(() => addEventListener("click", () => dispatchEvent(new KeyboardEvent("keydown", { key: "." }))));
  await rows.last().click();
  await drawn(page);
  // The click goes to three seconds before tick 417, and the key above stops it one frame on.
  assert.equal(await position(page), 417 - 180 + 4);
});

test("the keys step, skip, and change the speed and the camera", async (t) => {
  const page = await watch(t);
  for (const [keys, tick] of [
    [["ArrowRight"], 301],
    [[".", ".", ","], 305],
    [["End", "ArrowLeft"], 176],
    [["Home", "]", "."], 180],
  ]) {
    await page.evaluate((keys) => keys.forEach((key) => dispatchEvent(new KeyboardEvent("keydown", { key }))), keys);
    await drawn(page);
    assert.equal(await position(page), tick, keys.join(" "));
  }
  await press(page, "-", "-", "c", "m");
  assert.deepEqual(await page.locator("#controls [aria-pressed=true]").allTextContents(), ["0.25×", "Close", "Names"]);
});

test("after an event is chosen by keyboard, Space pauses and does not go back to it", async (t) => {
  const page = await watch(t);
  for (const key of ["Enter", "Space"]) {
    await page.locator("#timeline button").nth(key === "Enter" ? 7 : 6).press(key);
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await press(page, "End", "ArrowLeft", ".", "Space", "Space");
    assert.equal(await page.textContent("#play"), "Play");
    await drawn(page);
    assert.ok((await position(page)) >= 180 && (await position(page)) < 237);
  }
});

test("the camera follows a chosen player, and each foul has a mark", async (t) => {
  const replay = readReplay(fixture);
  const playback = new Playback(replay);
  const away = (scene, to) => Math.hypot(scene.focus[0] - to[0], scene.focus[2] - to[2]);
  const [free, following] = [playback.at(40), playback.at(40, 0)];
  assert.ok(away(following, free.players[0].position) < 3 && away(free, free.players[0].position) > 30);

  const page = await watch(t);
  const ball = await renderer(page);
  await press(page, "p");
  assert.equal(await page.locator("#subject :checked").textContent(), `${replay.header.cast[0].number}. ${replay.header.cast[0].name}`);
  assert.notEqual(await renderer(page), ball);
  await press(page, "b");
  assert.equal(await renderer(page), ball);
  const fouls = await page.locator("#timeline .mark.foul").count();
  assert.ok(fouls > 0);
  assert.equal(await page.locator("#marks .foul").count(), fouls);
});

test("in a crowd, no name covers another or the ball", () => {
  const scene = new Playback(readReplay(fixture)).at(76);
  const [texts, [ball], striker] = [[], scene.balls, scene.players[1]];
  const context = new Proxy(
    { measureText: (text) => ({ width: 7 * text.length }), fillText: (text, x, y) => texts.push({ half: 3.5 * text.length, x, y }) },
    { get: (known, name) => known[name] ?? (() => {}) },
  );
  const viewport = new Viewport(context, 960, 600, lensOf("close", readReplay(fixture).header.ground, ball.position, 960, 600));
  const players = [0, 1, 2].map((index) => ({ ...striker, index, move: index < 2 ? "A long move's name" : undefined }));
  const above = { position: [striker.head[0], striker.head[1] + 1.5, striker.head[2]] };
  drawNames(viewport, { players, balls: [above] }, players.map(() => ({ name: "Al" })), false);
  const [x, y] = viewport.project(above.position);
  const boxes = [...texts, { half: 4, x, y }];
  assert.ok(texts.length >= 2);
  for (const one of boxes) {
    assert.ok(boxes.every((other) => other === one || Math.abs(one.y - other.y) >= 12 || Math.abs(one.x - other.x) >= one.half + other.half));
  }
});

test("slow motion takes four times as long, and sounds play once unless muted", async (t) => {
  const page = await watch(t);
  // The page's time is handed to it, so nothing here depends on the machine's speed.
  await page.evaluate(() => {
    const waiting = [];
    let now = 0;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.pass = (frames) => {
      for (let frame = 0; frame < frames; frame++, now += 100) waiting.splice(0).forEach((callback) => callback(now));
    };
    window.voices = 0;
    const { stop } = AudioScheduledSourceNode.prototype;
    AudioScheduledSourceNode.prototype.stop = function (when) {
      window.voices++;
      stop.call(this, when);
    };
  });
  const play = async (keys, frames) => {
    for (const key of keys) await page.keyboard.press(key);
    await page.evaluate((frames) => window.pass(frames), frames);
    return [await position(page), await page.evaluate(() => window.voices)];
  };
  assert.deepEqual(await play([" "], 11), [61, 0]);
  // The shot at tick 70 is a tone and a burst of noise.
  assert.deepEqual(await play(["-", "-"], 10), [76, 2]);
  assert.deepEqual(await play(["m", "+", "+", "+", "+"], 20), [476, 2]);
  assert.equal(await page.textContent("#play"), "Play");
});

test("a file cut short plays up to the cut and says so, on a phone too", async (t) => {
  const page = await watch(t, fixture.subarray(0, fixture.length / 2), { viewport: { width: 390, height: 760 } });
  assert.match(await page.textContent("#notice"), /cut short/);
  await press(page, "End");
  assert.ok((await position(page)) % 60 === 0 && (await position(page)) < 476);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("the demo's page plays by itself to the score that the demo printed", async (t) => {
  const html = join(scratch(t), "demo.html");
  const { replay, score } = JSON.parse(setpiece("demo", "builtin", "--seconds=2", "--json", "--html", html));
  const page = await open(t, replay);
  await page.getByText("Full time").and(page.locator("#clock")).waitFor();
  assert.equal(await page.textContent("#score"), score.join(" – "));
});
