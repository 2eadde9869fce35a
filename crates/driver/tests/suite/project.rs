//! `relight.toml`, `relight build` and build scripts.

use std::path::Path;
use std::process::Command;

use crate::folder::{Folder, finish};
use relight::project::Project;
use relight::{Layout, Options, RegisterClass, Setting, Stage, Takes, Target};

const WGSL: &str = "@fragment fn a() {}\n@compute @workgroup_size(1) fn b() {}\n";
const LIT: &str = r#"
#include "tint.hlsli"
float4 vs() : SV_Position { return LIGHTS; }
float4 ps() : SV_Target {
#ifdef FOG
    return 0.5;
#endif
    return tint() * LIGHTS;
}"#;
const TINT: &str = "float4 tint() { return 0.25; }\n";

/// Every later release must build this as it is, to the same names.
const FORMAT_1: &str = r#"# größe
format = 1
output = "out"
target-env = "vulkan1.2"
include = ["lib"]
define = { LIGHTS = 9 }

[[shader]]
files = ["shaders/**/*.wgsl"]
exclude = ["shaders/drafts"]
emit = ["spv", "spvasm"]

[[shader]]
files = 'shaders\lit.hlsl'
entries = { vs = "vertex", ps = { stage = "fragment", strip = true } }
skip = [{ FOG = true, LIGHTS = 4 }]
permutations = { LIGHTS = [1, 4], FOG = [false, true] }

[[shader]]
files = "shaders/größe *.wgsl"
entries = ["b"]
name = "flat/{entry}_{stem}.{ext}"
"#;

fn sample() -> Folder {
    Folder::of(&[
        ("relight.toml", FORMAT_1),
        ("lib/tint.hlsli", TINT),
        ("shaders/lit.hlsl", LIT),
        ("shaders/größe 1.wgsl", WGSL),
        ("shaders/post/blur.wgsl", WGSL),
        ("shaders/post/.#blur.wgsl", "an editor's lock"),
        ("shaders/drafts/new/broken.wgsl", "fn"),
    ])
}

fn outputs(folder: &Folder, name: &str) -> Vec<(Vec<u8>, String)> {
    folder.list(name).into_iter().map(|it| (folder.read(&format!("{name}/{it}")), it)).collect()
}

#[test]
fn a_project_builds_what_compile_would() {
    let folder = sample();
    let (status, _, summary) = folder.run("build");
    assert!(
        status == 0 && summary.starts_with("9 jobs, 0 failed; outputs: 11 written"),
        "{summary}"
    );
    let expected = [
        "flat/b_größe 1.wgsl.spv",
        "shaders/größe 1.spv",
        "shaders/größe 1.spvasm",
        "shaders/lit.ps.LIGHTS-1.FOG-0.spv",
        "shaders/lit.ps.LIGHTS-1.FOG-1.spv",
        "shaders/lit.ps.LIGHTS-4.FOG-0.spv",
        "shaders/lit.vs.LIGHTS-1.FOG-0.spv",
        "shaders/lit.vs.LIGHTS-1.FOG-1.spv",
        "shaders/lit.vs.LIGHTS-4.FOG-0.spv",
        "shaders/post/blur.spv",
        "shaders/post/blur.spvasm",
    ];
    assert_eq!(folder.list("out"), expected);
    for (name, args) in [
        ("lit.ps.LIGHTS-4.FOG-0.spv", "lit.hlsl -e ps --stage fragment --strip -DLIGHTS=4"),
        ("lit.ps.LIGHTS-1.FOG-1.spv", "lit.hlsl -e ps --stage fragment --strip -DLIGHTS=1 -DFOG"),
        ("lit.vs.LIGHTS-1.FOG-0.spv", "lit.hlsl -e vs --stage vertex -DLIGHTS=1"),
        ("post/blur.spvasm", "post/blur.wgsl --emit spvasm"),
    ] {
        let alone =
            folder.succeed(&format!("compile shaders/{args} -I lib --target-env vulkan1.2 -o -"));
        assert!(folder.read(&format!("out/shaders/{name}")) == alone, "{name}");
    }
}

#[test]
fn outputs_do_not_depend_on_where_the_project_is_or_where_the_build_starts() {
    let (first, second) = (sample(), sample());
    first.succeed("build");
    let below = second.path("shaders/post");
    assert_eq!(finish(second.command("build -o ../../other").current_dir(below)).0, 0);
    assert!(outputs(&first, "out") == outputs(&second, "other"));
    assert_eq!(finish(first.command("build --project").arg(second.path(""))).0, 0);
    assert!(outputs(&first, "out") == outputs(&second, "out"));
}

