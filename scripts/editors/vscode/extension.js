// Starts `corolint lsp` for C, C++ and SafeC files.
"use strict";

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// SafeC goes by its extension too, since no language may be registered for it, or Scala may be.
const documentSelector = [
  ...["file", "untitled"].flatMap((scheme) => ["c", "cpp", "safec"].map((language) => ({ scheme, language }))),
  { scheme: "file", pattern: "**/*.{sc,scx}" },
];

let client;
// Restarts wait for each other, so that two quick changes of a setting leave one server.
let lastRestart = Promise.resolve();

function serverOptions() {
  const settings = vscode.workspace.getConfiguration("corolint");
  const cwd = vscode.workspace.workspaceFolders?.[0].uri.fsPath;
  const expand = (text) =>
    text.replace(/^~(?=\/)/, () => os.homedir()).replaceAll("${workspaceFolder}", () => cwd ?? ".");
  return {
    command: expand(settings.get("path") || "corolint"),
    args: ["lsp", ...settings.get("arguments").map(expand)],
    options: { cwd },
  };
}

async function explainFailure(command) {
  const choice = await vscode.window.showErrorMessage(
    `corolint could not start '${command}'. Install it or set corolint.path, and check corolint.arguments.`,
    "Open settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "corolint.");
  }
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    // A server that does not answer in time is killed, which is no failure here.
    await running.dispose().catch(() => {});
  }
}

async function start(outputChannel) {
  const server = serverOptions();
  client = new LanguageClient("corolint", "corolint", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    void explainFailure(server.command);
  }
}

function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("corolint");
  let isWanted = false;
  const restart = () => {
    isWanted = true;
    lastRestart = lastRestart.then(stop).then(() => start(outputChannel));
  };
  // The server starts with the first file that it can check.
  const consider = (document) => !isWanted && vscode.languages.match(documentSelector, document) && restart();
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("corolint.restart", restart),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeConfiguration(
      (change) => isWanted && change.affectsConfiguration("corolint") && restart(),
    ),
  );
  vscode.workspace.textDocuments.forEach(consider);
}

module.exports = { activate, deactivate: stop };
