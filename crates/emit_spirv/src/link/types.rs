//! Type declarations. An array or a struct is declared once for each form in which it is used, as
//! only memory that the host sees may have offsets and strides.

use relight_hir::layout::Rules;
use relight_hir::{Dimension, Image, ImageClass, Length, Member, Scalar, Space, Type};
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op as S, StorageClass};
use smallvec::SmallVec;

use super::Linker;
use crate::fragment::numeric_index;
use crate::{Target, opcodes};

/// `lower` has turned every buffer that other rules would lay out differently into raw words.
const RULES: Rules = Rules::Std430;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain,
    LaidOut,
    /// The struct that a buffer variable points to.
    Block(Decoration),
}

impl<'db> Linker<'db> {
    /// Declares something that has no identity beyond its opcode and operands.
    #[inline]
    pub(super) fn intern(&mut self, opcode: S, result_type: Option<u32>, operands: &[u32]) -> u32 {
        let state = &mut self.state;
        let declare = || {
            let id = state.next_id;
            state.next_id += 1;
            match result_type {
                Some(ty) => state.declarations.with_more(opcode, &[ty, id], operands),
                None => state.declarations.with_more(opcode, &[id], operands),
            }
            id
        };
        // Where the length can vary the operands are ids, and none is 0, so padding is safe.
        let head = u64::from(opcode as u32) << 32 | u64::from(result_type.unwrap_or(0));
        if operands.len() <= 4 {
            let packed = operands.iter().rev().fold(0, |all, &word| all << 32 | u128::from(word));
            *state
                .interned
                .entry((head, packed as u64, (packed >> 64) as u64))
                .or_insert_with(declare)
        } else {
            *state.interned_long.entry((head, operands.to_vec())).or_insert_with(declare)
        }
    }

    pub(super) fn intern_type(&mut self, opcode: S, operands: &[u32]) -> u32 {
        self.intern(opcode, None, operands)
    }

    pub(super) fn storage_class(&self, space: Space) -> StorageClass {
        match space {
            Space::Function => StorageClass::Function,
            Space::Private => StorageClass::Private,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Storage if self.request.target > Target::Vulkan1_0 => {
                StorageClass::StorageBuffer
            }
            Space::Uniform | Space::Storage => StorageClass::Uniform,
            Space::PushConstant => StorageClass::PushConstant,
            Space::Handle => StorageClass::UniformConstant,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
        }
    }

    pub(super) fn pointer_type(&mut self, space: Space, ty: Type<'db>) -> u32 {
        let pointee =
            self.type_id(ty, if space.has_layout() { Form::LaidOut } else { Form::Plain });
        self.pointer_to(space, pointee)
    }

    pub(super) fn pointer_to(&mut self, space: Space, pointee: u32) -> u32 {
        self.intern_type(S::TypePointer, &[self.storage_class(space) as u32, pointee])
    }

    #[inline]
    pub(super) fn type_id(&mut self, ty: Type<'db>, form: Form) -> u32 {
        match numeric_index(ty) {
            Some(index) if !matches!(form, Form::Block(_)) => {
                if self.numeric[index] == 0 {
                    self.numeric[index] = self.numeric_type(ty);
                }
                self.numeric[index]
            }
            _ => self.other_type(ty, form),
        }
    }

    fn numeric_type(&mut self, ty: Type<'db>) -> u32 {
        let Some((element, Length::Fixed(count))) = ty.elements(self.db) else {
            let scalar = ty.scalar().unwrap_or(Scalar::Bool);
            match scalar {
                Scalar::F16 => self.require(Capability::Float16, None),
                Scalar::U64 => self.require(Capability::Int64, None),
                _ => {}
            }
            return match scalar {
                Scalar::Bool => self.intern_type(S::TypeBool, &[]),
                _ if scalar.is_float() => self.intern_type(S::TypeFloat, &[scalar.bits()]),
                _ => self
                    .intern_type(S::TypeInt, &[scalar.bits(), scalar.is_signed_integer().into()]),
            };
        };
        let opcode = if matches!(ty, Type::Vector(..)) { S::TypeVector } else { S::TypeMatrix };
        let element = self.type_id(element, Form::Plain);
        self.intern_type(opcode, &[element, count])
    }

