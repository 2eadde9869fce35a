//! Generated Rust and C, given to real compilers.

use std::fs;
use std::path::Path;
use std::process::Command;

use relight::{Compiler, Layout, Options, View};
use relight_vulkan::{GPU, validate};
use relight_vulkan::{Pipeline, Resource, Setup, Shader};

fn view(path: &str, text: &str, options: &Options, view: View) -> String {
    let mut compiler = Compiler::new();
    compiler.set_file(path, text);
    compiler.view(path, options, view).unwrap()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect()
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Builds and runs `main`, which has `generated` as the module `shader`. Warnings are errors.
fn run_rust(generated: &str, main: &str, folder: &Path) -> Vec<u8> {
    fs::write(folder.join("shader.rs"), generated).unwrap();
    let main = format!("mod shader {{ include!(\"shader.rs\"); }}\n{main}");
    fs::write(folder.join("main.rs"), main).unwrap();
    let flags = ["--edition", "2024", "-D", "warnings", "--out-dir"];
    run(Command::new("rustc").args(flags).arg(folder).arg(folder.join("main.rs")));
    run(Command::new(folder.join("main")).current_dir(folder))
}

/// Numbers every scalar from 1, going through the fields by their names.
const FILL: &str = "
use shader::{bindings, types::*};

trait Fill { fn fill(&mut self, next: &mut u32); }
macro_rules! scalars { ($($ty:ty),*) => { $(impl Fill for $ty {
    fn fill(&mut self, next: &mut u32) { *next += 1; *self = *next as $ty; }
})* } }
scalars!(f32, f64, i32, u32);
impl<T: Fill, const N: usize> Fill for [T; N] {
    fn fill(&mut self, next: &mut u32) { self.iter_mut().for_each(|it| it.fill(next)); }
}
impl<T: Fill, const N: usize> Fill for Padded<T, N> {
    fn fill(&mut self, next: &mut u32) { self.value.fill(next); }
}
impl<T: Fill, const N: usize, L: Fill> Fill for Trimmed<T, N, L> {
    fn fill(&mut self, next: &mut u32) { self.first.fill(next); self.last.fill(next); }
}
// Fields are copied, as some of the structs are packed.
macro_rules! fill { ($next:expr, $($place:expr),*) => {
    $({ let mut it = $place; it.fill($next); $place = it; })*
} }
macro_rules! data { ($ty:ty, $next:expr) => {{
    let mut it = <$ty>::default();
    fill!($next, it.a, it.v, it.b, it.square, it.wide, it.tall, it.c, it.grid, it.d, it.turns);
    for index in 0..2 {
        fill!($next, it.inner[index].x, it.inner[index].list, it.inner[index].v);
    }
    fill!($next, it.e);
    it
}} }

fn bytes<T>(it: &T) -> Vec<u8> {
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(it).cast(), size_of::<T>()) }.to_vec()
}

