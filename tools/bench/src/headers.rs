//! A change to a literal in a header, until every module of its project is new.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use relight::{Compiler, HlslVersion, Options, Output, Stage};

use crate::edit::digits;
use crate::inputs::{HlslCase, HlslSuite};
use crate::{median, summary, time};

/// A header counts if at least this many cases include it.
const MIN_USERS: usize = 4;

fn options(case: &HlslCase) -> Option<Options> {
    let has = |flag: &str| case.args.iter().any(|it| it == flag);
    let options = Options::default()
        .entry(&case.entry)
        .stage(Stage::from_name(&case.stage)?)
        .hlsl_version(if has("2018") { HlslVersion::V2018 } else { HlslVersion::V2021 })
        .types_of_16_bits(has("-enable-16bit-types"));
    let options = case.includes.iter().fold(options, Options::include_dir);
    Some(case.defines.iter().fold(options, |options, (name, value)| options.define(name, value)))
}

fn build(compiler: &Compiler, jobs: &[(&str, Options)]) -> Option<Vec<Output>> {
    jobs.iter().map(|(path, options)| compiler.compile(path, options).ok()).collect()
}

pub fn report(suite: &HlslSuite, runs: u32) -> Result<()> {
    let (mut users, compiler) = (BTreeMap::<PathBuf, Vec<_>>::new(), suite.compiler());
    for (case, options) in suite.cases.iter().filter_map(|it| Some((it, options(it)?))) {
        for header in compiler.compile(&case.main, &options).iter().flat_map(|it| &it.files()[1..])
        {
            users.entry(header.clone()).or_default().push((case.main.as_str(), options.clone()));
        }
    }
    let mut ratios = Vec::new();
    for (header, jobs) in users.iter().filter(|it| it.1.len() >= MIN_USERS) {
        let (text, mut compiler) = (&suite.files[header], suite.compiler());
        let Some(built) = build(&compiler, jobs) else { continue };
        // What is indented is inside a function, unless it is a field or a macro's line.
        let mut places = digits(text, std::slice::from_ref(&(0..text.len())));
        places.retain(|&at| {
            text[..at].rsplit('\n').next().is_some_and(|line| {
                line.starts_with([' ', '\t']) && line.contains(['=', '(']) && !line.contains('#')
            })
        });
        fastrand::Rng::with_seed(1).shuffle(&mut places);
        let mut times = Vec::new();
        for place in places.into_iter().take(4 * runs as usize) {
            let (old, mut outputs) = (&text[place..=place], None);
            let elapsed = time(|| {
                let edited = compiler.edit_file(
                    header,
                    place..place + 1,
                    if old == "1" { "2" } else { "1" },
                );
                outputs = edited.ok().and_then(|()| build(&compiler, jobs));
            });
            let has_changed =
                outputs.is_some_and(|it| it.iter().zip(&built).any(|(a, b)| !a.same_code(b)));
            times.extend(has_changed.then_some(elapsed));
            compiler.edit_file(header, place..place + 1, old)?;
            build(&compiler, jobs);
        }
        if !times.is_empty() {
            let cold = median((0..3).map(|_| time(|| build(&suite.compiler(), jobs))).collect());
            ratios.push(cold / median(times));
        }
    }
    summary("headers that four or more cases include", &ratios);
    Ok(())
}
