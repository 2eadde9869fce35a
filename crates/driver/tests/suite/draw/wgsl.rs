//! Draws WGSL with each kind of texture operation and raster feature, and checks the pixels.

use relight::{Compiler, Options, Target};
use relight_vulkan::{
    Format, Frame, ImageViewType as View, Pipeline, Resource, Setup, Shader, Texture,
};

use relight_vulkan::{GPU, validate};

/// Covers the target. `uv` runs from 0 to 1 across it, from the top left.
const VERTEX: &str = "
struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
    return Varyings(vec4(uv * 2 - 1, 0.25, 1), uv);
}";

const NEAREST: Resource = Resource::Sampler { linear: false, compare: false };
const LINEAR: Resource = Resource::Sampler { linear: true, compare: false };
const COMPARE: Resource = Resource::Sampler { linear: false, compare: true };

/// Draws a square of `size` pixels with the entry points `vertex` and `main`.
fn draw(source: &str, options: &Options, setup: Setup, size: u32) -> Frame {
    let mut compiler = Compiler::new();
    compiler.set_file("draw.wgsl", source);
    let output = compiler.compile("draw.wgsl", options).unwrap();
    validate(&output.to_bytes(), "vulkan1.3", &[]).unwrap();
    let shader = |entry| Shader { words: output.words(), entry };
    Pipeline::graphics(&GPU, shader("vertex"), shader("main"), setup)
        .unwrap()
        .draw(size, size)
        .unwrap()
}

/// Draws 2 by 2 pixels with a fragment shader's `body`. The resources are named `t` and `s`.
fn shade(bindings: &[(&str, Resource)], body: &str) -> Frame {
    let declare = |(index, (name, (ty, _))): (usize, (&str, &(&str, Resource)))| {
        format!("@group(0) @binding({index}) var {name}: {ty};")
    };
    let declarations: String =
        ["t", "s"].into_iter().zip(bindings).enumerate().map(declare).collect();
    let source = format!(
        "{VERTEX} {declarations} @fragment fn main(in: Varyings) -> @location(0) vec4f {{ let uv = in.uv; let at = vec2i(in.position.xy); {body} }}"
    );
    let resources = bindings.iter().map(|(_, resource)| resource.clone()).collect();
    draw(&source, &Options::default(), Setup { resources, ..Setup::default() }, 2)
}

/// The red of each pixel, for a scalar expression.
fn reds(bindings: &[(&str, Resource)], expression: &str) -> Vec<f32> {
    shade(bindings, &format!("return vec4f(f32({expression}));"))
        .color
        .iter()
        .map(|pixel| pixel[0])
        .collect()
}

fn first_pixel(bindings: &[(&str, Resource)], expression: &str) -> [f32; 4] {
    shade(bindings, &format!("return vec4f({expression});")).color[0]
}

fn bytes(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_ne_bytes).collect()
}

/// Texel `n`, counting through rows, layers and levels, is `(n, 100 + n, 200 + n, 300 + n)`.
fn counting(kind: View, size: [u32; 3], layers: u32, levels: u32) -> Texture {
    let count: u32 = (0..levels)
        .map(|level| size.iter().map(|it| (it >> level).max(1)).product::<u32>() * layers)
        .sum();
    let data =
        bytes((0..count).flat_map(|n| [0, 100, 200, 300].map(|channel| (n + channel) as f32)));
    Texture { kind, size, layers, levels, ..Texture::new(Format::R32G32B32A32_SFLOAT, 1, 1, data) }
}

/// 2 by 2 texels numbered 0 to 3, and a second level that is 4.
fn mipmapped() -> (&'static str, Resource) {
    ("texture_2d<f32>", Resource::Texture(counting(View::TYPE_2D, [2, 2, 1], 1, 2)))
}

fn depth_layers() -> (&'static str, Resource) {
    let data = bytes([0.125, 0.25, 0.5, 0.75, 1.0, 0.0, 1.0, 0.0]);
    (
        "texture_depth_2d_array",
        Resource::Texture(Texture {
            kind: View::TYPE_2D_ARRAY,
            layers: 2,
            ..Texture::new(Format::D32_SFLOAT, 2, 2, data)
        }),
    )
}

