//! WGSL modules: imports, conditions, visibility and packages.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use relight::{Compiler, ErrorKind, Options};
use relight_vulkan::{Pipeline, Resource, Setup, Shader};

const MAIN: &str = "main.wesl";

fn compiler(files: &[(&str, &str)]) -> Compiler {
    let mut compiler = Compiler::with_loader(|_| Err(std::io::ErrorKind::NotFound.into()));
    files.iter().for_each(|&(path, text)| compiler.set_file(path, text));
    compiler
}

/// Each error as its file, its code and the text that it points at.
fn errors(
    compiler: &Compiler,
    path: &str,
    options: &Options,
    files: &[(&str, &str)],
) -> Vec<String> {
    let Err(error) = compiler.check(path, options) else { return Vec::new() };
    assert_eq!(error.kind(), ErrorKind::Shader, "{error}");
    let describe = |diagnostic: &relight::Diagnostic| {
        let location = diagnostic.location.as_ref().unwrap();
        let (path, text) = files.iter().find(|it| Path::new(it.0) == location.path()).unwrap();
        format!("{path} {} {}", diagnostic.code, &text[location.range()])
    };
    error.diagnostics().iter().map(describe).collect()
}

/// Checks the first file, with `ON` true and `OFF` false.
#[track_caller]
fn assert_errors(files: &[(&str, &str)], expected: &[&str]) {
    let options = Options::default().define("ON", "1").define("OFF", "false").define("N", "4");
    assert_eq!(errors(&compiler(files), files[0].0, &options, files), expected);
}

/// Runs `main`, and returns the words that it leaves at binding 0.
fn run<const N: usize>(compiler: &Compiler, path: impl AsRef<Path>, options: &Options) -> [u32; N] {
    let output = compiler.compile(path, options).unwrap_or_else(|error| panic!("{error}"));
    let bytes: Vec<_> = output.words().iter().flat_map(|it| it.to_le_bytes()).collect();
    relight_vulkan::validate(&bytes, "vulkan1.1", &[]).unwrap();
    let setup = Setup {
        resources: vec![Resource::Storage(vec![0; 4 * N])],
        push_constants: Vec::new(),
        constants: Vec::new(),
    };
    let shader = Shader { words: output.words(), entry: "main" };
    let frame = Pipeline::compute(&relight_vulkan::GPU, shader, setup)
        .unwrap()
        .dispatch([1, 1, 1])
        .unwrap();
    std::array::from_fn(|index| u32::from_le_bytes(frame.resources[0].as_chunks().0[index]))
}

const OUT: (&str, &str) =
    ("io.wgsl", "@group(0) @binding(0) var<storage, read_write> out: array<u32>;");

#[test]
fn linked_code_keeps_equal_names_apart_and_aliases_together() {
    let counter = |step: u32| {
        format!(
            "struct Pair {{ a: u32, b: u32 }} var<private> count: u32; override step = {step}u;
            fn next() -> Pair {{ count += step; return Pair(count, step); }}"
        )
    };
    let main = "import package::{io::out, a::{next, next as again, count}, deep::b};
        override step = 100u;
        @compute @workgroup_size(package::deep::size::X) fn main() {
            var pairs: array<package::a::Pair, 2>;
            pairs[0] = next();
            pairs[1] = again();
            let other: b::Pair = b::next();
            package::a::count += step;
            out[0] = pairs[1].a;
            out[1] = other.a;
            super::io::out[2] = count;
            out[3] = b::count + package::SEVEN;
        }";
    let compiler = compiler(&[
        (MAIN, main),
        OUT,
        ("a.wesl", &counter(1)),
        ("a.wgsl", "This one is passed over."),
        ("deep/b.wgsl", &counter(10)),
        ("deep/size.wesl", "const X = super::super::SEVEN - 6;"),
        ("package.wesl", "const SEVEN = 7;"),
    ]);
    assert_eq!(run(&compiler, MAIN, &Options::default()), [2, 10, 102, 17]);
    let fixed = Options::default().override_value("step", 200).freeze_overrides(true);
    assert_eq!(run(&compiler, MAIN, &fixed), [2, 10, 202, 17]);
}

