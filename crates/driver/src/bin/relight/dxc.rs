//! Translates DXC's arguments to those of `relight compile`.

use std::path::Path;

use crate::{Failure, Status};

/// DXC's flag, and ours with `{0}` and so on for the values that follow it. DXC also lets the first
/// value be joined to the flag.
const FLAGS: &[(&str, &str)] = &[
    ("D", "-D={0}"),
    ("E", "--entry={0}"),
    ("I", "-I={0}"),
    ("HV", "--hlsl-version={0}"),
    ("MF", "--depfile={0}"),
    ("WX", "--warnings=error"),
    ("Vn", "--array-name={0}"),
    ("Zi", "-g"),
    ("Zpc", "--column-major"),
    ("Zpr", "--row-major"),
    ("Gis", "--strict-floats"),
    ("auto-binding-space", "--default-set={0}"),
    ("denorm", "--denormals={0}"),
    ("enable-16bit-types", "--16bit-types"),
    ("no-warnings", "--warnings=hide"),
    ("fspv-enable-maximal-reconvergence", "--maximal-reconvergence"),
    ("fspv-entrypoint-name", "--rename-entry={0}"),
    ("fspv-extension", "--extension={0}"),
    ("fspv-flatten-resource-arrays", "--flatten-resource-arrays"),
    ("fspv-preserve-bindings", "--keep-unused-resources"),
    ("fspv-target-env", "--target-env={0}"),
    ("fspv-use-legacy-buffer-matrix-order", "--row-major-byte-buffers"),
    ("fspv-use-unknown-image-format", "--unknown-image-formats"),
    ("fvk-auto-shift-bindings", "--shift-automatic-bindings"),
    ("fvk-b-shift", "--shift=b:{1}={0}"),
    ("fvk-s-shift", "--shift=s:{1}={0}"),
    ("fvk-t-shift", "--shift=t:{1}={0}"),
    ("fvk-u-shift", "--shift=u:{1}={0}"),
    ("fvk-bind-counter-heap", "--bind=counter-heap={1}.{0}"),
    ("fvk-bind-globals", "--bind=globals={1}.{0}"),
    ("fvk-bind-register", "--bind={0}:{1}={3}.{2}"),
    ("fvk-bind-resource-heap", "--bind=resource-heap={1}.{0}"),
    ("fvk-bind-sampler-heap", "--bind=sampler-heap={1}.{0}"),
    ("fvk-invert-y", "--flip-y"),
    ("fvk-stage-io-order=alpha", "--alphabetical-locations"),
    ("fvk-support-nonzero-base-instance", "--zero-based-instance"),
    ("fvk-support-nonzero-base-vertex", "--zero-based-vertex"),
    ("fvk-use-dx-layout", "--layout=dx"),
    ("fvk-use-dx-position-w", "--reciprocal-w"),
    ("fvk-use-gl-layout", "--layout=gl"),
    ("fvk-use-scalar-layout", "--layout=scalar"),
    ("vkbr", "--bind={0}:{1}={3}.{2}"),
];

