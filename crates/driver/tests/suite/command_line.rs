//! Exit statuses, and where outputs go.

use std::fs::File;

use crate::folder::{Folder, finish};

const GOOD: &str = "// größe\n@fragment fn a() {}\n@compute @workgroup_size(1) fn b() {}\n";
const BAD: &str = "fn f() { let größe: u32 = 1.5; }";

#[test]
fn the_status_says_who_is_at_fault() {
    let folder = Folder::with(&[
        ("good.wgsl", GOOD.as_bytes()),
        ("bad.wgsl", BAD.as_bytes()),
        ("x.hlsl", b""),
    ]);
    for (args, status) in [
        ("check good.wgsl -D A=1 -I include", 0),
        ("check good.wgsl bad.wgsl", 1),
        ("compile good.wgsl -e c", 1),
        ("compile good.wgsl --stage vertex", 1),
        ("compile good.wgsl --override n=many", 1),
        ("compile x.hlsl", 1),
        ("check missing.wgsl bad.wgsl", 2),
        ("compile good.wgsl --target-env vulkan9", 2),
        ("compile good.wgsl -o good.wgsl/inside", 2),
    ] {
        let (found, _, message) = folder.run(args);
        assert_eq!((found, message.is_empty()), (status, status == 0), "{args}: {message}");
    }
}

#[test]
fn outputs_go_beside_the_input_or_where_asked() {
    let folder = Folder::with(&[("one.wgsl", GOOD.as_bytes()), ("sub/two.wgsl", GOOD.as_bytes())]);
    let module = folder.run("compile one.wgsl -o -").1;
    assert_eq!(module[..4], [3, 2, 0x23, 7]);
    folder.run("compile one.wgsl sub/two.wgsl");
    folder.run("compile one.wgsl sub/two.wgsl -o out/");
    folder.run("compile one.wgsl -o named.bin");
    for name in ["one.spv", "sub/two.spv", "out/one.spv", "out/two.spv", "named.bin"] {
        assert_eq!(folder.read(name), module, "{name}");
    }
    let text =
        String::from_utf8(folder.run("compile one.wgsl --emit spvasm --stage compute").1).unwrap();
    assert!(text.contains("GLCompute") && !text.contains("Fragment"));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let good = GOOD.as_bytes();
    let folder = Folder::with(&[
        ("a.wgsl", good),
        ("sub/a.wgsl", good),
        ("bad.wgsl", BAD.as_bytes()),
        ("bad.spv", b"old"),
    ]);
    assert_eq!(folder.run("compile a.wgsl -o ./sub/../a.wgsl").0, 2);
    assert_eq!(folder.run("compile a.wgsl sub/a.wgsl -o out/").0, 2);
    assert_eq!(folder.run("compile a.wgsl sub/a.wgsl -o -").0, 2);
    assert_eq!(folder.run("compile a.wgsl -o new/../a.wgsl").0, 2);
    assert_eq!(folder.run("compile a.wgsl --depfile a.wgsl").0, 2);
    assert_eq!(folder.run("compile a.wgsl -o new/x --depfile new/../new/x").0, 2);
    assert_eq!(folder.run("compile bad.wgsl a.wgsl").0, 1);
    assert_eq!((folder.read("a.wgsl"), folder.read("bad.spv")), (good.to_vec(), b"old".to_vec()));
    assert!(!folder.read("a.spv").is_empty());
}

#[test]
fn short_messages_count_columns_in_characters() {
    let folder = Folder::with(&[("bad.wgsl", BAD.as_bytes())]);
    let expected = "bad.wgsl:1:27: error[type-mismatch]: expected `u32`, found `abstract-float`\n";
    assert_eq!(folder.run("check bad.wgsl --message-format short").2, expected);
}

const PIXEL: &str = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint(); }";

fn with_header(header: &str) -> Folder {
    Folder::of(&[("a.frag.hlsl", PIXEL), ("tint.hlsli", header), ("good.wgsl", GOOD)])
}

#[test]
fn a_dash_is_standard_input() {
    let folder = with_header("float4 tint() { return 1; }");
    let piped =
        |name, args| finish(folder.command(args).stdin(File::open(folder.path(name)).unwrap()));
    assert_eq!(piped("good.wgsl", "compile -"), folder.run("compile good.wgsl -o -"));
    assert_eq!(piped("good.wgsl", "compile - -o out/").0, 2);
    assert!(piped("a.frag.hlsl", "check - --message-format short").2.starts_with("<stdin>:1:1: "));
    piped("a.frag.hlsl", "compile - --lang hlsl --stage fragment -o a.spv --depfile a.d");
    assert_eq!(folder.read("a.spv"), folder.succeed("compile a.frag.hlsl -o -"));
    assert_eq!(folder.read_text("a.d"), "a.spv: tint.hlsli\ntint.hlsli:\n");
}