#[test]
fn a_project_file_as_editors_save_it_gives_the_same_outputs() {
    let folder = sample();
    folder.succeed("build");
    let marked =
        format!("\u{FEFF}{}", FORMAT_1.replace('\n', "\r\n").replace(" = ", "\t=\t").trim_end());
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# gr\xF6\xDFe\n", FORMAT_1.as_bytes()].concat();
    for (index, bytes) in [marked.clone().into_bytes(), utf16, latin1].iter().enumerate() {
        folder.write("relight.toml", bytes);
        folder.succeed(&format!("build -o {index}"));
        assert!(outputs(&folder, &index.to_string()) == outputs(&folder, "out"), "{index}");
    }
}

#[test]
fn a_header_s_error_is_reported_once_and_old_outputs_stay() {
    let folder = sample();
    folder.succeed("build");
    let before = (outputs(&folder, "out"), folder.modified("out/shaders/post/blur.spv"));
    folder.write("lib/tint.hlsli", "float4 tint() { return missing; }");
    for command in ["build", "check"] {
        let (status, _, message) = folder.run(&format!("{command} --message-format short"));
        assert_eq!((status, message.matches("error[unknown-name]").count()), (1, 1), "{message}");
        assert!(message.contains("lit.hlsl (ps LIGHTS=4 FOG=0)\n"), "{message}");
    }
    assert!((outputs(&folder, "out"), folder.modified("out/shaders/post/blur.spv")) == before);
}

#[test]
fn check_reads_the_project_and_writes_nothing() {
    let folder = sample();
    folder.succeed("check");
    assert!(!folder.path("out").exists());
    assert_eq!(folder.run("check -D tint=1").0, 1);
    let (status, _, message) = Folder::of(&[("a.wgsl", WGSL)]).run("check");
    assert!(status == 2 && message.contains("no relight.toml"), "{message}");
}

#[test]
fn check_finds_what_the_options_name() {
    for options in ["entries = ['a', 'typo']", "override = { typo = 2 }"] {
        let project = format!("[[shader]]\nfiles = 'a.wgsl'\n{options}");
        let folder = Folder::of(&[("relight.toml", &*project), ("a.wgsl", WGSL)]);
        for command in ["check", "check a.wgsl"] {
            let (status, _, message) = folder.run(command);
            assert!(status == 1 && message.contains("typo"), "{command}: {message}");
        }
    }
    let alone = Folder::of(&[("a.wgsl", WGSL)]);
    assert_eq!([alone.run("check a.wgsl -e a").0, alone.run("check a.wgsl -e c").0], [0, 1]);
}

#[test]
fn check_gives_a_file_the_options_of_its_project() {
    let folder = sample();
    folder.succeed("check shaders/lit.hlsl lib/tint.hlsli");
    assert_eq!(finish(folder.command("check lit.hlsl").current_dir(folder.path("shaders"))).0, 0);
    folder.write("bare.toml", "");
    assert_eq!(folder.run("check shaders/lit.hlsl --project bare.toml").0, 1);
}

#[test]
fn options_choose_among_jobs_and_never_change_what_their_names_say() {
    let project = "warnings = 'error'\ninclude = 'lib'\ndefine = { LIGHTS = 2 }\n[[shader]]\n\
        files = 'lit.hlsl'\nentries = { vs = 'vertex', ps = 'fragment' }\n\
        permutations = { FOG = [false, true] }";
    let folder =
        Folder::of(&[("relight.toml", project), ("lit.hlsl", LIT), ("lib/tint.hlsli", TINT)]);
    folder.succeed("build");
    for (index, options) in ["-e ps -D FOG=0", "--stage fragment -D FOG=false"].iter().enumerate() {
        folder.succeed(&format!("build {options} -o {index}"));
        let name = "lit.ps.FOG-0.spv";
        let expected = [(folder.read(&format!("build/{name}")), name.to_owned())];
        assert!(outputs(&folder, &index.to_string()) == expected, "{options}");
    }
    assert_eq!(folder.run("build -D FOG=3").0, 2);
    folder.succeed("build -D LIGHTS=3 -o other");
    assert!(folder.read("other/lit.vs.FOG-1.spv") != folder.read("build/lit.vs.FOG-1.spv"));
}

