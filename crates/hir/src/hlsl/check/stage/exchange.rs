//! Reading inputs and writing outputs, with the conversions between their types and Vulkan's.

use relight_syntax::hlsl::ast::Modifiers;

use super::leaves::{Leaf, Slot, variable};
use super::ports::Port;
use super::semantics::builtin_type;
use crate::hlsl::check::Checker;
use crate::hlsl::check::operand::{Operand, Special};
use crate::hlsl::symbol::{Parameter, Symbol};
use crate::hlsl::ty::{Shape, Ty};
use crate::{Builtin, ExprId, IoAttributes, Op, Space, Stage};

impl<'db> Checker<'db> {
    pub(in crate::hlsl::check) fn builtin_input(&mut self, builtin: Builtin) -> Operand<'db> {
        let (ty, io) = (
            builtin_type(self.db, builtin),
            IoAttributes { builtin: Some(builtin), ..IoAttributes::default() },
        );
        let place =
            self.made_global(self.unit_entity(), variable(self.db, "".into(), ty, false, io), ty);
        self.load(place)
    }

    pub(super) fn leaf(&self, index: u32) -> &'db Leaf<'db> {
        &self.interface.expect("a slot comes from the interface").leaves[index as usize]
    }

    /// The variable, or its element for a vertex.
    pub(super) fn leaf_place(
        &mut self,
        leaf: &Leaf<'db>,
        vertex: Option<Operand<'db>>,
    ) -> Operand<'db> {
        let Some(vertex) = vertex.or_else(|| leaf.io.per_vertex.then(|| self.uint(0))) else {
            return self.global(leaf.variable, leaf.stored, true);
        };
        let whole = self.global(leaf.variable, Ty::array(self.db, leaf.stored, None), true);
        self.element(whole, vertex, leaf.stored)
    }

    fn scalars(&mut self, value: Operand<'db>) -> Vec<Operand<'db>> {
        self.parts(value).map_or(vec![value], |parts| {
            parts.into_iter().flat_map(|it| self.scalars(it)).collect()
        })
    }

    pub(super) fn read_vertices(&mut self, slot: &Slot, ty: Ty<'db>) -> Operand<'db> {
        let (element, count) = if let Ty::Array(it) = ty {
            (it.element(self.db), it.length(self.db))
        } else {
            (ty, None)
        };
        let vertex = |index| {
            let index = self.uint(index);
            self.read_slot(slot, Some(index), element)
        };
        let vertices: Vec<_> = (0..count.unwrap_or(1)).map(vertex).collect();
        if count.is_some() { self.op(Op::Construct, &vertices, ty) } else { vertices[0] }
    }

    pub(super) fn read_slot(
        &mut self,
        slot: &Slot,
        vertex: Option<Operand<'db>>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let leaf = match slot {
            Slot::Absent => return self.zero(ty),
            Slot::Leaf(index) => self.leaf(*index),
            Slot::Parts(slots) => {
                let part = |(index, slot): (usize, _)| {
                    let part = if let Ty::Array(it) = ty {
                        it.element(self.db)
                    } else {
                        ty.record(self.db).map_or(Ty::Error, |it| it.fields[index].ty)
                    };
                    self.read_slot(slot, vertex, part)
                };
                let parts: Vec<_> = slots.iter().enumerate().map(part).collect();
                return self.op(Op::Construct, &parts, ty);
            }
        };
        let place = self.leaf_place(leaf, vertex);
        let value = self.load(place);
        self.as_declared(leaf, value, ty)
    }

    /// Turns what a leaf's variable holds into what the source sees.
    pub(super) fn as_declared(
        &mut self,
        leaf: &Leaf<'db>,
        mut value: Operand<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        if let Some(first) = leaf.first {
            let mut scalars: Vec<_> =
                self.scalars(value).into_iter().skip(first as usize).rev().collect();
            return self.assemble(ty, &mut scalars);
        }
        let base = match leaf.io.builtin {
            Some(Builtin::VertexIndex) if self.config.zero_based_vertex => {
                Some(Builtin::BaseVertex)
            }
            Some(Builtin::InstanceIndex) if self.config.zero_based_instance => {
                Some(Builtin::BaseInstance)
            }
            _ => None,
        };
        if let Some(base) = base.map(|it| self.builtin_input(it)) {
            value = self.op(Op::Subtract, &[value, base], value.ty);
        }
        if leaf.io.builtin == Some(Builtin::FragCoord) && self.config.reciprocal_w {
            let (mut lanes, one) = (self.scalars(value), self.number(Ty::FLOAT, 1));
            lanes[3] = self.op(Op::Divide, &[one, lanes[3]], Ty::FLOAT);
            value = self.gather(&lanes, Shape::Vector(4));
        }
        self.cast(value, ty)
    }

    pub(super) fn write_slot(
        &mut self,
        slot: &Slot,
        vertex: Option<Operand<'db>>,
        value: Operand<'db>,
    ) {
        let leaf = match slot {
            Slot::Absent => return,
            Slot::Leaf(index) => self.leaf(*index),
            Slot::Parts(slots) => {
                let parts = self.parts(value).unwrap_or_default();
                return slots
                    .iter()
                    .zip(parts)
                    .for_each(|(slot, part)| self.write_slot(slot, vertex, part));
            }
        };
        let place = self.leaf_place(leaf, vertex);
        let (Some(first), Ty::Array(array)) = (leaf.first, leaf.stored) else {
            let value = self.cast(value, leaf.stored);
            return self.store(place, value);
        };
        for (index, scalar) in (first..).zip(self.scalars(value)) {
            let (place, scalar) = (
                self.part(place, index, array.element(self.db)),
                self.cast(scalar, array.element(self.db)),
            );
            self.store(place, scalar);
        }
    }

    /// What a parameter that is marked `vertices`, `primitives` or `indices` stands for.
    pub(in crate::hlsl::check) fn mesh_output(&mut self, param: &Parameter<'db>) -> Operand<'db> {
        let kind = |it: &Parameter<'db>| {
            (
                it.io.modifiers
                    & (Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES),
                it.ty,
            )
        };
        let slot = self.stage_interface(Stage::Mesh).and_then(|interface| {
            let phase = interface.phases.first()?;
            let Symbol::Function(signature) = phase.function.symbol(self.db) else { return None };
            phase.ports.iter().zip(&signature.params).find_map(|(port, other)| {
                if let Port::MeshOutput(slot) = port {
                    (kind(other) == kind(param)).then_some(slot)
                } else {
                    None
                }
            })
        });
        match slot {
            Some(slot) => self.special(param.ty, Special::Output { slot, index: None }, true),
            // It is not the shader that is being compiled, and only needs checking.
            None => self.temporary(param.ty, None),
        }
    }

    /// The output of one vertex or primitive. It is a real place if no conversion is in the way.
    pub(in crate::hlsl::check) fn mesh_output_element(
        &mut self,
        slot: &'db Slot,
        index: Operand<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        match *slot {
            Slot::Leaf(leaf)
                if let leaf = self.leaf(leaf)
                    && leaf.first.is_none()
                    && leaf.stored.lowered(self.db) == ty.lowered(self.db) =>
            {
                Operand { ty, ..self.leaf_place(leaf, Some(index)) }
            }
            _ => self.special(ty, Special::Output { slot, index: Some(index) }, true),
        }
    }

    /// A part of what `mesh_output_element` gave, if it can be written by itself.
    pub(in crate::hlsl::check) fn mesh_output_part(
        &mut self,
        slot: &'db Slot,
        index: Operand<'db>,
        part: u32,
        ty: Ty<'db>,
    ) -> Option<Operand<'db>> {
        match slot {
            Slot::Parts(slots) => {
                Some(self.mesh_output_element(slots.get(part as usize)?, index, ty))
            }
            _ => {
                let part = self.uint(part);
                self.mesh_output_distance(slot, index, part, ty)
            }
        }
    }

    /// One of a vertex's clip or cull distances, if that is what `slot` holds.
    pub(in crate::hlsl::check) fn mesh_output_distance(
        &mut self,
        slot: &Slot,
        vertex: Operand<'db>,
        index: Operand<'db>,
        ty: Ty<'db>,
    ) -> Option<Operand<'db>> {
        let &Slot::Leaf(leaf) = slot else { return None };
        let leaf = self.leaf(leaf);
        let first = leaf.first.filter(|_| ty.lowered(self.db) == crate::Type::F32)?;
        let (array, first) = (self.leaf_place(leaf, Some(vertex)), self.uint(first));
        let index = self.cast(index, Ty::UINT);
        let index = self.op(Op::Add, &[first, index], Ty::UINT);
        Some(self.element(array, index, ty))
    }

    pub(in crate::hlsl::check) fn is_mesh_output(&self, place: ExprId) -> bool {
        let mut ports = self.interface.iter().flat_map(|it| &it.phases).flat_map(|it| &it.ports);
        self.memory_of(place).space == Space::Output
            && ports.any(|it| matches!(it, Port::MeshOutput(_)))
    }

    pub(in crate::hlsl::check) fn write_mesh_output(
        &mut self,
        slot: &Slot,
        index: Option<Operand<'db>>,
        value: Operand<'db>,
    ) {
        if index.is_some() {
            return self.write_slot(slot, index, value);
        }
        for (index, element) in (0..).zip(self.parts(value).unwrap_or_default()) {
            let index = self.uint(index);
            self.write_slot(slot, Some(index), element);
        }
    }
}
