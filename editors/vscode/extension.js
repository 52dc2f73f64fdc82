// Starts `rulesdsl lsp` for .rules files.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("rulesdsl").get("command", "rulesdsl");
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{rules,yaml,yml,csv,tsv}");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "rulesdsl",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", language: "rules" },
        { scheme: "untitled", language: "rules" },
        { scheme: "file", pattern: "**/pack.yaml" },
      ],
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot run "${command} lsp". Install rulesdsl with its lsp extra, or set rulesdsl.command.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
