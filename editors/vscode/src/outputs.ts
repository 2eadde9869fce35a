// Read-only documents that follow what a shader compiles to.

import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";

const SCHEME = "relight";

/** The kinds of output that are text, each with the extension that gives it its language. */
export const VIEWS = {
  spvasm: "spvasm",
  reflect: "json",
  ir: "ir",
  ast: "ast",
  dot: "dot",
  rust: "rs",
  c: "c",
} as const;

export type View = keyof typeof VIEWS;

interface Wish {
  textDocument: { uri: string };
  emit: View;
}

interface Shown {
  uri: vscode.Uri;
  text: string;
  /** That of its subscription. */
  id?: number;
}

export class Outputs implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly shown = new Map<string, Shown>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly listeners: vscode.Disposable;
  readonly onDidChange: vscode.Event<vscode.Uri> = this.changes.event;

  constructor(private readonly client: LanguageClient) {
    this.listeners = vscode.Disposable.from(
      this.changes,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document.uri)),
      client.onNotification("relight/module", (push: { id: number; text: string }) => {
        const shown = [...this.shown.values()].find((it) => it.id === push.id);
        if (shown) this.update(shown, push.text);
      }),
      // A server that has started anew has no subscriptions.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) this.shown.forEach((it) => void this.subscribe(it));
      }),
    );
  }

  /** Opens an output of the current shader beside it. */
  async show(emit: View): Promise<void> {
    const source = vscode.window.activeTextEditor?.document.uri;
    if (!source || source.scheme === SCHEME) return;
    const wish: Wish = { textDocument: { uri: source.toString() }, emit };
    const path = `${source.path}.${VIEWS[emit]}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(wish) });
    const viewColumn = vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    let shown = this.shown.get(uri.toString());
    if (!shown) {
      shown = { uri, text: "" };
      this.shown.set(uri.toString(), shown);
      // A change that is announced before the document has opened is lost.
      if (this.client.isRunning()) await this.subscribe(shown);
    }
    return shown.text;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async subscribe(shown: Shown): Promise<void> {
    try {
      const wish = JSON.parse(shown.uri.query) as Wish;
      shown.id = (await this.client.sendRequest<{ id: number }>("relight/subscribe", wish)).id;
      // Nothing is pushed for a shader that has errors, so this is for the reason.
      const output = await this.client.sendRequest<{ text: string }>("relight/emit", wish);
      this.update(shown, output.text);
    } catch (error) {
      this.update(shown, error instanceof Error ? error.message : String(error));
    }
  }

  private update(shown: Shown, text: string): void {
    shown.text = text;
    this.changes.fire(shown.uri);
  }

  private async forget(uri: vscode.Uri): Promise<void> {
    const id = this.shown.get(uri.toString())?.id;
    this.shown.delete(uri.toString());
    if (id !== undefined && this.client.isRunning()) {
      await this.client.sendRequest("relight/unsubscribe", { id });
    }
  }
}
