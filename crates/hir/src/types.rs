//! Types. Scalars, vectors and matrices are plain values; only arrays and structs are interned.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{Db, Decl, Formula, Image, IoAttributes};

/// SPIR-V's limit on the members of a struct.
pub(crate) const MAX_MEMBERS: usize = 16_383;

named_enum! {
    pub enum Scalar {
        Bool = "bool",
        AbstractInt = "abstract-int",
        I32 = "i32",
        U32 = "u32",
        U64 = "u64", I16 = "i16", U16 = "u16", I64 = "i64",
        AbstractFloat = "abstract-float",
        F32 = "f32",
        F16 = "f16", F64 = "f64",
    }
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat | Self::F32 | Self::F16 | Self::F64)
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::AbstractInt | Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether this is the type of a literal that has not been given a size yet.
    pub fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::I16 | Self::U16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::AbstractInt | Self::AbstractFloat | Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    /// The unsigned integer type of the same width.
    pub fn unsigned(self) -> Self {
        match self.bits() {
            16 => Self::U16,
            32 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The lowest and highest values of an integer type.
    pub fn range(self) -> (i128, i128) {
        let count = 1i128 << self.bits();
        if self.is_signed_integer() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Type<'db> {
    /// The type of something whose error has been reported. It passes every check.
    Error,
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Atomic(Scalar),
    Array(ArrayType<'db>),
    Struct(StructType<'db>),
    Image(Image),
    Sampler {
        comparison: bool,
    },
    /// Untyped memory, accessed through typed views.
    Bytes(Length<'db>),
    AccelerationStructure,
    /// The state of a ray that a shader traces by itself. It stays in its variable.
    RayQuery,
    Native(crate::NativeType<'db>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Length<'db> {
    Fixed(u32),
    /// Known when the pipeline is created.
    Formula(Formula<'db>),
    /// Given by the size of the bound buffer.
    Runtime,
}

#[salsa::interned(debug)]
pub struct ArrayType<'db> {
    #[returns(copy)]
    pub element: Type<'db>,
    #[returns(copy)]
    pub length: Length<'db>,
    #[returns(copy)]
    traits: Traits,
}

#[salsa::interned(debug)]
pub struct StructType<'db> {
    pub name: SmolStr,
    /// `None` for the result of a built-in function.
    #[returns(copy)]
    pub decl: Option<Decl>,
    #[returns(deref)]
    pub members: Vec<Member<'db>>,
    #[returns(copy)]
    traits: Traits,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Member<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    /// Lower bounds that the source puts on the member's alignment and size.
    pub align: Option<u32>,
    pub size: Option<u32>,
    /// Where the source says that it is.
    pub offset: Option<u32>,
    /// See [`Rules::transposed`](crate::layout::Rules::transposed).
    pub transposed: bool,
    pub spread: bool,
    pub io: IoAttributes,
}

impl<'db> Member<'db> {
    pub fn new(name: &str, ty: Type<'db>) -> Self {
        Self {
            name: name.into(),
            ty,
            align: None,
            size: None,
            offset: None,
            transposed: false,
            spread: false,
            io: IoAttributes::default(),
        }
    }
}

/// Facts about a type and all that it contains, kept with it so that no question recurses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    pub has_bool: bool,
    pub has_abstract: bool,
    pub has_atomic: bool,
    pub has_array: bool,
    pub has_16_bits: bool,
    /// Holds a texture, a sampler, untyped memory or nothing.
    pub opaque: bool,
    pub runtime_sized: bool,
    pub formula_sized: bool,
    pub depth: u8,
    /// How many scalars a value holds, up to `u32::MAX`.
    pub scalars: u32,
    /// Likewise how many empty structs, which can be any number in a value of no size.
    pub empty_structs: u32,
}

impl Traits {
    fn include(&mut self, part: Self, count: u32) {
        self.has_bool |= part.has_bool;
        self.has_abstract |= part.has_abstract;
        self.has_atomic |= part.has_atomic;
        self.has_array |= part.has_array;
        self.has_16_bits |= part.has_16_bits;
        self.opaque |= part.opaque;
        self.runtime_sized |= part.runtime_sized;
        self.formula_sized |= part.formula_sized;
        self.depth = self.depth.max(part.depth.saturating_add(1));
        self.scalars = self.scalars.saturating_add(part.scalars.saturating_mul(count));
        self.empty_structs =
            self.empty_structs.saturating_add(part.empty_structs.saturating_mul(count));
    }

    fn of_length(length: Length) -> Self {
        let formula_sized = matches!(length, Length::Formula(_));
        Self { runtime_sized: length == Length::Runtime, formula_sized, ..Self::default() }
    }

    /// Whether the size is known when the shader is compiled.
    pub fn is_fixed(self) -> bool {
        !self.runtime_sized && !self.formula_sized
    }

    /// Whether values of the type can be made, copied and returned.
    pub fn is_constructible(self) -> bool {
        self.is_fixed() && !self.has_atomic && !self.opaque
    }
}

impl<'db> Type<'db> {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const F32: Self = Self::Scalar(Scalar::F32);
    pub const U64: Self = Self::Scalar(Scalar::U64);
    /// A resource as a value: which global it is, and which element of that. See [`Op::Refer`](crate::Op::Refer).
    pub const REFERENCE: Self = Self::Vector(Scalar::U32, 2);

    pub fn array(db: &'db dyn Db, element: Self, length: Length<'db>) -> Self {
        let mut traits = Traits { has_array: true, ..Traits::of_length(length) };
        traits.include(element.traits(db), length.fixed().unwrap_or(u32::MAX));
        Self::Array(ArrayType::new(db, element, length, traits))
    }

    pub fn structure(
        db: &'db dyn Db,
        name: SmolStr,
        decl: Option<Decl>,
        members: Vec<Member<'db>>,
    ) -> Self {
        let mut traits = Traits { empty_structs: members.is_empty().into(), ..Traits::default() };
        members.iter().for_each(|member| traits.include(member.ty.traits(db), 1));
        Self::Struct(StructType::new(db, name, decl, members, traits))
    }

    /// A scalar for one lane, and otherwise a vector.
    #[inline]
    pub fn numeric(scalar: Scalar, lanes: u8) -> Self {
        if lanes == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, lanes) }
    }

    /// The scalar type and lane count of a scalar or a vector.
    #[inline]
    pub fn as_numeric(self) -> Option<(Scalar, u8)> {
        match self {
            Self::Scalar(scalar) => Some((scalar, 1)),
            Self::Vector(scalar, lanes) => Some((scalar, lanes)),
            _ => None,
        }
    }

    /// The width of a vector, and otherwise 1.
    #[inline]
    pub fn lanes(self) -> u8 {
        if let Self::Vector(_, lanes) = self { lanes } else { 1 }
    }

    /// The scalar type of a scalar, vector, matrix or atomic.
    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar)
            | Self::Vector(scalar, _)
            | Self::Matrix { scalar, .. }
            | Self::Atomic(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// A scalar, vector or matrix of the same shape with another scalar type.
    #[inline]
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(_, lanes) => Self::Vector(scalar, lanes),
            Self::Matrix { columns, rows, .. } => Self::Matrix { scalar, columns, rows },
            other => other,
        }
    }

    pub fn is_handle(self) -> bool {
        matches!(self, Self::Image(_) | Self::Sampler { .. } | Self::AccelerationStructure)
    }

    /// What indexing gives, and how many of them there are.
    #[inline]
    pub fn elements(self, db: &'db dyn Db) -> Option<(Self, Length<'db>)> {
        match self {
            Self::Vector(scalar, lanes) => {
                Some((Self::Scalar(scalar), Length::Fixed(lanes.into())))
            }
            Self::Matrix { scalar, columns, rows } => {
                Some((Self::Vector(scalar, rows), Length::Fixed(columns.into())))
            }
            Self::Array(array) => Some((array.element(db), array.length(db))),
            _ => None,
        }
    }

    /// The type of a member, element, column or lane.
    pub fn part(self, db: &'db dyn Db, index: u32) -> Self {
        match self {
            Self::Struct(it) => it.members(db)[index as usize].ty,
            _ => self.elements(db).map_or(Self::Error, |(element, _)| element),
        }
    }

    /// How many members, elements, columns or lanes there are, if that is fixed.
    pub fn part_count(self, db: &'db dyn Db) -> Option<u32> {
        match self {
            Self::Struct(it) => Some(it.members(db).len() as u32),
            _ => self.elements(db)?.1.fixed(),
        }
    }

    #[inline]
    pub fn traits(self, db: &'db dyn Db) -> Traits {
        let numeric = |scalar: Scalar, depth, scalars: u8| Traits {
            has_bool: scalar == Scalar::Bool,
            has_abstract: scalar.is_abstract(),
            has_16_bits: scalar.bits() == 16,
            depth,
            scalars: scalars.into(),
            ..Traits::default()
        };
        match self {
            Self::Error => Traits::default(),
            Self::Native(_) => Traits { scalars: 1, ..Traits::default() },
            Self::Scalar(scalar) => numeric(scalar, 0, 1),
            Self::Vector(scalar, lanes) => numeric(scalar, 1, lanes),
            Self::Matrix { scalar, columns, rows } => numeric(scalar, 2, columns * rows),
            Self::Atomic(scalar) => Traits { has_atomic: true, ..numeric(scalar, 0, 1) },
            Self::Array(it) => it.traits(db),
            Self::Struct(it) => it.traits(db),
            Self::Bytes(length) => Traits { opaque: true, ..Traits::of_length(length) },
            Self::Void
            | Self::Image(_)
            | Self::Sampler { .. }
            | Self::AccelerationStructure
            | Self::RayQuery => Traits { opaque: true, ..Traits::default() },
        }
    }
}

impl Length<'_> {
    pub fn fixed(self) -> Option<u32> {
        if let Self::Fixed(count) = self { Some(count) } else { None }
    }
}

