//! What a module weighs, and what the other results of a compile cost.

use anyhow::Result;
use relight::{Compiler, Options, Style, View};

use crate::inputs::{Shader, generated};
use crate::{cold, in_turns, peer, summary};

const VIEWS: [View; 7] =
    [View::Assembly, View::Ast, View::Ir, View::Dot, View::Reflection, View::Rust, View::C];

fn fresh(text: &str) -> Compiler {
    let mut compiler = Compiler::new();
    compiler.set_file("shader.wgsl", text);
    compiler
}

pub fn report(shaders: &[Shader], runs: u32) -> Result<()> {
    let saving = |it: &Shader| {
        Ok(peer::compile_with_names(&it.text)?.len() as f64
            / cold::compile(&it.text)?.words().len() as f64)
    };
    summary(
        "naga's words over relight's",
        &shaders.iter().map(saving).collect::<Result<Vec<_>>>()?,
    );

    let options = Options::default();
    let against_compile = |title: &str, work: &dyn Fn(&Compiler) -> bool| {
        let ratio = |it: &Shader| {
            let (compile, other) =
                in_turns(runs, || cold::compile(&it.text), || work(&fresh(&it.text)));
            compile / other
        };
        summary(
            &format!("a compile's time over that of {title}"),
            &shaders.iter().map(ratio).collect::<Vec<_>>(),
        );
    };
    against_compile("check", &|it| it.check("shader.wgsl", &options).is_ok());
    against_compile("-g", &|it| {
        it.compile("shader.wgsl", &options.clone().debug_info(true)).is_ok()
    });
    for view in VIEWS {
        against_compile(&format!("{view:?}"), &|it| it.view("shader.wgsl", &options, view).is_ok());
    }

    let good = generated(500).text;
    let bad = good.replace("sin(along)", "sin(alnog)");
    let errors =
        || cold::compile(&bad).err().map(|it| relight::render(it.diagnostics(), Style::Plain));
    let (compile, errors) = in_turns(runs, || cold::compile(&good), errors);
    summary("the same, for showing 500 errors", &[compile / errors]);
    Ok(())
}
