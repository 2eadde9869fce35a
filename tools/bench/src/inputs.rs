use std::fmt::Write;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

pub struct Shader {
    pub name: String,
    pub text: String,
}

pub fn load(inputs: &[String], corpus: &Path, all: bool) -> Result<Vec<Shader>> {
    let mut shaders = Vec::new();
    for input in inputs {
        if Path::new(input).is_file() {
            shaders.push(Shader { name: input.clone(), text: fs::read_to_string(input)? });
            continue;
        }
        let (suite, prefix) = input.split_once(':').unwrap_or((input, ""));
        let path = corpus.join(format!("{suite}.jsonl.xz"));
        let file = File::open(&path)
            .with_context(|| format!("`{input}` is no file, and there is no {}", path.display()))?;
        let lines = BufReader::new(liblzma::read::XzDecoder::new(file)).lines();
        let mut cases: Vec<Value> =
            lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<Result<_>>()?;
        cases.retain(|case| {
            case["id"].as_str().is_some_and(|id| id.starts_with(prefix)) && case["lang"] == "wgsl"
        });
        if !all && cases.iter().any(|case| case["bench"] == true) {
            cases.retain(|case| case["bench"] == true);
        }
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
