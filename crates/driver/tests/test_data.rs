//! Runs the command line on each shader in `test_data`, whose README lists the directives.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use relight::Target;
use relight_vulkan::{Format, Pipeline, Resource, Setup, Shader, Texture};
use relight_vulkan::{GPU, spirv_tool, tools_name, validate};

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data");
    let mut trials = Vec::new();
    for folder in fs::read_dir(&root)?.flatten().filter(|entry| entry.path().is_dir()) {
        for path in fs::read_dir(folder.path())?.flatten().map(|entry| entry.path()) {
            if path.extension().is_some_and(|it| it == "wgsl" || it == "hlsl") {
                let name = path.strip_prefix(&root)?.display().to_string();
                let case = Case { text: fs::read_to_string(&path)?, path };
                trials.push(Trial::test(name, move || {
                    case.run().map_err(|error| format!("{error:#}").into())
                }));
            }
        }
    }
    ensure!(!trials.is_empty(), "there are no shaders in {}", root.display());
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

struct Case {
    path: PathBuf,
    text: String,
}

impl Case {
    /// The line number and the text of each `// name: text` comment.
    fn directives(&self, name: &str) -> Vec<(usize, &str)> {
        let marker = format!("// {name}: ");
        (1..)
            .zip(self.text.lines())
            .filter_map(|(number, line)| Some((number, line.split_once(&marker)?.1.trim())))
            .collect()
    }

    fn words(&self, name: &str) -> Vec<&str> {
        self.directives(name).into_iter().flat_map(|(_, text)| text.split_whitespace()).collect()
    }

    fn relight(&self, command: &str, args: &[&str]) -> Result<Output> {
        let (folder, file) =
            self.path.parent().zip(self.path.file_name()).context("no file name")?;
        let flags = if command == "compile" { self.words("flags") } else { Vec::new() };
        Ok(Command::new(env!("CARGO_BIN_EXE_relight"))
            .current_dir(folder)
            .arg(command)
            .arg(file)
            .args(flags)
            .args(args)
            .output()?)
    }

    fn compile(&self, args: &[&str]) -> Result<Vec<u8>> {
        let output = self.relight("compile", &[args, &["-o", "-"]].concat())?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }

    fn run(&self) -> Result<()> {
        if self.check_diagnostics()? {
            self.check_modules()?;
            self.check_assembly()?;
        }
        self.words("snapshot").into_iter().try_for_each(|kind| self.check_snapshot(kind))
    }

    fn diagnose(&self, format: &str) -> Result<Output> {
        match self.words("flags").is_empty() {
            true => self.relight("check", &["--message-format", format]),
            false => self.relight("compile", &["--message-format", format, "-o", "-"]),
        }
    }

    /// Returns whether the shader is meant to compile.
    fn check_diagnostics(&self) -> Result<bool> {
        let mut expected = Vec::new();
        for (name, severity) in
            [("error", "error"), ("warning", "warning"), ("info", "info"), ("file error", "error")]
        {
            for (line, codes) in self.directives(name) {
                let line = if name == "file error" { 0 } else { line };
                expected.extend(
                    codes.split_whitespace().map(|code| format!("{line:03} {severity} {code}")),
                );
            }
        }
        let output = self.diagnose("json")?;
        let mut found = Vec::new();
        for line in String::from_utf8(output.stderr)?.lines() {
            let json: serde_json::Value =
                serde_json::from_str(line).with_context(|| line.to_owned())?;
            let text = |key: &str| json[key].as_str().unwrap_or_default();
            let at = &json["location"];
            let is_here = at["path"].as_str().is_some_and(|it| self.path.ends_with(it));
            let line = at["line"].as_u64().filter(|_| is_here).unwrap_or(0);
            found.push(format!("{line:03} {} {}", text("severity"), text("code")));
        }
        expected.sort();
        found.sort();
        let shown =
            || self.diagnose("short").map(|it| String::from_utf8_lossy(&it.stderr).into_owned());
        ensure!(found == expected, "expected {expected:?}\n{}", shown()?);
        let is_valid = !expected.iter().any(|it| it.contains(" error "));
        ensure!(
            output.status.code() == Some((!is_valid).into()),
            "the exit status is {}",
            output.status
        );
        Ok(is_valid)
    }

    fn check_modules(&self) -> Result<()> {
        let only = self.words("targets");
        for target in Target::ALL
            .map(Target::name)
            .into_iter()
            .filter(|it| only.is_empty() || only.contains(it))
        {
            let module = self.compile(&["--target-env", target])?;
            validate(&module, target, &self.words("validator"))?;
            if !self.words("expect").is_empty() {
                self.check_values(&module).with_context(|| format!("for {target}"))?;
            }
        }
        Ok(())
    }

    fn numbers(&self, name: &str) -> Result<Vec<u32>> {
        numbers(&self.words(name).join(" "))
    }

