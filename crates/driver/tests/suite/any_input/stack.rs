//! Nothing overflows a stack of 1 MiB, whether it is accepted or refused.

use relight::{Options, View};

use super::shapes::{Shader, both, chain, hlsl, nest, wgsl};

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

/// An edit makes the database check all that it knows, which is a walk of its own.
fn accept(shaders: impl IntoIterator<Item = Shader> + Send + 'static) {
    on_a_small_stack(|| {
        for shader in shaders {
            let (mut compiler, options) = (shader.compiler(), Options::default());
            let before = compiler.compile(shader.path, &options).unwrap();
            compiler.view(shader.path, &options, View::Ast).unwrap();
            compiler.set_file(shader.path, shader.text.replace("x = data[0]", "x = data[1]"));
            assert!(!compiler.compile(shader.path, &options).unwrap().same_code(&before));
        }
    });
}

#[test]
fn long_chains() {
    accept(both(format!("x = x{};", " + x".repeat(20_000))));
    accept(both(format!("if (x > 0{}) {{ x = 1; }}", chain(" && x < data[$]", 3000))));
    accept(both(format!("if (x == 0) {{}}{}", chain(" else if (x == $) { x = 0; }", 1000))));
    let backwards = |link| chain(link, 3000).lines().rev().collect::<String>();
    accept([
        wgsl(
            backwards("fn f$() -> u32 { return f@(); }\n") + "fn f0() -> u32 { return 1; }",
            "x += f3000();",
        ),
        wgsl(backwards("const c$ = c@ + 1;\n") + "const c0 = 0;", "x += c3000;"),
        wgsl(backwards("override o$ = o@ + 1;\n") + "override o0 = 0u;", "x += o3000;"),
        wgsl(backwards("alias T$ = T@;\n") + "alias T0 = u32;", "x += T3000(1);"),
        hlsl(
            "uint f0() { return 1; }".to_owned() + &chain("uint f$() { return f@(); }", 3000),
            "x += f3000();",
        ),
        hlsl(
            "static uint g0 = data[2];".to_owned() + &chain("static uint g$ = g@ + 1;", 3000),
            "x += g3000;",
        ),
        hlsl("typedef uint T0;".to_owned() + &chain("typedef T@ T$;", 3000), "x += (T3000)1;"),
        hlsl(
            "#define M0(a) a\n".to_owned() + &chain("#define M$(a) M@(a)\n", 3000),
            "x += M3000(1);",
        ),
    ]);
}

#[test]
fn nesting_up_to_the_limits() {
    accept(both(nest("for (; x > 1; x++) {", "x++;", "}", 190)));
    accept(both(nest("if (x > 1) { x--; } else {", "x++;", "}", 190)));
    accept(both(nest("switch (x) { default: {", "x++;", "}}", 95)));
    accept(both(format!("x = {};", nest("max(x, ", "1", ")", 190))));
    accept(both(format!("x = {};", nest("data[", "x", "]", 190))));
    let structs = "typedef uint S0;".to_owned() + &chain("struct S$ { S@ m; };", 190);
    let copies = "S190 s = (S190)x; other[0] = s; s = other[1]; x = (uint)s;";
    let deep = |inner| nest("max(1, ", inner, ")", 185);
    accept([
        hlsl(
            structs + "RWStructuredBuffer<S190> other;",
            nest("while (x > 1) {", copies, "}", 185),
        ),
        hlsl(
            format!(
                "template <uint N> struct A {{ static const uint v = {}; }};\
                 template <> struct A<0> {{ static const uint v = 1; }};",
                deep("A<N - 1>::v")
            ),
            format!("x += {};", deep("A<100>::v")),
        ),
        hlsl("template <class T> struct P { T m; };", nest("P<", "uint", ">", 150) + " p; x++;"),
    ]);
}

#[test]
fn nesting_past_the_limits() {
    on_a_small_stack(|| {
        let bodies = [
            nest("{", "", "}", 20_000),
            nest("if (x > 1) { x--; } else {", "x++;", "}", 1000),
            format!("x = {};", nest("(", "x", ")", 20_000)),
            format!("x = {}x;", "~".repeat(20_000)),
        ];
        for shader in bodies.iter().flat_map(both) {
            shader.exceeds("limit of 200");
            assert_eq!(shader.compile().unwrap_err().diagnostics().len(), 1);
        }
        hlsl(format!("namespace {}a {{}}", "a::".repeat(20_000)), "").exceeds("limit of 200");
        hlsl("#include \"a.hlsl\"", "").exceeds("limit of 200");
        hlsl("template <uint N> struct A : A<N + 1> {};", "A<0> a;").exceeds("limit of 2");
        let defaults = "template <uint N, class D> struct A;\
                        template <uint N, class D = A<N + 1> > struct A {};";
        hlsl(defaults, "A<0> a;").exceeds("limit of 256 levels");
    });
}