/// What a flag means to us.
#[derive(Clone, Copy)]
enum Meaning {
    /// One of our options, as in [`FLAGS`].
    Option(&'static str),
    Profile,
    /// A file of this kind.
    Output(&'static str),
    DepfileBesideInput,
    Spirv,
    /// It takes a value, and changes nothing that runs.
    Ignored,
}

/// The flags that are not simply one of our options.
const OTHER_FLAGS: &[(&str, Meaning)] = &[
    ("T", Meaning::Profile),
    ("Fo", Meaning::Output("spv")),
    ("Fc", Meaning::Output("spvasm")),
    ("Fh", Meaning::Output("c-bytes")),
    ("MD", Meaning::DepfileBesideInput),
    ("spirv", Meaning::Spirv),
    ("Fd", Meaning::Ignored),
    ("fspv-debug", Meaning::Ignored),
    ("force-rootsig-ver", Meaning::Ignored),
    ("rootsig-define", Meaning::Ignored),
];

impl Meaning {
    fn value_count(self) -> usize {
        match self {
            Self::Option(ours) => ours.matches('{').count(),
            Self::Profile | Self::Output(_) | Self::Ignored => 1,
            Self::DepfileBesideInput | Self::Spirv => 0,
        }
    }
}

/// Flags that leave the meaning of the module alone: of optimization, validation, debugging and
/// Direct3D's containers. Warnings' names are left out too.
const WITHOUT_EFFECT: &str = "O O0 O1 O2 O3 Od Zs Zss Zsb Vd Gec Ges Gfa Gfp nologo fcgl Qembed_debug Qstrip_debug \
    Qstrip_priv Qstrip_reflect Qstrip_rootsignature Qstrip_reflect_from_dxil Qkeep_reflect_in_dxil \
    Qpdb_in_private Qsource_in_debug_module all-resources-bound all_resources_bound res-may-alias \
    ffinite-math-only fno-finite-math-only fspv-preserve-interface fspv-reduce-load-size fspv-reflect \
    fspv-fix-func-call-arguments fvk-stage-io-order=decl";

const STAGES: [(&str, &str); 9] = [
    ("vs", "--stage=vertex"),
    ("ps", "--stage=fragment"),
    ("cs", "--stage=compute"),
    ("hs", "--stage=tess-control"),
    ("ds", "--stage=tess-eval"),
    ("gs", "--stage=geometry"),
    ("as", "--stage=task"),
    ("ms", "--stage=mesh"),
    ("lib", "--library"),
];

/// DXC's users see a flag that we lack as they would a feature that we lack.
fn unsupported(message: String) -> Failure {
    Failure::Message(Status::Shader, message)
}

/// Replaces each `@file` with the arguments in it. Quotes group them, and backslashes are plain.
fn expand(arguments: &[String]) -> Result<Vec<String>, Failure> {
    let mut all = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            all.push(argument.clone());
            continue;
        };
        let bytes = std::fs::read(path)
            .map_err(|error| Failure::usage(format!("cannot read {path}: {error}")))?;
        let mut is_quoted = false;
        let separates = |character: char| {
            is_quoted ^= character == '"';
            !is_quoted && character.is_whitespace()
        };
        all.extend(
            relight::decode(&bytes)
                .split(separates)
                .filter(|it| !it.is_empty())
                .map(|it| it.replace('"', "")),
        );
    }
    Ok(all)
}

/// What a flag means, and its values.
fn read_flag(
    flag: &str,
    rest: &mut impl Iterator<Item = String>,
) -> Result<Option<(Meaning, Vec<String>)>, Failure> {
    let all = FLAGS
        .iter()
        .map(|&(name, ours)| (name, Meaning::Option(ours)))
        .chain(OTHER_FLAGS.iter().copied());
    let fits = |&(name, meaning): &(&str, Meaning)| {
        flag == name || flag.starts_with(name) && meaning.value_count() == 1
    };
    let Some((name, meaning)) = all.filter(fits).max_by_key(|it| it.0.len()) else {
        return Ok(None);
    };
    let joined = Some(&flag[name.len()..])
        .filter(|it| !it.is_empty())
        .map(|it| it.strip_prefix(['=', ' ']).unwrap_or(it).to_owned());
    let values: Vec<_> = joined.into_iter().chain(rest).take(meaning.value_count()).collect();
    if values.len() < meaning.value_count() {
        return Err(Failure::usage(format!("`-{name}` is missing a value")));
    }
    Ok(Some((meaning, values)))
}

fn filled(ours: &str, values: &[String]) -> String {
    (0..).zip(values).fold(ours.to_owned(), |text, (index, value)| {
        text.replacen(&format!("{{{index}}}"), value, 1)
    })
}

/// The flag that an argument is. A slash starts one too, unless it starts the path of a file.
fn as_flag(argument: &str) -> Option<&str> {
    let path = Path::new(argument);
    let is_path =
        || path.parent().is_some_and(|it| it.parent().is_some() && it.is_dir()) || path.exists();
    (argument.strip_prefix("--").or(argument.strip_prefix('-')))
        .or_else(|| argument.strip_prefix('/').filter(|_| !is_path()))
}

