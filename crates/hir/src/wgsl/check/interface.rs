//! The inputs and outputs of entry points.

use relight_syntax::wgsl::ast::{List, NodeId};
use rustc_hash::FxHashSet;

use super::Checker;
use super::attributes::{Attr, Attributes, Given};
use crate::wgsl::directives::Extension;
use crate::{
    Builtin, Code, DepthBound, EntryPoint, Interpolation, IoAttributes, Length, Member, Param,
};
use crate::{Sampling, Scalar, Stage, Type, Varying};

pub(super) const IO_ATTRIBUTES: &[Attr] =
    &[Attr::Builtin, Attr::Location, Attr::Interpolate, Attr::Invariant];

pub(super) const MEMBER_ATTRIBUTES: &[Attr] = &[
    Attr::Builtin,
    Attr::Location,
    Attr::Interpolate,
    Attr::Invariant,
    Attr::BlendSrc,
    Attr::Align,
    Attr::Size,
];

const MAX_CLIP_DISTANCES: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Input,
    Output,
}

/// Whether WGSL has a name for it.
pub(super) fn is_spelled(builtin: &Builtin) -> bool {
    *builtin <= Builtin::NumSubgroups && !matches!(builtin, Builtin::PointSize | Builtin::FragCoord)
}

fn is_allowed(builtin: Builtin, stage: Stage, direction: Direction) -> bool {
    use {Builtin as B, Direction::*, Stage::*};
    let here = (stage, direction);
    match builtin {
        B::VertexIndex | B::InstanceIndex => here == (Vertex, Input),
        B::Position => matches!(here, (Vertex, Output) | (Fragment, Input)),
        B::ClipDistances => here == (Vertex, Output),
        B::FrontFacing | B::PrimitiveIndex | B::SampleIndex => here == (Fragment, Input),
        B::FragDepth => here == (Fragment, Output),
        B::SampleMask => stage == Fragment,
        B::SubgroupInvocationId | B::SubgroupSize => stage != Vertex && direction == Input,
        _ => here == (Compute, Input),
    }
}

impl<'db> Checker<'db> {
    /// Checks what does not depend on the stage.
    pub(super) fn io_attributes(&mut self, attributes: &Attributes, ty: Type<'db>) -> IoAttributes {
        let mut io = IoAttributes::default();
        let [builtin, location] = [Attr::Builtin, Attr::Location].map(|attr| attributes.get(attr));
        if let Some(given) = builtin {
            self.builtin_attribute(given, ty, &mut io);
        }
        if let Some(given) = location {
            io.location = self.attribute_number(given, 0..=u32::MAX);
            if builtin.is_some() {
                self.error(
                    Code::Interface,
                    given.node,
                    "a built-in value cannot have a `@location`",
                );
            } else if ty != Type::Error
                && ty.as_numeric().is_none_or(|(scalar, _)| scalar == Scalar::Bool)
            {
                let message = format!(
                    "`@location` needs a number or a vector of numbers, not `{}`",
                    self.name(ty)
                );
                self.error(Code::Interface, given.node, message);
            }
        }
        let [blend, interpolate] =
            [Attr::BlendSrc, Attr::Interpolate].map(|attr| attributes.get(attr));
        for given in blend.iter().chain(&interpolate).filter(|_| location.is_none()) {
            self.error(
                Code::Interface,
                given.node,
                format!("`@{}` needs a `@location`", given.attr.name()),
            );
        }
        io.blend_source =
            blend.and_then(|given| self.attribute_number(given, 0..=1)).map(|index| index as u8);
        if let Some(given) = interpolate {
            self.interpolate_attribute(given.args, &mut io);
        }
        if let Some(given) = attributes.get(Attr::Invariant) {
            io.invariant = true;
            if io.builtin != Some(Builtin::Position) {
                self.error(Code::Interface, given.node, "`@invariant` needs `@builtin(position)`");
            }
        }
        io
    }

