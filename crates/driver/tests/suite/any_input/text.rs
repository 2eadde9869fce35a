//! What a shader says stays text in every output, and there is not too much of it.

use relight::{Options, Style, View, render};

use super::shapes::hlsl;
use crate::folder::Folder;

/// A string's contents in HLSL, with all that could end a string, a comment or a line elsewhere.
const HOSTILE: &str = r#"\"\\ */ \n#error\x1b[2J\x7f\u009b\u202e"#;

fn is_harmless(text: &str) -> bool {
    !text.contains(['\x1b', '\x7f', '\u{9b}', '\u{202e}']) && !text.contains("\n#error")
}

#[test]
fn messages() {
    let shader = hlsl("#error \x1b[2J \u{9b} \u{202e}", "");
    let error = shader.compile().unwrap_err();
    assert!(error.diagnostics()[0].message.contains('\x1b'));
    let (mut compiler, path) = (shader.compiler(), "a\n#error.hlsl");
    compiler.set_file(path, &*shader.text);
    let elsewhere = compiler.compile(path, &Options::default()).unwrap_err();
    for style in [Style::Plain, Style::Short] {
        let shown = render(elsewhere.diagnostics(), style);
        assert!(is_harmless(&shown) && shown.contains("[2J"), "{shown}");
    }
    let folder = Folder::of(&[("a.hlsl", shader.text)]);
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("check a.hlsl --message-format json").2).unwrap();
    assert_eq!(json["message"], error.diagnostics()[0].message);
}

#[test]
fn messages_stay_short() {
    let folder = Folder::of(&[
        ("many.wgsl", format!("fn f() {{ {} }}", "let = 1;".repeat(5000))),
        ("name.wgsl", format!("const a = {};", "é".repeat(100_000))),
    ]);
    let message = folder.run("check many.wgsl").2;
    assert!(message.len() < 20_000 && message.ends_with("and 4900 more\n"), "{message}");
    let json = folder.run("check many.wgsl --message-format json").2;
    assert!(json.lines().count() == 1001 && json.contains("and 4000 more"));
    let message = folder.run("check name.wgsl").2;
    assert!(
        message.len() < 2000 && message.contains("é...é") && message.contains("é` is not"),
        "{message}"
    );
}

#[test]
fn assembly_reads_back_as_the_same_module() {
    let shader = hlsl("/* \" \\\nOpNop */", format!("printf(\"{HOSTILE}\");").as_str());
    let (compiler, options) = (shader.compiler(), Options::default().debug_info(true));
    let text = compiler.view(shader.path, &options, View::Assembly).unwrap();
    let module = relight_vulkan::spirv_tool("spirv-as", &["-o", "-"], text.as_bytes()).unwrap();
    assert_eq!(module.len(), compiler.compile(shader.path, &options).unwrap().to_bytes().len());
    assert!(module.windows(9).any(|it| it == b"\n#error\x1b["));
}

#[test]
fn wrong_inline_spirv_has_no_assembly() {
    let shader = hlsl("[[vk::ext_builtin_input(2)]] static const uint odd;", "x = odd;");
    let error =
        shader.compiler().view(shader.path, &Options::default(), View::Assembly).unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "unsupported");
}

#[test]
fn source_for_the_host_and_graphs() {
    let shader = hlsl(
        "struct S { uint größe, self, type; uint operator+(S o) { return type; } }; S fn;",
        format!("printf(\"{HOSTILE}\"); S s = fn; x = s + s;"),
    );
    let (mut compiler, path) = (shader.compiler(), "*/\"\n#error\x1b.hlsl");
    compiler.set_file(path, shader.text);
    let view = |view| compiler.view(path, &Options::default().debug_info(true), view).unwrap();
    for text in [View::Rust, View::C, View::CBytes].map(view) {
        assert!(text.is_ascii() && is_harmless(&text), "{text}");
    }
    let dot = view(View::Dot);
    let is_closed = |line: &str| {
        line.replace("\\\\", "").replace("\\\"", "").matches('"').count().is_multiple_of(2)
    };
    assert!(is_harmless(&dot) && dot.lines().all(is_closed), "{dot}");
    let json: serde_json::Value = serde_json::from_str(&view(View::Reflection)).unwrap();
    assert!(json.to_string().contains("größe"));
}

/// Windows does not allow all of these names.
#[cfg(unix)]
#[test]
fn a_depfile_holds_only_dependencies() {
    let names = ["a b#$.h", "x;echo", "SHELL=x", ".IGNORE", "%.h", "o|p"];
    let includes: String = names.iter().map(|it| format!("#include \"{it}\"\n")).collect();
    let folder = Folder::of(&[("a.hlsl", hlsl(includes, "").text)]);
    names.iter().for_each(|it| folder.write(it, ""));
    folder.succeed("compile a.hlsl --depfile a.d");
    assert_eq!(
        folder.read_text("a.d").replace(" \\\n ", ""),
        "a.spv: a.hlsl a\\ b\\#$$.h x?echo SHELL?x .IGNORE %.h o?p\na\\ b\\#$$.h:\nx?echo:\nSHELL?x:\no?p:\n"
    );
}
