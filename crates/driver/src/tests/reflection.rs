//! What reflection and debug information cost.

use super::cut_offs::SHADER;
use super::{FILE, Traced};
use crate::Options;

#[test]
fn reflection_is_computed_only_when_asked_for_and_a_comment_reruns_nothing() {
    let (mut traced, options) = (Traced::new(), Options::default().debug_info(true));
    traced.compiler.set_file(FILE, SHADER);
    let before = traced.compiler.compile(FILE, &options).unwrap();
    assert!(traced.take().iter().all(|(query, _)| query != "reflect_module"));
    traced.compiler.reflect(FILE, &options).unwrap();
    assert!(traced.take().iter().any(|(query, _)| query == "reflect_module"));

    traced.compiler.set_file(FILE, format!("// A new line.\n{SHADER}"));
    traced.compiler.reflect(FILE, &options).unwrap();
    assert!(!traced.compiler.compile(FILE, &options).unwrap().same_code(&before));
    assert_eq!(traced.take(), []);
}
