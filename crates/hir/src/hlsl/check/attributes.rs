//! Reading attributes, semantics and registers.

use relight_syntax::hlsl::ast::{self, List, Modifiers, Node, NodeId};
use smol_str::SmolStr;

use super::Checker;
use crate::hlsl::RegisterClass;
use crate::hlsl::symbol::{Io, Slot};
use crate::{Code, Decoration, Global, Requirements, Space};

#[derive(Clone, Copy)]
pub(super) struct Attribute<'db> {
    pub args: &'db [NodeId],
    pub token: u32,
}

/// The storage classes that inline SPIR-V may name, by their numbers.
const SPACES: [(u32, Space); 10] = [
    (1, Space::Input),
    (3, Space::Output),
    (4, Space::Workgroup),
    (6, Space::Private),
    (5328, Space::CallableData),
    (5329, Space::IncomingCallableData),
    (5338, Space::RayPayload),
    (5339, Space::HitAttribute),
    (5342, Space::IncomingRayPayload),
    (5402, Space::TaskPayload),
];

const BUILT_IN: u32 = 11;

impl<'db> Checker<'db> {
    /// `name` may start with `vk::`. The case of the others does not matter.
    pub(super) fn attributes(
        &self,
        list: List,
        name: &str,
    ) -> impl Iterator<Item = Attribute<'db>> {
        let (ast, vulkan) = (self.ast, name.strip_prefix("vk::"));
        ast[list].iter().filter_map(move |&node| match ast[node] {
            Node::Attribute { is_vulkan, name: written, args }
                if is_vulkan == vulkan.is_some()
                    && ast[written].eq_ignore_ascii_case(vulkan.unwrap_or(name)) =>
            {
                Some(Attribute { args: &ast[args], token: ast.token(node) })
            }
            _ => None,
        })
    }

    #[inline]
    pub(super) fn attribute(&self, list: List, name: &str) -> Option<Attribute<'db>> {
        if list.is_empty() { None } else { self.attributes(list, name).last() }
    }

    pub(super) fn attribute_number(&mut self, attribute: Attribute, index: usize) -> Option<u32> {
        let Some(&node) = attribute.args.get(index) else {
            self.error_at(
                Code::Attribute,
                attribute.token,
                "this attribute is missing an argument",
            );
            return None;
        };
        let token = self.token;
        let number = self.integer(node);
        self.token = token;
        let fitting = u32::try_from(number?).ok();
        if fitting.is_none() {
            self.error_at(
                Code::Attribute,
                self.ast.token(node),
                "this must be from 0 to 4294967295",
            );
        }
        fitting
    }

    pub(super) fn attribute_text(&mut self, attribute: Attribute, index: usize) -> Option<SmolStr> {
        let (token, value) = (self.token, attribute.args.get(index).map(|&it| self.value(it)));
        self.token = token;
        let text = value.and_then(|it| self.text(it));
        if text.is_none() {
            self.error_at(Code::Attribute, attribute.token, "this attribute takes a string");
        }
        text
    }

    /// The first argument of an attribute, if it is there.
    #[inline]
    pub(super) fn numbered(&mut self, list: List, name: &str) -> Option<u32> {
        self.attribute_number(self.attribute(list, name)?, 0)
    }

    /// What a string in an attribute stands for.
    pub(super) fn keyword<T: Copy>(
        &mut self,
        attribute: Attribute,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let text = self.attribute_text(attribute, 0)?;
        let found = choices.iter().find(|it| it.0.eq_ignore_ascii_case(&text));
        if found.is_none() {
            let names: Vec<_> = choices.iter().map(|it| format!("\"{}\"", it.0)).collect();
            self.error_at(
                Code::Attribute,
                attribute.token,
                format!("expected one of {}", names.join(", ")),
            );
        }
        found.map(|it| it.1)
    }

    /// Reports each of `names` that is in the list, as it cannot be here.
    pub(super) fn forbid(&mut self, list: List, names: &[&str], on: &str) {
        for name in names {
            if let Some(attribute) = self.attribute(list, name) {
                self.error_at(
                    Code::Attribute,
                    attribute.token,
                    format!("`{name}` cannot be on {on}"),
                );
            }
        }
    }

    pub(super) fn requirements(&mut self, list: List) -> Requirements {
        let [capabilities, extensions] = ["vk::ext_capability", "vk::ext_extension"]
            .map(|name| self.attributes(list, name).collect::<Vec<_>>());
        Requirements {
            capabilities: capabilities
                .into_iter()
                .filter_map(|it| self.attribute_number(it, 0))
                .collect(),
            extensions: extensions
                .into_iter()
                .filter_map(|it| self.attribute_text(it, 0))
                .collect(),
        }
    }

    fn decorations(&mut self, list: List) -> Vec<Decoration> {
        if let Some(attribute) = self
            .attribute(list, "vk::ext_decorate_id")
            .or(self.attribute(list, "vk::ext_decorate_string"))
        {
            self.token = attribute.token;
            self.unsupported("decorations that take ids or strings");
        }
        let all: Vec<_> = self.attributes(list, "vk::ext_decorate").collect();
        let decoration = |it: Attribute| {
            Some(Decoration {
                number: self.attribute_number(it, 0)?,
                operands: (1..it.args.len())
                    .filter_map(|index| self.attribute_number(it, index))
                    .collect(),
            })
        };
        all.into_iter().filter_map(decoration).collect()
    }

    /// What inline SPIR-V says about a variable.
    pub(super) fn apply_native_attributes(&mut self, decl: &ast::Decl, global: &mut Global<'db>) {
        let list = decl.attributes;
        if list.is_empty() {
            return;
        }
        (global.decorations, global.requires) = (self.decorations(list), self.requirements(list));
        let builtins =
            [(Space::Input, "vk::ext_builtin_input"), (Space::Output, "vk::ext_builtin_output")]
                .map(|(space, name)| Some((space, self.numbered(list, name)?)));
        let space = match builtins {
            [None, None] => self.numbered(list, "vk::ext_storage_class").map(|class| {
                SPACES.iter().find(|it| it.0 == class).map_or_else(
                    || (self.unsupported("this storage class"), Space::Private).1,
                    |it| it.1,
                )
            }),
            [Some((space, number)), None] | [None, Some((space, number))]
                if decl.modifiers.contains(Modifiers::STATIC)
                    && decl.modifiers.contains(Modifiers::CONST) == (space == Space::Input) =>
            {
                global.decorations.push(Decoration { number: BUILT_IN, operands: vec![number] });
                Some(space)
            }
            _ => {
                self.error(
                    Code::Attribute,
                    "a built-in is either a `static const` input or a `static` output",
                );
                None
            }
        };
        if let Some(space) = space.filter(|&it| it != Space::Private) {
            (global.memory.space, global.initial) = (space, None);
            global.io = matches!(space, Space::Input | Space::Output).then(Default::default);
        }
    }

    pub(super) fn io(&mut self, decl: &ast::Decl, modifiers: Modifiers) -> Io {
        let (ast, list) = (self.ast, decl.attributes);
        let semantic = ast[list].iter().find_map(|&node| {
            if let Node::Semantic(name) = ast[node] { Some(ast[name].into()) } else { None }
        });
        let mut io = Io {
            site: self.scope.site(decl.token),
            modifiers,
            semantic,
            location: None,
            blend_source: None,
            builtin: None,
            native: None,
        };
        if ast[list]
            .iter()
            .any(|&node| matches!(ast[node], Node::Attribute { is_vulkan: true, .. }))
        {
            (io.location, io.blend_source) =
                (self.numbered(list, "vk::location"), self.numbered(list, "vk::index"));
            io.builtin =
                self.attribute(list, "vk::builtin").and_then(|it| self.attribute_text(it, 0));
            let native = (self.decorations(list), self.requirements(list));
            io.native = (native != Default::default()).then(|| Box::new(native));
        }
        io
    }

    /// The letter and the number of a name such as `t3` or `space1`.
    fn register_number(&mut self, name: ast::Name, prefix: usize, token: u32) -> Option<u32> {
        let number = self.ast[name].get(prefix..).and_then(|it| it.parse().ok());
        if number.is_none() {
            self.error_at(
                Code::Attribute,
                token,
                format!("`{}` is not a register", &self.ast[name]),
            );
        }
        number
    }

    /// `class` suits the resource's type.
    pub(super) fn slot(&mut self, list: List, class: RegisterClass) -> Slot {
        let is_combined = self.attribute(list, "vk::combinedImageSampler").is_some();
        let counter_binding = self.numbered(list, "vk::counter_binding");
        let mut slot =
            Slot { class, register: None, set: None, binding: None, counter_binding, is_combined };
        let ast = self.ast;
        // As with DXC, the first one counts, whichever profile it is for.
        for &node in ast[list].iter().rev() {
            let (Node::Register { slot: name, offset, space }, token) =
                (ast[node], ast.token(node))
            else {
                continue;
            };
            if let Some(letter) = ast[name].chars().next() {
                slot.class = RegisterClass::from_letter(letter).unwrap_or(class);
                let offset = offset.get().and_then(|it| self.integer(it)).unwrap_or(0) as u32;
                slot.register = if ast[name].len() == 1 {
                    Some(offset)
                } else {
                    self.register_number(name, 1, token).map(|it| it.wrapping_add(offset))
                };
            }
            if !ast[space].is_empty() {
                slot.set = self.register_number(space, "space".len(), token);
            }
        }
        if let Some(attribute) = self.attribute(list, "vk::binding") {
            slot.binding = self.attribute_number(attribute, 0);
            slot.set =
                (attribute.args.len() > 1).then(|| self.attribute_number(attribute, 1)).flatten();
        }
        slot.set = self.numbered(list, "vk::set").or(slot.set);
        slot
    }

    /// Where `vk::offset`, `packoffset` or a `c` register puts a field.
    pub(super) fn offset(&mut self, list: List, in_block: bool) -> Option<u32> {
        let ast = self.ast;
        self.numbered(list, "vk::offset").or_else(|| {
            ast[list].iter().filter(|_| in_block).find_map(|&node| {
                let (name, lane) = match ast[node] {
                    Node::PackOffset { slot, lane } => {
                        (slot, "xyzwrgba".find(&ast[lane]).unwrap_or(0) % 4)
                    }
                    Node::Register { slot, .. } if ast[slot].starts_with(['c', 'C']) => (slot, 0),
                    _ => return None,
                };
                Some(
                    self.register_number(name, 1, ast.token(node))?
                        .saturating_mul(16)
                        .saturating_add(4 * lane as u32),
                )
            })
        })
    }
}
