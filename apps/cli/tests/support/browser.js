// Opens a page in Chromium, and holds it to being offline and free of errors.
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
 * Opens the HTML file at `path` and returns Playwright's page. `options` go to `newPage`.
 *
 * The test `t` fails if the page logs an error, throws, opens a dialog or asks for any other file.
 */
export async function open(t, path, options = {}) {
  const url = pathToFileURL(path).href;
  const browser = await chromium.launch({ executablePath: findChromium() });
  const faults = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });

  const page = await browser.newPage({ ...options, offline: true });
  page.on("console", (it) => it.type() === "error" && faults.push(`logged: ${it.text()}`));
  page.on("pageerror", (error) => faults.push(`threw: ${error.stack}`));
  page.on("dialog", (dialog) => {
    faults.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    const asked = request.url().split("#")[0];
    if (asked !== url && !/^(data|blob):/.test(asked)) faults.push(`asked for ${asked}`);
  });
  await page.goto(url);
  return page;
}
