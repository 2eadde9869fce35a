//! Draws HLSL with each stage. Every stage is compiled on its own, as engines do.

use relight::{Compiler, Layout, Options, Stage, Target};
use relight_vulkan::{GPU, validate};
use relight_vulkan::{Pipeline, Resource, Setup, Shader, ShaderStageFlags as Flags};

/// Each stage's entry point is named for it.
const VERTEX: (&str, Stage, Flags) = ("vertex", Stage::Vertex, Flags::VERTEX);
const HULL: (&str, Stage, Flags) = ("hull", Stage::TessControl, Flags::TESSELLATION_CONTROL);
const DOMAIN: (&str, Stage, Flags) = ("domain", Stage::TessEval, Flags::TESSELLATION_EVALUATION);
const GEOMETRY: (&str, Stage, Flags) = ("geometry", Stage::Geometry, Flags::GEOMETRY);
const TASK: (&str, Stage, Flags) = ("task", Stage::Task, Flags::TASK_EXT);
const MESH: (&str, Stage, Flags) = ("mesh", Stage::Mesh, Flags::MESH_EXT);
const PIXEL: (&str, Stage, Flags) = ("pixel", Stage::Fragment, Flags::FRAGMENT);

/// Draws one row of pixels, with `uniforms` at binding 0.
fn draw(
    source: &str,
    stages: &[(&str, Stage, Flags)],
    options: &Options,
    uniforms: &[f32],
    width: u32,
) -> Vec<[f32; 4]> {
    let mut compiler = Compiler::new();
    compiler.set_file("draw.hlsl", source);
    let compile = |&(entry, stage, _): &(&str, Stage, Flags)| {
        let options = options.clone().entry(entry).stage(stage).target(Target::Vulkan1_3);
        let output =
            compiler.compile("draw.hlsl", &options).unwrap_or_else(|error| panic!("{error}"));
        validate(&output.to_bytes(), "vulkan1.3", &[]).unwrap();
        output
    };
    let outputs: Vec<_> = stages.iter().map(compile).collect();
    let shaders: Vec<_> = stages
        .iter()
        .zip(&outputs)
        .map(|(&(entry, _, flags), output)| (flags, Shader { words: output.words(), entry }))
        .collect();
    let uniforms = Resource::Uniform(uniforms.iter().flat_map(|it| it.to_ne_bytes()).collect());
    let setup = Setup { resources: vec![uniforms], ..Setup::default() };
    let pixels = Pipeline::of_stages(&GPU, &shaders, setup).unwrap().draw(width, 1).unwrap().color;
    // Rounding hides the error of interpolation.
    pixels.into_iter().map(|pixel| pixel.map(|it| (it * 256.0).round() / 256.0)).collect()
}

#[test]
fn tessellation_follows_the_level_and_passes_points_and_constants() {
    let pixels = |level| {
        draw(
            include_str!("tessellation.hlsl"),
            &[VERTEX, HULL, DOMAIN, PIXEL],
            &Options::default(),
            &[level],
            4,
        )
    };
    // Red is u squared at the vertices, and linear between them. The centres are at odd eighths.
    // Green is 2 + 4 + 6 + 100 * 3, blue is 1 + 2 + 3 + 10 * 6, and alpha is the level.
    assert_eq!(pixels(1.0), [0.125, 0.375, 0.625, 0.875].map(|red| [red, 312.0, 66.0, 1.0]));
    assert_eq!(pixels(2.0), [0.0625, 0.1875, 0.4375, 0.8125].map(|red| [red, 312.0, 66.0, 2.0]));
    assert_eq!(pixels(0.0), [[0.0; 4]; 4]);
}

#[test]
fn a_geometry_shader_emits_separate_strips() {
    let pixels = draw(
        include_str!("geometry.hlsl"),
        &[VERTEX, GEOMETRY, PIXEL],
        &Options::default(),
        &[0.0],
        5,
    );
    let gap = [0.0; 4];
    assert_eq!(
        pixels,
        [[10.0, 0.0, 0.5, 1.0], gap, [20.0, 1.0, 0.5, 1.0], gap, [30.0, 2.0, 0.5, 1.0]]
    );
}

#[test]
fn mesh_shaders_get_a_payload_and_give_vertices_and_primitives() {
    if !GPU.has_mesh_shaders() {
        return eprintln!("skipped: the device has no mesh shaders");
    }
    let pixels =
        draw(include_str!("mesh.hlsl"), &[TASK, MESH, PIXEL], &Options::default(), &[7.0], 4);
    assert_eq!(
        pixels,
        [[7.0, 0.0, 0.0, 1.0], [7.0, 1.0, 0.0, 1.0], [8.0, 10.0, 0.0, 1.0], [8.0, 11.0, 0.0, 1.0]]
    );
}

#[test]
fn mul_reads_matrices_of_either_majorness() {
    // In memory the registers are (1, 2, 3, 4), (5, 6, 7, 8) and so on.
    let counting: Vec<_> = (1..=16u8).map(f32::from).collect();
    let pixel = |matrix: &str, product: &str, options: &Options| {
        let source = format!(
            "cbuffer Uniforms {{ {matrix} m; }};
            float4 vertex(uint id : SV_VertexID, out float4 color : COLOR) : SV_Position {{
                color = {product};
                return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
            }}
            float4 pixel(float4 color : COLOR) : SV_Target {{ return color; }}"
        );
        draw(&source, &[VERTEX, PIXEL], options, &counting, 1)[0]
    };
    let (plain, rows) = (Options::default(), Options::default().row_major(true));
    let (after, before) = ("mul(m, float4(1, 10, 0, 0))", "mul(float4(1, 10, 0, 0), m)");
    let (across, within) = ([51.0, 62.0, 73.0, 84.0], [21.0, 65.0, 109.0, 153.0]);
    for (matrix, options, is_row_major) in [
        ("float4x4", &plain, false),
        ("row_major float4x4", &plain, true),
        ("float4x4", &rows, true),
        ("column_major float4x4", &rows, false),
    ] {
        let expected = if is_row_major { [within, across] } else { [across, within] };
        assert_eq!([after, before].map(|it| pixel(matrix, it, options)), expected, "{matrix}");
    }
    let (wide, dx) = ("mul(m, float3(1, 10, 100)).xyxy", Options::default().layout(Layout::Dx));
    assert_eq!(pixel("float2x3", wide, &dx), [951.0, 1062.0, 951.0, 1062.0]);
    assert_eq!(pixel("row_major float2x3", wide, &dx), [321.0, 765.0, 321.0, 765.0]);
}