#[test]
fn a_note_in_another_file_shows_that_file() {
    let message = with_header("\n\n\nfloat4 tint() { return missing; }").run("check a.frag.hlsl").2;
    for part in ["tint.hlsli:4:24", "return missing;", "a.frag.hlsl:1:", "#include \"tint.hlsli\""]
    {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let folder = with_header("float4 tint() { float2 cut = float3(1, 2, 3); return cut.x; }");
    let (status, _, message) = folder.run("compile a.frag.hlsl --warnings error");
    assert!(status == 1 && message.starts_with("error[truncation]"), "{message}");
    assert!(!folder.path("a.frag.spv").exists());
    assert!(folder.run("compile a.frag.hlsl").2.starts_with("warning[truncation]"));
    assert_eq!(folder.run("compile a.frag.hlsl --warnings hide"), (0, Vec::new(), String::new()));
    folder.write("b.frag.hlsl", "float2 f() { return float3(1, 2, 3); } int g() { return no; }");
    let (status, _, message) = folder.run("compile b.frag.hlsl --warnings hide");
    assert!(status == 1 && !message.contains("truncation"), "{message}");
}

#[test]
fn each_kind_for_the_host_has_its_extension() {
    let folder = Folder::of(&[("good.wgsl", GOOD)]);
    for (kind, name, part) in [
        ("reflect", "good.json", "\"entry_points\""),
        ("rust", "good.rs", "WORDS"),
        ("c", "good.h", "uint32_t good_spv[]"),
    ] {
        folder.succeed(&format!("compile good.wgsl --emit {kind} -o ."));
        assert!(folder.read_text(name).contains(part), "{kind}");
    }
    let text = String::from_utf8(folder.succeed("compile good.wgsl -g --emit spvasm")).unwrap();
    assert!(text.contains("@fragment fn a()"), "{text}");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::of(&[("a.wgsl", GOOD)]);
    for args in ["compile a.wgsl -o -", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (status, _, message) = finish(folder.command(args).stdout(writer));
        assert_eq!((status, &*message), (0, ""), "{args}");
    }
}

/// A limit on the size of files stands in for a full disk, and by default it kills the writer.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_output() {
    let folder = Folder::of(&[("a.wgsl", GOOD), ("a.spv", "old")]);
    let limited = |setup: &str| {
        let script = format!("{setup} ulimit -c 0; ulimit -f 0; \"$0\" compile a.wgsl; exit $?");
        let mut shell = std::process::Command::new("sh");
        finish(shell.args(["-c", &script, crate::folder::RELIGHT]).current_dir(folder.path("")))
    };
    let (status, _, message) = limited("trap '' XFSZ;");
    assert!(status == 2 && message.starts_with("error: cannot write a.spv: "), "{message}");
    assert_eq!(folder.list(""), ["a.spv", "a.wgsl"]);
    assert!(limited("").0 > 128);
    assert_eq!(folder.read_text("a.spv"), "old");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_that_an_output_is_an_input() {
    let folder = Folder::of(&[("a.frag.hlsl", PIXEL), ("real.txt", "#define tint() 1")]);
    std::os::unix::fs::symlink("real.txt", folder.path("tint.hlsli")).unwrap();
    let (status, _, message) = folder.run("compile a.frag.hlsl -o real.txt");
    assert!(status == 2 && message.contains("overwrite the input tint.hlsli"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_an_error() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::of(&[("a.wgsl", GOOD), ("out/a.spv", "old")]);
    let set_mode =
        |mode| std::fs::set_permissions(folder.path("out"), PermissionsExt::from_mode(mode));
    set_mode(0o555).unwrap();
    // The superuser can write anywhere.
    let can_write = File::create(folder.path("out/other")).is_ok();
    let (status, _, message) = folder.run("compile a.wgsl -o out/");
    set_mode(0o755).unwrap();
    assert_eq!((status == 0, folder.read("out/a.spv") != b"old"), (can_write, can_write));
    assert!(
        can_write || status == 2 && message.starts_with("error: cannot write out/a.spv: "),
        "{message}"
    );
}

#[cfg(unix)]
#[test]
fn a_log_behind_standard_output_is_added_to() {
    let folder = Folder::of(&[("a.wgsl", GOOD), ("log", "before\n")]);
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    let status = folder.command("compile a.wgsl --depfile /dev/stdout").stdout(log).status();
    assert!(status.unwrap().success());
    assert!(folder.read_text("log").starts_with("before\na.spv:"));
}
