//! Every option by name and as text: the one list behind the command line and `relight.toml`.

use std::str::FromStr;

use crate::{Denormals, Heap, HlslVersion, Language, Layout, Options, RegisterClass, Stage};

/// What a [`Setting`] takes. The text stands for the value in help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// `true` or `false`. On the command line, its name alone.
    Flag,
    /// One value, which replaces any earlier one.
    One(&'static str),
    /// Values that add up.
    Many(&'static str),
    /// Folders that add up.
    Folders,
}

#[derive(Clone, Copy)]
enum Apply {
    Flag(fn(Options, bool) -> Options),
    Text(fn(Options, &str) -> Result<Options, String>),
}

/// One of the [`Options`], under the name that it has on the command line and in `relight.toml`.
///
/// ```
/// use relight::{Options, Setting, Target};
///
/// let options = Setting::named("target-env").unwrap().apply(Options::default(), "vulkan1.3");
/// assert_eq!(options, Ok(Options::default().target(Target::Vulkan1_3)));
/// ```
#[derive(Clone, Copy)]
pub struct Setting {
    /// The long option without its dashes, which is also the key in a project.
    pub name: &'static str,
    /// The short option.
    pub letter: Option<char>,
    /// What it takes.
    pub takes: Takes,
    /// What it does, in a line.
    pub help: &'static str,
    apply: Apply,
}

impl Setting {
    /// Those of both languages, and then those of HLSL, each with a heading.
    pub const GROUPS: [(&'static str, &'static [Self]); 2] =
        [("Compiling", COMMON), ("HLSL", HLSL)];

    /// All of them.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        COMMON.iter().chain(HLSL)
    }

    /// The one of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|it| it.name == name)
    }

    /// Gives it a value.
    ///
    /// # Errors
    ///
    /// What was expected instead of `value`.
    pub fn apply(&self, options: Options, value: &str) -> Result<Options, String> {
        match self.apply {
            Apply::Flag(set) => {
                Ok(set(options, one_of(value, [("true", true), ("false", false)])?))
            }
            Apply::Text(set) => set(options, value),
        }
    }

    const fn short(self, letter: char) -> Self {
        Self { letter: Some(letter), ..self }
    }
}

const fn flag(
    name: &'static str,
    help: &'static str,
    set: fn(Options, bool) -> Options,
) -> Setting {
    Setting { name, letter: None, takes: Takes::Flag, help, apply: Apply::Flag(set) }
}

const fn text(
    name: &'static str,
    takes: Takes,
    help: &'static str,
    set: fn(Options, &str) -> Result<Options, String>,
) -> Setting {
    Setting { name, letter: None, takes, help, apply: Apply::Text(set) }
}

// Projects store these names, so none can ever be renamed or removed.
const COMMON: &[Setting] = &[
    text("lang", Takes::One("LANG"), "wgsl or hlsl [default: by the file's extension]", language),
    text(
        "include",
        Takes::Folders,
        "Add a folder to search for includes and imports",
        |it, path| Ok(it.include_dir(path)),
    )
    .short('I'),
    text(
        "confine",
        Takes::Folders,
        "Let includes and imports read only this folder and others so named [default: any]",
        |it, path| Ok(it.confine_to(path)),
    ),
    text(
        "define",
        Takes::Many("NAME[=VALUE]"),
        "Define a macro, or a feature for `@if`",
        |it, text| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            Ok(it.define(name, value))
        },
    )
    .short('D'),
    text(
        "entry",
        Takes::One("NAME"),
        "Compile only this entry point [default for HLSL: main]",
        |it, name| Ok(it.entry(name)),
    )
    .short('e'),
    text(
        "stage",
        Takes::One("STAGE"),
        "Compile only the entry points of this stage, or compile HLSL as this stage",
        |it, name| Ok(it.stage(one_of(name, Stage::ALL.iter().map(|&it| (it.name(), it)))?)),
    ),
    text("override", Takes::Many("NAME=VALUE"), "Fix an override, given by name or by id", fix),
    flag(
        "freeze-overrides",
        "Fix the other overrides at their defaults, and report pipeline-creation errors",
        Options::freeze_overrides,
    ),
    text(
        "target-env",
        Takes::One("TARGET"),
        "From vulkan1.0 to vulkan1.4, or vulkan1.1spirv1.4 [default: vulkan1.1]",
        |it, name| Ok(it.target(name.parse()?)),
    ),
    flag("unchecked", "Do not clamp indices or bound loops", Options::unchecked),
    text(
        "extension",
        Takes::Many("NAME"),
        "Allow this SPIR-V extension, or `KHR` for all of those, and no other [default: any]",
        |it, name| Ok(it.allow_extension(name)),
    ),
    flag("strip", "Leave names out of the module", Options::strip),
    flag("debug-info", "Embed the source, and the line of each instruction", Options::debug_info)
        .short('g'),
    text(
        "array-name",
        Takes::One("NAME"),
        "Name the array in a C header [default: after the file]",
        |it, name| Ok(it.array_name(name)),
    ),
    flag("flip-y", "Negate the Y of each vertex's position", Options::flip_y),
    flag("no-point-size", "Do not write a point size from WGSL's vertex shaders", |it, is_set| {
        Options { point_size: is_set.then_some(false), ..it }
    }),
    flag(
        "clamp-depth",
        "Clamp the depth that a fragment shader writes to the range 0 to 1",
        Options::clamp_depth,
    ),
];

