//! Memory layout: one algorithm, with a rule set as its parameter.

use crate::{Db, Length, Scalar, StructType, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Everything has its natural alignment.
    Std430,
    /// Arrays, structs and matrix columns align to 16 bytes, as Vulkan's uniform buffers require.
    Std140,
}

/// Sizes saturate. A runtime-sized or formula-sized array counts as one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    pub whole: Layout,
    pub offsets: Vec<u32>,
    /// Whether every offset and stride inside is the same as under `Std430`.
    is_natural: bool,
}

fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

impl Rules {
    fn aggregate_align(self, align: u32) -> u32 {
        if self == Self::Std140 { align.max(16) } else { align }
    }

    pub fn layout<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> Layout {
        let vector = |scalar: Scalar, lanes: u32| {
            let width = scalar.bits() / 8;
            Layout { size: width * lanes, align: width * lanes.next_power_of_two() }
        };
        match ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => vector(scalar, 1),
            Type::Vector(scalar, lanes) => vector(scalar, lanes.into()),
            Type::Struct(it) => self.members(db, it).whole,
            Type::Bytes(length) => Layout { size: length.fixed().unwrap_or(4), align: 4 },
            _ => {
                let Some((element, length)) = ty.elements(db) else {
                    return Layout { size: 0, align: 1 };
                };
                let Layout { size, align } = self.element(db, element);
                Layout { size: size.saturating_mul(length.fixed().unwrap_or(1)), align }
            }
        }
    }

    fn element<'db>(self, db: &'db dyn Db, element: Type<'db>) -> Layout {
        let Layout { size, align } = self.layout(db, element);
        let align = self.aggregate_align(align);
        Layout { size: round_up(size, align), align }
    }

    /// The distance between the lanes, columns or elements of `ty`.
    pub fn stride<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> u32 {
        match ty {
            Type::Vector(scalar, _) => scalar.bits() / 8,
            _ => self.element(db, ty.part(db, 0)).size,
        }
    }

    /// Where a member, element, column or lane starts.
    pub fn offset<'db>(self, db: &'db dyn Db, ty: Type<'db>, index: u32) -> u32 {
        match ty {
            Type::Struct(it) => self.members(db, it).offsets[index as usize],
            _ => self.stride(db, ty).saturating_mul(index),
        }
    }

    pub fn members<'db>(self, db: &'db dyn Db, ty: StructType<'db>) -> &'db StructLayout {
        struct_layout(db, ty, self)
    }

    /// Whether these rules put everything in `ty` where `Std430` does.
    pub fn is_natural<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> bool {
        match ty {
            Type::Struct(it) => self.members(db, it).is_natural,
            Type::Array(_) | Type::Matrix { .. } => {
                self.stride(db, ty) == Self::Std430.stride(db, ty)
                    && self.is_natural(db, ty.part(db, 0))
            }
            _ => true,
        }
    }

    /// The offset and stride of the runtime-sized array that `ty` is or ends with.
    pub fn runtime_array<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> Option<(u32, u32)> {
        let (offset, array) = match ty {
            Type::Struct(it) => (*self.members(db, it).offsets.last()?, it.members(db).last()?.ty),
            _ => (0, ty),
        };
        (array.elements(db)?.1 == Length::Runtime).then(|| (offset, self.stride(db, array)))
    }

    /// The fewest bytes that can hold a `ty`.
    pub fn minimum_size<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> u32 {
        let tail = self.runtime_array(db, ty);
        tail.map_or_else(
            || self.layout(db, ty).size,
            |(offset, stride)| offset.saturating_add(stride),
        )
    }
}

/// A query, as structs that share members would otherwise take exponential time.
#[salsa::tracked]
fn struct_layout<'db>(db: &'db dyn Db, ty: StructType<'db>, rules: Rules) -> StructLayout {
    let members = ty.members(db);
    let (mut end, mut align) = (0u32, rules.aggregate_align(1));
    let mut offsets = Vec::with_capacity(members.len());
    for member in members {
        let layout = rules.layout(db, member.ty);
        let member_align = layout.align.max(member.align.unwrap_or(1));
        let offset = round_up(end, member_align);
        offsets.push(offset);
        end = offset.saturating_add(layout.size.max(member.size.unwrap_or(0)));
        align = align.max(member_align);
    }
    let is_natural = rules == Rules::Std430
        || offsets == Rules::Std430.members(db, ty).offsets
            && members.iter().all(|member| rules.is_natural(db, member.ty));
    StructLayout { whole: Layout { size: round_up(end, align), align }, offsets, is_natural }
}
