//! Shaders that are long or deep in one way.

use relight::{Compiler, Error, Options, Output};

pub struct Shader {
    pub path: &'static str,
    pub text: String,
}

/// Statements that work on `x`, after some declarations.
pub fn wgsl(declarations: impl AsRef<str>, body: impl AsRef<str>) -> Shader {
    let (declarations, body) = (declarations.as_ref(), body.as_ref());
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n{declarations}\n\
         @compute @workgroup_size(1) fn main() {{ var x = data[0];\n{body}\ndata[0] = x; }}"
    );
    Shader { path: "a.wgsl", text }
}

pub fn hlsl(declarations: impl AsRef<str>, body: impl AsRef<str>) -> Shader {
    let (declarations, body) = (declarations.as_ref(), body.as_ref());
    let text = format!(
        "RWStructuredBuffer<uint> data;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main() {{ uint x = data[0];\n{body}\ndata[0] = x; }}"
    );
    Shader { path: "a.hlsl", text }
}

/// Statements that both languages spell alike.
pub fn both(body: impl AsRef<str>) -> [Shader; 2] {
    [wgsl("", &body), hlsl("", &body)]
}

/// `$` counts from 1, and `@` is one less.
pub fn chain(link: &str, count: usize) -> String {
    let link = |n: usize| link.replace('$', &n.to_string()).replace('@', &(n - 1).to_string());
    (1..=count).map(link).collect()
}

pub fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

impl Shader {
    pub fn compiler(&self) -> Compiler {
        let mut compiler = Compiler::new();
        compiler.set_file(self.path, &*self.text);
        compiler
    }

    pub fn compile(&self) -> Result<Output, Error> {
        self.compiler().compile(self.path, &Options::default())
    }

    /// The first error must name the limit.
    #[track_caller]
    pub fn exceeds(&self, limit: &str) {
        let Err(error) = self.compile() else { panic!("nothing is past {limit}") };
        assert!(
            error.diagnostics().first().is_some_and(|it| it.message.contains(limit)),
            "{limit}: {error}"
        );
    }
}
