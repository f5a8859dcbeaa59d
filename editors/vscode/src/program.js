// Finds the `setpiece` program, and says what to do if it cannot serve an editor.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";

const INSTALL = "run `cargo install --locked --path apps/cli` in Setpiece's repository";
const SETTING = "the setting setpiece.path";

/**
 * Where the program runs. Never the workspace: Windows looks in the working folder before PATH, so a
 * `setpiece.exe` in an untrusted one would be run.
 */
export const WORKING_FOLDER = homedir();

/**
 * The command that the `setpiece.path` setting stands for.
 * @param {string} setting
 * @param {string} [base] Where a relative path starts.
 */
export function commandFor(setting, base = homedir()) {
  const path = setting.trim() || "setpiece";
  if (/^~[/\\]/.test(path)) return join(homedir(), path.slice(2));
  return basename(path) === path ? path : resolve(base, path);
}

/**
 * Why `command` cannot be the language server, as a message for the user, or nothing if it can.
 * @param {string} command
 * @param {number} [timeout] In milliseconds, for each run of it.
 * @returns {Promise<string | undefined>}
 */
export async function problemWith(command, timeout = 10_000) {
  /** @param {string[]} args */
  const run = (...args) =>
    promisify(execFile)(command, args, { cwd: WORKING_FOLDER, timeout, killSignal: "SIGKILL" });

  let version;
  try {
    version = (await run("--version")).stdout.match(/^setpiece (\S+)/)?.[1];
  } catch (thrown) {
    const error = /** @type {import("node:child_process").ExecFileException} */ (thrown);
    if (error.code === "ENOENT") {
      return `\`${command}\` was not found. To install Setpiece, ${INSTALL}. If you have it, put its path in ${SETTING}.`;
    }
    const reason = error.killed ? "it did not answer" : error.stderr?.trim() || error.message.trim();
    return `\`${command}\` could not be run (${reason}). Check ${SETTING}.`;
  }
  if (!version) return `\`${command}\` is not the setpiece program. Check ${SETTING}.`;

  // Asked of the program, since builds from the repository share a version between releases.
  return run("lsp", "--help").then(
    () => undefined,
    () => `\`${command}\` (${version}) is too old to have a language server. To update it, ${INSTALL}.`,
  );
}
