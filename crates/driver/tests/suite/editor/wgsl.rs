//! Each feature, for WGSL and WESL.

use crate::editor::session::{Editor, has, items};

const SHADER: &str = "\
// A light in the scene.
// It casts no shadow.
struct Light {
    position: vec3f, // In metres.
    color: vec3f,
    range: f32,
}
const SIDE = 4;
const AREA = SIDE * SIDE;
@group(1) @binding(2) var<storage> lights: array<Light>;
@group(0) @binding(0) var image: texture_depth_2d;

/// Fades with distance.
@must_use
fn fade(light: Light, at: vec3f) -> f32 {
    let gap = distance(light.position, at);
    return gap / light.range;
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f();
    for (var i = 0; i < AREA; i++) {
        let inner = &lights[i];
        sum += inner.color * fade(lights[i], pixel.xyz);
    }
    /*here*/
    let later = 1.0;
    return vec4f(sum, later);
}
";

fn editor() -> Editor {
    Editor::with(&[("a.wgsl", SHADER)])
}

fn modules() -> Editor {
    Editor::with(&[
        (
            "main.wesl",
            "import package::lib::noise::{hash, Seed as Start};\n/*here*/\n\
             @fragment fn main() {\n    _ = hash(Start(1u));\n    _ = package::lib::noise::SCALE;\n}\n",
        ),
        (
            "lib/noise.wesl",
            "import package::shared_values::PRIME;\nstruct Seed { value: u32 }\nconst SCALE = 2.0;\n\
             private const HIDDEN = 1;\nfn hash(seed: Seed) -> u32 { return seed.value * PRIME; }\n",
        ),
        ("shared_values.wgsl", "const PRIME = 7u;\n"),
        (
            "other.wesl",
            "import package::lib::noise;\nfn twice() -> u32 { return noise::hash(noise::Seed(2)); }\n",
        ),
    ])
}

#[test]
fn diagnostics_follow_typing() {
    let mut editor = editor();
    editor.expect("a.wgsl", &[]);
    editor.replace("gap /", "gop /");
    let shown = editor.expect("a.wgsl", &["unknown-name gop"]);
    assert_eq!(shown[0]["message"], "`gop` is not declared\nhelp: did you mean `gap`?");
    editor.replace("gop /", "gap /");
    editor.expect("a.wgsl", &[]);
}

#[test]
fn an_unsaved_module_is_seen_by_those_that_import_it() {
    let mut editor = modules();
    editor.open("lib/noise.wesl").replace("seed: Seed", "seed: Seed, more: u32");
    editor.expect("main.wesl", &["argument-count hash(Start(1u))"]);
    editor.expect("other.wesl", &["argument-count noise::hash(noise::Seed(2))"]);
    // Its own import starts at the root that those have, and not at its folder.
    editor.expect("lib/noise.wesl", &[]);
    editor.close();
    editor.expect("main.wesl", &[]);
    editor.expect("other.wesl", &[]);
}

#[test]
fn hover() {
    let mut editor = editor();
    assert_eq!(editor.hover("$gap /"), "let gap: f32");
    assert_eq!(editor.hover("$inner.color"), "let inner: ptr<storage, Light, read>");
    assert_eq!(editor.hover("pixel.$xyz"), "xyz: vec3<f32>");
    assert_eq!(
        editor.hover("* $fade"),
        "fn fade(light: Light, at: vec3<f32>) -> f32\nFades with distance."
    );
    assert_eq!(editor.hover("< $AREA"), "const AREA: abstract-int = 16");
    assert_eq!(
        editor.hover("&$lights"),
        "var<storage, read> lights: array<Light>\nSet 1, binding 2"
    );
    assert_eq!(
        editor.hover("light.$position"),
        "position: vec3<f32>\nOffset 0, size 12, then 4 bytes of padding\nIn metres."
    );
    assert_eq!(
        editor.hover("array<$Light>"),
        "struct Light
Size 32, alignment 16
offset  size
     0    12  position: vec3<f32>
    12     4  (padding)
    16    12  color: vec3<f32>
    28     4  range: f32
A light in the scene.
It casts no shadow."
    );
    assert_eq!(
        editor.hover("= $distance"),
        "distance(V, V) -> T, where V is T or vecN<T>, and T is f32 or f16"
    );
    assert_eq!(editor.hover("$return gap"), "");
}

#[test]
fn a_comment_stays_text_in_a_hover() {
    let mut editor = Editor::with(&[(
        "a.wgsl",
        "// ```\n// [x](command:run) <img> \u{1b}[2J ````\nconst a = 1;",
    )]);
    assert_eq!(
        editor.ask_at("hover", "const $a")["contents"]["value"],
        "```wgsl\nconst a: abstract-int = 1\n```\n\n`````text\n```\n[x](command:run) <img>  [2J ````\n`````"
    );
}

