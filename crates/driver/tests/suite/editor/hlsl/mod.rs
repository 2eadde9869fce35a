//! Each feature, for HLSL.

mod typing;

use serde_json::json;

use crate::editor::session::{Editor, has, items, text_of};

const SHADER: &str = "\
// A light in the scene.
struct Light {
    float3 position; // In metres.
    float2 spread;
    float range;
    float reach() { return range * 2; }
};
static const int SIDE = 4;
static const int AREA = SIDE * SIDE;
#define TWICE(x) ((x) * 2)
StructuredBuffer<Light> lights : register(t2, space1);
Texture2D<float4> image;
SamplerState bilinear;
cbuffer Frame : register(b0) {
    float time;
    float4x4 view;
};

/// Fades with distance.
float fade(Light light, float3 at, float floor = 0) {
    auto gap = distance(light.position, at);
    return max(gap / light.range, floor);
}
float fade(float x) { return TWICE(x + SIDE); }

float4 main(float4 pixel : SV_Position) : SV_Target {
    float3 sum = 0;
    [unroll] for (int i = 0; i < AREA; i++) {
        Light inner = lights[i];
        sum += inner.reach() * fade(inner, pixel.xyz) * fade(time);
    }
    /*here*/

    const float later[] = { 1, 2.5 };
    return float4(sum, later[0]) * image.Sample(bilinear, pixel.xy);
}
static float last;
";

fn editor() -> Editor {
    Editor::with(&[("a.frag.hlsl", SHADER)])
}

fn project() -> Editor {
    Editor::with(&[
        (
            "main.hlsl",
            "#define PRIME 7\n#include \"noise.hlsli\"\n/*here*/\nfloat4 main() : SV_Target {\n#if FOG\n    \
             return hash(2) * SCALE;\n#else\n    return hash(1);\n#endif\n}\n",
        ),
        (
            "other.hlsl",
            "#define PRIME 3\n#include <noise.hlsli>\nuint twice() { return hash(2); }\n",
        ),
        (
            "lib/noise.hlsli",
            "#pragma once\n#define SCALE 2.0\nuint hash(uint seed) { return seed * PRIME; }\n",
        ),
        ("lib/more/sky.hlsli", ""),
        (
            "relight.toml",
            "include = 'lib'\n[[shader]]\nfiles = 'main.hlsl'\nstage = 'fragment'\n\
             permutations = { FOG = [0, 1] }",
        ),
    ])
}

const CLASSES: &str = "\
namespace shapes {
enum class Side { Near, Far = Near + 2 };
struct Base { float weight; };
struct Disc : Base {
    float radius;
    float area();
    static const int RINGS = 3;
};
float Disc::area() { return radius * radius * weight; }
template <typename T> float size(T shape) { return shape.radius; }
}
using shapes::Disc;
float total(Disc disc);
float test(Disc disc) {
    /*here*/
    return total(disc) + shapes::size(disc) + (int)shapes::Side::Far + Disc::RINGS;
}
float total(Disc disc) { return disc.area() + disc.weight; }
";

#[test]
fn diagnostics_follow_typing() {
    let mut editor = editor();
    editor.expect("a.frag.hlsl", &[]);
    editor.replace("gap /", "gop /");
    let shown = editor.expect("a.frag.hlsl", &["unknown-name gop"]);
    assert_eq!(shown[0]["message"], "`gop` is not declared\nhelp: did you mean `gap`?");
    editor.replace("gop /", "gap /");
    editor.expect("a.frag.hlsl", &[]);
}

#[test]
fn an_unsaved_header_is_checked_in_the_shaders_that_include_it() {
    let mut editor = project();
    // By itself it would not know `PRIME`.
    editor.open("lib/noise.hlsli").expect("lib/noise.hlsli", &[]);
    assert_eq!(editor.definition("* $PRIME"), "main.hlsl:1 PRIME");
    editor.replace("uint seed", "uint seed, uint more");
    editor.expect("main.hlsl", &["no-overload hash", "no-overload hash"]);
    editor.expect("other.hlsl", &["no-overload hash"]);
    editor.replace("seed *", "sede *");
    editor.expect("lib/noise.hlsli", &["unknown-name sede"]);
    editor.close();
    editor.expect("main.hlsl", &[]);
    editor.expect("other.hlsl", &[]);
}