const HLSL: &[Setting] = &[
    text(
        "hlsl-version",
        Takes::One("YEAR"),
        "2016, 2017, 2018, 2021 or 202x [default: 2021]",
        version,
    ),
    text(
        "shader-model",
        Takes::One("MAJOR.MINOR"),
        "What the macros say the shader model is [default: 6.8]",
        |it, text| pair(text).map(|(major, minor)| it.shader_model(major, minor)),
    ),
    flag("library", "Compile every function that has a `[shader]` attribute", Options::library),
    text(
        "rename-entry",
        Takes::One("NAME"),
        "Give the entry point this name in the module",
        |it, name| Ok(it.rename_entry(name)),
    ),
    flag(
        "16bit-types",
        "Make `half` 16 bits wide, and allow `int16_t` and its like",
        Options::types_of_16_bits,
    ),
    flag("row-major", "Store matrices row by row", Options::row_major),
    flag("column-major", "Store matrices column by column, which is the default", |it, is_set| {
        it.row_major(!is_set)
    }),
    flag(
        "row-major-byte-buffers",
        "Store matrices row by row in byte-address buffers",
        Options::row_major_byte_buffers,
    ),
    text(
        "layout",
        Takes::One("LAYOUT"),
        "How buffers are laid out: relaxed, gl, dx or scalar [default: relaxed]",
        layout,
    ),
    text(
        "shift",
        Takes::Many("CLASS[:SPACE]=N"),
        "Add to the registers of a class (b, s, t or u), in one space or in all, to get their bindings",
        shift,
    ),
    flag(
        "shift-automatic-bindings",
        "Shift the resources that have no register, too",
        Options::shift_automatic_bindings,
    ),
    text(
        "default-set",
        Takes::One("SET"),
        "The descriptor set of resources that name none [default: 0]",
        |it, text| Ok(it.default_set(text.parse().map_err(|_| "expected a whole number")?)),
    ),
    text(
        "bind",
        Takes::Many("WHAT=SET.BINDING"),
        "Bind a register such as `t3:0`, or `globals`, `resource-heap`, `sampler-heap` or `counter-heap`",
        bind,
    ),
    flag(
        "keep-unused-resources",
        "Declare resources even if they are not used",
        Options::keep_unused_resources,
    ),
    flag(
        "flatten-resource-arrays",
        "Give each element of an array of resources a binding of its own",
        Options::flatten_resource_arrays,
    ),
    flag(
        "unknown-image-formats",
        "Give writable textures no format unless they name one",
        Options::unknown_image_formats,
    ),
    flag(
        "alphabetical-locations",
        "Give out locations in the order of the semantics",
        Options::alphabetical_locations,
    ),
    flag(
        "reciprocal-w",
        "Give the `w` of a pixel's position as Direct3D does",
        Options::reciprocal_w,
    ),
    flag(
        "zero-based-vertex",
        "Leave the base vertex out of `SV_VertexID`",
        Options::zero_based_vertex,
    ),
    flag(
        "zero-based-instance",
        "Leave the first instance out of `SV_InstanceID`",
        Options::zero_based_instance,
    ),
    flag(
        "strict-floats",
        "Treat everything as `precise`, and keep infinities, NaNs and signed zeros",
        Options::strict_floats,
    ),
    text(
        "denormals",
        Takes::One("MODE"),
        "What becomes of denormal floats: any, preserve or ftz [default: any]",
        denormals,
    ),
    flag(
        "maximal-reconvergence",
        "Keep the lanes of a wave together wherever the device can",
        Options::maximal_reconvergence,
    ),
];

