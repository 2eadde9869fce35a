//! What does not depend on the language: positions, files on disk, outputs and misuse.

use base64::prelude::{BASE64_STANDARD, Engine};
use relight_client::Client;
use serde_json::{Value, json};

use crate::editor::session::{Editor, items, text_of};

const FILL: &str = "@fragment fn main() -> @location(0) vec4f { return vec4f(0.5); }\n";

#[test]
fn positions_are_right_in_both_encodings_with_crlf_and_other_scripts() {
    let text = "// \u{2028}const x = 1; /* 😀 */\r\nfn größe() -> f32 { /* 😀é */ let 値 = 1.0; return 値; }\r\n";
    for (offered, chosen, column) in [("utf-32", "utf-16", 50), ("utf-8", "utf-8", 57)] {
        let capabilities = json!({ "general": { "positionEncodings": [offered] } });
        let mut editor = Editor::capable(&[("ä b/ü.wgsl", text)], capabilities);
        assert_eq!(editor.server["capabilities"]["positionEncoding"], chosen);
        assert_eq!(editor.definition("return $値"), "ä b/ü.wgsl:2 値");
        editor.replace("値;", "😀値;");
        editor.replace("😀値;", "wért;");
        let shown = editor.expect("ä b/ü.wgsl", &["unknown-name wért"]);
        assert_eq!(shown[0]["range"]["start"], json!({ "line": 1, "character": column }));
        editor.replace("return", "\r\n\r\nreturn");
        editor.replace("wért", "値");
        editor.expect("ä b/ü.wgsl", &[]);
        assert_eq!(
            editor.rename("let $値", "ñ").unwrap(),
            ["fn größe() -> f32 { /* 😀é */ let ñ = 1.0;", "return ñ; }"]
        );
        assert!(editor.tokens().contains(&"größe function.declaration".to_owned()));
        assert_eq!(editor.client.ask("shutdown", Value::Null), Value::Null);
        editor.client.notify("exit", Value::Null);
        assert_eq!(editor.client.server.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn files_that_come_change_and_go_are_noticed() {
    let mut editor = Editor::with(&[("a.wesl", "import package::b::N;\nconst_assert N == 1;")]);
    assert_eq!(
        editor.client.next("client/registerCapability")["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    editor.expect("a.wesl", &["import package::b::N"]);
    editor.on_disk("b.wgsl", Some("const N = 2;"));
    editor.expect("a.wesl", &["assertion-failed N == 1"]);
    editor.on_disk("b.wgsl", Some("const N = 1;"));
    editor.expect("a.wesl", &[]);
    editor.on_disk("b.wgsl", None);
    editor.expect("a.wesl", &["import package::b::N"]);
}

#[test]
fn without_a_watcher_a_save_makes_it_look_again() {
    let files =
        [("a.wesl", "import package::b::N;\nconst_assert N == 1;"), ("b.wgsl", "const N = 2;")];
    let mut editor = Editor::capable(&files, json!({}));
    editor.expect("a.wesl", &["assertion-failed N == 1"]);
    editor.folder.write("b.wgsl", "const N = 1;");
    editor.client.notify("textDocument/didSave", json!({ "textDocument": editor.document() }));
    editor.expect("a.wesl", &[]);
    assert_eq!(editor.ask_whole("documentSymbol"), json!([]));
}

#[test]
fn a_project_gives_the_diagnostics_of_its_build() {
    let text =
        "@if(FOG) const_assert false;\noverride n: u32;\n@compute @workgroup_size(1) fn main() {}";
    let project = "[[shader]]\nfiles = '*.wesl'\npermutations = { FOG = [false, true] }";
    let mut editor = Editor::with(&[("a.wesl", text), ("relight.toml", project)]);
    editor.expect("a.wesl", &["assertion-failed false"]);
    editor.on_disk("relight.toml", Some("stripp = true"));
    editor.expect("relight.toml", &["project stripp"]);
    editor.expect("a.wesl", &["condition FOG"]);
    // Only linking finds this.
    editor.on_disk(
        "relight.toml",
        Some("define = { FOG = false }\n[[shader]]\nfiles = '*.wesl'\nentry = 'mian'"),
    );
    editor.expect("relight.toml", &[]);
    let shown = editor.expect("a.wesl", &["entry-point "]);
    let message = text_of(&shown[0]["message"]);
    assert!(editor.folder.run("build").2.contains(message.lines().next().unwrap()));
}

#[test]
fn any_output_can_be_had_from_the_buffer() {
    let mut editor = Editor::with(&[("a.wgsl", FILL)]);
    editor.replace("0.5", "0.25");
    editor.folder.write("b.wgsl", editor.text("a.wgsl"));
    for emit in ["spv", "spvasm", "ast", "ir", "dot", "reflect", "rust", "c"] {
        let settings = json!({ "target-env": "vulkan1.3", "array-name": "a" });
        let output = editor.client.ask(
            "relight/emit",
            json!({ "textDocument": editor.document(), "emit": emit, "settings": settings }),
        );
        let bytes = output["base64"].as_str().map_or_else(
            || text_of(&output["text"]).into(),
            |it| BASE64_STANDARD.decode(it).unwrap(),
        );
        let command =
            format!("compile b.wgsl --target-env vulkan1.3 --array-name a --emit {emit} -o -");
        assert!(bytes == editor.folder.succeed(&command), "{emit}");
    }
    editor.replace("0.25", "true, 1");
    let refusal =
        editor.client.try_ask("relight/emit", json!({ "textDocument": editor.document() }));
    assert!(refusal.unwrap_err().message.contains("a.wgsl"));
}

#[test]
fn a_subscription_is_sent_a_module_only_when_its_bytes_change() {
    let mut editor = Editor::with(&[("a.wgsl", FILL)]);
    let ticket =
        editor.client.ask("relight/subscribe", json!({ "textDocument": editor.document() }));
    let first = editor.client.next("relight/module");
    assert!(first["id"] == ticket["id"] && text_of(&first["text"]).contains(" 0.5"));
    // A second one shows when the first has been passed over, as they are served in order.
    editor.client.ask(
        "relight/subscribe",
        json!({ "textDocument": editor.document(), "settings": { "debug-info": "true" } }),
    );
    editor.client.next("relight/module");
    editor.replace("{", "{ /* no change */");
    assert_ne!(editor.client.next("relight/module")["id"], ticket["id"]);
    editor.replace("0.5", "0.75");
    let second = editor.client.next("relight/module");
    assert!(second["id"] == ticket["id"] && text_of(&second["text"]).contains(" 0.75"));
    editor.client.next("relight/module");
    assert_eq!(editor.client.ask("relight/unsubscribe", ticket.clone()), true);
    editor.replace("0.75", "1.5");
    assert_ne!(editor.client.next("relight/module")["id"], ticket["id"]);
}

#[test]
fn a_standard_action_opens_the_spirv() {
    let mut editor = Editor::with(&[("a.wgsl", FILL)]);
    let command = items(&editor.ask_at("codeAction", "$fn"))[0]["command"].clone();
    let uri = editor.client.ask("workspace/executeCommand", command);
    assert_eq!(editor.client.next("window/showDocument")["uri"], uri);
    let path = text_of(&uri).replace(if cfg!(windows) { "file:///" } else { "file://" }, "");
    assert!(std::fs::read_to_string(&path).unwrap().contains("OpEntryPoint Fragment"));
    editor.client.notify("exit", Value::Null);
    assert_eq!(editor.client.server.wait().unwrap().code(), Some(1));
    assert!(!std::fs::exists(path).unwrap());
}

#[test]
fn a_request_can_be_cancelled() {
    let functions: String =
        (0..3000).map(|it| format!("fn f{it}() -> f32 {{ return sin({it}.0); }}\n")).collect();
    let mut editor = Editor::with(&[("a.wgsl", &functions)]);
    // Its answer is larger than a pipe, and the server is reading messages all the while.
    let cancelled = (0..100).any(|_| {
        editor
            .client
            .send("textDocument/semanticTokens/full", json!({ "textDocument": editor.document() }));
        let id = editor.client.send("workspace/symbol", json!({ "query": "f" }));
        editor.client.notify("$/cancelRequest", json!({ "id": id }));
        editor.client.response(id).is_err_and(|it| it.code == -32800)
    });
    assert!(cancelled);
    assert_eq!(editor.search("f2999"), ["a.wgsl:3000 f2999"]);
}

#[test]
fn no_message_stops_the_server() {
    assert_eq!(
        Client::start(crate::folder::RELIGHT)
            .try_ask("textDocument/hover", json!({}))
            .unwrap_err()
            .code,
        -32002
    );
    let mut editor = Editor::with(&[("a.wgsl", FILL)]);
    editor.client.send_bytes(b"Content-Length: 5\r\n\r\n{ no}Content-Length: 2\r\n\r\n\xff\xfe");
    assert_eq!(editor.client.try_ask("no/such", Value::Null).unwrap_err().code, -32601);
    assert_eq!(editor.client.try_ask("textDocument/hover", json!([1])).unwrap_err().code, -32602);
    let far = json!({ "line": 4_000_000_000u32, "character": 99 });
    for uri in
        [editor.uri("a.wgsl"), editor.uri("missing.hlsl"), editor.uri(""), "untitled:1".to_owned()]
    {
        let params = json!({ "textDocument": { "uri": uri }, "position": far });
        assert_eq!(editor.client.ask("textDocument/hover", params), Value::Null);
        let change = json!({ "range": { "start": far, "end": far }, "text": " " });
        editor.client.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri, "version": 0 }, "contentChanges": [change] }),
        );
    }
    let item =
        json!({ "uri": "untitled:1", "languageId": "wgsl", "version": 1, "text": "const a = b;" });
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let shown = std::iter::repeat_with(|| editor.client.next("textDocument/publishDiagnostics"))
        .find(|it| it["uri"] == "untitled:1");
    assert_eq!(shown.unwrap()["diagnostics"][0]["code"], "unknown-name");
    assert!(editor.hover("fn $main").starts_with("fn main()"));
}
