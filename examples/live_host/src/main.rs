//! An embedding host: one `Compiler`, kept across saves, feeds a Vulkan pipeline.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use notify::{Event, RecursiveMode, Watcher};
use relight::{Compiler, Options, Output, Style};
use relight_vulkan::{Gpu, Pipeline, Setup, Shader};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, StorageClass};

const SIZE: u32 = 512;

/// One save is often several events, such as emptying the file and then writing it.
const QUIET: Duration = Duration::from_millis(30);

/// Watches a fragment shader, and draws it to a PNG on each save
#[derive(Parser)]
struct Arguments {
    /// A WGSL file whose `@fragment fn main` may take `@location(0) uv: vec2f`
    shader: PathBuf,
    #[arg(default_value = "frame.png")]
    picture: PathBuf,
}

struct Host<'gpu> {
    gpu: &'gpu Gpu,
    compiler: Compiler,
    vertex: Output,
    /// The last module that worked, and its pipeline.
    current: Option<(Output, Pipeline<'gpu>)>,
}

impl<'gpu> Host<'gpu> {
    fn new(gpu: &'gpu Gpu) -> Result<Self> {
        let mut compiler = Compiler::new();
        compiler.set_file("<cover>.wgsl", include_str!("cover.wgsl"));
        let vertex = compiler.compile("<cover>.wgsl", &Options::default())?;
        Ok(Self { gpu, compiler, vertex, current: None })
    }

    /// An error leaves the pipeline as it was.
    fn reload(&mut self, shader: &Path) -> Result<String> {
        let options = Options::default().entry("main").stage(relight::Stage::Fragment);
        let start = Instant::now();
        self.compiler.reload_file(shader)?;
        let module = self.compiler.compile(shader, &options)?;
        let time = start.elapsed().as_micros();
        eprint!("{}", relight::render(module.warnings(), Style::Plain));

        if self.current.as_ref().is_some_and(|(old, _)| old.same_code(&module)) {
            return Ok(format!("edit to SPIR-V in {time} µs: same code"));
        }
        ensure!(!needs_resources(&module)?, "this host binds no buffers, textures or immediates");
        let [vertex, fragment] =
            [&self.vertex, &module].map(|it| Shader { words: it.words(), entry: "main" });
        let pipeline = Pipeline::graphics(self.gpu, vertex, fragment, Setup::default())?;
        self.current = Some((module, pipeline));
        Ok(format!("edit to SPIR-V in {time} µs: new pipeline"))
    }

    fn draw(&self, picture: &Path) -> Result<()> {
        let Some((_, pipeline)) = &self.current else { return Ok(()) };
        let frame = pipeline.draw(SIZE, SIZE)?;
        let bytes: Vec<_> =
            frame.color.iter().flatten().map(|it| (it * 255.0).round() as u8).collect();

        // A viewer that reloads the picture must never see half of one.
        let mut file =
            tempfile::Builder::new().make_in(folder(picture)?, |it| File::create_new(it))?;
        let mut encoder = png::Encoder::new(&mut file, SIZE, SIZE);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        file.persist(picture)?;
        Ok(())
    }
}

/// Drawing with an unbound resource would crash the driver.
fn needs_resources(module: &Output) -> Result<bool> {
    let signs = [
        Operand::Decoration(Decoration::Binding),
        Operand::StorageClass(StorageClass::PushConstant),
    ];
    let module = rspirv::dr::load_words(module.words())?;
    Ok(module.global_inst_iter().flat_map(|it| &it.operands).any(|it| signs.contains(it)))
}

fn folder(file: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(file)?.parent().context("expected a file")?.to_owned())
}

fn main() -> Result<()> {
    let Arguments { shader, picture } = Arguments::parse();
    let gpu = Gpu::new()?;
    let mut host = Host::new(&gpu)?;

    let (sender, saves) = mpsc::channel();
    let target =
        shader.canonicalize().with_context(|| format!("cannot find {}", shader.display()))?;
    let name = target.file_name().context("expected a file")?.to_owned();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_save = |event: Event| {
            !event.kind.is_access() && event.paths.iter().any(|it| it.file_name() == Some(&name))
        };
        if event.map_or(true, is_save) {
            _ = sender.send(());
        }
    })?;
    // Many editors save by renaming a new file over the old, which ends a watch on the file itself.
    watcher.watch(&folder(&target)?, RecursiveMode::NonRecursive)?;

    loop {
        let status = host.reload(&shader).unwrap_or_else(|error| {
            eprintln!("{error:#}");
            "the shader failed: the last good pipeline stays".to_owned()
        });
        host.draw(&picture).with_context(|| format!("cannot draw {}", picture.display()))?;
        println!("{status}");
        saves.recv()?;
        while saves.recv_timeout(QUIET).is_ok() {}
    }
}
