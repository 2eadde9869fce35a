//! The options that only HLSL has.

use clap::Args;
use relight::{Denormals, Heap, HlslVersion, Layout, Options, RegisterClass};

#[derive(Args)]
#[command(next_help_heading = "HLSL")]
pub struct HlslArguments {
    /// 2016, 2017, 2018, 2021 or 202x
    #[arg(long, default_value = "2021", value_name = "YEAR", value_parser = version)]
    hlsl_version: HlslVersion,
    /// What the macros say the shader model is
    #[arg(long, default_value = "6.8", value_name = "MAJOR.MINOR", value_parser = pair::<u8>)]
    shader_model: (u8, u8),
    /// Compile every function that has a `[shader]` attribute
    #[arg(long)]
    library: bool,
    /// Give the entry point this name in the module
    #[arg(long, value_name = "NAME")]
    rename_entry: Option<String>,
    /// Make `half` 16 bits wide, and allow `int16_t` and its like
    #[arg(long = "16bit-types")]
    types_of_16_bits: bool,
    /// Store matrices row by row
    #[arg(long, overrides_with = "column_major")]
    row_major: bool,
    /// Store matrices column by column, which is the default
    #[arg(long)]
    column_major: bool,
    /// Store matrices row by row in byte-address buffers
    #[arg(long)]
    row_major_byte_buffers: bool,
    /// How buffers are laid out: relaxed, gl, dx or scalar
    #[arg(long, default_value = "relaxed", value_parser = layout)]
    layout: Layout,
    /// Add to the registers of a class (b, s, t or u), in one space or in all, to get their bindings
    #[arg(long = "shift", value_name = "CLASS[:SPACE]=N", value_parser = shift)]
    shifts: Vec<(RegisterClass, Option<u32>, u32)>,
    /// Shift the resources that have no register, too
    #[arg(long)]
    shift_automatic_bindings: bool,
    /// The descriptor set of resources that name none
    #[arg(long, default_value_t, value_name = "SET")]
    default_set: u32,
    /// Bind a register such as `t3:0`, or `globals`, `resource-heap`, `sampler-heap` or `counter-heap`
    #[arg(long = "bind", value_name = "WHAT=SET.BINDING", value_parser = binding)]
    bindings: Vec<(Bound, (u32, u32))>,
    /// Declare resources even if they are not used
    #[arg(long)]
    keep_unused_resources: bool,
    /// Give each element of an array of resources a binding of its own
    #[arg(long)]
    flatten_resource_arrays: bool,
    /// Give writable textures no format unless they name one
    #[arg(long)]
    unknown_image_formats: bool,
    /// Give out locations in the order of the semantics
    #[arg(long)]
    alphabetical_locations: bool,
    /// Give the `w` of a pixel's position as Direct3D does
    #[arg(long)]
    reciprocal_w: bool,
    /// Leave the base vertex out of `SV_VertexID`
    #[arg(long)]
    zero_based_vertex: bool,
    /// Leave the first instance out of `SV_InstanceID`
    #[arg(long)]
    zero_based_instance: bool,
    /// Treat everything as `precise`, and keep infinities, NaNs and signed zeros
    #[arg(long)]
    strict_floats: bool,
    /// What becomes of denormal floats: any, preserve or ftz
    #[arg(long, default_value = "any", value_name = "MODE", value_parser = denormals)]
    denormals: Denormals,
    /// Keep the lanes of a wave together wherever the device can
    #[arg(long)]
    maximal_reconvergence: bool,
}

#[derive(Clone, Copy)]
enum Bound {
    Register(RegisterClass, u32, u32),
    Globals,
    Heap(Heap),
}

fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|it| it.0).collect::<Vec<_>>().join(", ");
    choices
        .iter()
        .find(|it| it.0 == text)
        .map(|it| it.1)
        .ok_or_else(|| format!("expected one of {}", names()))
}

