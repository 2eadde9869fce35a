//! Places: a root and a path, which only become a pointer when they are loaded or stored.
//!
//! That gives each access one full chain of indices, as some drivers need.

use relight_hir::layout::Rules;
use relight_hir::{Code, Db, Decl, ExprId, Global, Length, Op, Scalar, Space, Type};
use smallvec::SmallVec;

use super::Lowerer;
use super::promotion::Storage;
use crate::ir::{InstKind, ValueId};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PlaceId(pub u32);

#[derive(Clone, Copy)]
pub(super) struct Place<'db> {
    pub parent: PlaceId,
    pub step: Step,
    pub ty: Type<'db>,
    pub space: Space,
    pub home: Home,
    pub rules: Rules,
}

/// How the root of a place is represented.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Ssa,
    Typed,
    /// An array of words, addressed by byte offset.
    Raw,
    /// One of several resources, which only the running shader knows.
    Chosen,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// A root: a variable that lives in SSA values.
    Promoted(ExprId),
    /// A root: a pointer to a whole variable.
    Pointer(ValueId),
    Part(u32),
    /// An index that is in bounds, if the policy asks for that.
    Index(ValueId),
    Swizzle([u8; 4]),
    View {
        offset: ValueId,
        size: ValueId,
    },
    /// A texel of an image, at a coordinate.
    Texel(ValueId),
    /// A root: the resource that a reference leads to.
    Chosen(ValueId),
    /// The counter of a chosen buffer.
    Counter,
}

pub(super) type Indices = SmallVec<ValueId, 6>;

/// The target has only float matrices.
pub fn is_array_of_vectors(ty: Type) -> bool {
    matches!(ty, Type::Matrix { scalar, .. } if !scalar.is_float())
}

/// Whether it is read as words, as Vulkan's core rules for uniform buffers cannot describe its layout.
pub fn is_raw_uniform<'db>(db: &'db dyn Db, global: &Global<'db>) -> bool {
    global.memory.space == Space::Uniform
        && global.rules == Rules::STD430
        && !Rules::STD140.is_natural(db, global.ty)
}

/// Booleans have no bits that the host could know, so they are stored as integers.
#[inline]
pub fn stored_type(ty: Type, space: Space) -> Type {
    if ty.scalar() == Some(Scalar::Bool) && space.has_layout() {
        ty.with_scalar(Scalar::U32)
    } else {
        ty
    }
}