#[test]
fn a_mistake_is_reported_at_its_place() {
    let shader = "[[shader]]\nfiles = 'a.wgsl'\n";
    for (text, place, words) in [
        ("defines = { A = 1 }".to_owned(), "defines", "did you mean `define`?"),
        ("target = 'vulkan1.3'".to_owned(), "target", "did you mean `target-env`?"),
        ("target_env = 'vulkan1.3'".to_owned(), "target_env", "did you mean `target-env`?"),
        ("target-env = 'vulkan9'".to_owned(), "'vulkan9'", "expected one of vulkan1.0"),
        ("strip = 'yes'".to_owned(), "'yes'", "expected `true` or `false`, found string"),
        ("emit = ['spv', 'dxil']".to_owned(), "'dxil'", "expected one of spv"),
        ("override = { n = 'many' }".to_owned(), "'many'", "expected a number"),
        ("files = 'a.wgsl'".to_owned(), "files", "belongs in a `[[shader]]`"),
        (r#"output = "bin\test""#.to_owned(), r#""bin\test""#, "single quotes"),
        ("format = 2\nnew = true".to_owned(), "2", "only format 1"),
        ("strip = true\nstrip = false".to_owned(), "strip", "duplicate"),
        ("[[shader]]".to_owned(), "[[shader]]", "no `files`"),
        ("[[shader]]\nfiles = 'a**.wgsl'".to_owned(), "'a**.wgsl'", "wildcards"),
        ("[[shader]]\nfiles = '*.hlsl'".to_owned(), "'*.hlsl'", "no file matches"),
        (format!("{shader}output = 'out'"), "output", "top of the file"),
        (format!("{shader}entries = {{ a = 'pixel' }}"), "'pixel'", "expected one of vertex"),
        (format!("{shader}permutations = {{ A = [] }}"), "[]", "cannot be empty"),
        (format!("{shader}permutations.FOG = [0]\nskip = {{ FOGG = 0 }}"), "FOGG", "`FOG`?"),
        (format!("{shader}permutations.FOG = [0]\nskip = {{ FOG = 7 }}"), "7", "never has"),
        (format!("{shader}name = '../{{stem}}'"), "'../{stem}'", "inside the output folder"),
        (format!("{shader}name = '{{file}}'"), "'{file}'", "it can have {dir}"),
        (format!("{shader}entries = ['a', 'b']\nname = 'x'"), "[[shader]]", "both be written"),
        (format!("{shader}name = 'x'\n{shader}name = 'X'"), "[[shader]]", "both be written"),
        (
            (0..99).fold(shader.to_owned(), |text, it| {
                text + &format!("permutations.A{it} = [0, 1]\n")
            }),
            "[[shader]]",
            "limit",
        ),
    ] {
        let folder = Folder::of(&[("a.wgsl", WGSL), ("relight.toml", &text)]);
        let error =
            Project::open(folder.path("relight.toml")).and_then(|it| it.jobs()).unwrap_err();
        let [diagnostic] = error.diagnostics() else { panic!("{error}") };
        assert_eq!(&text[diagnostic.location.as_ref().unwrap().range()], place, "{error}");
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(folder.run("build").0, 2);
    }
}

#[test]
fn an_output_never_replaces_a_file_that_another_job_reads() {
    let project = "output = '.'\nemit = 'ir'\n[[shader]]\nfiles = ['a.wgsl', 'b.comp.hlsl']";
    let user = "#include \"a.ir\"\n[numthreads(1, 1, 1)] void main() {}";
    let folder = Folder::of(&[
        ("relight.toml", project),
        ("a.wgsl", WGSL),
        ("b.comp.hlsl", user),
        ("a.ir", TINT),
    ]);
    let (status, _, message) = folder.run("build");
    assert!(status == 2 && message.contains("overwrite the input a.ir"), "{message}");
    assert_eq!(folder.read_text("a.ir"), TINT);
}

#[test]
fn a_file_s_options_are_found_without_the_disk() {
    let text = "include = '.'\nhlsl-version = 2021\nshader-model = 6.10\n[[shader]]\nfiles = ['*.hlsl', '../common/**']\n\
        stage = 'compute'\nlayout = 'dx'\nshift = { t = 100 }\ntarget-env = 'vulkan1.3'\ndefine = ['A=0x10', 'B']";
    let project = Project::parse("game/relight.toml", text).unwrap();
    let top = Options::default().shader_model(6, 10).include_dir("game");
    let own =
        top.clone().stage(Stage::Compute).layout(Layout::Dx).shift(RegisterClass::T, None, 100);
    let own = [own.target(Target::Vulkan1_3).define("A", "0x10").define("B", "1")];
    assert_eq!(project.options_for(std::path::absolute("game/a.hlsl").unwrap()), own);
    assert_eq!(project.options_for("common/deep/b.hlsl"), own);
    assert_eq!(project.options_for("game/deep/a.hlsl"), [top]);
    let output = project.jobs_for("common/b.hlsl")[0].outputs[0].1.to_string();
    assert_eq!(Path::new(&output), Path::new("game/build/common/b.spv"));
}

#[test]
fn long_macro_names_are_left_out_of_an_output_s_name() {
    let [a, b] = ["A", "B"].map(|it| it.repeat(41));
    let text =
        format!("[[shader]]\nfiles = 'x.hlsl'\npermutations = {{ {b} = ['a/b'], {a} = [2] }}");
    let jobs = Project::parse("relight.toml", text).unwrap().jobs_for("x.hlsl");
    assert_eq!(Path::new(&jobs[0].outputs[0].1.to_string()), Path::new("build/x.a_b.2.spv"));
}

#[test]
fn every_flag_of_compile_is_a_key_that_a_group_can_turn_off() {
    let options = |text: &str| Project::parse("relight.toml", text).unwrap().options_for("a.hlsl");
    for Setting { name, .. } in Setting::all().filter(|it| it.takes == Takes::Flag) {
        let (on, off) = (format!("{name} = true"), format!("{name} = false"));
        assert_ne!(options(&on), options(&off), "{name}");
        assert_eq!(
            options(&format!("{on}\n[[shader]]\nfiles = '*'\n{off}")),
            options(&off),
            "{name}"
        );
    }
}

#[test]
fn imports_start_at_the_project_unless_a_manifest_names_a_root() {
    let user =
        "import package::lib::N;\n@compute @workgroup_size(N) fn main() { @if(WIDE) let a = 1; }";
    let project = "[[shader]]\nfiles = 'src/deep/a.wesl'\nemit = ['c', 'rust']\npermutations.WIDE = [false, true]";
    let folder = Folder::of(&[
        ("relight.toml", project),
        ("src/deep/a.wesl", user),
        ("lib.wesl", "const N = 11;"),
        ("src/lib.wesl", "const N = 22;"),
    ]);
    folder.succeed("build");
    assert!(folder.read_text("build/src/deep/a.WIDE-0.rs").contains("[11, 1, 1]"));
    assert!(folder.read_text("build/src/deep/a.WIDE-1.h").contains(" src_deep_a_WIDE_1_spv[]"));
    folder.write("wesl.toml", "[package]\nroot = 'src'");
    folder.succeed("build");
    assert!(folder.read_text("build/src/deep/a.WIDE-0.rs").contains("[22, 1, 1]"));
}

#[test]
fn a_build_script_names_what_it_read() {
    // The call reads the environment and prints, so it is made in another run of this test.
    if std::env::var_os("IS_BUILD_SCRIPT").is_some() {
        return relight::project::build_script("relight.toml").unwrap();
    }
    let folder = sample();
    let run = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--no-capture", "--quiet", "a_build_script_names_what_it_read"])
            .current_dir(folder.path(""));
        finish(command.env("IS_BUILD_SCRIPT", "1").env("OUT_DIR", folder.path("target/out")))
    };
    folder.write("lib/tint.hlsli", "float4 tint() { float2 cut = float3(1, 2, 3); return cut.x; }");
    let printed = String::from_utf8(run().1).unwrap().replace('\\', "/");
    for path in ["relight.toml", "lib/tint.hlsli", "shaders/lit.hlsl", "./shaders"] {
        assert!(printed.contains(&format!("cargo::rerun-if-changed={path}\n")), "{printed}");
    }
    assert_eq!(printed.matches("cargo::warning=lib/tint.hlsli:1:").count(), 1, "{printed}");
    assert_eq!(folder.list("target/out").len(), 11);

    folder.write("lib/tint.hlsli", "float4 tint() { return missing; }");
    let (status, _, message) = run();
    assert!(status != 0 && message.contains("return missing;"), "{message}");
}
