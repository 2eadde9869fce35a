//! Which queries each kind of edit runs.

use super::{FILE, Traced, Work, source_file, work};
use crate::{Compiler, Options, Output};

pub(super) const SHADER: &str = "
struct Light { power: f32 }
@group(0) @binding(0) var<uniform> light: Light;
var<workgroup> tile: f32;

fn lit(x: f32) -> f32 {
    /* Falls off with distance. */
    let near = x * 2.0;
    return near * light.power;
}
const SCALE = 4.0;

fn scaled(x: f32) -> f32 {
    return x * SCALE;
}

fn outer(x: f32) -> f32 {
    return lit(x) + 1.0;
}

@fragment
fn first(@location(0) x: f32) -> @location(0) f32 {
    return outer(x);
}

@compute @workgroup_size(1)
fn second() {
    tile = scaled(tile);
}
";

/// Keeps a module for each entry point up to date.
struct Host {
    traced: Traced,
    modules: [Option<Output>; 2],
    queries: Vec<(String, String)>,
}

impl Host {
    fn new() -> Self {
        let mut host = Self { traced: Traced::new(), modules: [None, None], queries: Vec::new() };
        host.traced.compiler.set_file(FILE, SHADER);
        host.compile();
        host
    }

    fn compile(&mut self) -> Work {
        let modules = |compiler: &Compiler| {
            ["first", "second"].map(|it| compiler.compile(FILE, &Options::default().entry(it)).ok())
        };
        self.modules = modules(&self.traced.compiler);
        let mut fresh = Compiler::new();
        fresh.set_file(FILE, self.traced.text().as_str());
        let words = |modules: &[Option<Output>; 2]| {
            modules.each_ref().map(|it| it.as_ref().map(Output::to_bytes))
        };
        assert_eq!(words(&self.modules), words(&modules(&fresh)));

        self.queries = self.traced.take();
        Work::of(&self.queries)
    }

    fn edit(&mut self, old: &str, new: &str) -> Work {
        let start = self.traced.text().find(old).unwrap();
        self.traced.compiler.edit_file(FILE, start..start + old.len(), new).unwrap();
        self.compile()
    }

    fn set(&mut self, text: String) -> Work {
        self.traced.compiler.set_file(FILE, text);
        self.compile()
    }

    fn is_valid(&self) -> bool {
        self.modules.iter().all(Option::is_some)
    }
}

#[test]
fn a_comment_or_spacing_runs_no_query() {
    let mut host = Host::new();
    for (old, new) in [
        ("distance", "range"),
        ("x * 2.0", "x  *\n 2.0 /* twice */"),
        ("struct", "// Lights.\nstruct"),
    ] {
        host.edit(old, new);
        assert_eq!(host.queries, []);
    }
}

#[test]
fn a_body_edit_redoes_that_function_and_the_module_that_has_it() {
    let mut host = Host::new();
    assert_eq!(host.edit("2.0", "3.0"), work("lit", "lit", "lit", 1));
    assert!(
        host.queries.iter().all(|(_, item)| matches!(item.as_str(), "" | "lit")),
        "{:?}",
        host.queries
    );
    assert_eq!(
        host.set(SHADER.replace("x * SCALE", "x - SCALE").replace("2.0", "3.0")),
        work("scaled", "scaled", "scaled", 1)
    );
    // A callee that stops using a resource changes its callers' summaries, but not their code.
    assert_eq!(host.edit(" * light.power", ""), work("lit", "lit", "lit", 1));
}

#[test]
fn an_edit_reparses_only_the_item_that_it_touches() {
    let mut host = Host::new();
    let nodes = |host: &Host| {
        let file = source_file(&host.traced.compiler);
        file.document().parse().chunks().iter().map(|chunk| chunk.node.clone()).collect::<Vec<_>>()
    };
    let before = nodes(&host);
    host.set(SHADER.replace("2.0", "3.25"));
    let is_kept: Vec<_> =
        before.iter().zip(nodes(&host)).map(|(old, new)| std::ptr::eq(&**old, &*new)).collect();
    assert_eq!(is_kept, [true, true, true, false, true, true, true, true, true, true]);
}

