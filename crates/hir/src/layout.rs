//! Memory layout: one algorithm, with a rule set as its parameter.

use crate::{Db, Length, Member, Scalar, StructType, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    vectors: Vectors,
    /// Arrays, structs and matrix columns align to 16 bytes, as Vulkan's uniform buffers require.
    wide: bool,
    /// What follows an array, a matrix or a struct may use the padding at its end.
    reuses_padding: bool,
    /// A matrix is stored row by row. Each member of a struct says this for itself.
    pub transposed: bool,
    /// A vector is a matrix with one lane in each of the vectors that it is stored as.
    pub spread: bool,
    /// Only structs have padding, and all matrices have one order, whatever the members say.
    packed: bool,
}

/// How a vector is aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Vectors {
    Natural,
    /// As `Natural`, but a member aligns as its scalars unless it would cross 16 bytes.
    Relaxed,
    /// As its scalars, but a member must not cross 16 bytes.
    InRegisters,
    Scalar,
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
    /// Whether every offset and stride inside is the same as under `STD430`.
    is_natural: bool,
    /// See [`Rules::straddles`].
    straddles: u16,
    /// See [`Rules::reach`].
    reach: u32,
    /// See [`Rules::uses_matrix_padding`].
    uses_matrix_padding: bool,
}

fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

fn holds_only_numbers<'db>(db: &'db dyn Db, mut ty: Type<'db>) -> bool {
    while let Type::Array(array) = ty {
        ty = array.element(db);
    }
    ty.scalar().is_some()
}

impl Rules {
    /// Everything has its natural alignment.
    pub const STD430: Self = Self {
        vectors: Vectors::Natural,
        wide: false,
        reuses_padding: false,
        transposed: false,
        spread: false,
        packed: false,
    };
    pub const STD140: Self = Self { wide: true, ..Self::STD430 };
    pub const RELAXED_430: Self = Self { vectors: Vectors::Relaxed, ..Self::STD430 };
    pub const RELAXED_140: Self = Self { vectors: Vectors::Relaxed, ..Self::STD140 };
    /// Direct3D's constant buffers.
    pub const REGISTERS: Self =
        Self { vectors: Vectors::InRegisters, reuses_padding: true, ..Self::STD140 };
    /// C's structs, and Direct3D's structured buffers.
    pub const SCALAR: Self = Self { vectors: Vectors::Scalar, ..Self::STD430 };

    pub fn transpose(self, transposed: bool) -> Self {
        Self { transposed, spread: false, ..self }
    }

    /// As DXC reads and writes a byte-address buffer.
    pub fn pack(self) -> Self {
        Self { packed: true, ..self }
    }

    pub fn of_member(self, member: &Member) -> Self {
        // Elsewhere such a matrix is packed like any vector.
        Self {
            transposed: member.transposed,
            spread: member.spread && self.vectors == Vectors::InRegisters,
            ..self
        }
    }

