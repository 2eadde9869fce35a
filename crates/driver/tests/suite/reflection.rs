//! What reflection says about a module, and about the device that it needs.

use std::assert_matches;

use relight::reflection::{Descriptor, Number, Reflection, Size, Type};
use relight::{Compiler, ErrorKind, Layout, Options, Target, View};
use serde_json::{Value, json};

fn compiler(path: &str, text: &str) -> Compiler {
    let mut compiler = Compiler::new();
    compiler.set_file(path, text);
    compiler
}

fn reflect(path: &str, text: &str, options: &Options) -> Reflection {
    compiler(path, text).reflect(path, options).unwrap()
}

const SCENE: &str = "
    struct Camera { turn: mat3x2f, weights: array<f32, 2> }
    struct Points { count: atomic<u32>, all: array<vec3f> }
    @group(1) @binding(0) var<uniform> camera: Camera;
    @group(0) @binding(3) var<storage, read_write> points: Points;
    @group(0) @binding(1) var depths: texture_depth_2d_array;
    @group(2) @binding(0) var unused: sampler;
    @id(4) override width = 8;
    override gain: f32;
    fn weight() -> f32 { return camera.weights[1]; }
    @fragment fn shade(@location(2) @interpolate(flat) layer: u32, @builtin(position) at: vec4f)
        -> @location(0) f32 { return weight() * textureLoad(depths, vec2u(at.xy), layer, 0); }
    @compute @workgroup_size(width, 2, width * 2) fn step() { points.all[0].x = weight() * gain; }";

#[test]
fn the_json_has_a_fixed_form_and_is_the_same_when_stripped() {
    let compiler = compiler("a.wgsl", SCENE);
    let text = compiler.view("a.wgsl", &Options::default(), View::Reflection).unwrap();
    let stripped = Options::default().strip(true).debug_info(true);
    assert_eq!(text, compiler.view("a.wgsl", &stripped, View::Reflection).unwrap());

    let json: Value = serde_json::from_str(&text).unwrap();
    let (shade, step) = (&json["entry_points"][0], &json["entry_points"][1]);
    assert_eq!((&json["version"], &json["target"]), (&json!(1), &json!("vulkan1.1")));
    assert_eq!((&shade["bindings"], &step["bindings"]), (&json!([0, 2]), &json!([1, 2])));
    assert_eq!(step["workgroup_size"], json!([{ "constant": 4 }, 2, "computed"]));
    assert_eq!(shade["inputs"][0]["builtin"], "FragCoord");
    let layer = json!({
        "name": "layer", "builtin": null, "location": 2, "component": 0, "blend_source": null,
        "type": { "kind": "scalar", "scalar": "u32" },
        "interpolation": "flat", "sampling": "center", "rate": "normal", "stream": 0,
    });
    assert_eq!(shade["inputs"][1], layer);
    let depths = json!({
        "name": "depths", "set": 0, "binding": 1, "descriptor": "sampled_image", "count": 1,
        "access": "read", "contents": null, "comparison": false, "input_attachment": null,
        "counter": null, "image": {
            "dimension": "2d", "arrayed": true, "multisampled": false, "depth": true,
            "scalar": "f32", "format": null,
        },
    });
    assert_eq!(json["bindings"][0], depths);
    assert_eq!(json["bindings"].as_array().unwrap().len(), 3);
    let points = json!({ "type": { "kind": "struct", "index": 0 }, "minimum_size": 32 });
    assert_eq!(
        (&json["bindings"][1]["contents"], &json["structs"][0]["size"]),
        (&points, &json!(16))
    );
    // The module stores this one as words.
    let camera = json!({ "name": "Camera", "size": 32, "members": [
        { "name": "turn", "offset": 0, "size": 24, "type": {
            "kind": "matrix", "scalar": "f32", "rows": 2, "columns": 3, "row_major": false, "stride": 8,
        } },
        { "name": "weights", "offset": 24, "size": 8, "type": {
            "kind": "array", "element": { "kind": "scalar", "scalar": "f32" }, "length": 2, "stride": 4,
        } },
    ] });
    assert_eq!(json["structs"][1], camera);
    let constants = json!([
        { "name": "gain", "id": 0, "scalar": "f32", "default": null, "required": true },
        { "name": "width", "id": 4, "scalar": "i32", "default": 8, "required": false },
    ]);
    assert_eq!(json["specialization_constants"], constants);
    assert_eq!(json["requirements"]["features"], json!([]));
}

