//! What the compiler knows of a name, as Markdown.

use std::path::Path;

use relight_hir::editor::{Details, Kind, Layout, Program, Span, Syntax};

use crate::comments::documentation;
use crate::words::name_at;

const MAX_BLOCK_BYTES: usize = 16_000;

/// The name under the cursor, and what to show for it.
pub fn hover(program: &dyn Program, file: &Path, offset: usize) -> Option<(Span, String)> {
    let name = name_at(program, file, offset, true)?;
    let Details { signatures, value, binding, layouts, expansion } = &name.details;
    let language = if program.syntax() == Syntax::Wgsl { "wgsl" } else { "hlsl" };
    let mut code = signatures.join("\n");
    code.extend(value.iter().flat_map(|value| [" = ", value]));
    let mut parts = Vec::from_iter((!code.is_empty()).then(|| block(language, &code)));
    parts.extend(expansion.iter().map(|it| format!("Expands to:\n{}", block(language, it))));
    parts.extend(binding.map(|it| format!("Set {}, binding {}", it.set, it.binding)));
    let spelling = &program.text(file)[name.span.clone()];
    parts.extend(layouts.iter().filter_map(|layout| match name.kind {
        Kind::Field | Kind::Global => member(layout, spelling),
        _ => Some(table(layout)),
    }));
    let comment =
        name.declaration.and_then(|it| documentation(program.text(&it.file), &it.span, name.kind));
    parts.extend(comment.map(|it| block("text", &it)));
    (!parts.is_empty()).then(|| (name.span, parts.join("\n\n")))
}

/// Shader text is only ever shown inside a fence that it cannot close.
fn block(language: &str, text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_BLOCK_BYTES)];
    let shown = kept.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), " ");
    let longest = shown.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, cut) = ("`".repeat(longest.max(2) + 1), if kept == text { "" } else { " ..." });
    format!("{fence}{language}\n{shown}{cut}\n{fence}")
}

fn place(layout: &Layout) -> String {
    if layout.place.is_empty() { String::new() } else { format!(" in {}", layout.place) }
}

fn member(layout: &Layout, name: &str) -> Option<String> {
    let member = layout.members.iter().find(|it| it.name == name)?;
    let padding = match member.padding {
        0 => String::new(),
        bytes => format!(", then {bytes} bytes of padding"),
    };
    Some(format!("Offset {}, size {}{padding}{}", member.offset, member.size, place(layout)))
}

fn table(layout: &Layout) -> String {
    let mut rows = vec!["offset  size".to_owned()];
    for it in &layout.members {
        rows.push(format!("{:>6}  {:>4}  {}: {}", it.offset, it.size, it.name, it.ty));
        if it.padding > 0 {
            rows.push(format!("{:>6}  {:>4}  (padding)", it.offset + it.size, it.padding));
        }
    }
    let rows = block("text", &rows.join("\n"));
    format!("Size {}, alignment {}{}\n{rows}", layout.size, layout.align, place(layout))
}