    /// The rules for a part of `ty`.
    #[inline]
    pub fn inside<'db>(self, db: &'db dyn Db, ty: Type<'db>, index: u32) -> Self {
        match ty {
            Type::Struct(it) if !self.packed => self.of_member(&it.members(db)[index as usize]),
            _ => self,
        }
    }

    fn aggregate_align(self, align: u32) -> u32 {
        if self.wide { align.max(16) } else { align }
    }

    /// The vectors that a matrix is stored as, or the elements of an array.
    pub fn stored_elements<'db>(
        self,
        db: &'db dyn Db,
        ty: Type<'db>,
    ) -> Option<(Type<'db>, Length<'db>)> {
        match ty {
            Type::Matrix { scalar, columns, rows } if self.transposed => {
                Some((Type::numeric(scalar, columns), Length::Fixed(rows.into())))
            }
            _ => ty.elements(db),
        }
    }

    pub fn layout<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> Layout {
        let vector = |scalar: Scalar, lanes: u32| {
            let width = scalar.bits() / 8;
            let is_natural = matches!(self.vectors, Vectors::Natural | Vectors::Relaxed);
            Layout {
                size: width * lanes,
                align: width * if is_natural { lanes.next_power_of_two() } else { 1 },
            }
        };
        match ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => vector(scalar, 1),
            Type::Vector(scalar, lanes) if !self.spread => vector(scalar, lanes.into()),
            Type::Struct(it) => self.members(db, it).whole,
            Type::Native(it) => {
                Layout { size: it.description(db).size, align: it.description(db).align.max(1) }
            }
            Type::Bytes(length) => Layout { size: length.fixed().unwrap_or(4), align: 4 },
            _ => {
                let Some((element, length)) = self.stored_elements(db, ty) else {
                    return Layout { size: 0, align: 1 };
                };
                let (element, stride) = self.element(db, element);
                let last = if self.reuses_padding { element.size } else { stride };
                let others = length.fixed().unwrap_or(1).saturating_sub(1);
                Layout {
                    size: stride.saturating_mul(others).saturating_add(last),
                    align: element.align,
                }
            }
        }
    }

    /// The layout of an element, and its stride.
    fn element<'db>(self, db: &'db dyn Db, element: Type<'db>) -> (Layout, u32) {
        let Layout { size, align } = self.layout(db, element);
        let align = self.aggregate_align(align);
        (Layout { size, align }, round_up(size.max(1), align))
    }

    /// The distance between the lanes, stored vectors or elements of `ty`.
    pub fn stride<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> u32 {
        match ty {
            Type::Vector(scalar, _) if !self.spread => scalar.bits() / 8,
            _ if self.packed && holds_only_numbers(db, ty) => {
                Self::SCALAR.transpose(self.transposed).stride(db, ty)
            }
            _ => self.stored_elements(db, ty).map_or(0, |(element, _)| self.element(db, element).1),
        }
    }

    pub fn members<'db>(self, db: &'db dyn Db, ty: StructType<'db>) -> &'db StructLayout {
        struct_layout(db, ty, Self { packed: false, ..self.transpose(false) })
    }

    /// Whether these rules put everything in `ty` where `STD430` does.
    pub fn is_natural<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> bool {
        match ty {
            Type::Struct(it) => self.members(db, it).is_natural,
            Type::Array(_) | Type::Matrix { .. } => {
                self.stride(db, ty) == Self::STD430.stride(db, ty)
                    && self.is_natural(db, ty.part(db, 0))
            }
            _ => true,
        }
    }

    /// Bit N is set if a vector inside `ty` crosses 16 bytes when `ty` starts at byte N of 16.
    ///
    /// The relaxed rules place a vector by its own struct alone, and so miss that. As in
    /// Vulkan's validation, a runtime-sized array counts as one element.
    pub fn straddles<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> u16 {
        match ty {
            _ if self.vectors != Vectors::Relaxed || self.wide => 0,
            Type::Vector(..) => match self.layout(db, ty).size {
                size @ ..=16 => !(u16::MAX >> (size - 1)),
                _ => 0,
            },
            Type::Struct(it) => self.members(db, it).straddles,
            Type::Array(array) if let inside @ 1.. = self.straddles(db, array.element(db)) => {
                let (count, stride) = (array.length(db).fixed().unwrap_or(1), self.stride(db, ty));
                (0..count.min(16))
                    .fold(0, |all, index| all | inside.rotate_right(stride % 16 * index))
            }
            _ => 0,
        }
    }

    /// The size by Vulkan's validation, to which every column of a matrix is a whole stride.
    fn reach<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> u32 {
        match ty {
            Type::Matrix { scalar, columns, .. } if scalar.is_float() && !self.transposed => {
                self.stride(db, ty) * u32::from(columns)
            }
            Type::Struct(it) => self.members(db, it).reach,
            Type::Array(array) => {
                let others = array.length(db).fixed().unwrap_or(1).saturating_sub(1);
                let last = self.stride(db, ty).saturating_mul(others);
                last.saturating_add(self.reach(db, array.element(db)))
            }
            _ => self.layout(db, ty).size,
        }
    }

    /// Whether a member inside `ty` starts within the reach of another, as Direct3D allows.
    pub fn uses_matrix_padding<'db>(self, db: &'db dyn Db, ty: Type<'db>) -> bool {
        match ty {
            _ if !self.reuses_padding => false,
            Type::Struct(it) => self.members(db, it).uses_matrix_padding,
            Type::Array(array) => self.uses_matrix_padding(db, array.element(db)),
            _ => false,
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

    /// The first offset from `end` at which a member may start.
    pub fn place(self, ty: Type, layout: Layout, end: u32) -> u32 {
        let (Type::Vector(scalar, _), Vectors::Relaxed | Vectors::InRegisters, false) =
            (ty, self.vectors, self.spread)
        else {
            return round_up(end, layout.align);
        };
        let offset =
            round_up(end, if scalar.bits() <= 32 { scalar.bits() / 8 } else { layout.align });
        if offset % 16 + layout.size > 16 { round_up(offset, 16) } else { offset }
    }
}

/// A query, as structs that share members would otherwise take exponential time.
#[salsa::tracked]
fn struct_layout<'db>(db: &'db dyn Db, ty: StructType<'db>, rules: Rules) -> StructLayout {
    let members = ty.members(db);
    let (mut end, mut align) = (0u32, rules.aggregate_align(1));
    let (mut offsets, mut straddles) = (Vec::with_capacity(members.len()), 0);
    for member in members {
        let mut layout = rules.of_member(member).layout(db, member.ty);
        layout.align = layout.align.max(member.align.unwrap_or(1));
        let offset =
            member.offset.unwrap_or_else(|| rules.of_member(member).place(member.ty, layout, end));
        offsets.push(offset);
        straddles |= rules.of_member(member).straddles(db, member.ty).rotate_right(offset);
        end = end.max(offset.saturating_add(layout.size.max(member.size.unwrap_or(0))));
        align = align.max(layout.align);
    }
    let is_natural = rules == Rules::STD430
        || rules == Rules::STD140
            && offsets == Rules::STD430.members(db, ty).offsets
            && members.iter().all(|member| rules.is_natural(db, member.ty));
    let size = if rules.reuses_padding { end } else { round_up(end, align) };
    let (mut reach, mut uses_matrix_padding) = (0, false);
    if rules.reuses_padding {
        let mut placed: Vec<_> = offsets.iter().zip(members).collect();
        placed.sort_by_key(|it| it.0);
        for (&offset, member) in placed {
            let rules = rules.of_member(member);
            uses_matrix_padding |= offset < reach || rules.uses_matrix_padding(db, member.ty);
            reach = offset.saturating_add(rules.reach(db, member.ty));
        }
    }
    let whole = Layout { size, align };
    StructLayout { whole, offsets, is_natural, straddles, reach, uses_matrix_padding }
}