#[test]
fn it_follows_options_and_edits() {
    let mut compiler = compiler("a.wgsl", SCENE);
    let options = Options::default().entry("step").override_value("width", 3);
    let module = compiler.reflect("a.wgsl", &options).unwrap();
    assert_eq!(module.entry_points[0].workgroup_size, Some([3, 2, 6].map(Size::Fixed)));
    assert_eq!((module.bindings.len(), module.specialization_constants.len()), (2, 1));

    compiler.set_file("a.wgsl", SCENE.replace("@binding(3)", "@binding(5)"));
    assert_eq!(compiler.reflect("a.wgsl", &options).unwrap().bindings[0].binding, 5);
    compiler.set_file("a.wgsl", SCENE.replace("width * 2", "u32(gain)"));
    assert_eq!(compiler.reflect("a.wgsl", &options).unwrap_err().kind(), ErrorKind::Shader);
}

#[test]
fn each_entry_point_gets_its_own_of_many_bindings_through_shared_calls() {
    let mut text = "fn f0() {}".to_owned();
    for n in 1..=150 {
        text += &format!(
            "@group(0) @binding({n}) var<storage, read_write> b{n}: u32;
             fn f{n}() {{ f{}(); b{n}++; f{}(); }}
             @compute @workgroup_size(1) fn e{n}() {{ f{n}(); }}",
            n / 2,
            n - 1,
        );
    }
    let module = reflect("a.wgsl", &text, &Options::default());
    assert_eq!(module.entry_points.len(), 150);
    for (index, entry) in module.entry_points.iter().enumerate() {
        assert_eq!(entry.bindings, (0..=index).collect::<Vec<_>>());
    }
}

#[test]
fn hlsl_has_counters_arrays_push_constants_and_its_own_rows() {
    const SHADER: &str = "
        row_major float3x4 world;
        struct Push { float2x3 turn; };
        [[vk::push_constant]] Push push;
        [[vk::constant_id(3)]] const bool bright = true;
        Texture2D<float> maps[2][3] : register(t4, space1);
        AppendStructuredBuffer<float> list : register(u0, space2);
        ByteAddressBuffer raw[] : register(t0, space3);
        [numthreads(4, 1, 1)] void main() {
            if (bright) list.Append(world[0].x + push.turn[0].x + maps[1][2][int2(0, 0)] + raw[1].Load(0));
        }";
    let module = reflect("a.comp.hlsl", SHADER, &Options::default());
    let bindings: Vec<_> = module
        .bindings
        .iter()
        .map(|it| (&*it.name, it.set, it.binding, it.descriptor, it.count))
        .collect();
    let expected = [
        ("$Globals", 0, 0, Descriptor::UniformBuffer, Some(1)),
        ("maps", 1, 4, Descriptor::SampledImage, Some(6)),
        ("list", 2, 0, Descriptor::StorageBuffer, Some(1)),
        ("counter.var.list", 2, 1, Descriptor::StorageBuffer, Some(1)),
        ("raw", 3, 0, Descriptor::StorageBuffer, None),
    ];
    assert_eq!(bindings, expected);
    assert_eq!(
        (module.bindings[2].counter, module.entry_points[0].push_constants),
        (Some(3), Some(0))
    );
    assert_eq!(module.specialization_constants[0].default, Some(Number::Bool(true)));
    let [world, turn] = [0, 1].map(|index| &module.structs[index].members[0].ty);
    assert_matches!(world, Type::Matrix { rows: 3, columns: 4, row_major: true, stride: 16, .. });
    assert_matches!(turn, Type::Matrix { rows: 2, columns: 3, row_major: false, stride: 8, .. });
}