    fn builtin_attribute(&mut self, given: Given, ty: Type<'db>, io: &mut IoAttributes) {
        use Builtin as B;
        let [node, ref mode @ ..] = self.ast[given.args] else { return };
        let name = self.ast.word(node);
        let Some(builtin) = Builtin::from_name(name).filter(is_spelled) else {
            self.error(Code::Interface, node, format!("there is no built-in value `{name}`"))
                .suggest(name, Builtin::ALL.iter().copied().filter(is_spelled).map(Builtin::name));
            return;
        };
        io.builtin = Some(builtin);
        match builtin {
            B::ClipDistances => self.require(Extension::ClipDistances, node),
            B::PrimitiveIndex => self.require(Extension::PrimitiveIndex, node),
            B::SubgroupInvocationId | B::SubgroupSize | B::SubgroupId | B::NumSubgroups => {
                self.require(Extension::Subgroups, node);
            }
            _ => {}
        }
        let expected = match builtin {
            B::Position => Type::Vector(Scalar::F32, 4),
            B::FrontFacing => Type::BOOL,
            B::FragDepth => Type::F32,
            B::LocalInvocationId | B::GlobalInvocationId | B::WorkgroupId | B::NumWorkgroups => {
                Type::Vector(Scalar::U32, 3)
            }
            B::ClipDistances => {
                let count = ty.part_count(self.db).unwrap_or(1).min(MAX_CLIP_DISTANCES);
                Type::array(self.db, Type::F32, Length::Fixed(count))
            }
            _ => Type::U32,
        };
        if ty != expected && ty != Type::Error {
            let message =
                format!("`{name}` must be `{}`, not `{}`", self.name(expected), self.name(ty));
            self.error(Code::Interface, given.node, message);
        }
        if let &[mode] = mode {
            io.depth_bound = DepthBound::from_name(self.ast.word(mode));
            if builtin != B::FragDepth || io.depth_bound.is_none() {
                self.error(
                    Code::Interface,
                    mode,
                    "only `frag_depth` takes a mode, which is `less` or `greater`",
                );
            }
        }
    }

    fn interpolate_attribute(&mut self, args: List, io: &mut IoAttributes) {
        let [node, ref sampling @ ..] = self.ast[args] else { return };
        io.interpolation = Interpolation::from_name(self.ast.word(node));
        let (node, expected) = match (io.interpolation, sampling) {
            (None, _) => (node, "`perspective`, `linear` or `flat`"),
            // Vulkan takes a flat value from the first vertex, which suits both.
            (Some(Interpolation::Flat), &[it])
                if !matches!(self.ast.word(it), "first" | "either") =>
            {
                (it, "`first` or `either`")
            }
            (Some(Interpolation::Perspective | Interpolation::Linear), &[it]) => {
                io.sampling = Sampling::from_name(self.ast.word(it));
                if io.sampling.is_some() {
                    return;
                }
                (it, "`center`, `centroid` or `sample`")
            }
            _ => return,
        };
        self.error(Code::Interface, node, format!("expected {expected}"));
    }

