// A studio on a committed playbook, with its page open, and ways to use it as a designer does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { playbook } from "./awkward.js";
import { watch } from "./browser.js";
import { started } from "./setpiece.js";

/** Commits all that is beside a playbook's folder. */
export function commit(folder) {
  const git = (...args) => execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: dirname(folder), stdio: "pipe" });
  for (const args of [["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]]) git(...args);
}

/** The text of every file under a folder, by its path there. Each byte is one character. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}

/** Opens another tab on a studio's link. */
export async function tab(t, link, options) {
  // Chromium logs each request that a stopped program does not answer.
  const mayLog = /^Failed to load resource: net::ERR_(CONNECTION|EMPTY|SOCKET)/;
  const page = await watch(t, (asked) => asked.startsWith(link), mayLog, { reducedMotion: "reduce", viewport: { width: 1280, height: 800 }, ...options });
  await page.goto(link);
  await page.getByRole("option").first().waitFor({ state: "attached" });
  const frames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const tools = {
    page,
    /** Waits until every edit has been answered and drawn. */
    async settled() {
      await frames();
      await page.locator("#status[aria-busy=false]").waitFor({ state: "attached" });
      await frames();
    },
    async pick(name) {
      await page.fill("#search", name);
      await page.press("#search", "Enter");
      await page.waitForFunction((name) => document.querySelector("#move-name").textContent === name, name);
      await frames();
    },
    box: (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }),
    press: (name) => page.getByRole("button", { name, exact: true }).last().click(),
    async type(label, text) {
      await tools.box(label).fill(text);
      await page.keyboard.press("Enter");
      await tools.settled();
    },
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
      await tools.settled();
    },
    /** Presses on a handle, or on a slider's thumb, and moves by so many pixels without letting go. */
    async hold(handle, across, down = 0) {
      await handle.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await handle.boundingBox();
      const share = await handle.evaluate((it) => (it.type === "range" ? (it.value - it.min) / (it.max - it.min) : 0.5));
      const from = [x + 8 + (width - 16) * share, y + height / 2];
      await page.mouse.move(...from);
      await page.mouse.down();
      await page.mouse.move(from[0] + across, from[1] + down, { steps: 4 });
    },
    async drag(handle, across, down) {
      await tools.hold(handle, across, down);
      await page.mouse.up();
      await tools.settled();
    },
    figure: (name) => page.locator(`#figures dt:text-is("${name}") + dd`),
    picture: () => frames().then(() => page.$eval("#canvas", (canvas) => canvas.toDataURL())),
    notice: (pattern) => page.locator(".notice", { hasText: pattern }).waitFor(),
  };
  return tools;
}

/** `prepare` may change the folder before it is committed, or return another to open. */
export async function studio(t, { prepare, awkward = false, ...options } = {}) {
  const club = playbook(t, awkward);
  const folder = prepare?.(club) ?? club;
  commit(club);
  const { child, line } = started(t, ["studio", folder, "--no-open"]);
  const [link, original] = [await line(), filesIn(folder)];
  const tools = await tab(t, link, options);
  const text = (path) => readFileSync(join(folder, path), "utf8");
  return {
    ...tools,
    child,
    link,
    folder,
    text,
    assertUntouched: () => assert.deepEqual(filesIn(folder), original),
    /** The lines that are in the files and were not at the start. */
    newLines() {
      const old = new Set(Object.values(original).flatMap((it) => it.split("\n")));
      return Object.values(filesIn(folder)).flatMap((it) => it.split("\n")).filter((it) => !old.has(it));
    },
    /** Saves a file as a text editor would. */
    saveOutside(path, old, now) {
      assert.ok(text(path).includes(old), old);
      writeFileSync(join(folder, ".saving"), text(path).replace(old, now));
      renameSync(join(folder, ".saving"), join(folder, path));
    },
    /** Undoes that many edits, which must be all of them, and checks that every byte is as it was. */
    async undoAll(count) {
      for (let step = 0; step < count; step++) {
        await tools.press("Undo");
        await tools.settled();
      }
      assert.deepEqual(filesIn(folder), original);
      assert.ok(await tools.page.locator("#undo").isDisabled());
    },
  };
}