#[test]
fn a_changed_constant_struct_or_signature_redoes_only_its_users() {
    let mut host = Host::new();
    assert_eq!(host.edit("4.0", "5.0"), work("scaled", "scaled", "scaled", 1));
    assert_eq!(host.edit("power: f32", "range: f32, power: f32"), work("lit", "lit", "lit", 1));
    assert_eq!(host.edit("fn lit", "@must_use fn lit").checked, "lit outer");
    assert!(host.is_valid());
}

#[test]
fn adding_removing_or_moving_a_function_redoes_no_other() {
    let mut host = Host::new();
    let extra = "fn extra() -> f32 { return lit(SCALE); }\n";
    assert_eq!(host.edit("fn lit", &format!("{extra}fn lit")), work("extra", "", "", 0));
    assert_eq!(host.edit(extra, ""), Work::default());
    let scaled = &SHADER[SHADER.find("fn scaled").unwrap()..SHADER.find("fn outer").unwrap()];
    assert_eq!(host.set(format!("{scaled}{}", SHADER.replace(scaled, ""))), Work::default());
}

#[test]
fn a_broken_function_leaves_the_others_cached_and_its_fix_costs_one() {
    for mistake in ["{", "/*", "if x > 1.0 { (", "nonsense + ", "let lost: u32 = x;"] {
        let mut host = Host::new();
        for (index, character) in mistake.char_indices() {
            let typed = &mistake[..index];
            let work = host.edit(
                &format!("{typed}\n    let near"),
                &format!("{typed}{character}\n    let near"),
            );
            assert!(
                matches!(work.checked.as_str(), "lit" | "")
                    && matches!(work.lowered.as_str(), "lit" | ""),
                "{typed}: {work:?}"
            );
        }
        assert!(!host.is_valid());
        assert_eq!(host.edit("+ 1.0", "+ 1.0 "), Work::default());
        assert_eq!(
            host.set(SHADER.replace("2.0", "3.0")),
            work("lit", "lit", "lit", 1),
            "{mistake}"
        );
    }
}

#[test]
fn a_host_can_tell_what_changed() {
    let mut host = Host::new();
    let mut changes = |old, new| {
        let before = host.modules.clone();
        host.edit(old, new);
        [0, 1].map(|index| {
            let (old, new) =
                (before[index].as_ref().unwrap(), host.modules[index].as_ref().unwrap());
            (!new.same_code(old), !new.same_interface(old))
        })
    };
    const SAME: (bool, bool) = (false, false);
    assert_eq!(changes("distance", "range"), [SAME, SAME]);
    assert_eq!(changes("2.0", "3.0"), [(true, false), SAME]);
    assert_eq!(changes("@binding(0)", "@binding(1)"), [(true, true), SAME]);
    assert_eq!(changes("power: f32", "@size(8) gap: f32, power: f32"), [(true, true), SAME]);
    assert_eq!(changes("@location(0) x", "@location(1) x"), [(true, true), SAME]);
    assert_eq!(changes("size(1)", "size(2)"), [SAME, (true, true)]);
}

#[test]
fn an_option_redoes_only_what_it_reaches() {
    let mut host = Host::new();
    host.edit("const SCALE", "override SCALE");
    let mut queries = |options: Options| {
        host.traced.compiler.compile(FILE, &options).unwrap();
        host.compile()
    };
    assert_eq!(
        queries(Options::default().strip(true).target(crate::Target::Vulkan1_2)),
        work("", "", "", 1)
    );
    assert_eq!(
        queries(Options::default().entry("first").clamp_depth(true)),
        work("", "first", "first", 1)
    );
    assert_eq!(
        queries(Options::default().entry("second").override_value("SCALE", 2)),
        work("", "scaled second", "scaled second", 1)
    );
}