#[test]
fn features_choose_among_branches() {
    let main = "import package::io::out;
        @if(A && B) import package::both::WHICH;
        @elif(A || B) import package::one::WHICH;
        @else import package::none::WHICH;
        struct S { @if(A) first: u32, last: u32 }
        fn sum(@if(!B) a: u32, @else a: S) -> u32 { @if(B) return a.last; @else return a; }
        @compute @if(true) @workgroup_size(1) fn main() {
            out[0] = WHICH;
            var s: S;
            s.last = 5;
            @if(B) out[1] = sum(s); @elif(A) { out[1] = sum(6); } @else (out[1]) = sum(7);
            switch WHICH { @if(A) case 1: { out[2] = 1; } @elif(B) case 1 { out[2] = 2; } default {} }
            loop { out[3]++; continuing { @if(A) break if out[3] == 3; @else break if true; } }
        }";
    let compiler = compiler(&[
        (MAIN, main),
        OUT,
        ("both.wesl", "const WHICH = 2u;"),
        ("one.wesl", "const WHICH = 1u;"),
        ("none.wesl", "@if(A) const WHICH = 9u; @if(!A) const WHICH = 0u;"),
    ]);
    let with = |a, b| run(&compiler, MAIN, &Options::default().define("A", a).define("B", b));
    assert_eq!(with("1", "true"), [2, 5, 0, 3]);
    assert_eq!(with("1", "0"), [1, 6, 1, 3]);
    assert_eq!(with("false", "1"), [1, 5, 2, 1]);
    assert_eq!(with("0", "0"), [0, 7, 0, 1]);
}

#[test]
fn mistakes_in_conditions_are_reported() {
    for (text, expected) in [
        ("@if(ON || TYPO) const a = 1;", "condition TYPO"),
        ("@if(N) const a = 1;", "condition N"),
        ("@if(1 < 2) const a = 1;", "condition 1 < 2"),
        ("@else const a = 1;", "condition @else"),
        ("fn f() { @if(ON) {} {} @elif(ON) {} }", "condition @elif(ON)"),
        ("@if(OFF) fn a() {} @else fn a() {} @else fn b() {}", "condition @else"),
        ("struct S { @if(OFF) a: u32 }", "condition S"),
        ("@if(ON) @if(ON) const a = 1;", "syntax @"),
        ("fn f() @if(ON) {}", "syntax @"),
        ("fn f() { if true @if(OFF) {} }", "syntax @"),
        ("fn f() { @if(ON) }", "syntax }"),
        ("@if(OFF) const a = ;", "syntax ;"),
        ("@if(OFF) const a = 1; const b = a;", "unknown-name a"),
        ("@if(OFF) enable f16; const a = 1h;", "extension-not-enabled 1h"),
        ("const a = 1; import package::b;", "import import package::b;"),
    ] {
        assert_errors(&[(MAIN, text)], &[&format!("{MAIN} {expected}")]);
    }
    assert_errors(
        &[(MAIN, "@if(OFF) const a = package::no::b; @if(ON) enable f16; const a = 1h;")],
        &[],
    );
}

#[test]
fn errors_point_into_the_file_that_has_them() {
    let main = (MAIN, "import package::lib::f; fn g() { f(); f(); oops(); }");
    let with = |text, expected: &[&str]| {
        assert_errors(
            &[main, ("lib.wesl", text)],
            &[&["main.wesl unknown-name oops"], expected].concat(),
        );
    };
    with("fn f() { let n: u32 = 1.5; } fn unused() { nope(); }", &["lib.wesl type-mismatch 1.5"]);
    with("fn f() {} const a = ;", &["lib.wesl syntax ;"]);
    with("fn f() {} const_assert 1 > 2;", &["lib.wesl assertion-failed 1 > 2"]);
    with("fn f() {} fn f() {}", &["lib.wesl redeclaration f"]);
    with("fn f() {} @if(TYPO) fn h() {}", &["lib.wesl condition TYPO"]);
    with("@if(OFF) fn f() {} @else fn f() { g(); }", &["lib.wesl unknown-name g"]);
    with("fn f() { super::gone::h(); }", &["lib.wesl import super::gone::h"]);
}

#[test]
fn imports_that_lead_nowhere_are_errors_when_used() {
    let lib = ("lib.wesl", "const a = 1; const b = 2;");
    for (text, expected) in [
        ("import package::gone::a; const x = a; const y = a;", "import package::gone::a"),
        ("import package::lib::{a, c}; const x = a + c;", "import c"),
        ("import package::lib; const x = lib;", "import package::lib"),
        ("import lib; const x = lib;", "import lib"),
        ("import package::gone::*; const x = a;", "import package::gone::*"),
        ("const x = lib::a;", "import lib::a"),
        ("const x = super::super::lib::a;", "import super::super::lib::a"),
        ("import package::lib::a; const a = 2;", "redeclaration a"),
        ("import package::lib::{a, b as a};", "redeclaration b as a"),
        ("import *;", "syntax *"),
    ] {
        assert_errors(&[(MAIN, text), lib], &[&format!("{MAIN} {expected}")]);
    }
    let fine = "import package::{gone::c, gone::*, lib, lib::a}; import lib::b;
        fn lib() -> f32 { return min(a + b, lib::b); }";
    assert_errors(&[(MAIN, fine), lib], &[]);
}