fn version(text: &str) -> Result<HlslVersion, String> {
    use HlslVersion as V;
    one_of(
        text,
        &[
            ("2016", V::V2016),
            ("2017", V::V2017),
            ("2018", V::V2018),
            ("2021", V::V2021),
            ("202x", V::V202x),
        ],
    )
}

fn layout(text: &str) -> Result<Layout, String> {
    one_of(
        text,
        &[
            ("relaxed", Layout::Relaxed),
            ("gl", Layout::Gl),
            ("dx", Layout::Dx),
            ("scalar", Layout::Scalar),
        ],
    )
}

fn denormals(text: &str) -> Result<Denormals, String> {
    one_of(
        text,
        &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::Flush)],
    )
}

fn pair<T: std::str::FromStr>(text: &str) -> Result<(T, T), &'static str> {
    let parse = || text.split_once('.').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    parse().ok_or("expected two numbers with a dot between them")
}

/// A register's class, and the rest of the text.
fn class(text: &str) -> Option<(RegisterClass, &str)> {
    Some((RegisterClass::from_letter(text.chars().next()?)?, &text[1..]))
}

fn shift(text: &str) -> Result<(RegisterClass, Option<u32>, u32), &'static str> {
    let parse = || {
        let (class, rest) = class(text)?;
        let (space, by) = rest.split_once('=')?;
        let space = if matches!(space, "" | ":all") {
            None
        } else {
            Some(space.strip_prefix(':')?.parse().ok()?)
        };
        Some((class, space, by.parse().ok()?))
    };
    parse().ok_or("expected a shift such as `t=100` or `t:1=100`")
}

fn binding(text: &str) -> Result<(Bound, (u32, u32)), &'static str> {
    let register = |text| {
        let (class, rest) = class(text)?;
        let (number, space) = rest.split_once(':').unwrap_or((rest, "0"));
        Some(Bound::Register(class, number.parse().ok()?, space.parse().ok()?))
    };
    let (what, to) = text.split_once('=').unwrap_or((text, ""));
    let what = match what {
        "globals" => Bound::Globals,
        "resource-heap" => Bound::Heap(Heap::Resources),
        "sampler-heap" => Bound::Heap(Heap::Samplers),
        "counter-heap" => Bound::Heap(Heap::Counters),
        _ => register(what).ok_or("expected a register such as `t3:0`, `globals` or a heap")?,
    };
    Ok((what, pair(to)?))
}

impl HlslArguments {
    pub fn options(&self) -> Options {
        let options = Options::default()
            .shader_model(self.shader_model.0, self.shader_model.1)
            .hlsl_version(self.hlsl_version)
            .library(self.library)
            .types_of_16_bits(self.types_of_16_bits)
            .row_major(self.row_major)
            .row_major_byte_buffers(self.row_major_byte_buffers)
            .layout(self.layout)
            .shift_automatic_bindings(self.shift_automatic_bindings)
            .default_set(self.default_set)
            .keep_unused_resources(self.keep_unused_resources)
            .flatten_resource_arrays(self.flatten_resource_arrays)
            .unknown_image_formats(self.unknown_image_formats)
            .alphabetical_locations(self.alphabetical_locations)
            .reciprocal_w(self.reciprocal_w)
            .zero_based_vertex(self.zero_based_vertex)
            .zero_based_instance(self.zero_based_instance)
            .strict_floats(self.strict_floats)
            .denormals(self.denormals)
            .maximal_reconvergence(self.maximal_reconvergence);
        let options = self.rename_entry.iter().fold(options, Options::rename_entry);
        let options = self
            .shifts
            .iter()
            .fold(options, |options, &(class, space, by)| options.shift(class, space, by));
        self.bindings.iter().fold(options, |options, &(what, (set, binding))| match what {
            Bound::Register(class, number, space) => {
                options.bind_register((class, number, space), set, binding)
            }
            Bound::Globals => options.bind_globals(set, binding),
            Bound::Heap(heap) => options.bind_heap(heap, set, binding),
        })
    }
}
