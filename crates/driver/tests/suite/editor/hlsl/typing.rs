//! Completion and signature help.

use super::{CLASSES, editor, project};
use crate::editor::session::{Editor, has, items, text_of};

#[test]
fn completion_in_broken_code() {
    let mut editor = editor();
    let (visible, hidden) =
        (["sum", "pixel", "fade", "time", "TWICE"], ["inner", "i", "later", "gap", "last"]);
    has(&editor.completions("$"), &visible, &hidden);
    has(&editor.completions("for (int k = 0; k < $"), &["k", "sum"], &[]);
    has(&editor.completions("float own = $"), &["sum"], &["own"]);
    has(&editor.completions("if (sum.x > 0) { float deep; $"), &["deep", "sum"], &[]);
    assert_eq!(
        editor.completions("float x = max(1.0, lights[0].$"),
        ["position", "spread", "range", "reach"]
    );
    assert_eq!(editor.completions("lights[0].sp$"), ["spread"]);
    assert_eq!(editor.completions("TWICE(lights[0].sp$);"), ["spread"]);
    assert_eq!(editor.completions("if ((sum.xy + sum.xy).$)"), ["x", "y", "xy", "r", "g", "rg"]);
    assert_eq!(editor.completions("view._m3$")[..4], ["_m30", "_m31", "_m32", "_m33"]);
    has(
        &editor.completions("image.$"),
        &["Sample", "SampleLevel", "Load", "GetDimensions"],
        &["Store", "sum"],
    );
    has(&editor.completions("sum = smoo$"), &["smoothstep"], &["sum"]);
    has(&editor.completions("RWTex$"), &["RWTexture2D"], &["RWTextureCube"]);
    has(&editor.completions("vk::$"), &["RawBufferLoad", "BufferPointer", "ReadClock"], &["sum"]);
    assert_eq!(editor.completions("retu$")[0], "return");
    has(&editor.completions("[$"), &["unroll", "branch"], &["sum", "location"]);
    has(&editor.completions("[[vk::$"), &["location", "binding"], &["unroll"]);
    has(&editor.completions("float4 color : SV_T$"), &["SV_Target"], &["sum"]);
    has(&editor.completions("#if$"), &["ifdef"], &["sum"]);
    has(&editor.completions("#ifdef TW$"), &["TWICE"], &["sum"]);
    for nothing in ["// su$", "sum = 1.$", "printf(\"su$"] {
        assert_eq!(editor.completions(nothing), [""; 0], "{nothing}");
    }

    let mut editor = Editor::with(&[("a.hlsl", CLASSES)]);
    assert_eq!(editor.completions("disc.$"), ["radius", "area", "weight"]);
    assert_eq!(editor.completions("shapes::$"), ["Base", "Disc", "Side", "size"]);
    assert_eq!(editor.completions("int x = shapes::Side::$"), ["Near", "Far"]);
    has(&editor.completions("$"), &["disc", "shapes", "total"], &["Base"]);
}

#[test]
fn completion_of_includes() {
    let mut editor = project();
    assert_eq!(
        editor.completions("#include \"$"),
        ["lib", "main.hlsl", "other.hlsl", "more", "noise.hlsli"]
    );
    assert_eq!(editor.completions("#include <more/s$"), ["sky.hlsli"]);
    has(&editor.completions("static uint x = $"), &["hash", "SCALE", "FOG"], &["twice"]);
}

#[test]
fn signature_help_in_broken_code() {
    let mut editor = editor();
    assert_eq!(
        editor.signature("float x = fade(lights[0], $"),
        "float fade(Light light, «float3 at», float floor = 0)"
    );
    assert_eq!(
        editor.signature("lerp(vector<float, 2>(1, 2), $"),
        "T lerp(T x, «T y», T s), where T holds floats"
    );
    assert_eq!(
        editor.signature("image.SampleLevel(bilinear, pixel.xy, $"),
        "float4 SampleLevel(SamplerState s, float2 location, «float level», int2 offset = 0)"
    );
    assert_eq!(
        editor.signature("lit(1, $"),
        "float4 lit(float n_dot_l, «float n_dot_h», float shininess)"
    );
    assert_eq!(editor.signature("sum = TWICE($"), "#define TWICE(«x») ((x) * 2)");
    assert_eq!(editor.signature("if ($"), "");
}

/// The signatures are written apart from the checker, so it is asked about each of them.
#[test]
fn each_method_that_is_offered_can_be_called_as_it_is_shown() {
    let types = "Texture1D Texture2DArray<float2> Texture3D TextureCube TextureCubeArray Texture2DMS<float4> \
        RWTexture2D<uint> RWTexture2DArray<float> Buffer<int> RWBuffer<float> vk::SampledTexture2D SubpassInputMS \
        RWByteAddressBuffer RWStructuredBuffer<int> AppendStructuredBuffer<int> ConsumeStructuredBuffer<int> RayQuery<0>";
    let mut editor = Editor::with(&[("a.hlsl", "")]);
    let mut calls = String::new();
    for ty in types.split(' ') {
        let text = format!("void f({ty} it) {{ it.");
        editor.splice(0..editor.text("a.hlsl").len(), &text);
        let offered = editor.ask_at("completion", "{ it.$");
        assert!(!items(&offered["items"]).is_empty(), "{ty}");
        for item in items(&offered["items"]) {
            let (name, signature) = (text_of(&item["label"]), text_of(&item["detail"]));
            let (result, parameters) =
                signature.strip_suffix(')').unwrap().split_once(&format!(" {name}(")).unwrap();
            let declared: Vec<_> =
                parameters.split_terminator(", ").map(|it| it.trim_end_matches(" = 0")).collect();
            let names: Vec<_> = declared.iter().map(|it| it.rsplit(' ').next().unwrap()).collect();
            let declared = [&[&*format!("{ty} it")], &declared[..]].concat().join(", ");
            calls += &format!(
                "{result} f{}({declared}) {{ return it.{name}({}); }}\n",
                calls.len(),
                names.join(", ")
            );
        }
    }
    editor.folder.write("calls.hlsl", calls);
    let (status, _, messages) = editor.folder.run("check calls.hlsl");
    assert_eq!((status, &*messages), (0, ""));
}
