//! `relight dxc`, as a build that was written for DXC runs it.

use crate::folder::Folder;

const SHADER: &[u8] = b"
#ifndef SCALE
#define SCALE 2
#endif
cbuffer Camera : register(b1) { float2x3 view; float bias[2]; half shade; float3 tint; };
Texture2D colors : register(t2, space1);
float loose;
float4 other() : SV_Position { return __HLSL_VERSION; }
float4 main(uint id : SV_VertexID) : SV_Position {
    return colors[id.xx] * SCALE + view[1][2] + bias[1] + shade + loose + __HLSL_VERSION;
}";

const DXC: &str = "dxc -spirv -T vs_6_0";

impl Folder {
    /// What a command that must succeed writes to standard output.
    fn text(&self, args: &str) -> String {
        let (status, output, message) = self.run(args);
        assert_eq!(status, 0, "{args}: {message}");
        String::from_utf8(output).unwrap()
    }
}

#[test]
fn each_flag_means_what_its_option_does() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    let plain = folder.text(&format!("{DXC} a.hlsl"));
    for (theirs, ours) in [
        ("-E other", "-e other"),
        ("-Eother", "-e other"),
        ("/E other", "-e other"),
        ("-D SCALE=3", "-D SCALE=3"),
        ("/DSCALE", "-D SCALE=1"),
        ("-HV 2018", "--hlsl-version 2018"),
        ("-Zpr", "--row-major"),
        ("-Zi", "-g"),
        ("-enable-16bit-types", "--16bit-types"),
        ("-fvk-use-dx-layout", "--layout dx"),
        ("-fvk-use-gl-layout", "--layout gl"),
        ("-fvk-use-scalar-layout", "--layout scalar"),
        ("-fvk-b-shift 10 0", "--shift b:0=10"),
        ("-fvk-t-shift 20 all", "--shift t=20"),
        ("-fvk-bind-globals 5 3", "--bind globals=3.5"),
        ("-fvk-invert-y", "--flip-y"),
        ("-fspv-entrypoint-name=go", "--rename-entry go"),
        ("-fspv-target-env=vulkan1.3", "--target-env vulkan1.3"),
    ] {
        let found = folder.text(&format!("{DXC} {theirs} a.hlsl"));
        let expected = folder.text(&format!("compile a.hlsl --stage vertex --emit spvasm {ours}"));
        assert!(found == expected && found != plain, "{theirs}: {found}");
    }
    assert_eq!(
        folder.text(&format!("{DXC} -O3 -Qstrip_debug -Wno-conversion -Fd a.pdb a.hlsl")),
        plain
    );
    assert_eq!(folder.text("dxc a.hlsl /Tvs_4_0_level_9_1 -spirv"), plain);
}

#[test]
fn a_shift_moves_one_class_in_one_space() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    let text = folder.text(&format!("{DXC} -fvk-t-shift 20 1 -fvk-b-shift 10 1 a.hlsl"));
    assert!(text.contains("Binding 22\n") && text.contains("Binding 1\n"), "{text}");
}

#[test]
fn the_module_and_its_text_go_where_asked() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    assert_eq!(folder.text(&format!("{DXC} a.hlsl -Fo a.bin -Fca.txt")), "");
    assert_eq!(folder.read("a.bin"), folder.run("compile a.hlsl --stage vertex -o -").1);
    assert_eq!(folder.read("a.txt"), folder.text(&format!("{DXC} a.hlsl")).as_bytes());
}

#[test]
fn a_header_holds_the_module_as_bytes() {
    let folder = Folder::with(&[("a.hlsl", SHADER)]);
    for (args, name) in [("", "g_main"), ("-E other ", "g_other"), ("-Vn code -E other ", "code")] {
        folder.text(&format!("{DXC} {args}a.hlsl -Fh a.h -Fo a.spv"));
        let header = folder.read_text("a.h");
        let array = header.split_once(&format!("const unsigned char {name}[] = {{")).expect(name).1;
        let bytes = array.split("0x").skip(1).map(|it| u8::from_str_radix(&it[..2], 16).unwrap());
        assert_eq!(bytes.collect::<Vec<_>>(), folder.read("a.spv"));
    }
}