    /// These rules hold for every struct, whether or not an entry point uses it.
    pub(super) fn check_member_locations(&mut self, members: &[Member<'db>], list: List) {
        let names = self.declarations(list).map(|declaration| declaration.name);
        let located: Vec<_> =
            members.iter().zip(names).filter(|(member, _)| member.io.location.is_some()).collect();
        if let Some(&(_, node)) =
            located.iter().find(|(member, _)| member.io.blend_source.is_some())
        {
            let is_pair = matches!(located[..], [(a, _), (b, _)] if a.ty == b.ty
                && [a.io.location, b.io.location] == [Some(0); 2]
                && a.io.blend_source.zip(b.io.blend_source).is_some_and(|(a, b)| a != b));
            if !is_pair {
                self.error(
                    Code::Interface,
                    node,
                    "dual-source blending needs exactly two members of one type",
                )
                .help("give them `@location(0) @blend_src(0)` and `@location(0) @blend_src(1)`");
            }
            return;
        }
        let mut seen = FxHashSet::default();
        for (member, node) in
            located.into_iter().filter(|(member, _)| !seen.insert(member.io.location))
        {
            self.error(
                Code::Interface,
                node,
                format!("`{}` has the location of an earlier member", member.name),
            );
        }
    }

    /// Adds a parameter or the result, which is one value or a struct of them.
    pub(super) fn add_varyings(
        &mut self,
        entry: &mut EntryPoint<'db>,
        direction: Direction,
        param: &Param<'db>,
        attributes: &Attributes,
        node: NodeId,
    ) {
        let errors = self.diagnostics.len();
        let io = self.io_attributes(attributes, param.ty);
        match param.ty {
            _ if param.ty == Type::Error || self.diagnostics.len() > errors => {}
            _ if param.place.is_some() => {
                self.error(
                    Code::Interface,
                    node,
                    "an entry point cannot take a pointer, texture or sampler",
                );
            }
            Type::Struct(it) if attributes.is_empty() => {
                for Member { name, ty, io, .. } in it.members(self.db) {
                    self.add_varying(
                        entry,
                        direction,
                        Varying { name: name.clone(), ty: *ty, io: *io },
                        node,
                    );
                }
            }
            ty => self.add_varying(
                entry,
                direction,
                Varying { name: param.name.clone(), ty, io },
                node,
            ),
        }
    }

    fn add_varying(
        &mut self,
        entry: &mut EntryPoint<'db>,
        direction: Direction,
        mut varying: Varying<'db>,
        node: NodeId,
    ) {
        let (stage, written) = (entry.stage, varying.io);
        let (list, role) = match direction {
            Direction::Input => (&mut entry.inputs, "input"),
            Direction::Output => (&mut entry.outputs, "output"),
        };
        if (stage, written.builtin) == (Stage::Fragment, Some(Builtin::Position)) {
            varying.io.builtin = Some(Builtin::FragCoord);
        }
        let is_interpolated = matches!(
            (stage, direction),
            (Stage::Vertex, Direction::Output) | (Stage::Fragment, Direction::Input)
        );
        if !is_interpolated {
            (varying.io.interpolation, varying.io.sampling) = (None, None);
        }
        let key = |io: IoAttributes| (io.builtin, io.location, io.blend_source);
        let is_integer = varying.ty.scalar().is_some_and(Scalar::is_integer);
        let (name, stage_name) = (&varying.name, stage.name());
        let problem = match (written.builtin, written.location) {
            (None, None) => Some(format!("this {role} needs `@location` or `@builtin`")),
            (Some(builtin), _) if !is_allowed(builtin, stage, direction) => {
                Some(format!("`{}` is not an {role} of the {stage_name} stage", builtin.name()))
            }
            (None, _) if stage == Stage::Compute => {
                Some(format!("`{name}` has a `@location`, which a compute shader cannot use"))
            }
            (None, _)
                if is_integer
                    && is_interpolated
                    && written.interpolation != Some(Interpolation::Flat) =>
            {
                Some(format!("`{name}` is an integer, so it needs `@interpolate(flat)`"))
            }
            _ if written.blend_source.is_some()
                && (stage, direction) != (Stage::Fragment, Direction::Output) =>
            {
                Some(format!("`{name}` has `@blend_src`, which only a fragment output can have"))
            }
            _ => {
                let other = list.iter().find(|other| key(other.io) == key(varying.io));
                other.map(|other| format!("`{name}` is the same {role} as `{}`", other.name))
            }
        };
        match problem {
            Some(message) => _ = self.error(Code::Interface, node, message),
            None => list.push(varying),
        }
    }

    pub(super) fn check_position(&mut self, entry: &EntryPoint, node: NodeId) {
        let has_position = entry.outputs.iter().any(|it| it.io.builtin == Some(Builtin::Position));
        if entry.stage == Stage::Vertex && !has_position && !self.out.incomplete {
            self.error(
                Code::Interface,
                node,
                "a vertex entry point must return `@builtin(position)`",
            );
        }
    }
}