#[test]
fn what_a_project_does_not_list_is_taken_for_a_header_from_the_start() {
    let mut editor = Editor::with(&[
        ("part.hlsl", "float half_of() { return WHOLE / 2; }"),
        (
            "main.hlsl",
            "#define WHOLE 3\n#include \"part.hlsl\"\n[numthreads(1, 1, 1)] void main() {}",
        ),
        ("relight.toml", "[[shader]]\nfiles = 'main.hlsl'"),
    ]);
    assert_eq!(editor.client.next("textDocument/publishDiagnostics")["diagnostics"], json!([]));
}

#[test]
fn hover() {
    let mut editor = editor();
    assert_eq!(editor.hover("$gap /"), "float gap");
    assert_eq!(editor.hover("$pixel.xyz"), "float4 pixel : SV_Position");
    assert_eq!(editor.hover("pixel.$xyz"), "float3 xyz");
    assert_eq!(editor.hover("$later[0]"), "const float later[2] = (1.0, 2.5)");
    assert_eq!(editor.hover("< $AREA"), "static const int AREA = 16");
    assert_eq!(editor.hover("= $lights"), "StructuredBuffer<Light> lights\nSet 1, binding 2");
    // The constant buffer has taken the first binding, and the texture the second.
    assert_eq!(editor.hover("($bilinear"), "SamplerState bilinear\nSet 0, binding 2");
    assert_eq!(
        editor.hover("fade($time"),
        "float time\nSet 0, binding 0\nOffset 0, size 4, then 12 bytes of padding"
    );
    assert_eq!(
        editor.hover("* $fade(inner"),
        "float fade(Light light, float3 at, float floor = 0)\nfloat fade(float x)\nFades with distance."
    );
    assert!(editor.hover("$fade(time").starts_with("float fade(float x)\n"));
    assert_eq!(
        editor.hover("light.$position"),
        "float3 position\nOffset 0, size 12, then 4 bytes of padding\nIn metres."
    );
    assert_eq!(
        editor.hover("<$Light>"),
        "struct Light
Size 32, alignment 16
offset  size
     0    12  position: float3
    12     4  (padding)
    16     8  spread: float2
    24     4  range: float
    28     4  (padding)
A light in the scene."
    );
    assert_eq!(editor.hover("return $max"), "T max(T x, T y), where T holds numbers");
    assert_eq!(
        editor.hover("image.$Sample"),
        "float4 Sample(SamplerState s, float2 location, int2 offset = 0)"
    );
    assert_eq!(
        editor.hover("return $TWICE"),
        "#define TWICE(x) ((x) * 2)\nExpands to:\n((x + SIDE) * 2)"
    );
    assert_eq!(editor.hover("$return max"), "");
    assert_eq!(project().hover("#if $FOG"), "#define FOG 0");
}

#[test]
fn a_struct_has_a_layout_for_each_kind_of_buffer() {
    let mut editor = Editor::with(&[("a.hlsl", "struct S { float a[2]; float b; };")]);
    assert_eq!(
        editor.hover("float $b"),
        "float b\nOffset 32, size 4, then 12 bytes of padding in a constant buffer\nOffset 8, size 4 in a structured buffer"
    );
}

