// Gives each test a folder of its own.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/**
 * A folder with these files, which is removed when the test `t` ends.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} files
 */
export function folderWith(t, files, mode = 0o644) {
  const folder = mkdtempSync(join(tmpdir(), "setpiece editor "));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode });
  }
  return folder;
}
