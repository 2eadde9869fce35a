// Starts `relight lsp`, which does all the work.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { Outputs, VIEWS, type View } from "./outputs";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const program = (): string => vscode.workspace.getConfiguration("relight").get("path", "relight");
  const server = { command: program(), args: ["lsp"] };
  const documentSelector = ["wgsl", "wesl", "hlsl"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const own = new LanguageClient("relight", "relight", server, { documentSelector });
  const outputs = new Outputs(own);
  client = own;

  const restart = (): Promise<void> => {
    server.command = program();
    return own.isRunning() ? own.restart() : own.start();
  };
  const choose = async (): Promise<void> => {
    const view = await vscode.window.showQuickPick(Object.keys(VIEWS), { title: "What to show" });
    if (view) await outputs.show(view as View);
  };
  context.subscriptions.push(
    outputs,
    vscode.commands.registerCommand("relight.showSpirv", () => outputs.show("spvasm")),
    vscode.commands.registerCommand("relight.showOutput", choose),
    vscode.commands.registerCommand("relight.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("relight.path")) await restart();
    }),
  );
  // The client shows a failure itself, and the commands must outlive it.
  await own.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
