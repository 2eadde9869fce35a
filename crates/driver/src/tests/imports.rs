//! Which queries run when modules import each other.

use super::{FILE, Traced};
use crate::{Compiler, Options};

const FILES: [(&str, &str); 4] = [
    (
        FILE,
        "import package::light::shade;
        @fragment fn a() -> @location(0) f32 { return shade(1.0); }",
    ),
    ("b.wesl", "@fragment fn b() -> @location(0) f32 { return super::light::shade(2.0); }"),
    (
        "light.wesl",
        "import super::math::*;
        @if(SOFT) fn shade(x: f32) -> f32 { return twice(x); }
        @elif(true) fn shade(x: f32) -> f32 { return twice(x) + 1.0; }
        @else fn shade(x: f32) -> f32 { return x; }
        fn unused() { let n: u32 = 1.5; }",
    ),
    ("math.wgsl", "fn twice(x: f32) -> f32 { return x * 2.0; }"),
];

fn traced() -> Traced {
    let mut traced = Traced::new();
    FILES.iter().for_each(|&(path, text)| traced.compiler.set_file(path, text));
    traced
}

fn options(soft: &str) -> Options {
    Options::default().define("SOFT", soft)
}

/// Compiles both shaders, and returns the functions that were checked and those that were lowered.
fn work(traced: &Traced, soft: &str) -> [String; 2] {
    for path in [FILE, "b.wesl"] {
        traced.compiler.compile(path, &options(soft)).unwrap();
    }
    let queries = traced.take();
    ["check_body", "lower"].map(|query| {
        let mut names: Vec<_> =
            queries.iter().filter(|it| it.0 == query).map(|it| &*it.1).collect();
        names.sort_unstable();
        names.join(" ")
    })
}

#[test]
fn an_imported_function_is_checked_once_for_all_its_importers() {
    let traced = traced();
    assert_eq!(work(&traced, "1"), ["a b shade twice", "a b shade twice"]);
    // Plain WGSL is shared by permutations too.
    assert_eq!(work(&traced, "0"), ["a b shade", "a b shade"]);
    assert_eq!(work(&traced, "1"), ["", ""]);
}

#[test]
fn an_edit_to_an_imported_file_redoes_only_what_it_touches() {
    let mut traced = traced();
    work(&traced, "1");
    let mut edit = |index: usize, from, to| {
        traced.compiler.set_file(FILES[index].0, FILES[index].1.replace(from, to));
        work(&traced, "1")
    };
    assert_eq!(edit(3, "2.0", "3.0"), ["twice", "twice"]);
    assert_eq!(edit(2, "@if", "// A comment.\n@if"), ["", ""]);
    assert_eq!(edit(2, "+ 1.0", "+ 5.0"), ["", ""]);
    assert_eq!(edit(2, "fn unused", "fn added() {} fn unused"), ["", ""]);
    assert_eq!(edit(2, "twice(x);", "twice(-x);"), ["shade", "shade"]);
}

#[test]
fn random_edits_give_what_a_fresh_compile_does() {
    const PIECES: [&str; 16] = [
        "",
        "@if(SOFT) ",
        "@if(!SOFT) ",
        "@elif(SOFT) ",
        "@else ",
        "private ",
        "public ",
        "::",
        "}",
        "{",
        "package::shader::a();",
        "import package::b::b;",
        "const_assert false;",
        "shade(x);",
        "super::light::shade(1.0);",
        "/*",
    ];
    let (mut random, mut warm) = (fastrand::Rng::with_seed(7), Compiler::with_loader(absent));
    let mut texts = FILES.map(|it| it.1.to_owned());
    FILES.iter().for_each(|&(path, text)| warm.set_file(path, text));
    let mut valid = 0;
    for _ in 0..1500 {
        let index = random.usize(..FILES.len());
        let text = &mut texts[index];
        if text != FILES[index].1 && random.u8(..8) > 0 {
            *text = FILES[index].1.to_owned();
        } else if random.u8(..20) == 0 {
            warm.remove_file(FILES[index].0);
            _ = warm.check(FILE, &options("1"));
        } else if random.u8(..3) == 0 {
            let starts: Vec<_> = text.match_indices(' ').map(|it| it.0 + 1).chain([0]).collect();
            let start = starts[random.usize(..starts.len())];
            let end = text.len().min(start + random.usize(..2) * random.usize(..12));
            text.replace_range(start..end, PIECES[random.usize(..PIECES.len())]);
        }
        warm.set_file(FILES[index].0, &**text);
        let mut fresh = Compiler::with_loader(absent);
        FILES.iter().zip(&texts).for_each(|(file, text)| fresh.set_file(file.0, text));
        let (path, options) = (FILES[random.usize(..2)].0, options(["0", "1"][random.usize(..2)]));
        let [found, expected] = [&warm, &fresh].map(|it| {
            it.compile(path, &options).map(|it| it.words().to_vec()).map_err(|it| {
                assert_eq!(it.kind(), crate::ErrorKind::Shader, "{it}\n{texts:#?}");
                it.to_string()
            })
        });
        assert_eq!(found, expected, "{texts:#?}");
        valid += usize::from(found.is_ok());
    }
    assert!((100..1400).contains(&valid), "{valid}");
}

fn absent(_: &std::path::Path) -> std::io::Result<Vec<u8>> {
    Err(std::io::ErrorKind::NotFound.into())
}