fn main() {
    let next = &mut 0;
    let constants = data!(bindings::constants::Contents, next);
    std::fs::write(bindings::constants::BINDING.to_string(), bytes(&constants)).unwrap();
    let mut stored = Vec::new();
    STORED
    std::fs::write(bindings::stored::BINDING.to_string(), stored).unwrap();
    let module: Vec<_> = shader::WORDS.iter().flat_map(|it| it.to_le_bytes()).collect();
    std::fs::write(\"module\", module).unwrap();
    print!(\"{next}\");
}";

/// The shader must write each scalar of its two buffers to a third, in the order of `FILL`.
fn read_back(generated: &str, main: &str, scalars: u32, rules: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_rust(generated, main, folder.path()), scalars.to_string().as_bytes());
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    validate(&read("module"), "vulkan1.1", rules).unwrap();
    let results = Resource::Storage(vec![0; 4 * scalars as usize]);
    let resources = vec![results, Resource::Uniform(read("1")), Resource::Storage(read("2"))];
    let shader = Shader { words: &words(&read("module")), entry: "main" };
    let pipeline = Pipeline::compute(&GPU, shader, Setup { resources, ..Setup::default() });
    let frame = pipeline.unwrap().dispatch([1, 1, 1]).unwrap();
    assert_eq!(words(&frame.resources[0]), (1..=scalars).collect::<Vec<_>>());
}

/// How many scalars the struct `Data` has in the shaders below.
const SCALARS: u32 = 1 + 3 + 1 + 9 + 6 + 6 + 1 + 6 + 1 + 8 + 2 * (1 + 2 + 3) + 1;

#[test]
fn wgsl_reads_back_what_rust_structs_hold() {
    // Vulkan cannot describe this layout in a uniform buffer, so the module stores that as words.
    const SHADER: &str = "
        struct Inner { x: u32, list: array<f32, 2>, v: vec3f }
        struct Data {
            a: f32, v: vec3f, b: i32, square: mat3x3f, wide: mat3x2f, tall: mat2x3f,
            @size(20) c: f32, grid: array<array<f32, 3>, 2>, @align(32) d: u32,
            turns: array<mat2x2f, 2>, inner: array<Inner, 2>, e: f32,
        }
        struct List { count: u32, head: Data, rest: array<vec3f> }
        @group(0) @binding(0) var<storage, read_write> results: array<u32>;
        @group(0) @binding(1) var<uniform> constants: Data;
        @group(0) @binding(2) var<storage> stored: List;
        var<private> next: u32;
        fn put(x: f32) { results[next] = u32(x); next++; }
        fn put2(v: vec2f) { put(v.x); put(v.y); }
        fn put3(v: vec3f) { put2(v.xy); put(v.z); }
        fn all_of(it: Data) {
            put(it.a); put3(it.v); put(f32(it.b));
            for (var i = 0; i < 3; i++) { put3(it.square[i]); }
            for (var i = 0; i < 3; i++) { put2(it.wide[i]); }
            put3(it.tall[0]); put3(it.tall[1]); put(it.c);
            for (var i = 0; i < 6; i++) { put(it.grid[i / 3][i % 3]); }
            put(f32(it.d));
            for (var i = 0; i < 4; i++) { put2(it.turns[i / 2][i % 2]); }
            for (var i = 0; i < 2; i++) {
                let inner = it.inner[i];
                put(f32(inner.x)); put(inner.list[0]); put(inner.list[1]); put3(inner.v);
            }
            put(it.e);
        }
        @compute @workgroup_size(1) fn main() {
            all_of(constants);
            put(f32(stored.count));
            all_of(stored.head);
            for (var i = 0u; i < arrayLength(&stored.rest); i++) { put3(stored.rest[i]); }
        }";
    let stored = "
        let mut list = bindings::stored::Contents::ZERO;
        let mut rest: [bindings::stored::Element; 2] = [[0.0; 3].into(); 2];
        fill!(next, list.count);
        list.head = data!(Data, next);
        fill!(next, rest);
        stored.extend([bytes(&list), bytes(&rest)].concat());";
    let generated = view("a.wgsl", SHADER, &Options::default().strip(true), View::Rust);
    read_back(&generated, &FILL.replace("STORED", stored), 2 * SCALARS + 7, &[]);
}

#[test]
fn hlsl_reads_back_what_rust_structs_hold_in_every_layout() {
    const SHADER: &str = "
        struct Inner { double x; float list[2]; float3 v; };
        struct Data {
            float a; float3 v; int b; float3x3 square; row_major float2x3 wide; float2x3 tall;
            float c; float grid[2][3]; uint d; row_major int2x2 turns[2]; Inner inner[2]; float e;
        };
        RWStructuredBuffer<uint> results : register(u0);
        ConstantBuffer<Data> constants : register(b1);
        StructuredBuffer<Data> stored : register(t2);
        static uint next = 0;
        void put(float x) { results[next++] = uint(x); }
        void put2(float2 v) { put(v.x); put(v.y); }
        void put3(float3 v) { put2(v.xy); put(v.z); }
        void all_of(Data it) {
            put(it.a); put3(it.v); put(it.b);
            for (int i = 0; i < 9; i++) put(it.square[i % 3][i / 3]);
            put3(it.wide[0]); put3(it.wide[1]);
            for (int j = 0; j < 6; j++) put(it.tall[j % 2][j / 2]);
            put(it.c);
            for (int k = 0; k < 6; k++) put(it.grid[k / 3][k % 3]);
            put(it.d);
            for (int l = 0; l < 4; l++) put2(it.turns[l / 2][l % 2]);
            for (int m = 0; m < 2; m++) {
                Inner inner = it.inner[m];
                put(float(inner.x)); put(inner.list[0]); put(inner.list[1]); put3(inner.v);
            }
            put(it.e);
        }
        [numthreads(1, 1, 1)] void main() { all_of(constants); all_of(stored[0]); all_of(stored[1]); }";
    let stored = "for _ in 0..2 { stored.extend(bytes(&data!(bindings::stored::Element, next))); }";
    for layout in [Layout::Relaxed, Layout::Gl, Layout::Dx, Layout::Scalar] {
        let generated = view("a.comp.hlsl", SHADER, &Options::default().layout(layout), View::Rust);
        let is_scalar = matches!(layout, Layout::Dx | Layout::Scalar);
        let rules: &[_] = if is_scalar { &["--scalar-block-layout"] } else { &[] };
        read_back(&generated, &FILL.replace("STORED", stored), 3 * SCALARS, rules);
    }
}

#[test]
fn rust_compiles_whatever_the_names() {
    const WGSL: &str = "
        struct Padded { dyn: f32, dyn_: f32, _padding12: f32, é: vec4f, u00e9: f32, ZERO: u32 }
        struct Default { box: Padded }
        struct core { usize: Default }
        struct u8 { gen: core, größe: array<vec3f, 40> }
        @group(0) @binding(0) var<storage, read_write> in: u8;
        @group(0) @binding(1) var<uniform> in_: f32;
        @id(7) override 幅: bool = true;
        @compute @workgroup_size(2, 3) fn 主() { if 幅 { in.gen.usize.box.dyn = in_; } }";
    let main = "fn main() {
        use shader::{bindings, entry_points::u4e3b, specialization_constants::u5e45, types};
        assert_eq!((bindings::in__2::BINDING, bindings::in_::BINDING, u5e45::ID), (0, 1, 7));
        assert_eq!((u4e3b::NAME.to_str(), u4e3b::WORKGROUP_SIZE), (Ok(\"主\"), [2, 3, 1]));
        assert_eq!(std::mem::offset_of!(types::Padded_, dyn_), 4);
        assert_eq!(types::u8_::default().gen_.usize_.box_.u00e9_2, [0.0; 4]);
    }";
    let folder = tempfile::tempdir().unwrap();
    run_rust(&view("a.wgsl", WGSL, &Options::default(), View::Rust), main, folder.path());

    const HLSL: &str = "
        namespace a { struct Self { float self; }; }
        namespace b { struct Self { int crate; float _; }; }
        template <typename T> struct Pair { T fn, mod; };
        struct Empty {};
        a::Self loop; b::Self impl; Pair<int> match; Pair<float2> type; Empty none;
        cbuffer Globals { float late : packoffset(c2.y); bool early : packoffset(c0); };
        struct Push { float1x3 super; half let; };
        [[vk::push_constant]] Push pub;
        AppendStructuredBuffer<float> u32;
        [numthreads(1, 1, 1)] void main() {
            u32.Append(loop.self + impl._ + match.fn + type.mod.x + late + pub.let);
        }";
    let main = r#"fn main() {
        use shader::{bindings, entry_points::a_b, push_constants};
        assert_eq!(a_b::NAME, c"a\"\n*/b");
        assert_eq!(bindings::Globals_2::Contents::ZERO.type_.mod_, [0.0; 2]);
        assert_eq!(std::mem::offset_of!(bindings::Globals::Contents, late), 36);
        assert_eq!(push_constants::pub_::Contents::ZERO.let_, 0.0);
        assert_ne!(bindings::counter_var_u32::BINDING, bindings::u32_::BINDING);
    }"#;
    for layout in [Layout::Relaxed, Layout::Dx] {
        let options = Options::default().rename_entry("a\"\n*/b").layout(layout);
        run_rust(&view("a.comp.hlsl", HLSL, &options, View::Rust), main, folder.path());
    }
}

#[test]
#[cfg(unix)]
fn headers_hold_the_module_for_c_and_cpp_whatever_the_name() {
    let (path, folder) = ("2 é*/blur.v2.wgsl", tempfile::tempdir().unwrap());
    let mut compiler = Compiler::new();
    compiler.set_file(path, "@fragment fn main() {}");
    let module = compiler.compile(path, &Options::default()).unwrap().to_bytes();
    let names = [
        (None, "blur_v2_spv"),
        (Some("g_main"), "g_main"),
        (Some("class"), "class_"),
        (Some("uint32_t"), "uint32_t_"),
        (Some("_Bool"), "spv_Bool"),
        (Some("2 é*/\n#x"), "_2_u00e9_x"),
        (Some(""), "unnamed"),
    ];
    for view in [View::C, View::CBytes] {
        let (mut includes, mut writes) = (String::new(), String::new());
        for (given, name) in names {
            let options = given.map_or(Options::default(), |it| Options::default().array_name(it));
            let header = compiler.view(path, &options, view).unwrap();
            fs::write(folder.path().join(format!("{name}.h")), header).unwrap();
            includes += &format!("#include \"{name}.h\"\n");
            writes += &format!(
                "if ((size_t){name} % 4) return 1;\nfwrite({name}, sizeof {name}, 1, stdout);\n"
            );
        }
        let main = format!("{includes}#include <stdio.h>\nint main(void) {{\n{writes}}}\n");
        fs::write(folder.path().join("main.c"), main).unwrap();
        for (program, language) in [("cc", "c"), ("c++", "c++")] {
            let flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-x", language, "main.c"];
            run(Command::new(program).args(flags).current_dir(&folder));
            assert_eq!(
                run(&mut Command::new(folder.path().join("a.out"))),
                module.repeat(names.len())
            );
        }
    }
}
