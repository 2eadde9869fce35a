//! Finding a declaration in any file by its name.

use std::path::Path;

use relight_hir::editor::{Declared, Kind, Location};
use rustc_hash::FxHashSet;

use crate::Shaders;
use crate::words::{Fit, fit};

const MAX_MATCHES: usize = 256;

#[derive(Debug)]
pub struct Match {
    pub name: String,
    pub kind: Kind,
    pub location: Location,
    /// The declaration that it is inside.
    pub container: Option<String>,
    fit: Fit,
}

/// The declarations whose names have the letters of `query` in order, the best first.
pub fn search(shaders: &dyn Shaders, query: &str) -> Vec<Match> {
    let (mut matches, mut seen) = (Vec::new(), FxHashSet::default());
    shaders.each(None, &mut |program| {
        for file in program.files().into_iter().filter(|it| seen.insert(it.to_path_buf())) {
            gather(&program.outline(file), None, (file, program.text(file)), query, &mut matches);
        }
    });
    matches.sort_by_key(|it| it.fit);
    matches.truncate(MAX_MATCHES);
    matches
}

fn gather(
    declarations: &[Declared],
    container: Option<&str>,
    (file, text): (&Path, &str),
    query: &str,
    matches: &mut Vec<Match>,
) {
    for declared in declarations {
        let name = &text[declared.name.clone()];
        matches.extend(fit(query, name).map(|fit| Match {
            name: name.to_owned(),
            kind: declared.kind,
            location: Location { file: file.to_owned(), span: declared.name.clone() },
            container: container.map(str::to_owned),
            fit,
        }));
        gather(&declared.children, Some(name), (file, text), query, matches);
    }
}
