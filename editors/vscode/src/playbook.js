// Tells a playbook's files from other TOML, so that no server starts for someone's Cargo.toml.
import { readdir } from "node:fs/promises";
import { dirname } from "node:path";

/** Matches the files that make a folder a playbook, in a search of the workspace. */
export const MARKERS = "**/{balance,variant}.toml";

/**
 * Whether `file` is TOML in a playbook's folder, or in a folder directly inside, as movesets are.
 * @param {string} file
 */
export async function isPlaybookFile(file) {
  if (!/\.toml$/i.test(file)) return false;
  const folder = dirname(file);
  return (await isPlaybook(folder)) || isPlaybook(dirname(folder));
}

/** @param {string} folder */
async function isPlaybook(folder) {
  const names = await readdir(folder).catch(() => []);
  return names.some((name) => /^(balance|variant)\.toml$/i.test(name));
}
