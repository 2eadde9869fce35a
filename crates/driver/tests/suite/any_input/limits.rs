//! Past a limit there is a diagnostic that names it, and short of one no work doubles.

use relight::{HlslVersion, Options, View};

use super::shapes::{both, chain, hlsl, nest, wgsl};

#[test]
fn those_of_spirv() {
    let cases =
        |count| format!("switch (x) {{ {} default: {{}} }}", chain("case $: { break; }", count));
    both(cases(16_383)).iter().for_each(|it| _ = it.compile().unwrap());
    both(cases(16_384)).iter().for_each(|it| it.exceeds("16,383 case values"));
    let arms = format!("if (x == 0) {{}}{}", chain(" else if (x == $) { x = 0; }", 1030));
    both(arms).iter().for_each(|it| it.exceeds("1,023 levels"));

    let call = format!("f(x{});", ", x".repeat(255));
    wgsl(format!("fn f({}) {{}}", chain("p$: u32,", 256)), &call).exceeds("255 parameters");
    hlsl(format!("void f(uint p{}) {{}}", chain(", uint p$", 255)), &call).exceeds("255 arguments");

    wgsl(format!("struct S {{ {} }}", chain("m$: u32,", 16_384)), "").exceeds("16383 members");
    hlsl(format!("struct S {{ {} }};", chain("uint m$;", 16_384)), "").exceeds("16383 members");
    hlsl(chain("uint m$;", 16_384), "x = m1;").exceeds("16383 members");

    let (name, words) = ("a".repeat(300_000), "65,535 words");
    wgsl(format!("var<private> {name}: u32;"), format!("{name} = x;")).exceeds(words);
    hlsl("", format!("uint a[] = {{ {} }}; x = a[x];", "x,".repeat(65_533))).exceeds(words);
    let extension = format!("[[vk::ext_instruction(0), vk::ext_extension(\"{name}\")]] void f();");
    hlsl(extension, "f();").exceeds(words);

    wgsl(chain("var<private> g$: u32;", 65_536), chain("g$ = x;", 65_536))
        .exceeds("65535 global variables");
    hlsl("struct S { uint a[2000000000]; uint z; }; StructuredBuffer<S> b;", "x = b[0].z;")
        .exceeds("4 GiB");
}

#[test]
fn a_loop_that_copies_an_array_is_a_level() {
    let nested = |arms: usize| {
        let last = "else if (x == 0) { copy = rows[x]; }";
        let body =
            format!("if (x == 9999) {{}} {} {last}", chain("else if (x == $) {} ", arms - 2));
        let rows = "struct Row { uint a[100]; }; RWStructuredBuffer<Row> rows; static Row copy;";
        hlsl(rows, body + "x = copy.a[x];")
    };
    nested(1022).compile().unwrap();
    nested(1023).exceeds("1,023 levels");
}

#[test]
fn instructions_in_all_functions() {
    let members = format!("struct S {{ {} }}", chain("m$: u32,", 2000));
    let functions = chain("fn f$(i: u32) -> u32 { let s = all[i]; return s.m$; }", 2000);
    let buffer = "@group(1) @binding(0) var<storage> all: array<S>;";
    wgsl(members + buffer + &functions, chain("x = f$(x);", 2000)).exceeds("8000000 instructions");
}

#[test]
fn unrolling_for_an_offset() {
    let after = |other_loops, count| {
        let sample = "x += t.SampleLevel(s, 0, 0, i & 3).x;";
        let unrolled = format!("[unroll] for (int i = 0; i < {count}; i++) {sample}");
        let others = chain("for (uint j = 0; j < data[$]; j++) x += j;", other_loops);
        hlsl("Texture2D t; SamplerState s;", others + &unrolled)
    };
    after(2000, 4).compile().unwrap();
    after(0, 1024).compile().unwrap();
    after(0, 1025).exceeds("1,024 iterations");
}

#[test]
fn constants_that_double() {
    let arrays = |depth| "const c0 = 1;".to_owned() + &chain("const c$ = array(c@, c@);", depth);
    wgsl(arrays(60), "").exceeds("1048576 scalars and vectors");
    // Each use converts, hashes and shows it.
    let shader = wgsl(arrays(20), format!("x += u32(c20{});", "[x]".repeat(20)).repeat(300));
    assert!(shader.compile().unwrap().words().len() < 200_000);
    assert!(
        shader.compiler().view(shader.path, &Options::default(), View::Ir).unwrap().len()
            < 2_000_000
    );
}