fn needs(path: &str, text: &str, options: Options) -> String {
    let needs = reflect(path, text, &options).requirements;
    [needs.features, needs.extensions, needs.properties, needs.unknown].concat().join(" ")
}

#[test]
fn an_extension_is_listed_until_the_target_has_it() {
    const SHADER: &str = "enable f16, subgroups;
        @group(0) @binding(0) var<storage, read_write> x: f16;
        @fragment fn main() { x = subgroupAdd(x); }";
    let on = |target| needs("a.wgsl", SHADER, Options::default().target(target));
    let features = "fragmentStoresAndAtomics shaderFloat16 shaderSubgroupExtendedTypes storageBuffer16BitAccess";
    let extensions = "VK_KHR_shader_float16_int8 VK_KHR_shader_subgroup_extended_types";
    let properties = "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT";
    assert_eq!(on(Target::Vulkan1_1), format!("{features} {extensions} {properties}"));
    assert_eq!(on(Target::Vulkan1_2), format!("{features} {properties}"));
}

#[test]
fn needs_that_no_capability_shows_are_found() {
    let compute = |declarations: &str, body: &str, options: Options| {
        let text = format!(
            "RWStructuredBuffer<uint> o; {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}"
        );
        needs("a.comp.hlsl", &text, options)
    };
    let recent = || Options::default().target(Target::Vulkan1_3);
    let maps = "Texture2D<uint> maps[4];";
    assert_eq!(compute(maps, "o[0] = maps[1][int2(0, 0)];", recent()), "");
    assert_eq!(
        compute(maps, "o[0] = maps[o[1]][int2(0, 0)];", recent()),
        "shaderSampledImageArrayDynamicIndexing"
    );
    assert_eq!(
        compute("Buffer<uint> all[4];", "o[0] = all[o[1]][0];", Options::default()),
        "shaderUniformTexelBufferArrayDynamicIndexing VK_EXT_descriptor_indexing"
    );
    assert_eq!(
        compute("groupshared uint64_t n;", "InterlockedAdd(n, 1);", recent()),
        "shaderInt64 shaderSharedInt64Atomics"
    );
    assert_eq!(
        compute("", "o[0] = uint(vk::ReadClock(vk::SubgroupScope));", recent()),
        "shaderInt64 shaderSubgroupClock VK_KHR_shader_clock"
    );
    let unknown = "[[vk::ext_capability(4)]] [[vk::ext_instruction(1)]] uint undefined();";
    assert_eq!(compute(unknown, "o[0] = undefined();", recent()), "Addresses");

    let laid_out = |members: &str, layout, target| {
        let options = Options::default().layout(layout).target(target);
        compute(&format!("cbuffer C {{ {members} uint last; }};"), "o[0] = last;", options)
    };
    let (old, new) = (Target::Vulkan1_0, Target::Vulkan1_2);
    assert_eq!(laid_out("float a; float3 b;", Layout::Relaxed, old), "VK_KHR_relaxed_block_layout");
    assert_eq!(laid_out("float a; float3 b;", Layout::Gl, old), "");
    assert_eq!(laid_out("float a; float3 b;", Layout::Scalar, new), "");
    assert_eq!(laid_out("float a[2];", Layout::Scalar, new), "uniformBufferStandardLayout");
    assert_eq!(laid_out("float2 a; float3 b;", Layout::Scalar, new), "scalarBlockLayout");
}

#[test]
fn a_uniform_buffer_that_is_read_as_words_needs_whole_rows() {
    let text = "
        @group(0) @binding(0) var<uniform> packed: array<u32, 5>;
        @group(0) @binding(1) var<uniform> plain: vec3u;
        @fragment fn main() -> @location(0) u32 { return packed[4] + plain.z; }";
    let bindings = reflect("a.wgsl", text, &Options::default()).bindings;
    let sizes = bindings.iter().map(|it| it.contents.as_ref().unwrap().minimum_size);
    assert_eq!(Vec::from_iter(sizes), [32, 12]);
}
