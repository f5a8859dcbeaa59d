// The moderation page, served by a real server with real players on it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { watch } from "../support/browser.js";
import { scratch, setpiece } from "../support/setpiece.js";

const NAME = "<img src=x onerror=alert(1)>";
const LINE = `</td></script><script>alert(2)</script> &amp; "{nonce}" <b>gg</b>`;
const REASON = "<svg onload=alert(3)>";

/** Starts a program for as long as the test `t` lasts, and returns it with its lines of output. */
function start(t, program, ...args) {
  assert.ok(program, "set SETPIECE and CHATTER to the paths of the binary and of its example");
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, line: async () => (await lines.next()).value };
}

async function league(t) {
  const data = scratch(t);
  const server = start(t, process.env.SETPIECE, "serve", "--listen=127.0.0.1:0", "--data", data);
  const banner = {};
  while (!banner["Admin token"]) {
    const [label, value] = (await server.line()).split(/ {2,}/);
    banner[label] = value;
  }
  const url = `${banner.Moderation}/`;
  const token = readFileSync(banner["Admin token"], "utf8").trim();
  // Chromium logs each refused request, and the page itself comes with a 401.
  const page = await watch(t, (asked) => asked.startsWith(url), /^Failed to load resource/);
  await page.goto(url);
  const knock = (name, kind = "keyed") => start(t, process.env.CHATTER, banner.Invite, name, kind);
  const admin = (...args) => setpiece("admin", "--data", data, ...args);
  return {
    page,
    data,
    server,
    knock,
    admin,
    json: (...args) => JSON.parse(admin(...args, "--json")),
    async post(path, body) {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${url}api/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
      assert.ok(response.ok, await response.text());
    },
    /** A player who is let in. What they `say` gives the server's answer to it. */
    async join(name, kind) {
      const { child, line } = knock(name, kind);
      const [status, key] = (await line()).split(": ");
      assert.equal(status, "in");
      const say = (text) => (child.stdin.write(`${text}\n`), line());
      return { key, short: key.slice(0, 12), line, say, leave: () => (child.stdin.end(), line()) };
    },
    async signIn(typed = token) {
      await page.getByLabel("Admin token").fill(typed);
      await page.getByLabel("Your name").fill("<i>desk</i>");
      await press(page, "Sign in");
    },
  };
}

const button = (within, name) => within.getByRole("button", { name, exact: true }).first();
const press = (within, name) => button(within, name).click();

/** Waits for a cell of this table to hold exactly this text. */
const cell = (page, table, name) =>
  page.locator(`#${table}`).getByRole("cell", { name, exact: true }).first().waitFor();

/** Waits for a term of a description list to have exactly this value. */
const fact = (page, list, term, value) =>
  page.locator(`#${list} div`, { hasText: term }).getByText(value, { exact: true }).waitFor();

async function lookUp(page, who) {
  await page.getByLabel("Name or key").fill(who);
  await press(page, "Look up");
}

/** Fills the dialog in, from each field's label. */
async function choose(page, { Reason = "", ...choices }) {
  for (const [label, choice] of Object.entries(choices)) await page.getByLabel(label).selectOption(choice);
  await page.getByLabel("Reason").fill(Reason);
}

/** Gives an order from the dialog, and waits for it to be done. */
async function order(page, fields) {
  await choose(page, fields);
  await press(page, "Apply");
  await page.locator("dialog").waitFor({ state: "hidden" });
}

/** Holds back the answers to requests for this path, from when one is `asked` until `release`. */
async function hold(page, path) {
  const held = {};
  const released = new Promise((resolve) => (held.release = resolve));
  let onAsked;
  held.asked = new Promise((resolve) => (onAsked = resolve));
  await page.route(`**/api/${path}`, async (route) => {
    const response = await route.fetch().catch(() => null);
    onAsked();
    await released;
    await route.fulfill({ response }).catch(() => {});
  });
  return held;
}

/** The colour of this text, which must be wholly on the screen. */
async function colourInView(page, text) {
  const found = page.getByText(text);
  const { y, height } = await found.boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `"${text}" is at ${y}`);
  return found.evaluate((node) => getComputedStyle(node).color);
}