pub(crate) fn one_of<T>(
    text: &str,
    choices: impl IntoIterator<Item = (&'static str, T)> + Clone,
) -> Result<T, String> {
    choices.clone().into_iter().find(|it| it.0 == text).map(|it| it.1).ok_or_else(|| {
        let names: Vec<_> = choices.into_iter().map(|it| it.0).collect();
        format!("expected one of {}", names.join(", "))
    })
}

fn language(options: Options, text: &str) -> Result<Options, String> {
    Ok(options.language(one_of(text, [("wgsl", Language::Wgsl), ("hlsl", Language::Hlsl)])?))
}

fn fix(options: Options, text: &str) -> Result<Options, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.parse::<f64>().or_else(|_| value.parse::<bool>().map(f64::from));
    Ok(options.override_value(name, value.map_err(|_| "expected a number, `true` or `false`")?))
}

fn version(options: Options, text: &str) -> Result<Options, String> {
    use HlslVersion::{V202x, V2016, V2017, V2018, V2021};
    let choices =
        [("2016", V2016), ("2017", V2017), ("2018", V2018), ("2021", V2021), ("202x", V202x)];
    Ok(options.hlsl_version(one_of(text, choices)?))
}

fn layout(options: Options, text: &str) -> Result<Options, String> {
    use Layout::{Dx, Gl, Relaxed, Scalar};
    let choices = [("relaxed", Relaxed), ("gl", Gl), ("dx", Dx), ("scalar", Scalar)];
    Ok(options.layout(one_of(text, choices)?))
}

fn denormals(options: Options, text: &str) -> Result<Options, String> {
    use Denormals::{Any, Flush, Preserve};
    Ok(options.denormals(one_of(text, [("any", Any), ("preserve", Preserve), ("ftz", Flush)])?))
}

fn pair<T: FromStr>(text: &str) -> Result<(T, T), String> {
    let numbers = text.split_once('.').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    Ok(numbers.ok_or("expected two numbers with a dot between them")?)
}

/// A register's class, and the rest of the text.
fn class(text: &str) -> Option<(RegisterClass, &str)> {
    Some((RegisterClass::from_letter(text.chars().next()?)?, &text[1..]))
}

fn shift(options: Options, text: &str) -> Result<Options, String> {
    let parse = || {
        let (class, rest) = class(text)?;
        let (space, by) = rest.split_once('=')?;
        let space = match space {
            "" | ":all" => None,
            _ => Some(space.strip_prefix(':')?.parse().ok()?),
        };
        Some(options.shift(class, space, by.parse().ok()?))
    };
    Ok(parse().ok_or("expected a shift such as `t=100` or `t:1=100`")?)
}

fn bind(options: Options, text: &str) -> Result<Options, String> {
    let (what, to) = text.split_once('=').unwrap_or((text, ""));
    let (set, binding) = pair(to)?;
    let register = || {
        let (class, rest) = class(what)?;
        let (number, space) = rest.split_once(':').unwrap_or((rest, "0"));
        Some((class, number.parse().ok()?, space.parse().ok()?))
    };
    Ok(match what {
        "globals" => options.bind_globals(set, binding),
        "resource-heap" => options.bind_heap(Heap::Resources, set, binding),
        "sampler-heap" => options.bind_heap(Heap::Samplers, set, binding),
        "counter-heap" => options.bind_heap(Heap::Counters, set, binding),
        _ => {
            let expected = "expected a register such as `t3:0`, `globals` or a heap";
            options.bind_register(register().ok_or(expected)?, set, binding)
        }
    })
}