named_enum! {
    pub enum Space {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        PushConstant = "immediate",
        Handle = "handle",
        Input = "input",
        Output = "output",
        Texel = "texel",
        Physical = "physical",
        ShaderRecord = "shader_record",
        TaskPayload = "task_payload",
        RayPayload = "ray_payload",
        IncomingRayPayload = "incoming_ray_payload",
        HitAttribute = "hit_attribute",
        CallableData = "callable_data",
        IncomingCallableData = "incoming_callable_data",
    }
}

impl Space {
    /// Whether the host sees this memory, so that its layout is explicit.
    pub fn has_layout(self) -> bool {
        matches!(
            self,
            Self::Uniform
                | Self::Storage
                | Self::PushConstant
                | Self::Physical
                | Self::ShaderRecord
        )
    }

    /// Whether other invocations may be writing to it.
    pub fn is_shared(self) -> bool {
        matches!(
            self,
            Self::Workgroup
                | Self::Storage
                | Self::Physical
                | Self::TaskPayload
                | Self::Output
                | Self::Texel
        )
    }
}

named_enum! {
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }
}

/// Where something is stored, and what may be done to it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub space: Space,
    pub access: Access,
}

impl Memory {
    pub const FUNCTION: Self = Self { space: Space::Function, access: Access::ReadWrite };
    pub const HANDLE: Self = Self { space: Space::Handle, access: Access::Read };
}
