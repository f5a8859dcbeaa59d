// Runs `setpiece lsp` from the moment that there is a playbook to work on.
//
// VS Code can wake an extension for a language but not for a file's name, and has no TOML language.
// So package.json declares one, which merges with any other extension's, and this module does
// nothing for TOML that is not a playbook's.
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { MARKERS, isPlaybookFile } from "./playbook.js";
import { WORKING_FOLDER, commandFor, problemWith } from "./program.js";

/** @type {LanguageClient | undefined} */
let client;
/** @type {import("vscode").LogOutputChannel | undefined} */
let log;
/** Whether a playbook has been seen, or the user has asked for the server. */
let wanted = false;
/** Starts and stops take turns, so that quick changes of the setting leave one server. */
let turns = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export async function activate(context) {
  context.subscriptions.push(
    commands.registerCommand("setpiece.restart", restart),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidSaveTextDocument(startFor),
    workspace.onDidChangeConfiguration((change) => {
      if (wanted && change.affectsConfiguration("setpiece.path")) restart();
    }),
    // Trust changes where a relative path starts.
    workspace.onDidGrantWorkspaceTrust(() => wanted && restart()),
  );
  await Promise.all(workspace.textDocuments.map(startFor));
  if (!wanted && (await workspace.findFiles(MARKERS, undefined, 1)).length > 0) await startOnce();
}

export function deactivate() {
  return inTurn(stop);
}

/** @param {import("vscode").TextDocument} document */
async function startFor({ uri }) {
  if (!wanted && uri.scheme === "file" && (await isPlaybookFile(uri.fsPath))) await startOnce();
}

async function startOnce() {
  if (!wanted) await restart();
}

function restart() {
  wanted = true;
  inTurn(stop);
  return inTurn(start);
}

/** @param {() => Promise<void>} action */
function inTurn(action) {
  turns = turns.then(action).catch((error) => log?.error(error));
  return turns;
}

async function start() {
  log ??= window.createOutputChannel("Setpiece", { log: true });
  const setting = workspace.getConfiguration("setpiece").get("path") ?? "";
  const base = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const command = commandFor(String(setting), base);

  const problem = await problemWith(command);
  if (problem) {
    log.error(problem);
    // Not awaited: a message can stay open for ever, and must not hold up the next start.
    report(problem);
    return;
  }
  log.info(`Starting ${command} lsp`);
  client = new LanguageClient(
    "setpiece",
    "Setpiece",
    { command, args: ["lsp"], options: { cwd: WORKING_FOLDER } },
    // By name, whatever language the file is given. The server passes over TOML that is not its own.
    { documentSelector: [{ scheme: "file", pattern: "**/*.[tT][oO][mM][lL]" }], outputChannel: log },
  );
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  await stopping?.dispose();
}

/** @param {string} problem */
async function report(problem) {
  const choice = await window.showErrorMessage(problem, "Try Again", "Open Settings");
  if (choice === "Try Again") await restart();
  if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "setpiece.path");
}
