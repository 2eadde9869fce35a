//! Rules in Make's syntax, which Ninja reads too.

use std::path::{Path, PathBuf};

use crate::outputs::Destination;

fn escape(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        match character {
            '$' => text.push('$'),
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
pub fn rule(output: &Destination, files: &[PathBuf]) -> String {
    let target = match output {
        Destination::File(path) => escape(path),
        Destination::Stdout => "-".to_owned(),
    };
    let files: Vec<_> = files.iter().map(|it| escape(it)).collect();
    let empty_rules: String = files.iter().skip(1).map(|it| format!("{it}:\n")).collect();
    format!("{target}: {}\n{empty_rules}", files.join(" \\\n  "))
}
