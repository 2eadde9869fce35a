//! Type declarations. An array or a struct is declared once for each form in which it is used, as
//! only memory that the host sees may have offsets and strides.

use relight_hir::layout::Rules;
use relight_hir::{
    Access, Dimension, Image, ImageClass, Length, Member, Scalar, Space, Type, TypeOperand,
};
use relight_lower::{is_array_of_vectors, stored_type};
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op as S, StorageClass};
use smallvec::SmallVec;

use super::Linker;
use crate::fragment::numeric_index;
use crate::{Target, enumerants};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain,
    LaidOut(Rules),
    /// The struct that a buffer variable points to. Buffers that differ in access share none, as
    /// NVIDIA's driver appears to take one variable's `NonWritable` to hold for all of its type.
    Block(Decoration, Rules, BlockAccess),
}

/// What is decorated on a buffer's variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockAccess {
    pub access: Access,
    pub coherent: bool,
}

impl Form {
    fn rules(self) -> Option<Rules> {
        if let Self::LaidOut(rules) | Self::Block(_, rules, _) = self { Some(rules) } else { None }
    }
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
            Space::Texel => StorageClass::Image,
            Space::Physical => StorageClass::PhysicalStorageBuffer,
            Space::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Space::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Space::RayPayload => StorageClass::RayPayloadKHR,
            Space::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            Space::HitAttribute => StorageClass::HitAttributeKHR,
            Space::CallableData => StorageClass::CallableDataKHR,
            Space::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
        }
    }

    /// Buffers are accessed a part at a time, so the type has no layout of its own.
    pub(super) fn pointer_type(&mut self, space: Space, ty: Type<'db>) -> u32 {
        if space == Space::Physical && ty.traits(self.db).has_16_bits {
            self.require(Capability::StorageBuffer16BitAccess, None);
        }
        let pointee = self.type_id(ty, Form::Plain);
        self.pointer_to(space, pointee)
    }

    pub(super) fn pointer_to(&mut self, space: Space, pointee: u32) -> u32 {
        self.intern_type(S::TypePointer, &[self.storage_class(space) as u32, pointee])
    }

    #[inline]
    pub(super) fn type_id(&mut self, ty: Type<'db>, form: Form) -> u32 {
        let ty = if form == Form::Plain { ty } else { stored_type(ty, Space::Storage) };
        let is_aggregate = matches!(form, Form::Block(..))
            || is_array_of_vectors(ty)
            || matches!((ty, form), (Type::Vector(..), Form::LaidOut(rules)) if rules.spread);
        match numeric_index(ty) {
            Some(index) if !is_aggregate => {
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
                Scalar::F64 => self.require(Capability::Float64, None),
                Scalar::I16 | Scalar::U16 => self.require(Capability::Int16, None),
                Scalar::I64 | Scalar::U64 => self.require(Capability::Int64, None),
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
                let offsets = form.rules().map(|rules| &rules.members(self.db, it).offsets[..]);
                let id = self.struct_type(it.members(self.db), offsets, form);
                self.name(id, it.name(self.db));
                id
            }
            (_, Form::Block(_, rules, _)) => {
                let member = Member { transposed: rules.transposed, ..Member::new("value", ty) };
                self.struct_type(&[member], Some(&[0]), form)
            }
            (Type::Bytes(size), _) => {
                let (word, length) = (self.type_id(Type::U32, form), self.length(size, 4));
                self.array_type(word, length, form.rules().map(|_| 4))
            }
            _ if let Some((element, length)) =
                form.rules().unwrap_or(Rules::STD430).stored_elements(self.db, ty) =>
            {
                let (element, length) = (self.type_id(element, form), self.length(length, 1));
                self.array_type(
                    element,
                    length,
                    form.rules().map(|rules| rules.stride(self.db, ty)),
                )
            }
            (Type::Image(image), _) if image.combined => {
                let image = self.image_type(image);
                self.intern_type(S::TypeSampledImage, &[image])
            }
            (Type::AccelerationStructure | Type::RayQuery, _) => {
                let is_pipeline = self.request.entries.iter().any(|it| {
                    it.function(self.db).entry.as_ref().is_some_and(|it| it.stage.traces_rays())
                });
                if ty == Type::RayQuery || !is_pipeline {
                    self.require(Capability::RayQueryKHR, None);
                }
                self.intern_type(
                    if ty == Type::RayQuery {
                        S::TypeRayQueryKHR
                    } else {
                        S::TypeAccelerationStructureKHR
                    },
                    &[],
                )
            }
            (Type::Image(image), _) => self.image_type(image),
            (Type::Native(it), _) => {
                let description = it.description(self.db);
                let operand = |operand: &TypeOperand<'db>| match *operand {
                    TypeOperand::Type(ty) => self.type_id(ty, form),
                    TypeOperand::Constant(scalar, lane) => {
                        self.scalar_bits(scalar, lane.to_bits(scalar))
                    }
                    TypeOperand::Literal(word) => word,
                };
                let operands: Vec<_> = description.operands.iter().map(operand).collect();
                self.require_all(&description.requires, self.request.entries[0]);
                let opcode = S::from_u32(description.opcode).unwrap_or(S::TypeVoid);
                self.require_one_of(INSTRUCTION_TABLE.get(opcode).capabilities);
                self.intern_type(opcode, &operands)
            }
            (Type::Sampler { .. }, _) => self.intern_type(S::TypeSampler, &[]),
            _ => self.intern_type(S::TypeVoid, &[]),
        };
        self.state.aggregates.insert((ty, form), id);
        id
    }

    pub(super) fn array_type(
        &mut self,
        element: u32,
        length: Option<u32>,
        stride: Option<u32>,
    ) -> u32 {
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
        let rules = |member: &Member| form.rules().map(|rules| rules.of_member(member));
        let types: SmallVec<_, 16> = members
            .iter()
            .map(|member| self.type_id(member.ty, rules(member).map_or(Form::Plain, Form::LaidOut)))
            .collect();
        let id = self.fresh();
        self.state.declarations.with_more(S::TypeStruct, &[id], &types);
        let annotations = &mut self.state.annotations;
        if let Form::Block(decoration, ..) = form {
            annotations.decorate(id, decoration, &[]);
        }
        for (index, member) in (0..).zip(members) {
            if !self.request.strip {
                self.state.names.with_string(S::MemberName, &[id, index], &member.name, &[]);
            }
            let Some((offsets, rules)) = offsets.zip(rules(member)) else { continue };
            annotations.decorate_member(id, index, Decoration::Offset, &[offsets[index as usize]]);
            let mut innermost = member.ty;
            while let Type::Array(array) = innermost {
                innermost = array.element(self.db);
            }
            if matches!(innermost, Type::Matrix { scalar, .. } if scalar.is_float()) {
                let order =
                    if rules.transposed { Decoration::RowMajor } else { Decoration::ColMajor };
                annotations.decorate_member(id, index, order, &[]);
                annotations.decorate_member(
                    id,
                    index,
                    Decoration::MatrixStride,
                    &[rules.stride(self.db, innermost)],
                );
            }
        }
        id
    }

    fn image_type(&mut self, image: Image) -> u32 {
        let (format, is_extended) = match image.class {
            ImageClass::Storage(format, _) => enumerants::format(format),
            _ => (ImageFormat::Unknown, false),
        };
        let is_storage = image.access().is_some();
        let (dimension, capability) = match image.dimension {
            Dimension::D1 => (
                Dim::Dim1D,
                Some(if is_storage { Capability::Image1D } else { Capability::Sampled1D }),
            ),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::Buffer => (
                Dim::DimBuffer,
                Some(if is_storage { Capability::ImageBuffer } else { Capability::SampledBuffer }),
            ),
            Dimension::Subpass => (Dim::DimSubpassData, Some(Capability::InputAttachment)),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => {
                (Dim::DimCube, image.arrayed.then_some(Capability::SampledCubeArray))
            }
        };
        let is_multisampled = is_storage && image.multisampled;
        let others = [
            (is_extended, Capability::StorageImageExtendedFormats),
            (image.scalar().bits() == 64, Capability::Int64ImageEXT),
            (is_multisampled, Capability::StorageImageMultisample),
            (is_multisampled && image.arrayed, Capability::ImageMSArray),
        ];
        for capability in
            capability.into_iter().chain(others.into_iter().filter(|it| it.0).map(|it| it.1))
        {
            self.require(capability, None);
        }
        let operands = [
            self.type_id(Type::Scalar(image.scalar()), Form::Plain),
            dimension as u32,
            (image.class == ImageClass::Depth).into(),
            image.arrayed.into(),
            image.multisampled.into(),
            if is_storage || image.dimension == Dimension::Subpass { 2 } else { 1 },
            format as u32,
        ];
        self.intern_type(S::TypeImage, &operands)
    }
}
