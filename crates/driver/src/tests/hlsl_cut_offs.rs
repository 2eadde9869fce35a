//! Which queries an edit to an HLSL header runs, for two shaders that include it.

use super::{Traced, Work, work};
use crate::{Compiler, Options};

const HEADER: &str = "light.hlsli";

const FILES: [(&str, &str); 3] = [
    (
        HEADER,
        "#pragma once
#define GAIN 7.0
struct Light { float power; float dimmed() { return power * 0.5; } };
ConstantBuffer<Light> light;
static const float SCALE = 4.0;
// Falls off with distance.
float lit(float x) { return x * 2.0 * light.power; }
float scaled(float x) { return x * SCALE; }
float outer(float x) { Light copy = { x }; return lit(x) + copy.dimmed(); }
template<typename T> T both(T x) { return x + 9; }
float boosted(float x) { return x * GAIN; }
",
    ),
    (
        "first.frag.hlsl",
        "#include \"light.hlsli\"
float first(float x : X) : SV_Target { return both(outer(x)); }",
    ),
    (
        "second.comp.hlsl",
        "#include \"light.hlsli\"
RWBuffer<float> tile;
[numthreads(1, 1, 1)] void second() { tile[0] = both(boosted(scaled(tile[1]))); }",
    ),
];

struct Host {
    traced: Traced,
    /// The code of each diagnostic, from the last compile.
    errors: Vec<&'static str>,
}

impl Host {
    fn with(files: &[(&str, &str)]) -> Self {
        let mut host = Self { traced: Traced::new(), errors: Vec::new() };
        files.iter().for_each(|&(path, text)| host.traced.compiler.set_file(path, text));
        host.compile();
        host
    }

    fn compile(&mut self) -> Work {
        let outcomes = |compiler: &Compiler| {
            [("first.frag.hlsl", "first"), ("second.comp.hlsl", "second")].map(|(path, entry)| {
                let result = compiler.compile(path, &Options::default().entry(entry));
                result.map(|it| it.to_bytes()).map_err(|error| error.diagnostics().to_vec())
            })
        };
        let (warm, mut fresh) = (outcomes(&self.traced.compiler), Compiler::new());
        for file in &self.traced.compiler.shared.files.table {
            fresh.set_file(file.key(), file.text.as_str());
        }
        assert_eq!(warm, outcomes(&fresh));
        self.errors =
            warm.into_iter().filter_map(Result::err).flatten().map(|it| it.code).collect();
        Work::of(&self.traced.take())
    }

    fn edit(&mut self, old: &str, new: &str) -> Work {
        let compiler = &mut self.traced.compiler;
        let start = compiler.shared.files.get(HEADER.as_ref()).unwrap().text.find(old).unwrap();
        compiler.edit_file(HEADER, start..start + old.len(), new).unwrap();
        self.compile()
    }
}

// Each shader checks the header for itself, so a function there is checked twice.

#[test]
fn a_body_edit_redoes_that_function_and_the_modules_that_call_it() {
    let mut host = Host::with(&FILES);
    assert_eq!(host.edit("2.0", "3.0"), work("lit lit", "lit", "lit", 1));
    assert_eq!(host.edit("x * SCALE", "SCALE - x"), work("scaled scaled", "scaled", "scaled", 1));
    assert_eq!(host.edit("+ 9", "+ 8"), work("both both", "both both", "both both", 2));
    assert!(host.errors.is_empty());
}

#[test]
fn a_method_edit_redoes_only_that_method() {
    let mut host = Host::with(&FILES);
    assert_eq!(host.edit("0.5", "0.25"), work("dimmed dimmed", "dimmed", "dimmed", 1));
}

