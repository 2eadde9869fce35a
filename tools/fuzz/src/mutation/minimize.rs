//! Shrinks a case for as long as it keeps its fault.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Case;
use super::phrases::{Shape, phrases, tokens};

const PATIENCE: Duration = Duration::from_secs(15);

/// The ranges of a text that are worth trying to remove, each with what to leave there.
type Cuts = fn(&str) -> Vec<(Range<usize>, &'static str)>;

/// Coarse ones first. Within each, from the end, so that a use goes before its declaration.
const CUTS: [Cuts; 4] = [
    |text| {
        let statements =
            phrases(text).into_iter().filter(|it| matches!(it.shape, Shape::Statement { .. }));
        statements.map(|it| (it.range, "")).collect()
    },
    |text| {
        let mut end = 0;
        let range = |line: &str| (end..(end += line.len(), end).1, "");
        text.split_inclusive('\n').map(range).collect()
    },
    |text| {
        let expressions = phrases(text).into_iter().filter(|it| it.shape == Shape::Expression);
        expressions.filter(|it| it.range.len() > 1).map(|it| (it.range, "1")).collect()
    },
    |text| {
        let tokens = tokens(text);
        let runs = (0..tokens.len())
            .flat_map(|last| (last.saturating_sub(3)..=last).rev().map(move |first| (first, last)));
        runs.map(|(first, last)| (tokens[first].start..tokens[last].end, "")).collect()
    },
];

pub fn minimize(case: &mut Case, mut fails: impl FnMut(&Case) -> bool) {
    let deadline = Instant::now() + PATIENCE;
    let mut attempt = |case: &mut Case, change: &dyn Fn(&mut Case)| {
        let mut smaller = case.clone();
        change(&mut smaller);
        let is_better = Instant::now() < deadline && fails(&smaller);
        if is_better {
            *case = smaller;
        }
        is_better
    };
    let size = |case: &Case| case.own.values().map(String::len).sum::<usize>();
    loop {
        let before = size(case);
        for cuts in CUTS {
            for path in case.own.keys().cloned().collect::<Vec<_>>() {
                cut(case, &path, cuts, &mut attempt);
            }
        }
        // The first is the language.
        for index in (1..case.settings.len()).rev() {
            attempt(case, &|it| _ = it.settings.remove(index));
        }
        if size(case) == before {
            return;
        }
    }
}

fn cut(
    case: &mut Case,
    path: &Path,
    cuts: Cuts,
    attempt: &mut impl FnMut(&mut Case, &dyn Fn(&mut Case)) -> bool,
) {
    let mut unchanged = usize::MAX;
    for (range, rest) in cuts(case.text(path)).into_iter().rev() {
        let change = |case: &mut Case| {
            case.own.entry(path.to_owned()).or_default().replace_range(range.clone(), rest);
        };
        if range.end <= unchanged && attempt(case, &change) {
            unchanged = range.start;
        }
    }
}