#[test]
fn completion_in_broken_code() {
    let mut editor = editor();
    has(
        &editor.completions("$"),
        &["sum", "pixel", "fade", "lights"],
        &["inner", "i", "later", "gap"],
    );
    has(&editor.completions("for (var k = 0; k < $"), &["k", "sum"], &[]);
    has(&editor.completions("let own = $"), &["sum"], &["own"]);
    assert_eq!(editor.completions("let x = max(1.0, lights[0].$"), ["position", "color", "range"]);
    assert_eq!(editor.completions("lights[0].c$"), ["color"]);
    assert_eq!(editor.completions("if (sum.xy + sum.xy).$"), ["x", "y", "xy", "r", "g", "rg"]);
    has(&editor.completions("_ = textureSam$"), &["textureSample", "textureSampleLevel"], &["sum"]);
    assert_eq!(editor.completions("ret$")[0], "return");
    has(&editor.completions("@$"), &["location", "diagnostic"], &["sum"]);
    has(&editor.completions("@builtin(fr$"), &["front_facing", "frag_depth"], &["fract"]);
    for nothing in ["// su$", "let su$", "_ = 1.$"] {
        assert_eq!(editor.completions(nothing), [""; 0]);
    }
}

#[test]
fn completion_of_imports() {
    let mut editor = modules();
    assert_eq!(editor.completions("import $"), ["package", "super"]);
    assert_eq!(editor.completions("import package::$"), ["lib", "main", "other", "shared_values"]);
    assert_eq!(editor.completions("import package::lib::$"), ["noise"]);
    assert_eq!(
        editor.completions("import package::lib::noise::{hash, $"),
        ["Seed", "SCALE", "hash"]
    );
    assert_eq!(editor.completions("const c = package::shared_values::$"), ["PRIME"]);
    has(&editor.completions("const c = $"), &["hash", "Start"], &["Seed"]);
}

#[test]
fn signature_help_in_broken_code() {
    let mut editor = editor();
    assert_eq!(
        editor.signature("let x = fade(lights[0], $"),
        "fn fade(light: Light, «at: vec3<f32>») -> f32"
    );
    assert_eq!(
        editor.signature("fade(array<Light, 2>($"),
        "fn fade(«light: Light», at: vec3<f32>) -> f32"
    );
    assert!(editor.signature("_ = fade(l, cross(sum, $").starts_with("cross(vec3<T>, «vec3<T>»)"));
    assert_eq!(
        editor.signature("_ = Light(sum, $"),
        "Light(position: vec3<f32>, «color: vec3<f32>», range: f32)"
    );
    assert_eq!(
        editor.signature("_ = textureLoad(image, $"),
        "textureLoad(texture_depth_2d, «coordinate: vec2<i32 or u32>», level: i32 or u32)"
    );
    assert_eq!(editor.signature("if ($"), "");
}

#[test]
fn definitions_and_references() {
    let mut editor = editor();
    assert_eq!(editor.definition("inner.$color"), "a.wgsl:5 color");
    assert_eq!(editor.definition("$sum +="), "a.wgsl:22 sum");
    assert_eq!(editor.definition("= $distance"), "");
    assert_eq!(editor.references("$position: vec3f"), ["a.wgsl:4 position", "a.wgsl:16 position"]);
    assert_eq!(items(&editor.ask_at("documentHighlight", "var $i =")).len(), 5);

    let mut editor = modules();
    assert_eq!(editor.definition("= $hash"), "lib/noise.wesl:5 hash");
    assert_eq!(editor.definition("noise::$SCALE"), "lib/noise.wesl:3 SCALE");
    assert_eq!(editor.definition("lib::$noise::{"), "lib/noise.wesl:1 ");
    assert_eq!(
        editor.references("$Start(1u)"),
        [
            "lib/noise.wesl:2 Seed",
            "lib/noise.wesl:5 Seed",
            "main.wesl:1 Seed",
            "main.wesl:1 Start",
            "main.wesl:4 Start",
            "other.wesl:2 Seed"
        ]
    );
}

#[test]
fn rename_across_modules() {
    let mut editor = modules();
    assert_eq!(
        editor.rename("= $hash", "mix_up").unwrap(),
        [
            "fn mix_up(seed: Seed) -> u32 { return seed.value * PRIME; }",
            "import package::lib::noise::{mix_up, Seed as Start};",
            "_ = mix_up(Start(1u));",
            "fn twice() -> u32 { return noise::mix_up(noise::Seed(2)); }",
        ]
    );
    assert_eq!(
        editor.rename("$Start(1u)", "First").unwrap(),
        ["import package::lib::noise::{hash, Seed as First};", "_ = hash(First(1u));"]
    );
    assert!(editor.rename("= $hash", "main").unwrap_err().contains("would clash"));
}