#[test]
fn definitions_and_references() {
    let mut editor = editor();
    assert_eq!(editor.definition("inner.$reach"), "a.frag.hlsl:6 reach");
    assert_eq!(editor.definition("$sum +="), "a.frag.hlsl:27 sum");
    assert_eq!(editor.definition("$fade(inner"), "a.frag.hlsl:20 fade");
    assert_eq!(editor.definition("$fade(time"), "a.frag.hlsl:24 fade");
    assert_eq!(editor.definition("x + $SIDE"), "a.frag.hlsl:8 SIDE");
    assert_eq!(editor.definition("(($x)"), "a.frag.hlsl:10 x");
    assert_eq!(editor.definition("= $distance"), "");
    assert_eq!(
        editor.references("float $range"),
        ["a.frag.hlsl:5 range", "a.frag.hlsl:6 range", "a.frag.hlsl:22 range"]
    );
    assert_eq!(items(&editor.ask_at("documentHighlight", "int $i =")).len(), 4);

    let mut editor = project();
    assert_eq!(editor.definition("$hash(1)"), "lib/noise.hlsli:3 hash");
    assert_eq!(editor.definition("\"no$ise"), "lib/noise.hlsli:1 ");
    assert_eq!(editor.definition("* $SCALE"), "lib/noise.hlsli:2 SCALE");
    assert_eq!(
        editor.references("$hash(1)"),
        ["lib/noise.hlsli:3 hash", "main.hlsl:6 hash", "main.hlsl:8 hash", "other.hlsl:3 hash"]
    );
}

#[test]
fn definitions_among_namespaces_bases_and_templates() {
    let mut editor = Editor::with(&[("a.hlsl", CLASSES)]);
    editor.expect("a.hlsl", &[]);
    for (place, declared) in [
        ("+ $shapes::size", "1 shapes"),
        ("shapes::$size", "10 size"),
        ("Side::$Far", "2 Far"),
        ("= $Near", "2 Near"),
        ("Disc::$RINGS", "7 RINGS"),
        ("test($Disc", "4 Disc"),
        ("disc.$weight", "3 weight"),
        ("* $weight", "3 weight"),
        ("disc.$area", "9 area"),
        ("float $area();", "9 area"),
        ("return $total", "18 total"),
        ("shape.$radius", "5 radius"),
        ("($T shape", "10 T"),
    ] {
        assert_eq!(editor.definition(place), format!("a.hlsl:{declared}"), "{place}");
    }
    assert_eq!(editor.rename("float $radius", "r").unwrap().len(), 3);
    assert_eq!(editor.rename("struct $Disc", "Plate").unwrap().len(), 7);
    assert_eq!(editor.rename("namespace $shapes", "forms").unwrap().len(), 3);
    assert_eq!(
        editor.outline(),
        "shapes(Side(Near Far) Base(weight) Disc(radius area RINGS) area size) total test total"
    );
}

#[test]
fn a_missing_include_leaves_the_rest_navigable() {
    let mut editor = Editor::with(&[(
        "a.hlsl",
        "#include \"gone.h\"\nfloat f(Gone g, float x) { return x + g.y; }",
    )]);
    editor.expect("a.hlsl", &["missing-include \"gone.h\""]);
    assert_eq!(editor.hover("return $x"), "float x");
    assert_eq!(editor.hover("+ $g"), "Gone g");
}

#[test]
fn rename_across_files_and_variants() {
    let mut editor = project();
    assert_eq!(
        editor.rename("$hash(1)", "mix_up").unwrap(),
        [
            "uint mix_up(uint seed) { return seed * PRIME; }",
            "return mix_up(2) * SCALE;",
            "return mix_up(1);",
            "uint twice() { return mix_up(2); }",
        ]
    );
    assert_eq!(
        editor.rename("* $SCALE", "GAIN").unwrap(),
        ["#define GAIN 2.0", "return hash(2) * GAIN;"]
    );
    assert_eq!(editor.rename("#if $FOG", "MIST").unwrap_err(), "`FOG` is not defined in a file");
}

