//! A fresh compiler for every compile.

use relight::{Compiler, Error, Options, Output};

use crate::inputs::Shader;
use crate::{in_turns, peer, summary};

/// The upper end of each size band, in kilobytes.
const BANDS: [usize; 6] = [2, 5, 10, 30, 100, usize::MAX];

pub fn compile(text: &str) -> Result<Output, Error> {
    let mut compiler = Compiler::new();
    compiler.set_file("shader.wgsl", text);
    compiler.compile("shader.wgsl", &Options::default())
}

/// The median times of relight and of naga.
pub fn measure(text: &str, runs: u32) -> (f64, f64) {
    in_turns(runs, || compile(text), || peer::compile(text))
}

pub fn report(shaders: &[Shader], runs: u32, each: bool) {
    let mut bands = BANDS.map(|_| Vec::new());
    for Shader { name, text } in shaders {
        let (ours, theirs) = measure(text, runs);
        if each {
            println!(
                "{:>7} B {ours:>8.1} us {theirs:>8.1} us {:>6.2}x  {name}",
                text.len(),
                theirs / ours
            );
        }
        bands[BANDS.partition_point(|&limit| limit <= text.len() / 1000)].push(theirs / ours);
    }
    for (index, ratios) in bands.iter().enumerate() {
        let low = index.checked_sub(1).map_or(0, |below| BANDS[below]);
        let high = if index + 1 < BANDS.len() {
            format!("to {} KB", BANDS[index])
        } else {
            "KB and more".to_owned()
        };
        summary(&format!("{low} {high}"), ratios);
    }
    summary("all (geometric mean)", &bands.concat());
}
