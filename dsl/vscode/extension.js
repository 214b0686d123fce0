// Starts `rulebrew lsp` for .rules files.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("rulebrew").get("command");
  client = new LanguageClient("rulebrew", "Rulebrew", { command, args: ["lsp"] }, {
    // Not the old side of a diff: it has no files around it, so it would be marked for every name that it borrows.
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rulebrew" })),
    synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.rules") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
