//! naga, validating and checking bounds as relight does. When timed it writes no names.

use anyhow::Result;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

pub fn compile(text: &str) -> Result<Vec<u32>> {
    compile_with(text, spv::WriterFlags::empty())
}

pub fn compile_with_names(text: &str) -> Result<Vec<u32>> {
    compile_with(text, spv::WriterFlags::DEBUG)
}

pub fn validate(text: &str) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(text)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok((module, info))
}

fn compile_with(text: &str, extra: spv::WriterFlags) -> Result<Vec<u32>> {
    let (module, info) = validate(text)?;
    let clamp = BoundsCheckPolicy::Restrict;
    let bounds_check_policies = BoundsCheckPolicies {
        index: clamp,
        buffer: clamp,
        image_load: clamp,
        binding_array: clamp,
    };
    let flags = spv::Options::default().flags | extra;
    let options = spv::Options {
        flags,
        lang_version: (1, 3),
        bounds_check_policies,
        ..spv::Options::default()
    };
    if module.overrides.is_empty() {
        return Ok(spv::write_vec(&module, &info, &options, None)?);
    }
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

/// naga panics on some valid shaders.
pub fn accepts(text: &str) -> bool {
    std::panic::catch_unwind(|| compile(text).is_ok()).unwrap_or(false)
}
