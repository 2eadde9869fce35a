//! Which attributes exist, where each may stand, and their plain arguments.

use std::ops::RangeInclusive;

use relight_syntax::wgsl::ast::{List, Node, NodeId};
use smallvec::SmallVec;

use super::Checker;
use crate::Code;
use crate::wgsl::directives::{Control, Extension};

named_enum! {
    pub(super) enum Attr {
        Location = "location",
        Group = "group",
        Binding = "binding",
        Builtin = "builtin",
        Align = "align",
        BlendSrc = "blend_src",
        Compute = "compute",
        Const = "const",
        Diagnostic = "diagnostic",
        Fragment = "fragment",
        Id = "id",
        Interpolate = "interpolate",
        Invariant = "invariant",
        MustUse = "must_use",
        Size = "size",
        SubgroupSize = "subgroup_size",
        Vertex = "vertex",
        WorkgroupSize = "workgroup_size",
    }
}

impl Attr {
    fn argument_counts(self) -> RangeInclusive<usize> {
        match self {
            Self::Compute
            | Self::Const
            | Self::Fragment
            | Self::Invariant
            | Self::MustUse
            | Self::Vertex => 0..=0,
            Self::Builtin | Self::Interpolate => 1..=2,
            Self::Diagnostic => 2..=2,
            Self::WorkgroupSize => 1..=3,
            _ => 1..=1,
        }
    }
}

/// An attribute that is in its place. `args` is empty if their number was wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Given {
    pub attr: Attr,
    pub node: NodeId,
    pub args: List,
}

#[derive(Default)]
pub(super) struct Attributes(SmallVec<Given, 3>);

impl Attributes {
    pub fn get(&self, attr: Attr) -> Option<Given> {
        self.0.iter().find(|given| given.attr == attr).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Checker<'_> {
    /// Checks the attributes on `subject`, and applies those that are `diagnostic` filters.
    pub(super) fn attributes(&mut self, list: List, allowed: &[Attr], subject: &str) -> Attributes {
        let mut result = Attributes::default();
        let mut filtered = Vec::new();
        for &node in &self.ast[list] {
            let Node::Attribute { name, mut args, has_parentheses } = self.ast[node] else {
                continue;
            };
            let name = self.ast.word(name);
            let Some(attr) = Attr::from_name(name) else {
                self.error(Code::Attribute, node, format!("there is no attribute `@{name}`"))
                    .suggest(name, Attr::ALL.iter().map(|attr| attr.name()));
                continue;
            };
            if !allowed.contains(&attr) {
                self.error(Code::Attribute, node, format!("`@{name}` is not allowed on {subject}"));
                continue;
            }
            let counts = attr.argument_counts();
            if !counts.contains(&args.len()) || has_parentheses && args.is_empty() {
                let expected = match counts.into_inner() {
                    (0, 0) => "no arguments".to_owned(),
                    (1, 1) => "1 argument".to_owned(),
                    (low, high) if low == high => format!("{low} arguments"),
                    (low, high) => format!("{low} to {high} arguments"),
                };
                self.error(Code::Attribute, node, format!("`@{name}` takes {expected}"));
                args = List::default();
            }
            match attr {
                Attr::BlendSrc => self.require(Extension::DualSourceBlending, node),
                Attr::SubgroupSize => self.require(Extension::SubgroupSizeControl, node),
                _ => {}
            }
            if attr == Attr::Diagnostic && !args.is_empty() {
                let control = Control { item: self.item, ast: self.ast, node, args };
                control.apply(&mut self.filters, &mut filtered, &mut self.diagnostics);
            } else if result.get(attr).is_some() {
                self.error(Code::Attribute, node, format!("`@{name}` is given twice"));
            } else {
                result.0.push(Given { attr, node, args });
            }
        }
        result
    }

    /// The value of an attribute's one argument, which is a constant integer in `range`.
    pub(super) fn attribute_number(
        &mut self,
        given: Given,
        range: RangeInclusive<u32>,
    ) -> Option<u32> {
        let operand = self.constant_expression(*self.ast[given.args].first()?);
        let operand = self.require_integer(operand);
        let operand = self.concretize(operand);
        let value = self.known_int(&operand)?;
        let number = u32::try_from(value).ok().filter(|number| range.contains(number));
        if number.is_none() {
            let (name, (low, high)) = (given.attr.name(), range.into_inner());
            let expected = if high == u32::MAX {
                format!("at least {low}")
            } else {
                format!("from {low} to {high}")
            };
            self.error(
                Code::Attribute,
                operand.node,
                format!("`@{name}` must be {expected}, not {value}"),
            );
        }
        number
    }
}
