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
        // No escape keeps a line break from ending the rule.
        text.push(if matches!(character, '\n' | '\r') { '?' } else { character });
    }
    text
}

/// Each included file is a target too, so that deleting one does not stop the build.
pub(super) fn rule(job: &Job, files: &[PathBuf]) -> String {
    let target = match job.outputs.first() {
        Some((_, Destination::File(path))) => escape(path),
        _ => "-".to_owned(),
    };
    let on_disk = files.iter().filter(|it| it.as_os_str() != STANDARD_INPUT);
    let prerequisites: Vec<_> = on_disk.map(|it| escape(it)).collect();
    let empty_rules: String = files.iter().skip(1).map(|it| format!("{}:\n", escape(it))).collect();
    format!("{target}: {}\n{empty_rules}", prerequisites.join(" \\\n  "))
}
