//! Memory grows linearly with a shader. This test is alone in its process, as it counts the heap.

#[allow(dead_code)]
#[path = "suite/any_input/shapes.rs"]
mod shapes;

use std::alloc::System;

use cap::Cap;
use relight::Options;

use self::shapes::{Shader, chain, hlsl, wgsl};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// What the compiler holds afterwards.
fn bytes(shader: &Shader, is_valid: bool) -> usize {
    let (before, compiler) = (HEAP.allocated(), shader.compiler());
    assert_eq!(compiler.compile(shader.path, &Options::default()).is_ok(), is_valid);
    HEAP.allocated() - before
}

#[test]
fn four_times_the_text_takes_about_four_times_the_memory() {
    let check = |name: &str, is_valid, shader: &dyn Fn(usize) -> Shader| {
        let [small, large] = [250, 1000].map(|count| bytes(&shader(count), is_valid));
        assert!(large < 5 * small, "{name}: {small} bytes, and then {large}");
    };
    check("namespaces with the same names", true, &|count| {
        let namespace =
            "namespace n$ { static const uint k = $; uint f(uint v) { return v + k; } }";
        hlsl(chain(namespace, count), chain("x = n$::f(x);", count))
    });
    check("methods of one name that are defined outside", true, &|count| {
        let record = "struct S$ { static uint get(); }; uint S$::get() { return $; }";
        hlsl(chain(record, count), chain("x += S$::get();", count))
    });
    check("a struct of resources", true, &|count| {
        let record = format!("struct S {{ {} }}; S all;", chain("Buffer<uint> b$;", count));
        hlsl(record, chain("x += all.b$[0];", count))
    });
    check("errors about a long name", false, &|count| {
        let name = "a".repeat(20 * count);
        wgsl(format!("struct {name} {{ m: u32 }} var<private> s: {name};"), "x = s;".repeat(count))
    });
}
