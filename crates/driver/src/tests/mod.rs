//! Tests that look inside the database.

mod cut_offs;
mod hlsl_cut_offs;
mod imports;
mod reflection;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use relight_hir::{Decl, hlsl, wgsl};
use relight_lower::Instance;
use salsa::plumbing::FromId;
use salsa::{Database as _, DatabaseKeyIndex, Event, EventKind, Storage};

use crate::compiler::Database;
use crate::files::{Files, SourceFile};
use crate::{Compiler, ErrorKind, Options};

const FILE: &str = "shader.wgsl";

fn source_file(compiler: &Compiler) -> Arc<SourceFile> {
    compiler.shared.files.get(FILE.as_ref()).unwrap()
}

fn compiler_calling(on_execute: impl Fn(DatabaseKeyIndex) + Send + Sync + 'static) -> Compiler {
    let callback = move |event: Event| {
        if let EventKind::WillExecute { database_key } = event.kind {
            on_execute(database_key);
        }
    };
    Compiler::from_parts(
        Database { storage: Storage::new(Some(Box::new(callback))) },
        Files::new(Box::new(crate::disk::read), true),
    )
}

/// A compiler that records, from salsa's events, which queries run.
struct Traced {
    compiler: Compiler,
    log: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
}

impl Traced {
    fn new() -> Self {
        let log = Arc::new(Mutex::new(Vec::new()));
        let writer = log.clone();
        Self { compiler: compiler_calling(move |key| writer.lock().unwrap().push(key)), log }
    }

    /// The queries that ran since the last call, each with the name of its item if it has one.
    /// The items are HLSL's unless there is a [`FILE`].
    fn take(&self) -> Vec<(String, String)> {
        let db = self.compiler.shared.lock();
        let file = self.compiler.shared.files.get(FILE.as_ref()).ok();
        let name = |decl| match decl {
            Decl::Wgsl(item) => item.name(&*db).to_owned(),
            _ => decl.function(&*db).name.to_string(),
        };
        let describe = |key: DatabaseKeyIndex| {
            let query = db.ingredient_debug_name(key.ingredient_index()).into_owned();
            let decl = match (query.as_str(), &file) {
                ("declaration" | "check_body" | "analyze", Some(_)) => {
                    Some(Decl::Wgsl(wgsl::Item::from_id(key.key_index())))
                }
                ("check_body", None) => Some(Decl::Hlsl(hlsl::Entity::from_id(key.key_index()))),
                ("lower" | "fragment", _) => Some(Instance::from_id(key.key_index()).decl(&*db)),
                _ => None,
            };
            (query, decl.map(name).unwrap_or_default())
        };
        self.log.lock().unwrap().drain(..).map(describe).collect()
    }

    fn text(&self) -> Arc<String> {
        source_file(&self.compiler).text.clone()
    }
}

/// The items that were checked, lowered and emitted, and how many modules were linked.
#[derive(Debug, Default, PartialEq)]
struct Work {
    checked: String,
    lowered: String,
    emitted: String,
    linked: usize,
}

fn work(checked: &str, lowered: &str, emitted: &str, linked: usize) -> Work {
    Work { checked: checked.into(), lowered: lowered.into(), emitted: emitted.into(), linked }
}

impl Work {
    fn of(queries: &[(String, String)]) -> Self {
        let items = |query: &str| {
            let mut names: Vec<_> =
                queries.iter().filter(|it| it.0 == query).map(|it| it.1.as_str()).collect();
            names.sort_unstable();
            names
        };
        let [checked, lowered, emitted] =
            ["check_body", "lower", "fragment"].map(|it| items(it).join(" "));
        Self { checked, lowered, emitted, linked: items("link_module").len() }
    }
}

#[test]
fn a_panic_in_a_query_is_an_internal_error_and_the_compiler_goes_on() {
    let total = Arc::new(AtomicUsize::new(0));
    let counter = total.clone();
    let mut fresh = compiler_calling(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    fresh.set_file(FILE, cut_offs::SHADER);
    let expected = fresh.compile(FILE, &Options::default()).unwrap();

    for failing in 0..total.load(Ordering::Relaxed) {
        let count = AtomicUsize::new(0);
        let mut compiler = compiler_calling(move |_| {
            assert!(count.fetch_add(1, Ordering::Relaxed) != failing, "injected")
        });
        compiler.set_file(FILE, cut_offs::SHADER);
        let error = compiler.compile(FILE, &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert!(error.to_string().contains("injected") && error.diagnostics().is_empty());
        assert_eq!(compiler.compile(FILE, &Options::default()).unwrap().words(), expected.words());
    }
}

#[test]
fn a_bad_range_is_an_error_that_changes_nothing() {
    let mut compiler = Compiler::new();
    compiler.set_file(FILE, "const é = 1;");
    for (start, end) in [(0, 99), (7, 7), (5, 2), (usize::MAX, usize::MAX)] {
        assert_eq!(
            compiler.edit_file(FILE, start..end, "!").unwrap_err().kind(),
            ErrorKind::InvalidEdit
        );
    }
    assert!(compiler.check(FILE, &Options::default()).is_ok());
    assert_eq!(compiler.edit_file("absent.wgsl", 0..0, "!").unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn files_are_read_once_until_reloaded_or_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut compiler) = (folder.path().join(FILE), Compiler::new());
    let is_valid = |compiler: &Compiler| compiler.check(&path, &Options::default()).is_ok();
    std::fs::write(&path, "const a = 1;").unwrap();
    assert!(is_valid(&compiler));
    std::fs::write(&path, "const a = ;").unwrap();
    assert!(is_valid(&compiler));
    compiler.reload_file(&path).unwrap();
    assert!(!is_valid(&compiler));
    compiler.set_file(&path, "const a = 2;");
    assert!(is_valid(&compiler));
    assert!(compiler.remove_file(&path) && !compiler.remove_file(&path));
    assert!(!is_valid(&compiler));
}
