// The commands that a new user runs first, outside the checkout, for a program that was installed or cross-built.
// SETPIECE names that program, and BASELINE the one of the checkout, whose results it must match.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { scratch, setpiece } from "../support/setpiece.js";
import { studio } from "../support/studio.js";

const baseline = (...args) => execFileSync(process.env.BASELINE, args, { encoding: "utf8", stdio: "pipe" });

/** Works in an empty folder with a new playbook in `club`, whose dribbles cool down sooner than the shipped ones. */
function inNewFolder(t) {
  t.after(() => process.chdir(tmpdir()));
  process.chdir(scratch(t));
  setpiece("new", "club");
  setpiece("check", "club", "--deny-warnings", "--locked");
  const balance = join("club", "balance.toml");
  writeFileSync(balance, readFileSync(balance, "utf8").replace(/(\[categories\.dribble\][^]*?cooldown = ).*/, '$1"350ms"'));
  assert.match(setpiece("diff", "builtin", "club"), /dribble\.cooldown 400 → 350 ms/);
}

test("demo plays over the network, and writes its page", (t) => {
  inNewFolder(t);
  const result = JSON.parse(setpiece("demo", "--seconds=5", "--html=demo.html", "--json"));
  assert.deepEqual([result.clients, result.ticks, result.touches > 0], [10, 300, true]);
  assert.match(readFileSync("demo.html", "utf8"), /<canvas/);
});

test("the binary, the matches and the lab's results are those of the baseline", (t) => {
  inNewFolder(t);
  setpiece("build", "club", "-o", "ours.pbk");
  baseline("build", "club", "-o", "baseline.pbk");
  assert.deepEqual(readFileSync("ours.pbk"), readFileSync("baseline.pbk"));

  const simulate = (seed) => ["simulate", "club", "--matches=10", "--team-size=11", `--seed=${seed}`, "--json"];
  const [ours, same, other] = [setpiece(...simulate(1)), baseline(...simulate(1)), baseline(...simulate(2))].map((it) => JSON.parse(it).state_hash);
  assert.equal(ours, same);
  assert.notEqual(ours, other);

  const lab = ["lab", "builtin", "club", "--matches=20", "--no-cache", "--json"];
  assert.deepEqual(JSON.parse(setpiece(...lab)), JSON.parse(baseline(...lab)));
});

test("the language server finds a slip as it is typed", { timeout: 60_000 }, async (t) => {
  inNewFolder(t);
  const server = spawn(process.env.SETPIECE, ["lsp"], { stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => server.kill("SIGKILL"));
  const send = (message) => {
    const text = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  };
  let heard = "";
  server.stdout.setEncoding("utf8").on("data", (text) => (heard += text));
  const hears = async (text) => {
    while (!heard.includes(text)) await once(server.stdout, "data");
  };

  // VS Code writes a drive as `z%3A`.
  const drive = process.env.DRIVE ? `/${process.env.DRIVE}%3A` : "";
  const uri = `file://${drive}${process.cwd()}/club/movesets/Shoot.toml`;
  const text = readFileSync("club/movesets/Shoot.toml", "utf8").replace('kind = "volley"', 'kind = "voley"');
  send({ id: 1, method: "initialize", params: { processId: null, rootUri: null, capabilities: {} } });
  await hears('"capabilities"');
  send({ method: "initialized", params: {} });
  send({ method: "textDocument/didOpen", params: { textDocument: { uri, languageId: "toml", version: 1, text } } });
  await hears("did you mean `volley`?");
  assert.ok(heard.includes(`"uri":"${uri}"`), heard);
  send({ id: 2, method: "shutdown" });
  send({ method: "exit" });
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("the studio saves an edit, shows one from outside, and undoes", async (t) => {
  const { page, pick, type, newLines, saveOutside, undoAll } = await studio(t);
  await pick("Finesse");
  await type("speed", "91");
  assert.deepEqual(newLines(), ["speed = 91"]);
  await undoAll(1);
  saveOutside("movesets/Shoot.toml", "[moves.PowerShot]", "[moves.Screamer]");
  await page.fill("#search", "Screamer");
  await page.getByRole("option", { name: "Screamer shot" }).waitFor();
});
