//! Snapshots and cancellation.

use std::sync::mpsc;
use std::thread;

use relight::{Compiler, ErrorKind, Options};

fn shader(value: u32) -> String {
    format!("@fragment fn main() -> @location(0) u32 {{ return {value}; }}")
}

#[test]
fn an_edit_cancels_a_snapshot_and_the_next_one_sees_it() {
    let (mut compiler, options) = (Compiler::new(), Options::default());
    compiler.set_file("a.wgsl", shader(1));
    let (reader, (started, wait)) = (compiler.reader(), mpsc::channel());
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            reader.snapshot(|snapshot| {
                let first = snapshot.compile("a.wgsl", &options).unwrap();
                started.send(()).unwrap();
                loop {
                    match snapshot.compile("a.wgsl", &options) {
                        Ok(output) => {
                            assert!(output.same_code(&first), "a snapshot must not change")
                        }
                        Err(error) => return (first, error.kind()),
                    }
                }
            })
        });
        wait.recv().unwrap();
        compiler.set_file("a.wgsl", shader(2));
        let (first, kind) = worker.join().unwrap();
        assert_eq!(kind, ErrorKind::Cancelled);
        assert!(!reader.snapshot(|it| it.compile("a.wgsl", &options)).unwrap().same_code(&first));
    });
}

#[test]
fn threads_give_the_same_bytes_as_one() {
    let entries: Vec<_> = (0..40).map(|index| format!("entry{index}")).collect();
    let entry = |name: &String| {
        format!(
            "@fragment fn {name}() -> @location(0) f32 {{ return common_part({}.0); }}\n",
            name.len()
        )
    };
    let text = entries.iter().map(entry).collect::<String>()
        + "fn common_part(x: f32) -> f32 { return sin(x); }";
    let new_compiler = || {
        Compiler::with_loader({
            let text = text.clone();
            move |_| Ok(text.clone().into_bytes())
        })
    };
    let together = new_compiler().in_parallel(&entries, |snapshot, name| {
        snapshot.compile("a.wgsl", &Options::default().entry(name))
    });
    for (name, output) in entries.iter().zip(together) {
        assert_eq!(
            output.unwrap().words(),
            new_compiler().compile("a.wgsl", &Options::default().entry(name)).unwrap().words()
        );
    }
}