#[test]
fn rename_refuses_a_clash_or_a_capture() {
    let mut editor = editor();
    assert_eq!(editor.rename("auto $gap", "sum").unwrap().len(), 2);
    assert_eq!(
        editor.rename("int $SIDE", "AREA").unwrap_err(),
        "`AREA` would clash: `AREA` is defined twice"
    );
    // These would still compile, with another meaning.
    assert_eq!(
        editor.rename("int $i =", "AREA").unwrap_err(),
        "`AREA` would change what a name means at a.frag.hlsl:28"
    );
    assert!(editor.rename("#define $TWICE", "time").is_ok());
    assert!(editor.rename("#define $TWICE", "max").is_err());
    for refused in ["while", "2x", "a b", ""] {
        assert!(editor.rename("float3 $sum", refused).is_err(), "{refused}");
    }
    assert_eq!(
        editor.rename("= $distance", "d").unwrap_err(),
        "`distance` is part of the language"
    );
}

#[test]
fn overviews() {
    let mut editor = editor();
    assert_eq!(
        editor.outline(),
        "Light(position spread range reach) SIDE AREA lights image bilinear Frame(time view) fade fade main last"
    );
    assert_eq!(editor.folds(), [(2, 6), (14, 16), (20, 22), (26, 35), (28, 30)]);
    assert_eq!(editor.hints(), ["gap: float", "later: float[2]"]);
    let expected = [
        "Light struct.declaration",
        "light parameter",
        "range property",
        "reach method",
        "AREA variable.readonly",
        "lights variable.static",
        "TWICE macro",
        "distance function.defaultLibrary",
        "float3 type.defaultLibrary",
        "unroll decorator.defaultLibrary",
        "SV_Target decorator.defaultLibrary",
        "return keyword",
        "2.5 number",
        "// In metres. comment",
    ];
    has(&editor.tokens(), &expected, &[]);

    let mut editor = project();
    has(
        &editor.tokens(),
        &["    return hash(2) * SCALE; comment.inactive", "hash function"],
        &["2 number"],
    );
    assert_eq!(editor.folds(), [(4, 9), (5, 6), (7, 8)]);
    assert_eq!(editor.search("hs"), ["lib/noise.hlsli:3 hash"]);
}

#[test]
fn quick_fixes() {
    let text = "struct S { uint width; };\nconst float HALF = 0.5;\nfloat f(S s) {\n    uint w = s.widht\n    return w * HALF;\n}";
    let mut editor = Editor::with(&[("a.hlsl", text)]);
    assert_eq!(editor.fix("s.widht$"), "Add `;`");
    assert_eq!(editor.fix("s.w$idht"), "Change to `width`");
    assert_eq!(editor.fix("float $HALF"), "Make it a constant");
    editor.expect("a.hlsl", &[]);
    assert!(
        editor
            .text("a.hlsl")
            .contains("\nstatic const float HALF = 0.5;\nfloat f(S s) {\n    uint w = s.width;")
    );
}

#[test]
fn a_header_gives_the_module_of_a_chosen_variant() {
    let mut editor = project();
    editor.open("lib/noise.hlsli").replace("2.0", "0.375");
    let document = editor.document();
    let mut module = |variant| {
        let output = editor
            .client
            .ask("relight/emit", json!({ "textDocument": document, "variant": variant }));
        text_of(&output["text"])
    };
    assert!(module("FOG=1").contains(" 0.375") && !module("FOG=0").contains(" 0.375"));
}

#[test]
fn positions_are_right_with_crlf_and_other_scripts() {
    let text = "#define Ü(é) \\\r\n    (é + 値)\r\nfloat größe() { /* 😀 */ float 値 = 1; return Ü(値); }\r\n";
    let mut editor = Editor::with(&[("a.hlsl", text)]);
    assert_eq!(editor.hover("return $Ü"), "#define Ü(é) \\\n    (é + 値)\nExpands to:\n(値 + 値)");
    assert_eq!(
        editor.rename("float $値", "ñ").unwrap(),
        ["(é + ñ)", "float größe() { /* 😀 */ float ñ = 1; return Ü(ñ); }"]
    );
}

#[test]
fn every_request_is_answered_wherever_the_text_is_cut() {
    editor().ask_at_each_cut();
    Editor::with(&[("a.hlsl", CLASSES)]).ask_at_each_cut();
}