impl<'db> Lowerer<'_, 'db> {
    #[inline]
    pub(super) fn at(&self, place: PlaceId) -> Place<'db> {
        self.places[place.0 as usize]
    }

    #[inline]
    pub(super) fn add_place(&mut self, place: Place<'db>) -> PlaceId {
        self.places.push(place);
        PlaceId(self.places.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn step(&mut self, parent: PlaceId, step: Step, ty: Type<'db>) -> PlaceId {
        let mut place = Place { parent, step, ty, ..self.at(parent) };
        match step {
            Step::Part(index) if place.space.has_layout() => {
                place.rules = place.rules.inside(self.db, self.at(parent).ty, index)
            }
            Step::Texel(_) => place.space = Space::Texel,
            _ => {}
        }
        self.add_place(place)
    }

    pub(super) fn part(&mut self, parent: PlaceId, index: u32) -> PlaceId {
        self.step(parent, Step::Part(index), self.at(parent).ty.part(self.db, index))
    }

    /// The place that a pointer to a whole variable refers to.
    pub(super) fn root(&mut self, pointer: ValueId) -> PlaceId {
        let inst = self.b.f[pointer];
        let space = inst.kind.pointer_space().unwrap_or(Space::Function);
        let home = if matches!(inst.ty, Type::Bytes(_)) { Home::Raw } else { Home::Typed };
        self.add_place(Place {
            parent: PlaceId::default(),
            step: Step::Pointer(pointer),
            ty: inst.ty,
            space,
            home,
            rules: Rules::STD430,
        })
    }

    pub(super) fn global(&mut self, decl: Decl) -> PlaceId {
        if let Some(&place) = self.globals.get(&decl) {
            return place;
        }
        let global = decl.global(self.db);
        let (ty, space) = (global.ty, global.memory.space);
        let is_raw = is_raw_uniform(self.db, global);
        let stored = if is_raw {
            Type::Bytes(Length::Fixed(Rules::STD430.layout(self.db, ty).size))
        } else {
            ty
        };
        let pointer = self.b.push(InstKind::Global(decl, space), stored, &[]);
        let place = self.root(pointer);
        let root = &mut self.places[place.0 as usize];
        (root.ty, root.rules) = (ty, global.rules);
        if let Type::Bytes(_) = global.contents(self.db) {
            root.home = Home::Raw;
        }
        self.globals.insert(decl, place);
        place
    }

    pub(super) fn declare(
        &mut self,
        id: ExprId,
        name: u32,
        initializer: Option<ValueId>,
    ) -> PlaceId {
        let ty = self.frame.exprs[id].ty;
        if self.frame.storage[id.index()] == Storage::Value {
            self.variables[id.index()] = initializer.unwrap_or_else(|| self.b.zero(ty));
            let (parent, step) = (PlaceId::default(), Step::Promoted(id));
            return self.add_place(Place {
                parent,
                step,
                ty,
                space: Space::Function,
                home: Home::Ssa,
                rules: Rules::STD430,
            });
        }
        if let (Storage::Table, Some(constant)) = (self.frame.storage[id.index()], initializer) {
            return self.temporary(constant);
        }
        self.b.f.names.push(self.body.names[name as usize].clone());
        let pointer =
            self.b.push(InstKind::Variable(Some(self.b.f.names.len() as u32 - 1)), ty, &[]);
        let place = self.root(pointer);
        // A store and not an initializer, as a declaration in a loop runs again each time round.
        initializer.inspect(|&value| self.store(place, value));
        place
    }

    /// A variable that holds `value`, and is never written again.
    pub(super) fn temporary(&mut self, value: ValueId) -> PlaceId {
        let is_constant = self.b.f.constant(value).is_some();
        if let Some(&place) = self.tables.get(&value) {
            return place;
        }
        let initializer = if is_constant { &[value][..] } else { &[] };
        let pointer = self.b.push(InstKind::Variable(None), self.b.ty(value), initializer);
        let place = self.root(pointer);
        if is_constant {
            self.tables.insert(value, place);
        } else {
            self.store(place, value);
        }
        place
    }

    /// The element at an index that the user's code computed.
    pub(super) fn element(&mut self, parent: PlaceId, mut index: ValueId) -> PlaceId {
        let ty = self.at(parent).ty;
        if let Some(count) = ty.part_count(self.db) {
            index = self.clamp_index(index, count);
            if let Some(known) = self.b.known(index) {
                return self.part(parent, known as u32);
            }
        } else if self.policy.memory_safety && self.b.known(index) != Some(0) {
            let length = self.length(parent);
            let last = self.b.with_number(Op::Subtract, length, 1);
            index = self.b.unsigned(index);
            index = self.b.binary(Op::Min, index, last);
        } else if self.b.known(index).is_some_and(|it| it < 0) {
            // It is as undefined either way, but a negative constant makes a module invalid.
            index = self.b.unsigned(index);
        }
        self.step(parent, Step::Index(index), ty.part(self.db, 0))
    }

    /// A constant index is always clamped, as one out of range makes a module invalid.
    pub(super) fn clamp_index(&mut self, index: ValueId, count: u32) -> ValueId {
        let is_checked = self.policy.memory_safety || self.b.known(index).is_some();
        if !is_checked || self.upper_bound(index).is_some_and(|bound| bound < count.into()) {
            return index;
        }
        let index = self.b.unsigned(index);
        self.b.with_number(Op::Min, index, (count - 1).into())
    }

    /// The element count of an array, or the size of untyped memory.
    pub(super) fn length(&mut self, place: PlaceId) -> ValueId {
        let Place { ty, home, .. } = self.at(place);
        let length = if let Type::Bytes(length) = ty {
            Some(length)
        } else {
            ty.elements(self.db).map(|it| it.1)
        };
        match length.unwrap_or(Length::Runtime) {
            Length::Fixed(count) => self.b.u32(count),
            Length::Formula(formula) => {
                let count = self.formula_in_place(formula);
                self.b.unsigned(count)
            }
            Length::Runtime if home == Home::Raw => self.raw_length(place),
            Length::Runtime => self.array_length(place),
        }
    }

    /// The length of the array that ends the buffer that `place` is in.
    pub(super) fn array_length(&mut self, place: PlaceId) -> ValueId {
        let (args, _) = self.descriptor(place);
        let length = self.b.op(Op::ArrayLength, &args, Type::U32);
        self.mark_non_uniform(length, &args);
        length
    }

    /// The variable under a place and, in an array of descriptors, the index into that. Then the
    /// places further down.
    #[inline]
    pub(super) fn descriptor(&mut self, place: PlaceId) -> (Indices, SmallVec<PlaceId, 4>) {
        let (root, mut path) = self.path(place);
        let mut args = Indices::new();
        args.push(root);
        if let InstKind::Global(decl, _) = self.b.f[root].kind
            && !path.is_empty()
            && matches!(self.b.ty(root), Type::Array(_))
        {
            let levels = usize::from(decl.global(self.db).descriptor_levels).min(path.len());
            // Vulkan has no arrays of arrays of descriptors.
            let mut flat = None;
            for id in path.drain(..levels) {
                let (mut index, array) = (self.index_of(id), self.at(self.at(id).parent).ty);
                if let Some(outer) = flat {
                    let (outer, inner) =
                        (self.convert(outer, Type::U32), self.convert(index, Type::U32));
                    let start = self.b.with_number(
                        Op::Multiply,
                        outer,
                        array.part_count(self.db).unwrap_or(1).into(),
                    );
                    index = self.b.binary(Op::Add, start, inner);
                }
                flat = Some(index);
            }
            args.extend(flat);
        }
        (args, path)
    }

    #[inline]
    fn index_of(&mut self, place: PlaceId) -> ValueId {
        match self.at(place).step {
            Step::Part(index) => self.b.u32(index),
            Step::Index(index) => index,
            _ => unreachable!("typed memory has only members and elements"),
        }
    }

    /// A pointer into the descriptor that `descriptor` gave, by further indices.
    #[inline]
    pub(super) fn access(
        &mut self,
        mut args: Indices,
        indices: &[ValueId],
        space: Space,
        ty: Type<'db>,
    ) -> ValueId {
        let chosen = args.len();
        args.extend(indices);
        let pointer = self.b.push(InstKind::Access(space), ty, &args);
        self.mark_non_uniform(pointer, &args[..chosen]);
        pointer
    }

    /// The pointer at the root of a place in memory, and the places from there down to it.
    pub(super) fn path(&self, mut place: PlaceId) -> (ValueId, SmallVec<PlaceId, 4>) {
        let mut path = SmallVec::new();
        loop {
            let Place { parent, step, .. } = self.at(place);
            if let Step::Pointer(root) = step {
                path.reverse();
                return (root, path);
            }
            path.push(std::mem::replace(&mut place, parent));
        }
    }

    /// A pointer to a place in typed memory.
    #[inline]
    pub(super) fn pointer(&mut self, place: PlaceId) -> ValueId {
        let Place { parent, step, ty, space, rules, .. } = self.at(place);
        match step {
            Step::Pointer(root) => return root,
            Step::Texel(coordinate) => {
                if !matches!(self.at(parent).ty, Type::Image(image) if image.allows_atomics()) {
                    self.b.fail(Code::TypeMismatch, "has an atomic operation on a texture whose format is not one channel of 32 or 64 bits");
                }
                let (image, sample) = (self.pointer(parent), self.b.u32(0));
                return self.b.push(InstKind::TexelPointer, ty, &[image, coordinate, sample]);
            }
            _ => {}
        }
        let (args, path) = self.descriptor(place);
        let mut indices: Indices = path.iter().map(|&id| self.index_of(id)).collect();
        if rules.transposed
            && let [.., column, _] = path[..]
            && is_array_of_vectors(self.at(self.at(column).parent).ty)
        {
            indices.swap(path.len() - 2, path.len() - 1);
        }
        self.access(args, &indices, space, stored_type(ty, space))
    }
}
