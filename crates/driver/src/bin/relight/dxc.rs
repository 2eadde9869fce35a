//! Translates DXC's arguments to those of `relight compile`.

use std::path::Path;

use crate::Status;

/// DXC's flag, and ours with `{0}` and so on for the values that follow it. DXC also lets the first
/// value be joined to the flag.
const FLAGS: &[(&str, &str)] = &[
    ("D", "-D={0}"),
    ("E", "--entry={0}"),
    ("I", "-I={0}"),
    ("HV", "--hlsl-version={0}"),
    ("MF", "--depfile={0}"),
    ("WX", "--warnings=error"),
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
    // These are read again below.
    ("T", "T{0}"),
    ("Fo", "O{0}"),
    ("Fc", "C{0}"),
    ("MD", "M"),
    ("spirv", "S"),
    // Debugging and root signatures, which take a value and change nothing that runs.
    ("Fd", "-{0}"),
    ("fspv-debug", "-{0}"),
    ("force-rootsig-ver", "-{0}"),
    ("rootsig-define", "-{0}"),
];

/// Flags that leave the meaning of the module alone: of optimization, validation, debugging and
/// Direct3D's containers. Warnings' names are left out too.
const WITHOUT_EFFECT: &str = "O O0 O1 O2 O3 Od Zi Zs Zss Zsb Vd Gec Ges Gfa Gfp nologo fcgl Qembed_debug Qstrip_debug \
    Qstrip_priv Qstrip_reflect Qstrip_rootsignature all-resources-bound all_resources_bound res-may-alias \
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

type Failure = (Status, String);

fn usage(message: impl Into<String>) -> Failure {
    (Status::UsageOrIo, message.into())
}

/// Replaces each `@file` with the arguments in it. Quotes group them, and backslashes are plain.
fn expand(arguments: &[String]) -> Result<Vec<String>, Failure> {
    let mut all = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            all.push(argument.clone());
            continue;
        };
        let bytes =
            std::fs::read(path).map_err(|error| usage(format!("cannot read {path}: {error}")))?;
        let mut is_quoted = false;
        let separates = |character: char| {
            is_quoted ^= character == '"';
            !is_quoted && character.is_whitespace()
        };
        all.extend(
            encoding_rs::UTF_8
                .decode(&bytes)
                .0
                .split(separates)
                .filter(|it| !it.is_empty())
                .map(|it| it.replace('"', "")),
        );
    }
    Ok(all)
}

/// Our spelling of a flag, with its values filled in.
fn translate_flag(
    flag: &str,
    rest: &mut impl Iterator<Item = String>,
) -> Result<Option<String>, Failure> {
    let fits = |&&(name, ours): &&(&str, &str)| {
        flag == name || flag.starts_with(name) && ours.contains("{0}") && !ours.contains("{1}")
    };
    let Some(&(name, ours)) = FLAGS.iter().filter(fits).max_by_key(|it| it.0.len()) else {
        return Ok(None);
    };
    let joined = Some(&flag[name.len()..])
        .filter(|it| !it.is_empty())
        .map(|it| it.strip_prefix('=').unwrap_or(it).to_owned());
    let count = ours.matches('{').count();
    let values: Vec<_> = joined.into_iter().chain(rest).take(count).collect();
    if values.len() < count {
        return Err(usage(format!("`-{name}` is missing a value")));
    }
    // What goes nowhere is a lone dash.
    Ok(Some(if ours == "-{0}" {
        "-".to_owned()
    } else {
        (0..).zip(&values).fold(ours.to_owned(), |text, (index, value)| {
            text.replacen(&format!("{{{index}}}"), value, 1)
        })
    }))
}

/// The arguments of `relight compile`, once for each output.
pub fn translate(arguments: &[String]) -> Result<Vec<Vec<String>>, Failure> {
    let mut rest = expand(arguments)?.into_iter();
    let (mut common, mut files, mut outputs) =
        (vec!["relight dxc".to_owned(), "--lang=hlsl".to_owned()], Vec::new(), Vec::new());
    let (mut profile, mut is_spirv, mut wants_depfile) = (None, false, false);
    while let Some(argument) = rest.next() {
        // A slash starts a flag too, unless it starts the path of a file.
        let is_path = || {
            Path::new(&argument).parent().is_some_and(|it| it.parent().is_some() && it.is_dir())
                || Path::new(&argument).exists()
        };
        let Some(flag) = argument
            .strip_prefix("--")
            .or(argument.strip_prefix('-'))
            .or(argument.strip_prefix('/').filter(|_| !is_path()))
        else {
            files.push(argument);
            continue;
        };
        if WITHOUT_EFFECT.split(' ').any(|it| it == flag) || flag.starts_with('W') && flag != "WX" {
            continue;
        }
        let unsupported =
            || (Status::Shader, format!("relight does not support DXC's `{argument}`"));
        let ours = translate_flag(flag, &mut rest)?.ok_or_else(unsupported)?;
        match ours.split_at(1) {
            ("-", "") => {}
            ("T", name) => profile = Some(name.to_owned()),
            ("O", path) => outputs.insert(0, ("spv", path.to_owned())),
            ("C", path) => outputs.push(("spvasm", path.to_owned())),
            ("M", _) => wants_depfile = true,
            ("S", _) => is_spirv = true,
            _ => common.push(ours),
        }
    }
    if !is_spirv {
        return Err((
            Status::Shader,
            "relight writes only SPIR-V, so `-spirv` must be given".to_owned(),
        ));
    }
    let profile = profile.ok_or_else(|| usage("a profile must be given, as in `-T ps_6_0`"))?;
    let mut parts = profile.split('_');
    let stage = parts.next().and_then(|kind| STAGES.iter().find(|it| it.0 == kind));
    let (Some(stage), Some(major), Some(minor)) = (stage, parts.next(), parts.next()) else {
        return Err((
            Status::Shader,
            format!("`{profile}` is not a profile that relight supports"),
        ));
    };
    common.extend([
        stage.1.to_owned(),
        format!("--shader-model={major}.{}", minor.replace('x', "8")),
    ]);
    let [file] = &files[..] else { return Err(usage("exactly one input file must be given")) };
    if outputs.is_empty() {
        outputs.push(("spvasm", "-".to_owned()));
    }
    if wants_depfile && !common.iter().any(|it| it.starts_with("--depfile=")) {
        common.push(format!("--depfile={}", Path::new(file).with_extension("d").display()));
    }
    let run = |(index, (emit, path)): (usize, (&str, String))| {
        let kept = common.iter().filter(|it| index == 0 || !it.starts_with("--depfile=")).cloned();
        let quiet = (index > 0).then(|| "--warnings=hide".to_owned());
        kept.chain(quiet)
            .chain([
                format!("--emit={emit}"),
                format!("--output={path}"),
                "--".to_owned(),
                file.clone(),
            ])
            .collect()
    };
    Ok(outputs.into_iter().enumerate().map(run).collect())
}
