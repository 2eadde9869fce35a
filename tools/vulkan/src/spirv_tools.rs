//! Runs the validator, the assembler and the disassembler.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Pipes `input` through one of SPIRV-Tools.
pub fn spirv_tool(program: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(args).arg("-").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot start {program}; `cargo xtask test` installs it"))?;
    child.stdin.take().context("no pipe")?.write_all(input)?;
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "{program} {args:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

/// What SPIRV-Tools calls a target.
pub fn tools_name(target: &str) -> String {
    target.replace("spirv", "spv")
}

/// `rules` are the validator's flags for features of the device.
pub fn validate(module: &[u8], target: &str, rules: &[&str]) -> Result<()> {
    spirv_tool("spirv-val", &[&["--target-env", &tools_name(target)], rules].concat(), module)
        .map(drop)
}
