//! Bounds the stack and the time of declarations that are worked out for the sake of others.

use std::cell::Cell;

use super::Checker;
use crate::{Code, Db};

/// How long a chain of templates that each use a new instance of the next may be.
pub(in crate::hlsl) const MAX_INSTANCE_DEPTH: u32 = 256;

pub(in crate::hlsl) const MAX_INSTANCES: usize = 100_000;

/// What is already known does not nest, so the limits here depend on the history of edits. They are
/// therefore well above those that the walk of the unit holds to, which decide.
const SLACK: u32 = 4;

/// The stack that one level can need, unoptimized and nested as deeply as it may be.
const STACK_PER_LEVEL: usize = 2 << 20;

/// Asking how much stack is left is slow the first time, and most shaders never use this much.
const SHALLOW: usize = 128 << 10;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// How much nested work the outermost has led to, as each level can double it.
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static REFUSALS: Cell<u32> = const { Cell::new(0) };
    /// Where the stack was when checking began.
    static START: Cell<usize> = Cell::new(stack_position());
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// A body is never checked for the sake of another, so it starts near the host's own frames.
pub(super) fn start_body() {
    START.set(stack_position());
}

/// Also undone when a cancelled query unwinds.
struct Level;

impl Drop for Level {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// `None` if `work` would be nested too deeply in other such work, or follow too much of it.
pub(super) fn within_limits<T>(db: &dyn Db, work: impl FnOnce() -> T) -> Option<T> {
    DEPTH.set(DEPTH.get() + 1);
    let _level = Level;
    COUNT.set(if DEPTH.get() == 1 { 0 } else { COUNT.get() + 1 });
    if DEPTH.get() > SLACK * MAX_INSTANCE_DEPTH || COUNT.get() > SLACK as usize * MAX_INSTANCES {
        REFUSALS.set(REFUSALS.get().wrapping_add(1));
        // The refusal depends on who is asking, so it must not outlive the next edit.
        db.report_untracked_read();
        return None;
    }
    Some(match START.get().abs_diff(stack_position()) < SHALLOW {
        true => work(),
        false => stacker::maybe_grow(STACK_PER_LEVEL, 8 * STACK_PER_LEVEL, work),
    })
}

/// The result of `work`, and whether it reached a limit on the way.
pub(super) fn watching<T>(work: impl FnOnce() -> T) -> (T, bool) {
    let before = REFUSALS.get();
    (work(), REFUSALS.get() != before)
}

pub(in crate::hlsl) fn too_many_instances() -> String {
    format!(
        "this goes past the limit of {MAX_INSTANCE_DEPTH} levels or {MAX_INSTANCES} instances of templates, or of about 1000 declarations that each wait for the next"
    )
}

impl Checker<'_> {
    pub(super) fn past_limits(&mut self) {
        self.error(Code::Limit, too_many_instances());
    }
}
