//! One compiler, and edits that each change a literal in some function.

use std::ops::Range;

use anyhow::Result;
use relight::{Compiler, Options};

use crate::inputs::{Shader, generated};
use crate::{cold, median, summary, time};

/// How many places in each file are edited.
const PLACES: usize = 101;

/// The range of each function's body, found by matching braces outside line comments.
fn bodies(text: &str) -> Vec<Range<usize>> {
    let (mut bodies, mut depth, mut start, mut is_function) = (Vec::new(), 0, 0, false);
    for (offset, line) in code_lines(text) {
        is_function |= depth == 0
            && line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == "fn");
        for (index, brace) in line.match_indices(['{', '}']) {
            depth += if brace == "{" { 1 } else { -1 };
            match (brace, depth) {
                ("{", 1) => start = offset + index,
                ("}", 0) if std::mem::take(&mut is_function) => bodies.push(start..offset + index),
                _ => {}
            }
        }
    }
    bodies
}

pub fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        *offset += line.len();
        Some((*offset - line.len(), line.split("//").next().unwrap_or(line)))
    })
}

/// Where the last digit of each decimal literal inside a function is.
pub fn digits(text: &str, bodies: &[Range<usize>]) -> Vec<usize> {
    let mut places = Vec::new();
    for (mut offset, line) in code_lines(text) {
        for word in line.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_' && it != '.')
        {
            let number = &word
                [..word.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(word.len())];
            let is_literal =
                number.ends_with(|it: char| it.is_ascii_digit()) && !word.starts_with("0x");
            if is_literal && bodies.iter().any(|body| body.contains(&offset)) {
                places.push(offset + number.len() - 1);
            }
            offset += word.len();
        }
    }
    places
}

/// The median time of an edit and a compile, over the edits that change the module.
fn measure(text: &str) -> Result<Option<f64>> {
    let (mut compiler, options) = (Compiler::new(), Options::default());
    compiler.set_file("shader.wgsl", text);
    let mut last = compiler.compile("shader.wgsl", &options)?;
    let mut places = digits(text, &bodies(text));
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    let mut times = Vec::new();
    for place in places {
        let old = &text[place..=place];
        let mut result = None;
        let elapsed = time(|| {
            let edited = compiler.edit_file(
                "shader.wgsl",
                place..place + 1,
                if old == "1" { "2" } else { "1" },
            );
            result = edited.and_then(|()| compiler.compile("shader.wgsl", &options)).ok();
        });
        match result {
            Some(output) => {
                times.extend((!output.same_code(&last)).then_some(elapsed));
                last = output;
            }
            None => {
                compiler.edit_file("shader.wgsl", place..place + 1, old)?;
                last = compiler.compile("shader.wgsl", &options)?;
            }
        }
        if times.len() == PLACES {
            break;
        }
    }
    Ok((!times.is_empty()).then(|| median(times)))
}

pub fn report(shaders: &[Shader], runs: u32, each: bool) -> Result<()> {
    let generated = generated(500);
    let (mut large, mut modular, mut other, mut against_cold) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for shader in shaders.iter().chain([&generated]) {
        let (Shader { name, text }, is_generated) = (shader, std::ptr::eq(shader, &generated));
        let Some(edit) = measure(text)? else { continue };
        let (cold, theirs) = cold::measure(text, runs);
        if each || is_generated {
            println!(
                "{:>7} B  edit {edit:>7.1} us  cold {cold:>7.1} us  naga {theirs:>8.1} us {:>6.1}x  {name}",
                text.len(),
                theirs / edit
            );
        }
        let is_modular =
            text.len() >= 10_000 && bodies(text).iter().all(|body| body.len() <= text.len() / 4);
        let group = match (is_generated, is_modular) {
            (true, _) => &mut large,
            (_, true) => &mut modular,
            _ => &mut other,
        };
        group.push(theirs / edit);
        against_cold.push(cold / edit);
    }
    summary(&generated.name, &large);
    summary("10 KB and more, no function over a quarter", &modular);
    summary("the others", &other);
    summary("all, against relight's own cold compile", &against_cold);
    Ok(())
}
