//! HLSL's types, which tell apart much that the typed form does not: `float`, `float1` and `half`.

use salsa::SalsaValue;

use super::Entity;
use super::objects::{Object, ObjectKind};
use super::symbol::{Record, Symbol};
use crate::{Db, Length, Scalar, Type};

named_enum! {
    /// Those of minimum precision, and `half` without 16-bit types, are kept in 32 bits.
    pub enum Element {
        Bool = "bool",
        IntLiteral = "literal int",
        Min12Int = "min12int",
        Min16Int = "min16int",
        Min16Uint = "min16uint",
        I16 = "int16_t",
        U16 = "uint16_t",
        I32 = "int",
        U32 = "uint",
        I64 = "int64_t",
        U64 = "uint64_t",
        FloatLiteral = "literal float",
        Min10Float = "min10float",
        Min16Float = "min16float",
        F16 = "float16_t",
        Half = "half",
        F32 = "float",
        F64 = "double",
    }
}

impl Element {
    #[inline]
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bool => Scalar::Bool,
            Self::I16 => Scalar::I16,
            Self::U16 => Scalar::U16,
            Self::Min12Int | Self::Min16Int | Self::I32 => Scalar::I32,
            Self::Min16Uint | Self::U32 => Scalar::U32,
            Self::IntLiteral | Self::I64 => Scalar::I64,
            Self::U64 => Scalar::U64,
            Self::F16 => Scalar::F16,
            Self::Min10Float | Self::Min16Float | Self::Half | Self::F32 => Scalar::F32,
            Self::FloatLiteral | Self::F64 => Scalar::F64,
        }
    }

    pub fn of(scalar: Scalar) -> Self {
        let is_it = |it: &&Self| it.scalar() == scalar;
        Self::ALL.iter().rfind(is_it).copied().unwrap_or(Self::I32)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self >= Self::FloatLiteral
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    #[inline]
    pub fn is_literal(self) -> bool {
        matches!(self, Self::IntLiteral | Self::FloatLiteral)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns. Each row is one of the typed form's columns.
    Matrix(u8, u8),
}

impl Shape {
    #[inline]
    pub fn count(self) -> u8 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }

    /// Whether it has several rows and several columns. Otherwise it is kept as a vector or a scalar.
    #[inline]
    pub fn is_grid(self) -> bool {
        matches!(self, Self::Matrix(2.., 2..))
    }

    pub fn of_lanes(count: u8) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Num {
    pub element: Element,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Ty<'db> {
    /// The type of something whose error has been reported.
    Error,
    Void,
    Num(Num),
    Array(Array<'db>),
    Struct(Entity<'db>),
    Enum(Entity<'db>, Element),
    Object(Object<'db>),
    /// One that inline SPIR-V describes.
    Native(crate::NativeType<'db>),
    String,
    /// What has no type until it is used: a list in braces, or an element of a descriptor heap.
    Untyped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Patch {
    Input,
    Output,
}

#[salsa::interned(debug)]
pub struct Array<'db> {
    #[returns(copy)]
    pub element: Ty<'db>,
    #[returns(copy)]
    pub length: Option<u32>,
    #[returns(copy)]
    pub patch: Option<Patch>,
}

impl<'db> Ty<'db> {
    pub const BOOL: Self = Self::scalar(Element::Bool);
    pub const INT: Self = Self::scalar(Element::I32);
    pub const UINT: Self = Self::scalar(Element::U32);
    pub const FLOAT: Self = Self::scalar(Element::F32);

    pub const fn scalar(element: Element) -> Self {
        Self::shaped(element, Shape::Scalar)
    }

    pub const fn shaped(element: Element, shape: Shape) -> Self {
        Self::Num(Num { element, shape })
    }

    /// A scalar for one lane, and otherwise a vector.
    pub fn lanes(element: Element, count: u8) -> Self {
        Self::shaped(element, Shape::of_lanes(count))
    }

    pub fn array(db: &'db dyn Db, element: Self, length: Option<u32>) -> Self {
        if element == Self::Error {
            element
        } else {
            Self::Array(Array::new(db, element, length, None))
        }
    }

    /// An enum counts as its underlying type.
    #[inline]
    pub fn num(self) -> Option<Num> {
        match self {
            Self::Num(num) => Some(num),
            Self::Enum(_, element) => Some(Num { element, shape: Shape::Scalar }),
            _ => None,
        }
    }

    #[inline]
    pub fn element(self) -> Option<Element> {
        Some(self.num()?.element)
    }

    pub fn shape(self) -> Shape {
        self.num().map_or(Shape::Scalar, |num| num.shape)
    }

    pub fn with_element(self, element: Element) -> Self {
        self.num().map_or(self, |num| Self::shaped(element, num.shape))
    }

    pub fn object(self, db: &'db dyn Db) -> Option<ObjectKind> {
        if let Self::Object(object) = self { Some(object.kind(db)) } else { None }
    }

    pub(super) fn holds_ray_query(self, db: &'db dyn Db) -> bool {
        self.innermost(db).object(db) == Some(ObjectKind::RayQuery)
    }

    pub(super) fn record(self, db: &'db dyn Db) -> Option<&'db Record<'db>> {
        let Self::Struct(entity) = self else { return None };
        if let Symbol::Record(record) = entity.symbol(db) { Some(record) } else { None }
    }

    /// What is left when every level of array is taken off.
    pub fn innermost(mut self, db: &'db dyn Db) -> Self {
        while let Self::Array(array) = self {
            self = array.element(db);
        }
        self
    }

    /// Whether it is bound to a descriptor, or is an array of such.
    pub fn is_resource(self, db: &'db dyn Db) -> bool {
        self.innermost(db).object(db).is_some_and(ObjectKind::is_resource)
    }

    pub fn holds_resource(self, db: &'db dyn Db) -> bool {
        self.is_resource(db) || self.innermost(db).record(db).is_some_and(|it| it.holds_resource)
    }

    pub fn is_unbounded(self, db: &'db dyn Db) -> bool {
        matches!(self, Self::Array(array) if array.length(db).is_none())
    }

    /// How many scalars and objects an initializer list must have for it, up to `u32::MAX`.
    pub fn leaves(self, db: &'db dyn Db) -> u32 {
        match self {
            Self::Num(num) => num.shape.count().into(),
            Self::Array(array) => {
                array.element(db).leaves(db).saturating_mul(array.length(db).unwrap_or(u32::MAX))
            }
            Self::Struct(_) => self.record(db).map_or(0, |record| record.leaves),
            _ => 1,
        }
    }

    /// The type of its values in the typed form.
    #[inline]
    pub fn lowered(self, db: &'db dyn Db) -> Type<'db> {
        match self {
            Self::Num(Num { element, shape: shape @ Shape::Matrix(columns, rows) })
                if shape.is_grid() =>
            {
                Type::Matrix { scalar: element.scalar(), columns, rows }
            }
            Self::Num(num) => Type::numeric(num.element.scalar(), num.shape.count()),
            Self::Enum(_, element) => Type::Scalar(element.scalar()),
            Self::Array(array) => Type::array(
                db,
                array.element(db).lowered(db),
                array.length(db).map_or(Length::Runtime, Length::Fixed),
            ),
            Self::Struct(_) => self.record(db).map_or(Type::Error, |record| record.lowered),
            Self::Object(object) => match object.kind(db) {
                ObjectKind::RayQuery => Type::RayQuery,
                ObjectKind::Pointer => Type::U64,
                // Which of the entry point's streams it is.
                ObjectKind::Stream(_) => Type::U32,
                _ => Type::REFERENCE,
            },
            Self::Void => Type::Void,
            Self::Native(it) => Type::Native(it),
            Self::Error | Self::String | Self::Untyped => Type::Error,
        }
    }
}