#[test]
fn copies_of_functions_that_double() {
    let functions =
        chain("struct S$ { a: S@, b: S@ } fn f$(p: ptr<function, S$>) { f@(&p.a); f@(&p.b); }", 26);
    let shader = wgsl(
        functions + "struct S0 { v: u32 } fn f0(p: ptr<function, S0>) {}",
        "var s: S26; f26(&s);",
    );
    let (compiler, options) = (shader.compiler(), Options::default());
    let compiled = compiler.compile(shader.path, &options).map(drop);
    for result in [compiled, compiler.view(shader.path, &options, View::Ir).map(drop)] {
        assert!(result.unwrap_err().diagnostics()[0].message.contains("65536 copies"));
    }
}

#[test]
fn work_that_leaves_no_instructions() {
    let loops = nest(
        "[unroll] for (int i = 0; i < 1000; i++) {",
        "if (i < 0) x += t.SampleLevel(s, 0, 0, i).x;",
        "}",
        4,
    );
    hlsl("Texture2D t; SamplerState s;", loops).exceeds("4,000,000 instructions");
    let empty = "struct S0 {};".to_owned() + &chain("struct S$ { S@ a, b; };", 60);
    hlsl(empty, "S60 s = (S60)x;").exceeds("empty structs");
    hlsl("struct E {}; struct S { E e[2000000000]; };", "S s = (S)x;").exceeds("empty structs");
}

#[test]
fn templates_that_double() {
    let tree = "template <uint N, uint M> struct T { static const uint v = T<N - 1, 2 * M>::v + T<N - 1, 2 * M + 1>::v; };\
                template <uint M> struct T<0, M> { static const uint v = 1; };";
    hlsl(tree, "x = T<40, 0>::v;").exceeds("100000 instances");
    let nested = format!("x = {};", nest("(T<", "7", ">::v)", 60));
    let template = "template <uint N> struct T { static const uint v = N; };";
    assert!(
        hlsl(template, nested)
            .compile()
            .unwrap()
            .same_code(&hlsl(template, "x = 7;").compile().unwrap())
    );
}

#[test]
fn types_with_many_paths_through_them() {
    let twins = "typedef uint A0; typedef uint B0;".to_owned()
        + &chain("struct A$ { A@ a, b; }; struct B$ { B@ a, b; };", 40);
    let shader = hlsl(twins, "A40 a; B40 b = a;");
    let options = Options::default().hlsl_version(HlslVersion::V2018);
    let error = shader.compiler().compile(shader.path, &options).unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "limit");

    let bases = chain("struct L$ : S@ {}; struct R$ : S@ {}; struct S$ : L$, R$ {};", 40);
    hlsl(
        format!("struct S0 {{ uint m; }}; struct O {{ uint m; }}; {bases}"),
        "S40 s = (S40)0; O o = (O)s;",
    )
    .exceeds("1048576 scalars");
}

#[test]
fn using_directives() {
    let namespaces = |count| {
        "namespace n0 { static const uint k = 1; }".to_owned()
            + &chain("namespace n$ { using namespace n@; }", count)
    };
    hlsl(namespaces(50), "x = n50::k;").compile().unwrap();
    hlsl(namespaces(1) + &"using namespace n0;".repeat(2000), "x = k;").compile().unwrap();
    hlsl(namespaces(2000), "").exceeds("limit of 1024");
    let structs = chain("struct S$ : S@ { using S@::k; };", 100);
    hlsl("struct S0 { static const uint k = 1; };".to_owned() + &structs, "x = S100::k;")
        .compile()
        .unwrap();
}

#[test]
fn a_limit_is_not_remembered_after_an_edit() {
    let sum = "template <uint N> struct S { static const uint v = N + S<N - 1>::v; };\
               template <> struct S<0> { static const uint v = 0; };";
    let shader = |count| hlsl(sum, format!("x = S<{count}>::v;"));
    let mut compiler = shader(0).compiler();
    for count in [1100, 100, 300, 200, 1200, 0] {
        compiler.set_file("a.hlsl", shader(count).text);
        match (compiler.compile("a.hlsl", &Options::default()), shader(count).compile()) {
            (Ok(warm), Ok(cold)) => assert!(warm.same_code(&cold) && count <= 256),
            (Err(warm), Err(cold)) => assert_eq!(warm.diagnostics(), cold.diagnostics()),
            results => panic!("{count}: {results:?}"),
        }
    }
}
