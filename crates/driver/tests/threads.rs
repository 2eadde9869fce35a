//! Snapshots, cancellation, and the host's stack.

use std::sync::mpsc;
use std::thread;

use relight::{Compiler, ErrorKind, Options, View};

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

#[test]
fn long_chains_and_deep_nesting_fit_a_small_stack() {
    let chain = |count: usize, link: &dyn Fn(usize) -> String| {
        (1..=count).rev().map(link).collect::<String>()
    };
    let nest = |open: &str, inner: &str, close: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let body = |text: String| format!("var<private> x: i32; @fragment fn main() {{ {text} }}");
    let valid = [
        body("_ = f3000();".into())
            + &chain(3000, &|n| format!("fn f{n}() -> i32 {{ return f{}(); }}", n - 1))
            + "fn f0() -> i32 { return 1; }",
        body("x = c3000;".into())
            + &chain(3000, &|n| format!("const c{n} = c{} + 1;", n - 1))
            + "const c0 = 0;",
        body("x = o3000;".into())
            + &chain(3000, &|n| format!("override o{n} = o{} + 1;", n - 1))
            + "override o0 = 0;",
        body(format!("x = x{};", " + x".repeat(20_000))),
        body(format!(
            "if x == 0 {{}}{}",
            chain(1000, &|n| format!(" else if x == {n} {{ x = 0; }}"))
        )),
        body(nest("loop { if x > 0 { break; }", "x++;", "}", 190)),
        body(nest("switch x { default {", "x++;", "}}", 95)),
        body(format!("x = {};", nest("abs(-", "x", ")", 95))),
    ];
    let too_deep = [
        body(nest("{", "", "}", 50_000)),
        body(format!("x = {};", nest("(", "x", ")", 50_000))),
        body(format!("x = {}x;", "-".repeat(50_000))),
    ];
    let work = move || {
        let mut compiler = Compiler::new();
        for text in valid {
            compiler.set_file("a.wgsl", text);
            compiler.compile("a.wgsl", &Options::default()).unwrap();
            compiler.view("a.wgsl", &Options::default(), View::Ast).unwrap();
        }
        for text in too_deep {
            compiler.set_file("a.wgsl", text);
            let error = compiler.compile("a.wgsl", &Options::default()).unwrap_err();
            assert!(
                matches!(error.diagnostics(), [only] if only.message.contains("limit of 200")),
                "{error}"
            );
        }
    };
    thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}