test("a player who chats is muted, is banned and comes back, and all that they typed stays text", async (t) => {
  const { page, join, knock, admin, signIn } = await league(t);
  let player = await join(NAME);
  assert.equal(await player.say(LINE), `heard: ${LINE}`);
  await signIn();
  for (const table of ["players", "rooms", "chat"]) await cell(page, table, NAME);
  await cell(page, "chat", LINE);

  await press(page.locator("#chat"), NAME);
  assert.equal(await page.locator("#subject").textContent(), NAME);
  // Once the client has reported, its one line of chat stands beside the server's count.
  await page.locator("#channels").getByRole("row", { name: "chat 1 1 1 0" }).waitFor();
  await order(page, { Command: "mute", Length: "An hour", Reason: "language" });
  assert.match(await player.line(), /^notice: .*muted.*language/);
  assert.match(await player.say("again"), /^refused: .*muted/);
  await player.leave();
  player = await join(NAME);
  assert.match(await player.say("and again"), /muted/);
  await cell(page, "players", "player, muted");

  await press(page.locator("#players"), NAME);
  await order(page, { Command: "ban", Length: "Until lifted", Reason: REASON });
  await cell(page, "standings", `until lifted: ${REASON}`);
  await cell(page, "audit", "[operator] <i>desk</i>");
  await cell(page, "players", "Nobody is connected.");
  const refusal = await knock(NAME).line();
  assert.ok(refusal.startsWith("out: ") && refusal.endsWith(`until further notice: ${REASON}`), refusal);

  await lookUp(page, NAME);
  await fact(page, "standing", "Banned", `until lifted: ${REASON}`);
  assert.equal(await page.locator("img, svg, b, i").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  await order(page, { Command: "unban" });
  await lookUp(page, NAME);
  await order(page, { Command: "unmute" });
  await cell(page, "standings", "Nobody has any.");
  assert.equal(admin("bans"), "Nobody is banned or muted.\n");
  assert.equal(await (await join(NAME)).say("sorry"), "heard: sorry");
});

test("Set level opens on the level of someone who is away, and on none if that cannot be read", async (t) => {
  const { page, join, admin, json, signIn } = await league(t);
  const ada = await join("Ada");
  await ada.say("hello");
  await ada.leave();
  admin("level", "Ada", "moderator");
  await signIn();
  await cell(page, "players", "Nobody is connected.");
  for (const table of ["standings", "chat", "audit"]) {
    await press(page.locator(`#${table}`), "Ada");
    await fact(page, "standing", "Level", "moderator");
    await order(page, { Command: "level" });
    assert.equal(json("player", "Ada").level, "moderator");
  }

  await page.route("**/api/standings", (route) => route.abort());
  await press(page.locator("#chat"), "Ada");
  await fact(page, "standing", "Level", "unknown");
  await choose(page, { Command: "level" });
  await press(page, "Apply");
  assert.equal(await page.locator("[name=level]:invalid").inputValue(), "");
  await order(page, { "New level": "official" });
  assert.deepEqual(json("audit").audit.map((it) => it.detail), ["official", ...Array(4).fill("moderator")]);
});

test("the dialog shows a ban or a mute, and shortens one only when told to", async (t) => {
  const { page, join, knock, admin, json, signIn } = await league(t);
  await (await join("Bea")).leave();
  await signIn();
  for (const [kind, term, shown] of [["ban", "Banned", "until lifted: diving"], ["mute", "Muted", "until lifted"]]) {
    admin(kind, "Bea", "--reason=diving");
    await lookUp(page, "Bea");
    await fact(page, "standing", term, shown);
    const shorten = page.getByLabel(`Shorten the ${kind} that lasts until lifted`);
    await choose(page, { Command: kind, Length: "Until lifted" });
    assert.ok(await shorten.isHidden());
    await choose(page, { Length: "10 minutes" });
    await press(page, "Apply");
    await page.locator("#refusal").getByText("would cut short").waitFor();
    assert.equal(json("player", "Bea")[kind].until, null);
    assert.match(await knock("Bea").line(), kind === "ban" ? /^out: .*until further notice/ : /^out: .*minutes/);

    await shorten.check();
    await order(page, {});
    assert.equal(typeof json("player", "Bea")[kind].until, "number");
  }

  // By this browser's clock the ban is over, so only the server can tell that it is the longer.
  admin("ban", "Bea", "--for=1h");
  await page.clock.setFixedTime(Date.now() + 86_400_000);
  await lookUp(page, "Bea");
  await choose(page, { Command: "ban", Length: "10 minutes" });
  await press(page, "Apply");
  await page.getByLabel("Shorten the ban").check();
  await order(page, {});
});

test("a double click, or Enter pressed twice, gives one order", async (t) => {
  const { page, join, json, signIn } = await league(t);
  await join("Cy");
  await signIn();
  const sent = [];
  page.on("request", (request) => request.method() === "POST" && sent.push(request.url().split("/").pop()));
  await button(page.locator("#players"), "Cy").dblclick();
  await button(page, "Apply").dblclick();
  await cell(page, "audit", "mute");
  assert.ok(await page.locator("dialog").isHidden());

  const slow = await hold(page, "announce");
  await page.getByLabel("Announcement").fill("last orders");
  for (let times = 0; times < 2; times++) await page.keyboard.press("Enter");
  await press(page, "Announce");
  slow.release();
  await cell(page, "audit", "last orders");
  assert.deepEqual(sent, ["orders", "announce"]);
  assert.deepEqual(json("audit").audit.map((it) => it.action), ["announce", "mute"]);
});

test("a failure is on the screen, and looks like neither a success nor a command that waits", async (t) => {
  const { page, join, signIn } = await league(t);
  await (await join("Di")).leave();
  await page.setViewportSize({ width: 360, height: 420 });
  await signIn();
  const announce = async (text) => {
    await page.getByLabel("Announcement").fill(text);
    await press(page, "Announce");
  };
  await announce("hello");
  const success = await colourInView(page, "Announced.");
  await announce("   ");
  const failure = await colourInView(page, "an announcement cannot be empty");
  assert.ok((await page.evaluate(() => scrollY)) > 420);
  await page.route("**/api/announce", (route) => route.fulfill({ status: 202, json: { stored: false, kept: true } }));
  await announce("hello");
  const waiting = await colourInView(page, "It will be stored when the database is back.");
  assert.equal(new Set([success, failure, waiting]).size, 3);

  await lookUp(page, "Nobody");
  assert.equal(await colourInView(page, "no player is called"), failure);
  await lookUp(page, "Di");
  await choose(page, { Command: "kick" });
  await press(page, "Apply");
  assert.equal(await colourInView(page, "they are not connected to this server"), failure);

  // One that comes after its dialog was closed says whom it is about.
  const slow = await hold(page, "orders");
  await press(page, "Apply");
  await slow.asked;
  await press(page, "Cancel");
  await page.locator("dialog").waitFor({ state: "hidden" });
  slow.release();
  assert.equal(await colourInView(page, "Di: they are not connected"), failure);
});

test("the audit log can be read to its end, and a page stays put while entries are added", async (t) => {
  const { page, post, signIn } = await league(t);
  const announce = (number) => post("announce", { text: `line ${number}` });
  for (let number = 1; number <= 150; number++) await announce(number);
  await signIn();
  const pages = page.locator("#audit-pages");
  const shows = async (newest) => {
    await cell(page, "audit", `line ${newest}`);
    const lines = Array.from({ length: 50 }, (_, at) => `line ${newest - at}`);
    assert.deepEqual(await page.locator("#audit td:last-child").allTextContents(), lines);
  };
  await shows(150);
  assert.ok(await button(pages, "Newer").isDisabled());
  await press(pages, "Older");
  await shows(100);
  await announce(151);
  await press(pages, "Older");
  await shows(50);
  assert.ok(await button(pages, "Older").isDisabled());
  await press(pages, "Newer");
  await shows(100);
  await press(pages, "Newer");
  await shows(151);
});

test("a guest keeps their name after leaving, and Look up takes what the page shows", async (t) => {
  const { page, join, admin, json, signIn } = await league(t);
  const guest = await join("Gus", "guest");
  await signIn();
  await press(page.locator("#players"), "Gus");
  await guest.leave();
  await page.getByText("Not connected to this server.").waitFor();
  await order(page, { Command: "ban", Length: "A day" });
  const shown = `Gus (${guest.short})`;
  await cell(page, "standings", shown);
  await cell(page, "audit", "Gus");
  assert.match(admin("bans"), /^Gus /m);

  for (const who of [guest.short, guest.short.toUpperCase(), guest.key, "Gus", shown]) {
    await lookUp(page, who);
    await page.locator("dialog").waitFor();
    assert.equal(await page.locator("#subject").textContent(), shown);
    assert.equal(await page.locator("#subject-key").textContent(), guest.key);
    await press(page, "Cancel");
  }
  await lookUp(page, guest.short);
  await order(page, { Command: "unban" });
  assert.deepEqual(json("audit").audit.map((it) => it.target_name), ["Gus", "Gus"]);

  // Nobody can draw another's orders by taking their short key as a name.
  const mimic = await join(guest.short);
  await lookUp(page, guest.short);
  await page.locator("#outcome", { hasText: guest.key }).filter({ hasText: mimic.key }).waitFor();
});

test("signing out leaves nothing in the page, not even from an answer that was on its way", async (t) => {
  const { page, join, signIn } = await league(t);
  const contents = () => page.locator("header, #notices, main, dialog").allTextContents();
  const blank = await contents();
  await signIn("not-the-token-at-all");
  await page.getByText("that is not this server's token").waitFor();
  assert.ok(await page.locator("main").isHidden());

  const eve = await join("Eve");
  await eve.say("a secret");
  await signIn();
  await cell(page, "chat", "a secret");
  await page.reload();
  await press(page.locator("#chat"), "Eve");
  await order(page, { Command: "mute", Reason: "another secret" });
  await page.getByLabel("Name or key").fill("Eve");
  const slow = await hold(page, "chat");
  await slow.asked;
  const dropped = page.waitForEvent("requestfailed", (request) => request.url().endsWith("chat"));
  await press(page, "Sign out");
  slow.release();
  await dropped;

  assert.deepEqual(await contents(), blank);
  assert.ok(!(await page.content()).includes(eve.short));
  const typed = page.locator("input:not([type=checkbox])");
  assert.equal(await typed.evaluateAll((inputs) => inputs.map((it) => it.value).join("")), "");
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("a ban during an outage is shown as waiting, and then as stored", async (t) => {
  const { page, data, join, knock, signIn } = await league(t);
  await join("Flo");
  await signIn();
  const lock = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN IMMEDIATE'); print(); input()";
  const locker = start(t, "python3", "-uc", lock, `${data}/setpiece.db`);
  assert.equal(await locker.line(), "");
  await press(page.locator("#players"), "Flo");
  await order(page, { Command: "ban", Length: "Until lifted" });
  await colourInView(page, "It will be stored when the database is back.");
  await cell(page, "standings", "not stored yet");
  await fact(page, "facts", "Database", "down");
  assert.match(await knock("Flo").line(), /^out: .*until further notice/);

  locker.child.kill();
  await cell(page, "audit", "ban");
  await fact(page, "facts", "Database", "up");
  await page.getByText("not stored yet").waitFor({ state: "detached" });
});

test("the header says when the server hangs, is back and has gone", async (t) => {
  const { page, server, signIn } = await league(t);
  await signIn();
  await fact(page, "facts", "Status", "ok");
  await page.setViewportSize({ width: 360, height: 700 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  for (const [signal, status] of [["SIGSTOP", "not answering"], ["SIGCONT", "ok"], ["SIGKILL", "not answering"]]) {
    server.child.kill(signal);
    await fact(page, "facts", "Status", status);
  }
  assert.equal(await page.locator("#facts dd").count(), 1);
  await colourInView(page, "the server is not answering");
  assert.equal(await page.locator(".stale").count(), 6);
});
