//! The source and lines that `Options::debug_info` embeds.

#[allow(dead_code, reason = "nothing here runs a shader")]
use std::path::Path;

use relight::{Compiler, Options, View};
use relight_vulkan::{spirv_tool, validate};

fn debug() -> Options {
    Options::default().debug_info(true)
}

/// The file and line of each instruction with this opcode.
fn lines_of(assembly: &str, opcode: &str) -> Vec<(String, u32)> {
    let (mut files, mut current, mut found) = (Vec::new(), None, Vec::new());
    for line in assembly.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [id, "=", "OpString", name] => files.push((id, name.trim_matches('"'))),
            ["OpLine", id, line, _] => {
                let file = files.iter().find(|it| it.0 == id).unwrap().1;
                current = Some((file.to_owned(), line.parse().unwrap()));
            }
            ["OpNoLine"] | [_, "=", "OpLabel"] => current = None,
            [_, "=", it, ..] if it == opcode => found.push(current.clone().unwrap()),
            _ => {}
        }
    }
    found
}

const WGSL: &str = "fn twice(x: f32) -> f32 {
    // A \"comment\" \\ é
    return x * 2;
}
@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
    if x > 0 { return x * 3; }
    return twice(x)
        * 4;
}
";

#[test]
fn lines_follow_edits_and_line_endings_change_nothing() {
    let mut compiler = Compiler::new();
    let mut compile = |text: &str| {
        compiler.set_file("a.wgsl", text);
        let assembly = compiler.view("a.wgsl", &debug(), View::Assembly).unwrap();
        let [with, without] =
            [debug(), Options::default()].map(|it| compiler.compile("a.wgsl", &it).unwrap());
        validate(&with.to_bytes(), "vulkan1.1", &[]).unwrap();
        spirv_tool("spirv-as", &["-o", "-"], assembly.as_bytes()).unwrap();
        assert!(with.same_interface(&without));
        let lines: Vec<_> = lines_of(&assembly, "OpFMul").into_iter().map(|it| it.1).collect();
        (with, without, lines)
    };
    let (first, plain, lines) = compile(WGSL);
    assert_eq!(lines, [6, 7, 3]);
    assert!(first.to_bytes().windows(WGSL.len()).any(|it| it == WGSL.as_bytes()));
    assert!(compile(&WGSL.replace('\n', "\r\n")).0.same_code(&first));
    let (_, moved, lines) = compile(&format!("// One.\n// Two.\n{WGSL}"));
    assert_eq!(lines, [8, 9, 5]);
    assert!(moved.same_code(&plain));
}

#[test]
fn a_text_too_long_for_one_instruction_is_continued() {
    let mut compiler = Compiler::new();
    compiler.set_file("a.wgsl", format!("// {}\n{WGSL}", "€".repeat(200_000)));
    validate(&compiler.compile("a.wgsl", &debug()).unwrap().to_bytes(), "vulkan1.1", &[]).unwrap();
    let assembly = compiler.view("a.wgsl", &debug(), View::Assembly).unwrap();
    assert_eq!(assembly.matches("OpSourceContinued").count(), 2);
    assert_eq!(assembly.matches('€').count(), 200_000);
}

#[test]
fn includes_are_named_alike_wherever_the_project_is() {
    let compile = |root: &Path| {
        let mut compiler = Compiler::with_loader(|_| Err(std::io::ErrorKind::NotFound.into()));
        let path = root.join("shaders/a.frag.hlsl");
        compiler.set_file(root.join("library/b.hlsli"), "\nfloat b(float x) { return x * 2; }");
        compiler.set_file(root.join("common/c.hlsli"), "float c(float x) { return x * 3; }");
        compiler.set_file(
            &path,
            "#include <b.hlsli>\n#include \"../common/c.hlsli\"\n\
             float main(float x : X) : SV_Target {\n return b(x) * c(x);\n}",
        );
        let options = debug().include_dir(root.join("library"));
        validate(&compiler.compile(&path, &options).unwrap().to_bytes(), "vulkan1.1", &[]).unwrap();
        compiler.view(&path, &options, View::Assembly).unwrap()
    };
    let assembly = compile(&std::env::temp_dir().join("project"));
    let expected = [("a.frag.hlsl", 4), ("b.hlsli", 2), ("../common/c.hlsli", 1)];
    assert_eq!(lines_of(&assembly, "OpFMul"), expected.map(|(file, line)| (file.to_owned(), line)));
    assert_eq!(assembly, compile(Path::new("")));
}

#[test]
fn an_imported_function_has_the_lines_of_its_own_file() {
    let mut compiler = Compiler::with_loader(|_| Err(std::io::ErrorKind::NotFound.into()));
    let folder = std::env::temp_dir();
    compiler.set_file(folder.join("util/scale.wesl"), WGSL.split("@fragment").next().unwrap());
    compiler.set_file(
        folder.join("a.wesl"),
        "import package::util::scale::twice;
         @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return twice(x); }",
    );
    let assembly = compiler.view(folder.join("a.wesl"), &debug(), View::Assembly).unwrap();
    assert_eq!(lines_of(&assembly, "OpFMul"), [("util/scale.wesl".to_owned(), 3)]);
    assert_eq!(assembly.matches("OpSource ").count(), 2);
}

#[test]
fn names_do_not_depend_on_the_current_folder() {
    let main = "@fragment fn main() { package::lib::f(); }";
    let folder = crate::folder::Folder::of(&[
        ("wesl.toml", ""),
        ("shaders/lib.wgsl", "fn f() {}"),
        ("shaders/passes/main.wesl", main),
    ]);
    let mut inside = folder.command("compile main.wesl -g -o -");
    let inside = crate::folder::finish(inside.current_dir(folder.path("shaders/passes"))).1;
    assert!(inside == folder.succeed("compile shaders/passes/main.wesl -g -o -"));
}
