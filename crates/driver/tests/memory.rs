//! A long editing session must not grow. This test is alone in its process, as it counts the heap.

use std::alloc::System;

use cap::Cap;
use relight::{Compiler, Options};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Every name, literal, type and override value in it is new in some version.
fn version(n: u32) -> String {
    let (name, length, broken) = (n / 2, n / 3 + 1, if n % 7 == 3 { "{ nope(" } else { "" });
    format!(
        "override level{name} = 1;
        struct Cell{name} {{ value{length}: f32, pad: array<f32, {length}> }}
        @group(0) @binding({n}) var<storage, read_write> cells: array<Cell{name}>;
        var<workgroup> tile: array<f32, level{name} + {length}>;
        fn stable(x: f32) -> f32 {{ return x * x; }}
        fn step{name}(cell: ptr<storage, Cell{name}, read_write>) {{ cell.value{length} += {n}.5; {broken} }}
        @compute @workgroup_size(1) fn main{length}() {{ step{name}(&cells[0]); tile[0] = stable(tile[1]); }}"
    )
}

#[test]
fn memory_stays_level_while_edits_invent_names_and_literals() {
    let start = HEAP.allocated();
    let mut compiler = Compiler::new();
    let mut early = 0;
    for n in 1..=100_000 {
        let path = format!("file{}.wgsl", n / 500);
        if n % 500 == 0 {
            assert!(compiler.remove_file(format!("file{}.wgsl", n / 500 - 1)));
        }
        compiler.set_file(&path, version(n));
        let options = Options::default().override_value(format!("level{}", n / 2), n % 1000 + 1);
        assert_eq!(compiler.compile(&path, &options).is_ok(), n % 7 != 3);
        if n == 1000 {
            early = HEAP.allocated() - start;
        }
    }
    let late = HEAP.allocated() - start;
    println!("{early} bytes after 1,000 edits, and {late} after 100,000");
    assert!(late <= 2 * early);
}