#[test]
fn a_comment_spacing_or_unused_macro_redoes_nothing() {
    let mut host = Host::with(&FILES);
    for (old, new) in [
        ("distance", "range"),
        ("x * 2.0", "x  *\n 2.0 /* twice */"),
        ("struct", "// Lights.\n\nstruct"),
        ("#define", "#define UNUSED 1\n#define"),
    ] {
        assert_eq!(host.edit(old, new), Work::default(), "{new}");
    }
    assert!(host.errors.is_empty());
}

#[test]
fn a_changed_macro_or_constant_redoes_only_its_users() {
    let mut host = Host::with(&FILES);
    assert_eq!(host.edit("7.0", "6.0"), work("boosted boosted", "boosted", "boosted", 1));
    assert_eq!(host.edit("4.0", "5.0"), work("scaled scaled", "scaled", "scaled", 1));
}

#[test]
fn adding_or_removing_a_function_redoes_no_other() {
    let mut host = Host::with(&FILES);
    let extra = "float extra() { return lit(SCALE); }\n";
    let added = host.edit("float scaled", &format!("{extra}float scaled"));
    assert_eq!(added, work("extra extra", "", "", 0));
    assert_eq!(host.edit(extra, ""), Work::default());
    assert!(host.errors.is_empty());
}

#[test]
fn a_broken_function_leaves_the_others_cached() {
    let mut host = Host::with(&FILES);
    assert_eq!(host.edit("2.0", "nonsense"), work("lit lit", "", "", 0));
    assert_eq!(host.errors, ["unknown-name"; 2]);
    assert_eq!(host.edit("nonsense", "3.0"), work("lit lit", "lit", "lit", 1));
}

#[test]
fn an_include_is_noticed_when_it_appears_and_when_it_goes() {
    for spelling in [HEADER, "Light.HLSLI"] {
        let mut host = Host::with(&FILES[1..]);
        assert_eq!(host.errors, ["missing-include"; 2]);
        host.traced.compiler.set_file(spelling, FILES[0].1);
        host.compile();
        assert!(host.errors.is_empty(), "{spelling}");
        host.traced.compiler.remove_file(spelling);
        host.compile();
        assert_eq!(host.errors, ["missing-include"; 2]);
    }
}

#[test]
fn permutations_share_all_that_their_macros_leave_alone() {
    let text = "#include \"light.hlsli\"
        float bias;
        float biased() { return bias; }
        float varied(float x) { return x * N; }
        float above(float x) { return varied(x) + both(x); }
        float main(float x : X) : SV_Target { return above(outer(x)) + biased() + lit(x); }";
    let mut traced = Traced::new();
    let mut compile = |value: &str| {
        let (options, mut fresh) = (Options::default().define("N", value), Compiler::new());
        let [shared, alone] = [&mut traced.compiler, &mut fresh].map(|compiler| {
            compiler.set_file(HEADER, FILES[0].1);
            compiler.set_file("many.frag.hlsl", text);
            compiler.compile("many.frag.hlsl", &options).unwrap()
        });
        assert!(shared.same_code(&alone));
        Work::of(&traced.take())
    };
    compile("2");
    let redone = "above biased main main varied";
    assert_eq!(compile("3"), work(redone, redone, redone, 1));
}

#[test]
fn a_function_that_evaluates_an_input_is_not_shared_between_entry_points() {
    let text = "struct Input { float4 color : COLOR; };
        float4 shade(Input input) { return EvaluateAttributeCentroid(input.color); }
        float4 a(Input input) : SV_Target { return shade(input); }
        float4 b(float first : FIRST, Input input) : SV_Target { return first * shade(input); }";
    let compile = |entries: &[&str]| {
        let mut compiler = crate::Compiler::new();
        compiler.set_file("a.frag.hlsl", text);
        let module =
            |&entry| compiler.compile("a.frag.hlsl", &crate::Options::default().entry(entry));
        entries.iter().map(module).collect::<Result<Vec<_>, _>>().unwrap().pop().unwrap()
    };
    assert!(compile(&["a", "b"]).same_code(&compile(&["b"])));
}
