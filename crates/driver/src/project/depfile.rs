//! Rules in Make's syntax, which Ninja reads too.

use std::path::{Path, PathBuf};

use super::{Destination, Job, STANDARD_INPUT};

fn escape(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        match character {
            '$' => text.push('$'),
            // The colon of a drive on Windows needs none.
            ':' if !cfg!(windows) => text.push('\\'),
            ' ' | '#' | '\t' => {
                // Backslashes before an escape are doubled, and all others stand for themselves.
                let count = text.chars().rev().take_while(|&it| it == '\\').count();
                text.extend(std::iter::repeat_n('\\', count + 1));
            }
            _ => {}
        }
        text.push(if character.is_control() && character != '\t' { '?' } else { character });
    }
    text
}

/// A shader chooses these names. Make reads some characters as a recipe or an assignment, and has
/// no escape for them that Ninja knows. A wildcard still finds the file, and at worst rebuilds.
fn escape_input(path: &Path) -> String {
    let text = escape(path).replace([';', '=', '|'], "?");
    text.strip_suffix(['\\', ')']).map_or_else(|| text.clone(), |rest| format!("{rest}?"))
}

/// Whether a rule for this name would be a pattern, or a setting such as `.IGNORE`.
fn is_special_target(name: &str) -> bool {
    name.contains('%') || matches!(name.as_bytes(), [b'.', b'A'..=b'Z', ..])
}

/// Each included file is a target too, so that deleting one does not stop the build.
pub(super) fn rule(job: &Job, files: &[PathBuf]) -> String {
    let target = match job.outputs.first() {
        Some((_, Destination::File(path))) => escape(path),
        _ => "-".to_owned(),
    };
    let on_disk = files.iter().filter(|it| it.as_os_str() != STANDARD_INPUT);
    let prerequisites: Vec<_> = on_disk.map(|it| escape_input(it)).collect();
    let included = files.iter().skip(1).map(|it| escape_input(it));
    let empty_rules: String =
        included.filter(|it| !is_special_target(it)).map(|it| it + ":\n").collect();
    format!("{target}: {}\n{empty_rules}", prerequisites.join(" \\\n  "))
}
