//! `enable`, `requires` and `diagnostic`.

use relight_syntax::wgsl::ast::{self, List, NodeId, Root};

use super::document::ItemKind;
use super::{File, Item};
use crate::{Code, Db, Diagnostic, Severity, report};

named_enum! {
    pub(super) enum Extension {
        F16 = "f16",
        ClipDistances = "clip_distances",
        DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups",
        SubgroupSizeControl = "subgroup_size_control",
        PrimitiveIndex = "primitive_index",
        AtomicVec2uMinMax = "atomic_vec2u_min_max",
    }
}

/// These are always on, so `requires` only checks the spelling.
pub(super) const LANGUAGE_EXTENSIONS: &[&str] = &[
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

named_enum! {
    pub(super) enum Rule {
        DerivativeUniformity = "derivative_uniformity",
        SubgroupUniformity = "subgroup_uniformity",
    }
}

/// For each [`Rule`] that a filter names, its severity, or `None` for `off`.
pub(super) type Filters = [Option<Option<Severity>>; 2];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Directives {
    pub extensions: Vec<Extension>,
    pub filters: Filters,
    pub diagnostics: Vec<Diagnostic>,
}

impl Directives {
    pub fn buffer_unit(&self) -> u32 {
        if self.extensions.contains(&Extension::F16) { 2 } else { 4 }
    }
}

#[salsa::tracked]
pub(super) fn directives(db: &dyn Db, file: File) -> Directives {
    let mut result = Directives::default();
    let mut seen = Vec::new();
    let outline = file.outline(db);
    let header =
        outline.iter().take_while(|entry| entry.kind.may_precede(ItemKind::Directive)).count();
    let mut rest = outline.iter().skip_while(|entry| entry.kind.may_precede(ItemKind::Import));
    if let Some(first) = rest.next().filter(|_| file.place(db).is_some()) {
        for entry in rest.filter(|it| it.kind == ItemKind::Import && !first.item.ast(db).broken) {
            let message = "imports must come before all directives and declarations";
            report(
                &mut result.diagnostics,
                Code::Import,
                entry.item.site(NodeId::MISSING),
                message,
            );
        }
    }
    for (index, entry) in
        outline.iter().enumerate().filter(|(_, it)| it.kind == ItemKind::Directive)
    {
        let (item, ast) = (entry.item, entry.item.ast(db));
        let mut error = |node, message: String, candidates: &mut dyn Iterator<Item = &str>| {
            report(&mut result.diagnostics, Code::Directive, item.site(node), message)
                .suggest(ast.word(node), candidates);
        };
        if index > header && !outline[header].item.ast(db).broken {
            error(
                NodeId::MISSING,
                "directives must come before all declarations".into(),
                &mut [].into_iter(),
            );
        }
        match ast.root {
            Root::Enable(names) => {
                for &node in &ast[names] {
                    match Extension::from_name(ast.word(node)) {
                        Some(Extension::SubgroupSizeControl) => {
                            result
                                .extensions
                                .extend([Extension::SubgroupSizeControl, Extension::Subgroups]);
                        }
                        Some(extension) => result.extensions.push(extension),
                        None => {
                            let message =
                                format!("`{}` is not an extension to enable", ast.word(node));
                            error(node, message, &mut Extension::ALL.iter().map(|it| it.name()));
                        }
                    }
                }
            }
            Root::Requires(names) => {
                for &node in
                    ast[names].iter().filter(|&&it| !LANGUAGE_EXTENSIONS.contains(&ast.word(it)))
                {
                    let message = format!("`{}` is not a language extension", ast.word(node));
                    error(node, message, &mut LANGUAGE_EXTENSIONS.iter().copied());
                }
            }
            Root::Diagnostic(args) if !ast.broken => {
                let control = Control { item, ast, node: NodeId::MISSING, args };
                control.apply(&mut result.filters, &mut seen, &mut result.diagnostics);
            }
            _ => {}
        }
    }
    result
}

/// The `(severity, rule)` of a `diagnostic` directive or attribute.
pub(super) struct Control<'a> {
    pub item: Item,
    pub ast: &'a ast::Item,
    pub node: NodeId,
    pub args: List,
}

impl<'a> Control<'a> {
    /// `seen` holds the controls that cover the same range.
    pub fn apply(
        &self,
        filters: &mut Filters,
        seen: &mut Vec<(&'a str, Option<Severity>)>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let (ast, site) = (self.ast, |node| self.item.site(node));
        let &[level, rule_node] = &ast[self.args] else {
            report(diagnostics, Code::Directive, site(self.node), "expected a severity and a rule");
            return;
        };
        let severity = Severity::from_name(ast.word(level));
        if severity.is_none() && ast.word(level) != "off" {
            report(
                diagnostics,
                Code::Directive,
                site(level),
                "expected `error`, `warning`, `info` or `off`",
            );
            return;
        }
        let name = ast.word(rule_node);
        let is_attribute = self.node != NodeId::MISSING;
        match seen.iter().find(|(rule, _)| *rule == name) {
            Some(&(_, other)) if is_attribute || other != severity => {
                report(
                    diagnostics,
                    Code::Directive,
                    site(rule_node),
                    format!("`{name}` already has a severity here"),
                );
            }
            Some(_) => {}
            None => seen.push((name, severity)),
        }
        match Rule::from_name(name) {
            Some(rule) => filters[rule as usize] = Some(severity),
            // A dotted name belongs to some other implementation.
            None if name.contains('.') => {}
            None => {
                report(
                    diagnostics,
                    Code::UnknownRule,
                    site(rule_node),
                    format!("there is no rule `{name}`"),
                )
                .suggest(name, Rule::ALL.iter().map(|rule| rule.name()))
                .severity = Severity::Warning;
            }
        }
    }
}
