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
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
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
  // Chromium logs each refused request, and the page itself comes with a 401.
  const page = await watch(t, (asked) => asked.startsWith(url), /^Failed to load resource/);
  await page.goto(url);
  return {
    page,
    server,
    join: (name, line) => start(t, process.env.CHATTER, banner.Invite, name, line),
    admin: (...args) => setpiece("admin", "--data", data, ...args),
    async signIn(token = readFileSync(banner["Admin token"], "utf8").trim()) {
      await page.getByLabel("Admin token").fill(token);
      await page.getByLabel("Your name").fill("<i>desk</i>");
      await page.getByRole("button", { name: "Sign in" }).click();
    },
  };
}

/** Waits for a cell of this table to hold exactly this text. */
const cell = (page, table, name) =>
  page.locator(`#${table}`).getByRole("cell", { name, exact: true }).first().waitFor();

test("names, chat and reasons stay text, and a ban from the page takes effect", async (t) => {
  const { page, join, admin, signIn } = await league(t);
  const player = join(NAME, LINE);
  await signIn();
  for (const table of ["players", "rooms", "chat"]) await cell(page, table, NAME);
  await cell(page, "chat", LINE);

  await page.locator("#players").getByRole("button", { name: NAME }).click();
  assert.equal(await page.locator("#subject").textContent(), NAME);
  // Once the client has reported, its one line of chat stands beside the server's count.
  await page.locator("#channels").getByRole("row", { name: "chat 1 1 1 0" }).waitFor();
  await page.getByLabel("Command").selectOption("ban");
  await page.getByLabel("Length").selectOption("Until lifted");
  await page.getByLabel("Reason").fill(REASON);
  await page.getByRole("button", { name: "Apply" }).click();

  assert.ok((await player.line()).endsWith(`until further notice: ${REASON}`));
  await cell(page, "standings", `until lifted: ${REASON}`);
  await cell(page, "audit", "[operator] <i>desk</i>");
  await cell(page, "players", "Nobody is connected.");
  assert.equal(await page.locator("img, svg, b, i").count(), 0);
  assert.equal(await page.locator("script").count(), 1);

  await page.getByLabel("Name or key").fill(NAME);
  await page.getByRole("button", { name: "Look up" }).click();
  await page.getByLabel("Command").selectOption("unban");
  await page.getByRole("button", { name: "Apply" }).click();
  await cell(page, "standings", "Nobody has any.");
  assert.equal(admin("bans"), "Nobody is banned or muted.\n");
});

test("the page shows nothing without the token, and says when the server has gone", async (t) => {
  const { page, server, signIn } = await league(t);
  await signIn("not-the-token-at-all");
  await page.getByText("that is not this server's token").waitFor();
  assert.ok(await page.locator("main").isHidden());

  await signIn();
  await cell(page, "rooms", "There are no rooms.");
  await page.reload();
  await cell(page, "rooms", "There are no rooms.");
  await page.setViewportSize({ width: 360, height: 700 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  server.child.kill("SIGKILL");
  await page.getByText("the server is not answering").waitFor();
});