#[test]
fn rename_refuses_a_clash_or_a_capture() {
    let mut editor = editor();
    assert_eq!(editor.rename("let $gap", "sum").unwrap().len(), 2);
    assert_eq!(
        editor.rename("const $SIDE", "AREA").unwrap_err(),
        "`AREA` would clash: `AREA` is declared twice"
    );
    // This would still compile, with another meaning.
    assert_eq!(
        editor.rename("var $i =", "AREA").unwrap_err(),
        "`AREA` would change what a name means at a.wgsl:23"
    );
    for refused in ["distance", "loop", "filter", "2x", "a b", ""] {
        assert!(editor.rename("fn $fade", refused).is_err(), "{refused}");
    }
    assert_eq!(
        editor.rename("= $distance", "d").unwrap_err(),
        "`distance` is part of the language"
    );
}

#[test]
fn rename_refuses_an_entry_point_that_the_project_names() {
    let mut editor = Editor::with(&[
        ("a.wgsl", "@fragment fn shade() {}"),
        ("relight.toml", "[[shader]]\nfiles = 'a.wgsl'\nentries = ['shade']"),
    ]);
    assert!(editor.rename("fn $shade", "tint").unwrap_err().contains("would break a job"));
}

#[test]
fn a_cycle_of_modules_is_still_navigable() {
    let mut editor = Editor::with(&[
        ("a.wesl", "import package::b::B;\nconst A = B;\nfn f() { let x = A; }"),
        ("b.wesl", "import package::a::A;\nconst B = A;"),
    ]);
    assert_eq!(editor.definition("= $B"), "b.wesl:2 B");
    assert_eq!(editor.hover("x = $A"), "const A");
    assert_eq!(editor.hints(), [""; 0]);
}

#[test]
fn overviews() {
    let mut editor = editor();
    assert_eq!(editor.outline(), "Light(position color range) SIDE AREA lights image fade main");
    assert_eq!(editor.folds(), [(1, 2), (3, 6), (15, 17), (21, 29), (23, 25)]);
    assert_eq!(
        editor.hints(),
        [
            "SIDE: abstract-int",
            "AREA: abstract-int",
            "gap: f32",
            "sum: vec3<f32>",
            "i: i32",
            "inner: ptr<storage, Light, read>",
            "later: f32"
        ]
    );
    let expected = [
        "Light struct.declaration",
        "light parameter",
        "range property",
        "AREA variable.readonly",
        "lights variable.static",
        "distance function.defaultLibrary",
        "must_use decorator.defaultLibrary",
        "return keyword",
        "1.0 number",
    ];
    has(&editor.tokens(), &expected, &[]);
    assert_eq!(modules().search("sc"), ["lib/noise.wesl:3 SCALE"]);
}

#[test]
fn what_a_condition_removes_is_dimmed() {
    let mut editor = Editor::with(&[
        ("a.wesl", "fn f() {\n    @if(FOG) let a = 1;\n    @else let b = 2;\n}"),
        ("relight.toml", "define = { FOG = false }\n[[shader]]\nfiles = 'a.wesl'"),
    ]);
    has(
        &editor.tokens(),
        &[" let a = 1; comment.inactive", "b variable.declaration"],
        &["1 number"],
    );
}

#[test]
fn quick_fixes() {
    let text = "struct S { width: u32 }\nfn f(s: S) -> f32 {\n    let h = 1h;\n    sqrt(2.0);\n    let w = s.widht\n    return s.width;\n}";
    let mut editor = Editor::with(&[("a.wgsl", text)]);
    assert_eq!(editor.fix("s.widht$"), "Add `;`");
    assert_eq!(editor.fix("s.w$idht"), "Change to `width`");
    assert_eq!(editor.fix("return s$.width"), "Convert to `f32`");
    assert_eq!(editor.fix("$sqrt"), "Drop the result");
    assert_eq!(editor.fix("$1h"), "Add `enable f16;`");
    editor.expect("a.wgsl", &[]);
    assert!(
        editor
            .text("a.wgsl")
            .ends_with("_ = sqrt(2.0);\n    let w = s.width;\n    return f32(s.width);\n}")
    );
}

#[test]
fn every_request_is_answered_wherever_the_text_is_cut() {
    editor().ask_at_each_cut();
    modules().ask_at_each_cut();
}