#[test]
fn a_response_file_holds_arguments() {
    let arguments = "\u{FEFF}-spirv -T vs_6_0\r\n-D \"SCALE=(1 + 2)\"\r\n\"my shader.hlsl\"\r\n";
    let folder = Folder::with(&[
        ("my shader.hlsl", SHADER),
        ("a.hlsl", SHADER),
        ("flags.rsp", arguments.as_bytes()),
    ]);
    assert_eq!(
        folder.text("dxc @flags.rsp -Zpr"),
        folder.text(&format!("{DXC} -DSCALE=3 -Zpr a.hlsl"))
    );
}

#[test]
fn what_cannot_be_done_is_an_error_that_names_it() {
    let folder = Folder::with(&[
        ("a.hlsl", SHADER),
        (
            "warns.hlsl",
            b"float4 main() : SV_Position { float2 a = float4(1, 2, 3, 4); return a.xyxy; }",
        ),
    ]);
    for (args, status, named) in [
        ("-spirv -T vs_6_0 -fvk-invent-something a.hlsl", 1, "-fvk-invent-something"),
        ("-spirv -T vs_6_0 -Fre a.refl a.hlsl", 1, "-Fre"),
        ("-T vs_6_0 a.hlsl", 1, "-spirv"),
        ("-spirv -T rootsig_1_1 a.hlsl", 1, "rootsig_1_1"),
        ("-spirv -T vs_6_0 -WX warns.hlsl", 1, "truncation"),
        ("-spirv a.hlsl", 2, "-T"),
        ("-spirv -T vs_6_0 a.hlsl -fvk-b-shift 1", 2, "-fvk-b-shift"),
        ("-spirv -T vs_6_0 absent.hlsl", 2, "absent.hlsl"),
        ("-spirv -T vs_6_0 a.hlsl -Fo x -Fc x", 2, "both be written"),
        ("@absent.rsp", 2, "absent.rsp"),
    ] {
        let (found, output, message) = folder.run(&format!("dxc {args}"));
        assert!(
            found == status && output.is_empty() && message.contains(named),
            "{args}: {found} {message}"
        );
    }
}

/// Its includes have backslashes and the wrong case, and reach one header by two spellings.
fn written_on_windows() -> Folder {
    Folder::with(&[
        ("src/a.hlsl", b"#include \"..\\COMMON\\new.hlsli\"\r\n#include <Lib\\VALUE.hlsli>\r\nfloat4 main() : SV_Position { return value(); }\r\n"),
        ("Common/New.hlsli", b"#include \"../third/lib/value.hlsli\"\r\n"),
        ("third/lib/value.hlsli", b"#pragma once\r\nfloat value() { return 42.5; }\r\n"),
        ("third/lib/unused.hlsli", b""),
    ])
}

#[test]
fn includes_written_on_windows_resolve() {
    assert!(written_on_windows().text(&format!("{DXC} -I third src/a.hlsl")).contains("42.5"));
}

#[test]
fn a_depfile_lists_each_file_that_was_read() {
    let folder = written_on_windows();
    folder.text(&format!("{DXC} -Ithird src/a.hlsl -Fo a.spv -MD -MF a.deps"));
    folder.text(&format!("{DXC} -Ithird src/a.hlsl -Fo a.spv -MD"));
    let rule = String::from_utf8(folder.read("a.deps")).unwrap();
    assert_eq!(folder.read("src/a.d"), rule.as_bytes());
    // A file system that ignores case keeps the spelling of the include.
    let rule = rule.to_lowercase().replace('\\', "/");
    let words: Vec<_> = rule.split_whitespace().filter(|it| *it != "/").collect();
    assert_eq!(words[..4], ["a.spv:", "src/a.hlsl", "common/new.hlsli", "third/lib/value.hlsli"]);
    // Each header has an empty rule, so that deleting it does not stop the build.
    assert_eq!(words[4..], ["common/new.hlsli:", "third/lib/value.hlsli:"]);
}

#[test]
fn a_build_can_ask_for_the_version_and_the_flags() {
    let folder = Folder::with(&[]);
    assert!(folder.text("dxc --version").starts_with("relight "));
    assert!(folder.text("dxc -help").contains("-fvk-t-shift"));
}