    fn check_values(&self, module: &[u8]) -> Result<()> {
        const UNWRITTEN: u32 = 0xCDCD_CDCD;
        let expected = self.numbers("expect")?;
        let input = bytes([self.numbers("input")?, vec![0; 4]].concat());
        let constant = |text: &str| {
            text.split_once('=')
                .context("expected ID=VALUE")
                .and_then(|(id, value)| Ok((id.parse()?, bits(value)?)))
        };
        let mut resources = vec![
            Resource::Storage(bytes(vec![UNWRITTEN; expected.len()])),
            Resource::Uniform(input.clone()),
            Resource::Storage(input),
        ];
        for (_, directive) in self.directives("bind") {
            let (kind, contents) = directive.split_once(' ').unwrap_or((directive, ""));
            let elements = contents.split('|').map(|it| resource(kind, bytes(numbers(it)?)));
            resources.push(Resource::Array(elements.collect::<Result<_>>()?));
        }
        let setup = Setup {
            resources,
            push_constants: bytes(self.numbers("push")?),
            constants: self.words("constants").into_iter().map(constant).collect::<Result<_>>()?,
        };
        let words = |bytes: &[u8]| {
            bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect::<Vec<_>>()
        };
        let frame =
            Pipeline::compute(&GPU, Shader { words: &words(module), entry: "main" }, setup)?
                .dispatch([1, 1, 1])?;
        let show = |bits: u32| format!("{} ({:?})", bits as i32, f32::from_bits(bits));
        let wrong: Vec<_> = (0..)
            .zip(words(&frame.resources[0]).into_iter().zip(expected))
            .filter(|(_, (found, expected))| found != expected)
            .map(|(index, (found, expected))| {
                format!("word {index} is {}, not {}", show(found), show(expected))
            })
            .collect();
        ensure!(wrong.is_empty(), "{}", wrong.join("\n"));
        Ok(())
    }

    /// The text must assemble to the module, and have or lack what the directives say.
    fn check_assembly(&self) -> Result<()> {
        let target = self.words("targets").first().copied().unwrap_or("vulkan1.1");
        let text = self.compile(&["--target-env", target, "--emit", "spvasm"])?;
        let assembled =
            spirv_tool("spirv-as", &["--target-env", &tools_name(target), "-o", "-"], &text)?;
        ensure!(
            renumbered(&assembled)? == renumbered(&self.compile(&["--target-env", target])?)?,
            "the text is another module"
        );
        let text = String::from_utf8(text)?;
        for (_, wanted) in self.directives("has") {
            ensure!(text.contains(wanted), "there is no `{wanted}` in\n{text}");
        }
        for (_, unwanted) in self.directives("lacks") {
            ensure!(!text.contains(unwanted), "there is `{unwanted}` in\n{text}");
        }
        for (_, directive) in self.directives("count") {
            let (count, wanted) =
                directive.split_once(' ').context("expected a count and a text")?;
            ensure!(
                text.matches(wanted).count() == count.parse::<usize>()?,
                "there are not {count} of `{wanted}` in\n{text}"
            );
        }
        Ok(())
    }

    fn check_snapshot(&self, kind: &str) -> Result<()> {
        let found = if kind == "stderr" {
            self.diagnose("human")?.stderr
        } else {
            self.compile(&["--emit", kind])?
        };
        let (found, path) = (String::from_utf8(found)?, self.path.with_extension(kind));
        if std::env::var_os("RELIGHT_BLESS").is_some() {
            fs::write(&path, &found)?;
        }
        let expected = fs::read_to_string(&path).unwrap_or_default();
        ensure!(
            found == expected,
            "{} differs; if this is right, run `cargo xtask bless`:\n{found}",
            path.display()
        );
        Ok(())
    }
}

fn resource(kind: &str, data: Vec<u8>) -> Result<Resource> {
    let row = |format, data: Vec<u8>| Texture::new(format, data.len() as u32 / 4, 1, data);
    Ok(match kind {
        "uniform" => Resource::Uniform(data),
        "storage" => Resource::Storage(data),
        "address" => Resource::Address(data),
        "float4-buffer" => Resource::Texels(Format::R32G32B32A32_SFLOAT, data),
        "int-rw-buffer" => Resource::StorageTexels(Format::R32_SINT, data),
        "float2-rw-buffer" => Resource::StorageTexels(Format::R32G32_SFLOAT, data),
        "float-texture" => Resource::Texture(row(Format::R32_SFLOAT, data)),
        "int-rw-texture" => Resource::StorageTexture(row(Format::R32_SINT, data)),
        "sampler" => Resource::Sampler { linear: false, compare: false },
        _ => bail!("`{kind}` is not a kind of resource"),
    })
}

fn bytes(words: Vec<u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn numbers(text: &str) -> Result<Vec<u32>> {
    let mut numbers = Vec::new();
    for word in text.split_whitespace() {
        match word.split_once("..") {
            Some((start, end)) if start.contains('.') => {
                let whole = |text: &str| text.parse::<f32>().map(|it| it as i32);
                numbers.extend((whole(start)?..whole(end)?).map(|it| (it as f32).to_bits()));
            }
            Some((start, end)) => numbers.extend(bits(start)?..bits(end)?),
            None => numbers.push(bits(word)?),
        }
    }
    Ok(numbers)
}

/// A float if it has a point, and otherwise an integer.
fn bits(text: &str) -> Result<u32> {
    Ok(match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16)?,
        None if text.contains('.') => text.parse::<f32>()?.to_bits(),
        None => text.parse::<i64>()? as u32,
    })
}

/// A module's text with ids numbered by first mention, as the assembler picks its own.
fn renumbered(module: &[u8]) -> Result<Vec<String>> {
    let text = String::from_utf8(spirv_tool("spirv-dis", &["--raw-id", "--no-header"], module)?)?;
    let mut ids = HashMap::new();
    let renumber = |word: &str| {
        let next = ids.len();
        if word.starts_with('%') {
            format!("%{}", ids.entry(word.to_owned()).or_insert(next))
        } else {
            word.to_owned()
        }
    };
    Ok(text.split_whitespace().map(renumber).collect())
}