#[test]
fn wildcards_come_after_names_and_before_built_ins() {
    let with = |body: &str, expected| {
        let main = format!("import package::{{a::*, b::*}}; {body}");
        let a = "public const same = 1; const clash = 1; const min = 5; private const hidden = 1; private const shy = 1;";
        let b = "public import super::a::same; const clash = 2; const shy = 2;";
        assert_errors(&[(MAIN, &main), ("a.wesl", a), ("b.wesl", b)], expected);
    };
    with("const_assert same + min + shy == 8;", &[]);
    with("const clash = 3; const_assert clash == 3;", &[]);
    with("const x = clash;", &["main.wesl import clash"]);
    with("const x = hidden;", &["main.wesl visibility hidden"]);
}

#[test]
fn visibility_holds_between_modules_and_packages() {
    let with = |text, expected: &[&str]| {
        let files = [
            ("app/shaders/main.wesl", text),
            ("app/shaders/own.wesl", "import noise::api::open; private const a = 1; const b = a;"),
            (
                "app/wesl.toml",
                "[package]\n[dependencies]\nnoise = { path = '../noise' }\npbr = { package = 'p' }",
            ),
            ("noise/wesl.toml", "package.root = 'src'\ndependencies.app.path = '../app'"),
            ("noise/src/api.wesl", "public const open = package::api::inner; const inner = 2;"),
            ("noise/src/package.wesl", "@!wildcardable; public import package::api::open as all;"),
        ];
        let expected: Vec<_> = expected.iter().map(|it| format!("{} {it}", files[0].0)).collect();
        assert_errors(&files, &expected.iter().map(|it| &**it).collect::<Vec<_>>());
    };
    with("import noise::*; const_assert noise::api::open + all + package::own::b == 5;", &[]);
    with("const x = package::own::a;", &["visibility package::own::a"]);
    with("const x = package::own::open;", &["visibility package::own::open"]);
    with("const x = noise::api::inner;", &["visibility noise::api::inner"]);
    with("import noise::api::*; const x = open;", &["visibility noise::api::*"]);
    with("public import package::own::b;", &["visibility package::own::b"]);
    with("public import noise::*;", &["visibility noise::*"]);
    with("const x = pbr::y;", &["import pbr::y"]);
}

#[test]
fn mistakes_in_a_manifest_matter_only_to_files_with_imports() {
    for (manifest, expected) in [
        ("[package]\nroot = 3", "3"),
        ("[package]\nroot = '/shaders'", "'/shaders'"),
        ("[dependencies]\na = '1.0'", "'1.0'"),
        ("[dependencies]\na = { path = 'gone' }", "{ path = 'gone' }"),
        ("[package", ""),
    ] {
        let manifest = ("wesl.toml", manifest);
        assert_errors(
            &[(MAIN, "import a::b;"), manifest],
            &[&format!("wesl.toml import {expected}")],
        );
        assert_errors(&[(MAIN, "@if(ON) const a = 1;"), manifest], &[]);
    }
}

#[test]
fn the_root_re_exports_entry_points() {
    let lib = "@compute @workgroup_size(1) public fn main() { package::io::out[0] = 4; }
        @fragment public fn other() {}";
    let files = [(MAIN, "public import package::lib::main;"), ("lib.wesl", lib), OUT];
    assert_eq!(run(&compiler(&files), MAIN, &Options::default()), [4]);
    assert!(compiler(&files).compile(MAIN, &Options::default().entry("other")).is_err());
    let renamed = (MAIN, "public import package::lib::other as main;");
    assert_errors(&[renamed, files[1]], &["main.wesl unsupported package::lib::other as main"]);
}