/// The options that a profile such as `ps_6_0` stands for.
fn profile_options(profile: &str) -> Option<[String; 2]> {
    let mut parts = profile.split('_');
    let (kind, major, minor) = (parts.next()?, parts.next()?, parts.next()?);
    let stage = STAGES.iter().find(|it| it.0 == kind)?.1;
    Some([stage.to_owned(), format!("--shader-model={major}.{}", minor.replace('x', "8"))])
}

/// What to print, if the arguments ask for the version or for help.
pub fn answer(arguments: &[String]) -> Option<String> {
    let [only] = arguments else { return None };
    let version = format!("relight {}\n", env!("CARGO_PKG_VERSION"));
    match as_flag(only)? {
        "version" => Some(version),
        "help" | "h" | "?" => {
            let names = OTHER_FLAGS.iter().map(|it| it.0).chain(FLAGS.iter().map(|it| it.0));
            let flags: String = names.map(|it| format!("  -{it}\n")).collect();
            Some(format!(
                "{version}Usage: relight dxc -spirv -T PROFILE [-E ENTRY] FILE [-Fo PATH]\n\n\
                 It takes these of DXC's flags, and those for optimizing, stripping and warnings:\n\
                 {flags}"
            ))
        }
        _ => None,
    }
}

/// The arguments of `relight compile`, once for each output.
pub fn translate(arguments: &[String]) -> Result<Vec<Vec<String>>, Failure> {
    let mut rest = expand(arguments)?.into_iter();
    let mut common = vec!["relight dxc".to_owned(), "--lang=hlsl".to_owned()];
    let (mut files, mut outputs) = (Vec::new(), Vec::new());
    let (mut profile, mut is_spirv, mut wants_depfile) = (None, false, false);
    while let Some(argument) = rest.next() {
        let Some(flag) = as_flag(&argument) else {
            files.push(argument);
            continue;
        };
        if WITHOUT_EFFECT.split(' ').any(|it| it == flag) || flag.starts_with('W') && flag != "WX" {
            continue;
        }
        let (meaning, mut values) = read_flag(flag, &mut rest)?
            .ok_or_else(|| unsupported(format!("relight does not support DXC's `{argument}`")))?;
        match meaning {
            Meaning::Option(ours) => common.push(filled(ours, &values)),
            Meaning::Profile => profile = values.pop(),
            Meaning::Output(kind) => {
                outputs.retain(|&(earlier, _)| earlier != kind);
                outputs.push((kind, values.concat()));
            }
            Meaning::DepfileBesideInput => wants_depfile = true,
            Meaning::Spirv => is_spirv = true,
            Meaning::Ignored => {}
        }
    }
    if !is_spirv {
        return Err(unsupported(
            "relight writes only SPIR-V, so `-spirv` must be given".to_owned(),
        ));
    }
    let profile =
        profile.ok_or_else(|| Failure::usage("a profile must be given, as in `-T ps_6_0`"))?;
    common.extend(profile_options(&profile).ok_or_else(|| {
        unsupported(format!("`{profile}` is not a profile that relight supports"))
    })?);
    let [file] = &files[..] else {
        let found = if files.is_empty() { "none".to_owned() } else { files.join(", ") };
        return Err(Failure::usage(format!("exactly one input file must be given; found {found}")));
    };
    if outputs.is_empty() {
        outputs.push(("spvasm", "-".to_owned()));
    }
    if outputs.iter().any(|it| it.0 == "c-bytes") {
        let entry =
            common.iter().rev().find_map(|it| it.strip_prefix("--entry=")).unwrap_or("main");
        // Before any `-Vn`, which then replaces it.
        common.insert(1, format!("--array-name=g_{entry}"));
    }
    // Ninja wants the module to be the first target in a depfile.
    outputs.sort_by_key(|it| it.0 != "spv");
    if wants_depfile && !common.iter().any(|it| it.starts_with("--depfile=")) {
        common.push(format!("--depfile={}", Path::new(file).with_extension("d").display()));
    }
    let run = |(kind, path): (&str, String)| {
        let own =
            [format!("--emit={kind}"), format!("--output={path}"), "--".to_owned(), file.clone()];
        common.iter().cloned().chain(own).collect()
    };
    Ok(outputs.into_iter().map(run).collect())
}