    fn other_type(&mut self, ty: Type<'db>, form: Form) -> u32 {
        if let Some(&id) = self.state.aggregates.get(&(ty, form)) {
            return id;
        }
        let id = match (ty, form) {
            (Type::Struct(it), _) => {
                let offsets =
                    (form != Form::Plain).then(|| &RULES.members(self.db, it).offsets[..]);
                let id = self.struct_type(it.members(self.db), offsets, form);
                self.name(id, it.name(self.db));
                id
            }
            (_, Form::Block(_)) => self.struct_type(&[Member::new("value", ty)], Some(&[0]), form),
            (Type::Array(array), _) => {
                let element = self.type_id(array.element(self.db), form);
                let length = self.length(array.length(self.db), 1);
                self.array_type(
                    element,
                    length,
                    (form == Form::LaidOut).then(|| RULES.stride(self.db, ty)),
                )
            }
            (Type::Bytes(size), _) => {
                let (word, length) = (self.type_id(Type::U32, form), self.length(size, 4));
                self.array_type(word, length, (form == Form::LaidOut).then_some(4))
            }
            (Type::Image(image), _) => self.image_type(image),
            (Type::Sampler { .. }, _) => self.intern_type(S::TypeSampler, &[]),
            _ => self.intern_type(S::TypeVoid, &[]),
        };
        self.state.aggregates.insert((ty, form), id);
        id
    }

    fn array_type(&mut self, element: u32, length: Option<u32>, stride: Option<u32>) -> u32 {
        let id = self.fresh();
        match length {
            Some(length) => self.state.declarations.push(S::TypeArray, &[id, element, length]),
            None => self.state.declarations.push(S::TypeRuntimeArray, &[id, element]),
        }
        stride.inspect(|&stride| {
            self.state.annotations.decorate(id, Decoration::ArrayStride, &[stride])
        });
        id
    }

    fn struct_type(&mut self, members: &[Member<'db>], offsets: Option<&[u32]>, form: Form) -> u32 {
        let inner = if form == Form::Plain { Form::Plain } else { Form::LaidOut };
        let types: SmallVec<[_; 16]> =
            members.iter().map(|member| self.type_id(member.ty, inner)).collect();
        let id = self.fresh();
        self.state.declarations.with_more(S::TypeStruct, &[id], &types);
        let annotations = &mut self.state.annotations;
        if let Form::Block(decoration) = form {
            annotations.decorate(id, decoration, &[]);
        }
        for (index, member) in (0..).zip(members) {
            if !self.request.strip {
                self.state.names.with_string(S::MemberName, &[id, index], &member.name, &[]);
            }
            let Some(offsets) = offsets else { continue };
            annotations.decorate_member(id, index, Decoration::Offset, &[offsets[index as usize]]);
            let mut innermost = member.ty;
            while let Type::Array(array) = innermost {
                innermost = array.element(self.db);
            }
            if let Type::Matrix { .. } = innermost {
                annotations.decorate_member(id, index, Decoration::ColMajor, &[]);
                annotations.decorate_member(
                    id,
                    index,
                    Decoration::MatrixStride,
                    &[RULES.stride(self.db, innermost)],
                );
            }
        }
        id
    }

    fn image_type(&mut self, image: Image) -> u32 {
        let (format, is_extended) = match image.class {
            ImageClass::Storage(format, _) => opcodes::format(format),
            _ => (ImageFormat::Unknown, false),
        };
        let is_storage = image.access().is_some();
        let (dimension, capability) = match image.dimension {
            Dimension::D1 => (
                Dim::Dim1D,
                Some(if is_storage { Capability::Image1D } else { Capability::Sampled1D }),
            ),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => {
                (Dim::DimCube, image.arrayed.then_some(Capability::SampledCubeArray))
            }
        };
        for capability in capability
            .into_iter()
            .chain(is_extended.then_some(Capability::StorageImageExtendedFormats))
        {
            self.require(capability, None);
        }
        let operands = [
            self.type_id(Type::Scalar(image.scalar()), Form::Plain),
            dimension as u32,
            (image.class == ImageClass::Depth).into(),
            image.arrayed.into(),
            image.multisampled.into(),
            if is_storage { 2 } else { 1 },
            format as u32,
        ];
        self.intern_type(S::TypeImage, &operands)
    }
}
