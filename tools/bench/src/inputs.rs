use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use relight::Compiler;
use serde::Deserialize;
use serde_json::Value;

pub struct Shader {
    pub name: String,
    pub text: String,
}

fn unpacked(path: &Path) -> Result<impl BufRead + use<>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(BufReader::new(liblzma::read::XzDecoder::new(file)))
}

fn cases(
    corpus: &Path,
    suite: &str,
    all: bool,
    is_wanted: impl Fn(&Value) -> bool,
) -> Result<Vec<Value>> {
    let lines = unpacked(&corpus.join(format!("{suite}.jsonl.xz")))?.lines();
    let mut cases: Vec<Value> =
        lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<Result<_>>()?;
    cases.retain(is_wanted);
    if !all && cases.iter().any(|case| case["bench"] == true) {
        cases.retain(|case| case["bench"] == true);
    }
    Ok(cases)
}

#[derive(Deserialize)]
pub struct HlslCase {
    pub id: String,
    pub main: String,
    pub entry: String,
    pub stage: String,
    pub profile: String,
    #[serde(default)]
    pub includes: Vec<String>,
    #[serde(default)]
    pub defines: BTreeMap<String, String>,
    /// For DXC.
    #[serde(default)]
    pub args: Vec<String>,
}

/// The cases of `hlsl-real` that have one entry point.
pub struct HlslSuite {
    pub cases: Vec<HlslCase>,
    pub files: Arc<HashMap<PathBuf, String>>,
}

impl HlslSuite {
    pub fn load(corpus: &Path, all: bool) -> Result<Self> {
        let cases = cases(corpus, "hlsl-real", all, |case| case["entry"].is_string())?;
        Ok(Self {
            cases: cases.into_iter().map(serde_json::from_value).collect::<Result<_, _>>()?,
            files: Arc::new(serde_json::from_reader(unpacked(
                &corpus.join("hlsl-real.files.json.xz"),
            )?)?),
        })
    }

    /// A fresh compiler that finds the files in memory.
    pub fn compiler(&self) -> Compiler {
        let files = self.files.clone();
        Compiler::with_loader(move |path| {
            Ok(files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes())
        })
    }
}

pub fn load(inputs: &[String], corpus: &Path, all: bool) -> Result<Vec<Shader>> {
    let mut shaders = Vec::new();
    for input in inputs {
        if Path::new(input).is_file() {
            shaders.push(Shader { name: input.clone(), text: fs::read_to_string(input)? });
            continue;
        }
        let (suite, prefix) = input.split_once(':').unwrap_or((input, ""));
        let is_wanted = |case: &Value| {
            case["id"].as_str().is_some_and(|id| id.starts_with(prefix)) && case["lang"] == "wgsl"
        };
        let cases = cases(corpus, suite, all, is_wanted)
            .with_context(|| format!("`{input}` is no file and no suite"))?;
        let shader = |case: &Value| {
            Some(Shader {
                name: case["id"].as_str()?.into(),
                text: case["source"].as_str()?.into(),
            })
        };
        shaders.extend(cases.iter().filter_map(shader));
    }
    shaders.sort_by_key(|shader| shader.text.len());
    Ok(shaders)
}

/// A compute shader that calls `count` functions of about 400 bytes each.
pub fn generated(count: usize) -> Shader {
    let mut text =
        "@group(0) @binding(0) var<storage, read_write> points: array<vec4f>;\n".to_owned();
    let mut calls = String::new();
    for index in 0..count {
        _ = write!(
            text,
            "
fn shade{index}(point: vec4f, steps: u32) -> vec4f {{
    var sum = point * {index}.25;
    let axis = normalize(point.xyz + vec3f(0.5, 1.5, {index}.75));
    for (var i = 0u; i < steps; i++) {{
        let along = dot(sum.xyz, axis) + f32(i);
        if along > 12.5 {{
            sum -= vec4f(axis * along, 0.125);
        }}
        sum.w = max(sum.w, sin(along));
    }}
    return mix(point, sum, 0.75);
}}
"
        );
        _ = writeln!(calls, "    p = shade{index}(p, id.y);");
    }
    _ = write!(
        text,
        "
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {{
    var p = points[id.x];
{calls}    points[id.x] = p;
}}
"
    );
    Shader { name: format!("{count} generated functions"), text }
}

/// The same shader in HLSL.
pub fn generated_hlsl(count: usize) -> String {
    const CHANGES: [(&str, &str); 13] = [
        (
            "@group(0) @binding(0) var<storage, read_write> points: array<vec4f>",
            "RWStructuredBuffer<float4> points",
        ),
        ("fn shade", "float4 shade"),
        ("(point: vec4f, steps: u32) -> vec4f", "(float4 point, uint steps)"),
        ("@compute @workgroup_size(64)", "[numthreads(64, 1, 1)]"),
        (
            "fn main(@builtin(global_invocation_id) id: vec3u)",
            "void main(uint3 id : SV_DispatchThreadID)",
        ),
        ("var i", "uint i"),
        ("var ", "float4 "),
        ("let ", "auto "),
        ("vec3f", "float3"),
        ("vec4f", "float4"),
        ("f32", "float"),
        ("if along > 12.5", "if (along > 12.5)"),
        ("mix", "lerp"),
    ];
    CHANGES.iter().fold(generated(count).text, |text, (old, new)| text.replace(old, new))
}
