// Opens a page in Chromium, and holds it to its own address and to being free of errors.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, "Chromium is not on PATH");
  return found;
}

/**
 * A blank page. `options` go to Playwright's `newPage`.
 *
 * The test `t` fails if the page throws, opens a dialog, asks for a URL that `mayAsk` refuses, or
 * logs an error that does not match `mayLog`.
 */
export async function watch(t, mayAsk, mayLog = null, options = {}) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const faults = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });

  const page = await browser.newPage(options);
  page.on("console", (it) => {
    if (it.type() === "error" && !mayLog?.test(it.text())) faults.push(`logged: ${it.text()}`);
  });
  page.on("pageerror", (error) => faults.push(`threw: ${error.stack}`));
  page.on("dialog", (dialog) => {
    faults.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    const asked = request.url().split("#")[0];
    if (!mayAsk(asked) && !/^(data|blob):/.test(asked)) faults.push(`asked for ${asked}`);
  });
  return page;
}

/** Opens the HTML file at `path` in a [watched]{@link watch} page, which may ask for no other. */
export async function open(t, path, options = {}) {
  const url = pathToFileURL(path).href;
  const page = await watch(t, (asked) => asked === url, null, { ...options, offline: true });
  await page.goto(url);
  return page;
}