#[test]
fn analyses_see_through_imports() {
    let lib =
        "var<private> v: u32; fn both(a: ptr<private, u32>, b: ptr<private, u32>) { *a = *b; }
        fn wait() { workgroupBarrier(); }";
    let with = |text, expected| assert_errors(&[(MAIN, text), ("lib.wesl", lib)], &[expected]);
    with(
        "import package::lib::{v, v as w, both}; fn f() { both(&v, &w); }",
        "main.wesl aliasing both(&v, &w)",
    );
    let main =
        "@compute @workgroup_size(1) fn main() { if super::lib::v > 0 { super::lib::wait(); } }";
    let files = [(MAIN, main), ("lib.wesl", lib)];
    let error = compiler(&files).check(MAIN, &Options::default()).unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "uniformity");
}

#[test]
fn modules_may_form_a_cycle_and_declarations_may_not() {
    let main = "var<private> n = 1u;
        @compute @workgroup_size(1) fn main() { package::lib::bump(); package::io::out[0] = n; }";
    let lib = ("lib.wesl", "fn bump() { package::main::n += 2; }");
    let linked = compiler(&[(MAIN, main), lib, OUT]);
    assert_eq!(run(&linked, MAIN, &Options::default()), [3]);
    // However the root is spelled, the module that imports it gets the same variable.
    let here = std::env::current_dir().unwrap();
    let [lib_path, out_path] = [lib.0, OUT.0].map(|it| here.join(it).display().to_string());
    let linked = compiler(&[(MAIN, main), (&lib_path, lib.1), (&out_path, OUT.1)]);
    assert_eq!(run(&linked, MAIN, &Options::default().include_dir(here)), [3]);

    let other = ("b.wesl", "public import super::main::x; fn g() { super::main::f(); }");
    assert_errors(&[(MAIN, "fn f() { super::b::g(); }"), other], &["main.wesl recursion f"]);
    assert_errors(
        &[(MAIN, "public import super::b::x;"), other],
        &["main.wesl import super::b::x"],
    );
}

#[test]
fn long_chains_and_cycles_need_no_stack() {
    const LENGTH: usize = 3000;
    let work = || {
        let mut compiler =
            compiler(&[(MAIN, "const_assert package::m0::c + package::m0::last == 3000;")]);
        for index in 0..LENGTH {
            let next = index + 1;
            let mut text = format!("public import package::m{next}::last;");
            _ = write!(text, "const c = package::m{next}::c + 1;");
            compiler.set_file(format!("m{index}.wesl"), text);
        }
        for (end, code) in
            [("0", None), ("package::m0::c", Some("recursion")), ("1", Some("assertion-failed"))]
        {
            compiler.set_file(
                format!("m{LENGTH}.wesl"),
                format!("public const last = 0; const c = {end};"),
            );
            let error = compiler.check(MAIN, &Options::default()).err();
            assert_eq!(error.map(|it| it.diagnostics()[0].code), code);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn files_on_disk_are_listed_and_new_ones_are_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let write = |name: &str, text: &str| std::fs::write(at(name), text).unwrap();
    std::fs::create_dir_all(at("shaders/passes")).unwrap();
    let main = at("shaders/passes/main.wesl");
    write(
        "shaders/passes/main.wesl",
        "import package::{lib::f, unused::g};\r\n@fragment fn main() { f(); }",
    );
    let (mut compiler, options) = (Compiler::new(), Options::default());
    let files = |compiler: &Compiler| {
        let output = compiler.compile(&main, &options).ok()?;
        Some(output.files()[1..].to_vec())
    };
    let paths = |names: &[&str]| Some(names.iter().map(|it| at(it)).collect::<Vec<PathBuf>>());
    assert_eq!(files(&compiler), None);

    write("shaders/passes/lib.wgsl", "fn f() {}");
    compiler.reload_file(at("shaders/passes/lib.wgsl")).unwrap();
    assert_eq!(files(&compiler), paths(&["shaders/passes/lib.wgsl"]));

    write("wesl.toml", "\u{FEFF}[package]\r\nedition = '2026_pre'\r\n");
    compiler.reload_file(at("wesl.toml")).unwrap();
    assert_eq!(files(&compiler), None);

    write("shaders/lib.wesl", "\u{FEFF}fn f() {}");
    compiler.remove_file(at("shaders/lib.wesl"));
    assert_eq!(files(&compiler), paths(&["shaders/lib.wesl", "wesl.toml"]));

    std::fs::remove_file(at("shaders/lib.wesl")).unwrap();
    compiler.remove_file(at("shaders/lib.wesl"));
    assert_eq!(files(&compiler), None);
    assert!(compiler.check(&main, &Options::default().include_dir(at("shaders/passes"))).is_ok());
}