#[test]
fn sampling_picks_the_texel_and_the_level() {
    let bindings = [mipmapped(), ("sampler", NEAREST)];
    assert_eq!(reds(&bindings, "textureSample(t, s, uv).r"), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(
        reds(&bindings, "textureSample(t, s, uv, vec2(1, 0)).g"),
        [101.0, 100.0, 103.0, 102.0]
    );
    assert_eq!(reds(&bindings, "textureSampleBias(t, s, uv, 1000.0).r"), [4.0; 4]);
    assert_eq!(reds(&bindings, "textureSampleLevel(t, s, uv, 1.0).r"), [4.0; 4]);
    assert_eq!(
        reds(&bindings, "textureSampleGrad(t, s, uv, vec2(1.0, 0.0), vec2(0.0, 1.0)).r"),
        [4.0; 4]
    );
    assert_eq!(
        reds(&bindings, "textureSampleGrad(t, s, uv, vec2f(), vec2f(), vec2(0, -1)).r"),
        [2.0, 3.0, 0.0, 1.0]
    );
}

#[test]
fn sampling_each_dimension() {
    let texture = |ty, kind, size, layers| {
        [(ty, Resource::Texture(counting(kind, size, layers, 1))), ("sampler", NEAREST)]
    };
    let line = texture("texture_1d<f32>", View::TYPE_1D, [2, 1, 1], 1);
    assert_eq!(reds(&line, "textureSample(t, s, uv.x).r"), [0.0, 1.0, 0.0, 1.0]);
    let layers = texture("texture_2d_array<f32>", View::TYPE_2D_ARRAY, [1, 1, 1], 3);
    assert_eq!(
        reds(&layers, "textureSample(t, s, uv, 2 * at.y + 3 * at.x - 1).r"),
        [0.0, 2.0, 1.0, 2.0]
    );
    let volume = texture("texture_3d<f32>", View::TYPE_3D, [2, 2, 2], 1);
    assert_eq!(reds(&volume, "textureSample(t, s, vec3(uv, 0.75)).r"), [4.0, 5.0, 6.0, 7.0]);
    let cube = texture("texture_cube<f32>", View::CUBE, [1, 1, 1], 6);
    assert_eq!(
        reds(&cube, "textureSample(t, s, vec3(0.0, 0.0, uv.x - 0.5)).r"),
        [5.0, 4.0, 5.0, 4.0]
    );
    let cubes = texture("texture_cube_array<f32>", View::CUBE_ARRAY, [1, 1, 1], 12);
    assert_eq!(
        reds(&cubes, "textureSampleLevel(t, s, vec3(0.0, 1.0, 0.0), u32(at.x), 0.0).r"),
        [2.0, 8.0, 2.0, 8.0]
    );
    assert_eq!(
        first_pixel(&cubes, "vec4(textureDimensions(t), textureNumLayers(t), textureNumLevels(t))"),
        [1.0, 1.0, 2.0, 1.0]
    );
}

#[test]
fn depth_is_sampled_compared_and_gathered() {
    let plain = [depth_layers(), ("sampler", NEAREST)];
    assert_eq!(reds(&plain, "textureSample(t, s, uv, 0)"), [0.125, 0.25, 0.5, 0.75]);
    assert_eq!(reds(&plain, "textureSampleLevel(t, s, uv, 1, 0u)"), [1.0, 0.0, 1.0, 0.0]);
    assert_eq!(reds(&plain, "textureLoad(t, at, 0, 0)"), [0.125, 0.25, 0.5, 0.75]);
    assert_eq!(first_pixel(&plain, "textureGather(t, s, vec2(0.5), 0)"), [0.5, 0.75, 0.25, 0.125]);
    let compared = [depth_layers(), ("sampler_comparison", COMPARE)];
    assert_eq!(reds(&compared, "textureSampleCompare(t, s, uv, 0, 0.3)"), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(
        reds(&compared, "textureSampleCompareLevel(t, s, uv, 1, 0.3, vec2(1, 0))"),
        [0.0, 1.0, 0.0, 1.0]
    );
    assert_eq!(
        first_pixel(&compared, "textureGatherCompare(t, s, vec2(0.5), 0, 0.2)"),
        [1.0, 1.0, 1.0, 0.0]
    );
}

#[test]
fn gathering_takes_one_channel_of_four_texels() {
    let bindings = [mipmapped(), ("sampler", NEAREST)];
    assert_eq!(
        first_pixel(&bindings, "textureGather(2, t, s, vec2(0.5))"),
        [202.0, 203.0, 201.0, 200.0]
    );
    assert_eq!(
        first_pixel(&bindings, "textureGather(0, t, s, vec2(0.5), vec2(1, 0))"),
        [3.0, 2.0, 0.0, 1.0]
    );
}

#[test]
fn clamping_to_the_edge_does_not_wrap() {
    for ty in ["texture_2d<f32>", "texture_external"] {
        let bindings = [(ty, mipmapped().1), ("sampler", LINEAR)];
        assert_eq!(
            reds(&bindings, "textureSampleBaseClampToEdge(t, s, vec2f(at) * 3.0 - 1.0).r"),
            [0.0, 1.0, 2.0, 3.0]
        );
    }
    assert_eq!(
        reds(
            &[("texture_external", mipmapped().1)],
            "textureLoad(t, at).r + f32(textureDimensions(t).x)"
        ),
        [2.0, 3.0, 4.0, 5.0]
    );
}

#[test]
fn loads_out_of_range_give_a_texel_that_is_in_range() {
    assert_eq!(reds(&[mipmapped()], "textureLoad(t, at, 0).r"), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(
        reds(&[mipmapped()], "textureLoad(t, at * vec2(50, -50), 0).g"),
        [100.0, 101.0, 102.0, 103.0]
    );
    assert_eq!(reds(&[mipmapped()], "textureLoad(t, at, 9 + at.x).r"), [4.0; 4]);
    assert_eq!(reds(&[mipmapped()], "textureDimensions(t, 7 * at.x).x"), [2.0, 1.0, 2.0, 1.0]);
    assert_eq!(reds(&[depth_layers()], "textureLoad(t, at, 40 + at.x, 0)"), [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn multisampled_and_integer_loads() {
    let samples = Texture {
        samples: 4,
        ..Texture::new(Format::R32G32B32A32_SFLOAT, 2, 2, bytes([5.0, 6.0, 7.0, 8.0]))
    };
    let bindings = [("texture_multisampled_2d<f32>", Resource::Texture(samples))];
    assert_eq!(
        reds(&bindings, "textureLoad(t, at, 30 * at.x).g + f32(textureNumSamples(t))"),
        [10.0; 4]
    );
    let signed = Texture::new(
        Format::R32_SINT,
        2,
        1,
        [-3i32, 9].into_iter().flat_map(i32::to_ne_bytes).collect(),
    );
    assert_eq!(
        reds(&[("texture_2d<i32>", Resource::Texture(signed))], "textureLoad(t, vec2u(at), 0).r"),
        [-3.0, 9.0, -3.0, 9.0]
    );
}

#[test]
fn stores_out_of_range_are_dropped() {
    let storage = Resource::StorageTexture(Texture::new(
        Format::R32_SFLOAT,
        2,
        2,
        bytes([1.0, 2.0, 3.0, 4.0]),
    ));
    let body =
        "let to = at * vec2(1, 9); textureStore(t, to, textureLoad(t, at) * 10.0); return vec4f();";
    let frame = shade(&[("texture_storage_2d<r32float, read_write>", storage)], body);
    assert_eq!(frame.resources[0], bytes([10.0, 20.0, 3.0, 4.0]));
}

#[test]
fn bgra_storage_swaps_red_and_blue() {
    let storage = Resource::StorageTexture(Texture::new(Format::R8G8B8A8_UNORM, 1, 1, vec![0; 4]));
    let frame = shade(
        &[("texture_storage_2d<bgra8unorm, write>", storage)],
        "textureStore(t, at, vec4(1.0, 0.0, 0.0, 1.0)); return vec4f();",
    );
    assert_eq!(frame.resources[0], [0, 0, 255, 255]);
}

#[test]
fn interpolation_is_perspective_linear_or_flat() {
    // The right corner is at w = 3, and the one pixel is a quarter of the way to it on the screen.
    let source = "
        struct Varyings {
            @builtin(position) position: vec4f,
            @location(0) correct: f32,
            @location(1) @interpolate(linear) linear: f32,
            @location(2) @interpolate(flat) first: u32,
        }
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
            let x = f32(index & 1);
            return Varyings(vec4(x * 4 - 1, f32(index & 2) * 2 - 1, 0, 1) * (1 + 2 * x), x, x, index + 7);
        }
        @fragment fn main(in: Varyings) -> @location(0) vec4f { return vec4(in.correct, in.linear, f32(in.first), 0); }";
    let [correct, linear, first, _] =
        draw(source, &Options::default(), Setup::default(), 1).color[0];
    assert!((correct - 0.1).abs() < 1e-5, "{correct}");
    assert_eq!((linear, first), (0.25, 7.0));
}

#[test]
fn a_discarded_fragment_feeds_derivatives_and_writes_nothing() {
    let source = format!(
        "{VERTEX}
        struct Log {{ count: atomic<u32>, seen: array<u32, 4> }}
        @group(0) @binding(0) var<storage, read_write> record: Log;
        fn cut(x: f32) {{ if x < 1 {{ discard; }} }}
        fn note(at: vec2u) {{ atomicAdd(&record.count, 1); record.seen[2 * at.y + at.x] = 1; }}
        @fragment fn main(in: Varyings) -> @location(0) vec4f {{
            cut(in.position.x);
            note(vec2u(in.position.xy));
            return vec4(dpdx(in.position.x * in.position.x));
        }}"
    );
    for target in [Target::Vulkan1_1, Target::Vulkan1_3] {
        let setup = Setup { resources: vec![Resource::Storage(vec![0; 20])], ..Setup::default() };
        let frame = draw(&source, &Options::default().target(target), setup, 2);
        assert_eq!(frame.color, [[0.0; 4], [2.0; 4], [0.0; 4], [2.0; 4]], "{target}");
        assert_eq!(
            frame.resources[0],
            [2u32, 0, 1, 0, 1].map(u32::to_ne_bytes).concat(),
            "{target}"
        );
    }
}

#[test]
fn depth_is_written_and_can_be_clamped() {
    let source = format!(
        "{VERTEX}
        struct Pixel {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
        @fragment fn main(in: Varyings) -> Pixel {{ return Pixel(in.position, in.uv.x + in.uv.y); }}"
    );
    let frame = draw(&source, &Options::default().clamp_depth(true), Setup::default(), 2);
    assert_eq!(frame.depth, [0.5, 1.0, 1.0, 1.0]);
    assert_eq!(frame.color[3], [1.5, 1.5, 0.25, 1.0]);
    // A device may clamp by itself, so look for the instruction too.
    let mut compiler = Compiler::new();
    compiler.set_file("depth.wgsl", source);
    let clamps = |on| {
        compiler
            .view("depth.wgsl", &Options::default().clamp_depth(on), relight::View::Assembly)
            .unwrap()
            .contains("FClamp")
    };
    assert!(clamps(true) && !clamps(false));
}

#[test]
fn y_is_flipped_only_on_request() {
    let source = format!(
        "{VERTEX} @fragment fn main(in: Varyings) -> @location(0) vec4f {{ return vec4(in.uv.y); }}"
    );
    let top =
        |flip| draw(&source, &Options::default().flip_y(flip), Setup::default(), 2).color[0][0];
    assert_eq!((top(false), top(true)), (0.25, 0.75));
}

#[test]
fn the_pipeline_sets_specialization_constants() {
    let source = format!(
        "{VERTEX}
        @id(3) override red = 0.5;
        @id(8) override on = false;
        override count = 2;
        @fragment fn main() -> @location(0) vec4f {{ return vec4(red, f32(on), f32(count), 1); }}"
    );
    let pixel = |constants| {
        draw(&source, &Options::default(), Setup { constants, ..Setup::default() }, 1).color[0]
    };
    assert_eq!(pixel(Vec::new()), [0.5, 0.0, 2.0, 1.0]);
    assert_eq!(
        pixel(vec![(3, 0.75f32.to_bits()), (8, 1), (0, -6i32 as u32)]),
        [0.75, 1.0, -6.0, 1.0]
    );
}
