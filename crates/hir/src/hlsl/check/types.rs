//! Types as they are written.

use relight_syntax::hlsl::ast::{self, List, Modifiers, Node, NodeId};

use super::lookup::{Found, Want};
use super::{Checker, Outcome, Use};
use crate::hlsl::Entity;
use crate::hlsl::entity::Argument;
use crate::hlsl::objects::{Object, ObjectKind, TypeName, Usage};
use crate::hlsl::symbol::{Qualified, Symbol};
use crate::hlsl::ty::{Array, Element, Shape, Ty};
use crate::{
    Code, Dimension, Lane, Meaning, NativeType, TypeDescription, TypeOperand, WrittenType,
};

/// How deeply arrays and structs may nest. It bounds the stack of every walk over a type.
pub(super) const MAX_TYPE_DEPTH: u8 = 200;

const ORDERS: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);

const FLOAT4: Ty = Ty::shaped(Element::F32, Shape::Vector(4));

impl<'db> Checker<'db> {
    pub(super) fn ty(&mut self, node: NodeId) -> Qualified<'db> {
        let found = match self.ast[node] {
            Node::Type { base, modifiers, dimensions } => {
                let base = self.ty(base);
                return self.qualify(base, modifiers, dimensions);
            }
            Node::Decl(decl) => {
                let entity = self.entity_of(decl);
                self.note_use(Use::Declaration(entity));
                self.meaning_of(entity, self.ast[decl].kind)
            }
            _ => self.lookup(node, Want::Type),
        };
        match found {
            Found::Type(ty) => ty,
            Found::Nothing => self.poison().ty.into(),
            _ => self
                .fail(Code::WrongKind, format!("`{}` is not a type", self.ast.text(node)))
                .ty
                .into(),
        }
    }

    fn qualify(
        &mut self,
        base: Qualified<'db>,
        modifiers: Modifiers,
        dimensions: List,
    ) -> Qualified<'db> {
        let mut ty = base.ty;
        if modifiers.contains(Modifiers::UNSIGNED)
            && let Some(element) = ty.element()
        {
            ty = ty.with_element(Element::of(element.scalar().unsigned()));
        }
        let inherited =
            if modifiers.intersects(ORDERS) { base.modifiers - ORDERS } else { base.modifiers };
        let ast = self.ast;
        Qualified {
            ty: self.with_dimensions(ty, &ast[dimensions]),
            modifiers: inherited | modifiers,
        }
    }

    /// The type of a variable, a parameter or a field, or what an alias stands for.
    pub(super) fn declared_type(&mut self, decl: &ast::Decl) -> Qualified<'db> {
        let base = self.ty(decl.ty);
        let ty = self.qualify(base, decl.modifiers, decl.dimensions);
        self.token = decl.token;
        ty
    }

    /// Reports a type that nothing can have, and returns whether it is usable.
    pub(super) fn check_complete(&mut self, ty: Ty<'db>) -> bool {
        let problem = match ty.innermost(self.db) {
            Ty::Error => return false,
            Ty::Void => "`void` has no values".to_owned(),
            inner @ Ty::Struct(entity) if inner.record(self.db).is_none() => {
                self.is_incomplete = true;
                if !super::declaration(self.db, entity).diagnostics.is_empty()
                    || super::definition(self.db, entity).is_some()
                {
                    return false;
                }
                format!("`{}` is declared but never defined", self.name(inner))
            }
            _ => return true,
        };
        self.error(Code::InvalidType, problem);
        false
    }

    pub(super) fn with_dimensions(&mut self, mut ty: Ty<'db>, dimensions: &[NodeId]) -> Ty<'db> {
        for &size in dimensions.iter().rev() {
            let length = match size.get().map(|size| self.integer(size)) {
                Some(None) => return Ty::Error,
                Some(Some(length)) if !(1..=i32::MAX.into()).contains(&length) => {
                    return self
                        .fail(Code::InvalidType, format!("an array cannot have {length} elements"))
                        .ty;
                }
                length => length.flatten().map(|it| it as u32),
            };
            if ty.is_unbounded(self.db) || matches!(ty, Ty::Void | Ty::String | Ty::Untyped) {
                return self
                    .fail(Code::InvalidType, format!("there are no arrays of `{}`", self.name(ty)))
                    .ty;
            }
            if std::iter::successors(Some(ty), |it| {
                if let Ty::Array(it) = it { Some(it.element(self.db)) } else { None }
            })
            .count()
                > MAX_TYPE_DEPTH.into()
            {
                return self
                    .fail(
                        Code::Limit,
                        format!("this type is nested deeper than the limit of {MAX_TYPE_DEPTH}"),
                    )
                    .ty;
            }
            ty = Ty::array(self.db, ty, length);
        }
        ty
    }

    /// The value of an expression that must be a constant whole number.
    pub(super) fn integer(&mut self, node: NodeId) -> Option<i64> {
        let outer = std::mem::replace(&mut self.wants_constant, true);
        let value = self.value(node);
        self.wants_constant = outer;
        let is_whole = value.ty.element().is_some_and(Element::is_float)
            && self.known(value).is_some_and(|it| it.first().float().fract() == 0.0);
        let value = if is_whole { self.convert_element(value, Element::I64) } else { value };
        let number = self.known_integer(value);
        if number.is_none() && value.ty != Ty::Error {
            self.error_at(
                Code::NotConstant,
                self.ast.token(node),
                "this must be a constant integer",
            );
        }
        number
    }

    fn sized(&mut self, element: Element) -> Element {
        match element {
            Element::Half | Element::Min10Float | Element::Min16Float
                if self.config.has_16_bit_types =>
            {
                Element::F16
            }
            Element::Min12Int | Element::Min16Int if self.config.has_16_bit_types => Element::I16,
            Element::Min16Uint if self.config.has_16_bit_types => Element::U16,
            Element::F16 | Element::I16 | Element::U16
                if !self.config.has_16_bit_types && !self.scope.is_predeclared(self.db) =>
            {
                self.error(
                    Code::ExtensionNotEnabled,
                    format!("`{}` needs 16-bit types", element.name()),
                )
                .help("pass `-enable-16bit-types` (`--16bit-types`)");
                element
            }
            _ => element,
        }
    }

    pub(super) fn predeclared_type(
        &mut self,
        name: TypeName,
        list: Option<List>,
    ) -> Qualified<'db> {
        if let TypeName::Unsupported(feature) = name {
            return self.unsupported(feature).ty.into();
        }
        // A buffer of matrices takes the order of its argument.
        let (ast, token) = (self.ast, self.token);
        let stored = match (name, list.map(|it| &ast[it])) {
            (TypeName::Object(ObjectKind::Structured(_)), Some(&[only])) => self.as_type(only),
            _ => None,
        };
        self.token = token;
        let args = match stored {
            Some(Qualified { ty, .. }) => (ty != Ty::Error).then(|| vec![Argument::Type(ty)]),
            None => self.plain_arguments(list),
        };
        let Some(args) = args else { return Ty::Error.into() };
        let size = |arg: &Argument| {
            if let &Argument::Number(size @ 1..=4) = arg { Some(size as u8) } else { None }
        };
        let element = |arg: &Argument| {
            if let &Argument::Type(ty) = arg {
                ty.num().filter(|it| it.shape.count() == 1).map(|it| it.element)
            } else {
                None
            }
        };
        let ty = match (name, &args[..]) {
            (TypeName::Void, []) => Some(Ty::Void),
            (TypeName::String, []) => Some(Ty::String),
            (TypeName::Num(num), []) => Some(Ty::shaped(self.sized(num.element), num.shape)),
            (TypeName::Vector, [_, Argument::Number(5..)]) => {
                return self.unsupported("vectors of more than four elements").ty.into();
            }
            (TypeName::Vector | TypeName::Matrix, _) => {
                let [rows, columns] = [1, 2].map(|index| args.get(index).map_or(Some(4), size));
                let shape = if matches!(name, TypeName::Vector) {
                    rows.filter(|_| args.len() <= 2).map(Shape::Vector)
                } else {
                    rows.zip(columns).map(|it| Shape::Matrix(it.0, it.1))
                };
                args.first()
                    .map_or(Some(Element::F32), element)
                    .zip(shape)
                    .map(|(element, shape)| Ty::shaped(element, shape))
            }
            (TypeName::Patch(patch), &[Argument::Type(ty), Argument::Number(count @ 1..=32)]) => {
                Some(Ty::Array(Array::new(self.db, ty, Some(count as u32), Some(patch))))
            }
            (TypeName::Auto, []) => Some(Ty::Untyped),
            (TypeName::Identity, &[Argument::Type(ty)]) => Some(ty),
            (
                TypeName::Native { is_sized: true },
                &[
                    Argument::Number(opcode),
                    Argument::Number(size),
                    Argument::Number(align),
                    ref rest @ ..,
                ],
            ) => self.native_type([opcode, size, align], rest),
            (TypeName::Native { is_sized: false }, &[Argument::Number(opcode), ref rest @ ..]) => {
                self.native_type([opcode, 0, 0], rest)
            }
            (TypeName::Object(kind), _) => self.object(kind, &args),
            _ => None,
        };
        let ty = ty.unwrap_or_else(|| {
            self.fail(
                Code::InvalidType,
                format!(
                    "`{}` cannot have these template arguments",
                    self.ast.chunk.token(self.token)
                ),
            )
            .ty
        });
        Qualified { ty, modifiers: stored.map_or(Modifiers::empty(), |it| it.modifiers & ORDERS) }
    }

    fn object(&mut self, kind: ObjectKind, args: &[Argument<'db>]) -> Option<Ty<'db>> {
        use ObjectKind as K;
        let (element, number) = match (kind, args) {
            (K::Texture(_), []) => (FLOAT4, 0),
            (
                K::Texture(texture),
                &[Argument::Type(ty)] | &[Argument::Type(ty), Argument::Number(_)],
            ) => {
                let is_allowed = ty.num().is_some()
                    || texture.usage == Usage::Read
                        && texture.dimension != Dimension::Subpass
                        && self.is_uniform_texel(ty);
                (Some(ty).filter(|it| is_allowed && it.leaves(self.db) <= 4)?, 0)
            }
            (K::Structured(_) | K::Stream(_), &[Argument::Type(ty)]) => {
                (Some(ty).filter(|it| *it != Ty::Void && !it.holds_resource(self.db))?, 0)
            }
            (K::ConstantBuffer | K::TextureBuffer, &[Argument::Type(ty @ Ty::Struct(_))]) => {
                (Some(ty).filter(|it| !it.holds_resource(self.db))?, 0)
            }
            (K::Pointer, &[Argument::Type(ty)]) => (ty, 0),
            (K::Pointer, &[Argument::Type(ty), Argument::Number(align)]) => {
                (ty, u32::try_from(align).ok()?)
            }
            (K::RayQuery, &[Argument::Number(flags), ..]) => (Ty::Void, flags as u32),
            (K::Sampler { .. } | K::Bytes(_) | K::AccelerationStructure | K::RayQuery, []) => {
                (Ty::Void, 0)
            }
            _ => return None,
        };
        Some(Ty::Object(Object::new(self.db, kind, element, number)))
    }

    fn native_type(&mut self, numbers: [i64; 3], args: &[Argument<'db>]) -> Option<Ty<'db>> {
        let db = self.db;
        let instance_of = |ty, name: &str| {
            if let Ty::Struct(it) = ty {
                it.written(db)
                    .filter(|_| Entity::is_predeclared(it, db) && it.name(db) == name)?
                    .args
                    .as_deref()
            } else {
                None
            }
        };
        let constant = |ty| match *instance_of(ty, "integral_constant")? {
            [Argument::Type(ty), Argument::Number(number)] => {
                ty.element().map(|it| (it.scalar(), Lane::from_number(number, it.scalar())))
            }
            _ => None,
        };
        let operand = |arg: &Argument<'db>| {
            let &Argument::Type(ty) = arg else { return None };
            Some(match (instance_of(ty, "Literal"), constant(ty)) {
                (Some(&[Argument::Type(inner)]), _) => {
                    TypeOperand::Literal(constant(inner)?.1.0 as u32)
                }
                (_, Some((scalar, lane))) => TypeOperand::Constant(scalar, lane),
                _ if ty.is_resource(db) => {
                    TypeOperand::Type(crate::hlsl::objects::contents(db, ty, None))
                }
                _ => TypeOperand::Type(ty.lowered(db)),
            })
        };
        let ([opcode, size, align], operands) =
            (numbers.map(|it| it as u32), args.iter().map(operand).collect::<Option<_>>()?);
        Some(Ty::Native(NativeType::new(
            db,
            TypeDescription { opcode, operands, size, align, requires: Default::default() },
        )))
    }

    /// Whether a struct's fields are all scalars or vectors of one type.
    fn is_uniform_texel(&self, ty: Ty<'db>) -> bool {
        let fields = ty.record(self.db).map_or(&[][..], |it| &it.fields);
        fields.first().is_some_and(|first| {
            first.ty.num().is_some()
                && fields.iter().all(|it| it.ty.element() == first.ty.element())
        })
    }

    pub(super) fn alias(&mut self, decl: &ast::Decl) -> Outcome<'db> {
        let mut ty = self.declared_type(decl);
        if let Some(is_row_major) = self.ast.chunk.is_row_major(decl.token)
            && matches!(ty.ty.innermost(self.db).shape(), Shape::Matrix(..))
            && !ty.modifiers.intersects(ORDERS)
        {
            ty.modifiers |=
                if is_row_major { Modifiers::ROW_MAJOR } else { Modifiers::COLUMN_MAJOR };
        }
        if let Ty::Native(native) = ty.ty
            && !decl.attributes.is_empty()
        {
            ty.ty = Ty::Native(NativeType::new(
                self.db,
                TypeDescription {
                    requires: self.requirements(decl.attributes),
                    ..native.description(self.db).clone()
                },
            ));
        }
        // A struct may name a pointer to itself through this, so its layout must not be asked for.
        let shown = if matches!(ty.ty.innermost(self.db), Ty::Struct(_)) {
            Meaning::Invalid
        } else {
            Meaning::Type(WrittenType { ty: ty.ty.lowered(self.db), pointer: None })
        };
        (Symbol::Alias(ty), shown)
    }

    /// Whether a matrix that is declared here with these modifiers is stored row by row.
    pub(super) fn is_row_major(&self, modifiers: Modifiers) -> bool {
        modifiers.contains(Modifiers::ROW_MAJOR)
            || !modifiers.contains(Modifiers::COLUMN_MAJOR)
                && self.ast.chunk.is_row_major(self.token).unwrap_or(self.config.row_major)
    }
}
