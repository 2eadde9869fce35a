//! What comes before a declaration in brackets, and after it behind a colon.

use super::Parser;
use crate::hlsl::Kind;
use crate::hlsl::ast::{List, Name, Node, NodeId};

/// DXC's own, in lower case, whether or not they mean anything for Vulkan.
const ATTRIBUTES: &str = "allow_uav_condition allowsparsenodes branch call clipplanes deprecated domain \
    earlydepthstencil fastopt flatten forcecase groupsharedlimit instance loop maxrecords \
    maxrecordssharedwith maxtessfactor maxvertexcount maybe_unused nodearraysize nodedispatchgrid \
    nodeid nodeisprogramentry nodelaunch nodelocalrootargumentstableindex nodemaxdispatchgrid \
    nodemaxrecursiondepth nodeshareinputof nodetrackrwinputsharing nodiscard noinline numthreads \
    outputcontrolpoints outputtopology partitioning patchconstantfunc raypayload rootsignature shader \
    unboundedsparsenodes unroll waveopsincludehelperlanes wavesensitive wavesize";

const VULKAN_ATTRIBUTES: &str = "aliased_pointer binding builtin combinedimagesampler constant_id counter_binding \
    depth_unchanged early_and_late_tests ext_builtin_input ext_builtin_output ext_capability \
    ext_decorate ext_decorate_id ext_decorate_string ext_extension ext_instruction ext_literal \
    ext_reference ext_storage_class ext_type_def image_format index input_attachment_index location \
    offset post_depth_coverage push_constant set shader_record_ext shader_record_nv spvexecutionmode \
    stencil_ref_greater_equal_back stencil_ref_greater_equal_front stencil_ref_less_equal_back \
    stencil_ref_less_equal_front stencil_ref_unchanged_back stencil_ref_unchanged_front";

pub fn attribute_names(is_vulkan: bool) -> impl Iterator<Item = &'static str> {
    if is_vulkan { VULKAN_ATTRIBUTES } else { ATTRIBUTES }.split(' ')
}

fn is_listed(name: &str, list: &str) -> bool {
    let (name, bytes) = (name.to_ascii_lowercase(), list.as_bytes());
    let is_gap = |at: usize| bytes.get(at).is_none_or(|&it| it == b' ');
    memchr::memmem::find_iter(bytes, &name)
        .any(|at| is_gap(at.wrapping_sub(1)) && is_gap(at + name.len()))
}

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Option<List> {
        if self.kind() != Kind::LBracket && !self.is_at_layout() {
            return Some(List::default());
        }
        self.list(Self::attribute_groups)
    }

    fn is_at_layout(&self) -> bool {
        !self.in_body && self.chunk.tokens(self.at, self.at + 2) == "layout("
    }

    /// glslang's `layout(binding = 1, push_constant)`, whose entries are attributes of Vulkan.
    fn layout(&mut self) -> Option<()> {
        self.at += 2;
        loop {
            let (token, text, name) = (self.at, self.text(), self.name()?);
            if !matches!(
                text,
                "binding"
                    | "set"
                    | "push_constant"
                    | "constant_id"
                    | "location"
                    | "offset"
                    | "input_attachment_index"
            ) {
                return self.fail(token, format!("relight does not support `layout({text})`"));
            }
            let args = self.list(|p| {
                let value = if p.eat(Kind::Eq) { Some(p.conditional()?) } else { None };
                p.pending.extend(value);
                Some(())
            })?;
            let node = self.node(Node::Attribute { is_vulkan: true, name, args }, token);
            self.pending.push(node);
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::RParen, "`)`");
            }
        }
    }

    fn attribute_groups(&mut self) -> Option<()> {
        if self.is_at_layout() {
            self.layout()?;
        }
        while self.eat(Kind::LBracket) {
            let is_double = self.eat(Kind::LBracket);
            while self.kind() != Kind::RBracket {
                let is_scoped = self.kind_at(self.at + 1) == Kind::ColonColon;
                let is_vulkan = is_scoped && self.text() == "vk";
                self.at += 2 * u32::from(is_scoped);
                let (token, name) = (self.at, self.name()?);
                let known = if is_vulkan { VULKAN_ATTRIBUTES } else { ATTRIBUTES };
                if is_scoped == is_vulkan
                    && !is_listed(self.chunk.token(token), known)
                    && self.item.unknown_attributes.last() != Some(&token)
                {
                    self.item.unknown_attributes.push(token);
                }
                let args = if self.eat(Kind::LParen) {
                    self.separated(Kind::RParen, "`)`", Self::assignment)?
                } else {
                    List::default()
                };
                let node = self.node(Node::Attribute { is_vulkan, name, args }, token);
                self.pending.push(node);
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::RBracket, "`]`")?;
            if is_double {
                self.expect(Kind::RBracket, "`]`")?;
            }
        }
        Some(())
    }

    /// `before`, and the semantics, registers and offsets that follow a declarator.
    pub(super) fn annotations(&mut self, before: List, is_member: bool) -> Option<List> {
        if !matches!(self.kind(), Kind::Colon | Kind::Less | Kind::LBracket) {
            return Some(before);
        }
        self.list(|p| {
            p.pending.extend_from_slice(&p.item[before]);
            p.attribute_groups()?;
            while p.eat(Kind::Colon) {
                if p.is_at_layout() {
                    p.layout()?;
                    continue;
                }
                let token = p.at;
                let is_call = p.kind_at(token + 1) == Kind::LParen;
                let node = match p.text() {
                    "register" if is_call => p.register()?,
                    "packoffset" if is_call => p.pack_offset()?,
                    // Which stages use a ray's payload, which Vulkan has no use for.
                    "read" | "write" if is_call => {
                        p.at = p.after_brackets(token + 1);
                        continue;
                    }
                    _ if is_member && p.kind() != Kind::Ident => Node::BitWidth(p.conditional()?),
                    _ => Node::Semantic(p.name()?),
                };
                let node = p.node(node, token);
                p.pending.push(node);
            }
            p.skip_effect_annotations()
        })
    }

    fn register(&mut self) -> Option<Node> {
        self.at += 2;
        let (mut slot, mut offset, mut space) = (Name::default(), NodeId::NONE, Name::default());
        loop {
            let (text, name) = (self.text(), self.name()?);
            if text.starts_with("space") {
                space = name;
            } else if !text.contains('_')
                && !matches!(text, "vs" | "ps" | "cs" | "gs" | "hs" | "ds")
            {
                slot = name;
            }
            if self.eat(Kind::LBracket) {
                offset = self.expression()?;
                self.expect(Kind::RBracket, "`]`")?;
            }
            if !self.eat(Kind::Comma) {
                self.expect(Kind::RParen, "`)`")?;
                return Some(Node::Register { slot, offset, space });
            }
        }
    }

    fn pack_offset(&mut self) -> Option<Node> {
        self.at += 2;
        let slot = self.name()?;
        let lane = if self.eat(Kind::Dot) { self.name()? } else { Name::default() };
        self.expect(Kind::RParen, "`)`")?;
        Some(Node::PackOffset { slot, lane })
    }

    /// `<string name = "value";>`, which is for an effects framework.
    fn skip_effect_annotations(&mut self) -> Option<()> {
        if self.kind() != Kind::Less
            || [1, 2].map(|it| self.kind_at(self.at + it)) == [Kind::Ident, Kind::Greater]
        {
            return Some(());
        }
        self.bump();
        while !self.eat(Kind::Greater) {
            while !self.eat(Kind::Semicolon) {
                if self.kind() == Kind::End {
                    return self.expected("`>`");
                }
                self.bump();
            }
        }
        Some(())
    }
}
