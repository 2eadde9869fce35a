//! A module as Rust, for `include!` or as a file of its own. It needs only `core`.

use std::fmt::Write;

use super::names::Scope;
use super::rust_types::Types;
use super::{NOTICE, hexadecimal};
use crate::reflection::{Block, Contents, Reflection, Size};

/// Names keep the shader's case, and a host uses only some of them.
const ALLOW: &str =
    "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]";

pub(crate) fn rust(module: &Reflection, words: &[u32]) -> String {
    let types = Types::new(&module.structs);
    let mut out = format!(
        "// {NOTICE}\n\n/// The module, as `vkCreateShaderModule` takes it.\n{ALLOW}\n\
         #[rustfmt::skip]\npub static WORDS: &[u32] = &[\n{}];\n",
        hexadecimal(words, 8)
    );
    let entry_points = module.entry_points.iter().map(|entry| {
        // The module's own string ends at a zero too.
        let name = entry.name.split('\0').next().unwrap_or_default().escape_default();
        let mut items = vec![format!("pub const NAME: &::core::ffi::CStr = c\"{name}\";")];
        if let Some([Size::Fixed(x), Size::Fixed(y), Size::Fixed(z)]) = entry.workgroup_size {
            items.push(format!("pub const WORKGROUP_SIZE: [u32; 3] = [{x}, {y}, {z}];"));
        }
        (&entry.name, items)
    });
    group(&mut out, "entry_points", entry_points.collect());

    let bindings = module.bindings.iter().map(|it| {
        let mut items = vec![
            number("SET", it.set),
            number("BINDING", it.binding),
            format!(
                "pub const DESCRIPTOR_TYPE: i32 = {}; // {:?}",
                it.descriptor as i32, it.descriptor
            ),
        ];
        items.extend(it.count.map(|count| number("COUNT", count)));
        items.extend(it.contents.iter().flat_map(|it| contents(it, &types)));
        (&it.name, items)
    });
    group(&mut out, "bindings", bindings.collect());

    for (name, blocks) in
        [("push_constants", &module.push_constants), ("shader_records", &module.shader_records)]
    {
        let blocks =
            blocks.iter().map(|Block { name, contents: it, .. }| (name, contents(it, &types)));
        group(&mut out, name, blocks.collect());
    }

    let constants = module.specialization_constants.iter().map(|it| {
        let value = format!("pub type Value = {};", super::rust_types::scalar(it.scalar).name);
        (&it.name, vec![number("ID", it.id), value])
    });
    group(&mut out, "specialization_constants", constants.collect());

    _ = write!(out, "\n{ALLOW}\n#[rustfmt::skip]\npub mod types {{\n");
    for line in types.definitions.lines() {
        _ = writeln!(out, "{}{line}", if line.is_empty() { "" } else { "    " });
    }
    out + "}\n"
}

fn number(name: &str, value: u32) -> String {
    format!("pub const {name}: u32 = {value};")
}

fn contents(contents: &Contents, types: &Types) -> Vec<String> {
    let mut items = vec![number("MINIMUM_SIZE", contents.minimum_size)];
    let aliases = types.aliases(&contents.ty, "super::super::types::");
    items.extend(aliases.into_iter().map(|(name, ty)| format!("pub type {name} = {ty};")));
    items
}

/// A module that holds one module for each item.
fn group(out: &mut String, name: &str, items: Vec<(&String, Vec<String>)>) {
    if items.is_empty() {
        return;
    }
    _ = writeln!(out, "\n{ALLOW}\n#[rustfmt::skip]\npub mod {name} {{");
    let names = Scope::default().declare_all(items.iter().map(|it| it.0));
    for (name, (_, lines)) in names.iter().zip(&items) {
        _ = writeln!(out, "    pub mod {name} {{");
        lines.iter().for_each(|line| _ = writeln!(out, "        {line}"));
        out.push_str("    }\n");
    }
    out.push_str("}\n");
}
