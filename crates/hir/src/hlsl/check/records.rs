//! Structs and enums.

use relight_syntax::hlsl::ast::{self, DeclKind, Modifiers, Node};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::types::MAX_TYPE_DEPTH;
use super::{Checker, INVALID, Outcome, Use, members};
use crate::hlsl::symbol::{Field, Record, Symbol};
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Code, Lane, MAX_MEMBERS, Meaning, Member, Type, Value, WrittenType, report};

impl<'db> Field<'db> {
    pub(super) fn as_member(&self, db: &'db dyn crate::Db) -> Member<'db> {
        let spread = matches!(
            (self.ty.innermost(db).shape(), self.is_row_major),
            (Shape::Matrix(1, 2..), false) | (Shape::Matrix(2.., 1), true)
        );
        Member {
            offset: self.offset,
            transposed: !self.is_row_major,
            spread,
            ..Member::new("", self.ty.lowered(db))
        }
    }
}

impl<'db> Checker<'db> {
    pub(super) fn record(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        if !decl.is_complete {
            return INVALID;
        }
        let (ast, members) = (self.ast, members(self.db, self.entity));
        self.diagnostics.extend_from_slice(&members.diagnostics);
        let mut fields = Vec::with_capacity(decl.children.len());
        for &base in &members.bases {
            self.note_use(Use::Declaration(base));
            let io = self
                .io(&ast::Decl { token: decl.token, ..ast::Decl::default() }, Modifiers::empty());
            let field = Field {
                name: SmolStr::default(),
                ty: Ty::Struct(base),
                member: 0,
                bits: None,
                is_base: true,
                is_row_major: false,
                offset: None,
                io,
            };
            fields.extend(self.check_sized(field.ty).then_some(field));
        }
        for child in
            decl.children.iter().map(|&it| &ast[it]).filter(|it| {
                it.kind == DeclKind::Variable && !it.modifiers.contains(Modifiers::STATIC)
            })
        {
            let ty = self.declared_type(child);
            self.forbid(child.attributes, &["vk::binding", "vk::counter_binding"], "a field");
            if child.value.get().is_some() {
                self.error(Code::InvalidDeclaration, "a field cannot have an initializer");
            }
            fields.extend(self.new_field(child, ty, false));
        }
        self.token = decl.token;
        match self.finish_record(&ast[decl.name], fields) {
            Some(record) if !self.is_incomplete => {
                let meaning = Meaning::Type(WrittenType { ty: record.lowered, pointer: None });
                (Symbol::Record(record), meaning)
            }
            _ => INVALID,
        }
    }

    pub(super) fn new_field(
        &mut self,
        decl: &ast::Decl,
        ty: crate::hlsl::symbol::Qualified<'db>,
        in_block: bool,
    ) -> Option<Field<'db>> {
        let ast = self.ast;
        if ty.ty == Ty::String
            || in_block
                && matches!(ty.ty.innermost(self.db), Ty::Native(it) if it.description(self.db).size == 0)
            || ty.ty.holds_ray_query(self.db)
        {
            self.unsupported(&format!("a field of type `{}`", self.name(ty.ty)));
            return None;
        }
        self.check_sized(ty.ty).then_some(())?;
        let width = ast[decl.attributes].iter().find_map(|&node| {
            if let Node::BitWidth(width) = ast[node] { Some(width) } else { None }
        });
        let most = ty
            .ty
            .num()
            .filter(|it| !it.element.is_float() && it.shape.count() == 1)
            .map_or(0, |it| it.element.scalar().bits());
        let bits = match width.map(|it| self.integer(it)) {
            Some(Some(width))
                if (i64::from(!ast[decl.name].is_empty())..=most.into()).contains(&width) =>
            {
                Some((0, width as u8))
            }
            Some(Some(width)) => {
                self.error(
                    Code::InvalidDeclaration,
                    format!(
                        "a bit field of type `{}` cannot be {width} bits wide",
                        self.name(ty.ty)
                    ),
                );
                None
            }
            _ => None,
        };
        self.token = decl.token;
        let is_row_major = self.is_row_major(ty.modifiers);
        let (offset, io) = (self.offset(decl.attributes, in_block), self.io(decl, ty.modifiers));
        Some(Field {
            name: ast[decl.name].into(),
            ty: ty.ty,
            member: 0,
            bits,
            is_base: false,
            is_row_major,
            offset,
            io,
        })
    }

    /// Packs the bit fields, and makes the type of the typed form.
    pub(super) fn finish_record(
        &mut self,
        name: &str,
        mut fields: Vec<Field<'db>>,
    ) -> Option<Record<'db>> {
        const MAX_SEARCHED: usize = 16;
        let (db, mut members, mut by_name) =
            (self.db, Vec::with_capacity(fields.len()), FxHashMap::default());
        let (mut open_word, mut breaks): (Option<(Ty, u8)>, u32) = (None, 0);
        // A bit field of no width only ends a word.
        let is_break = |field: &Field| field.bits.is_some_and(|it| it.1 == 0);
        for (index, field) in (0..).zip(&mut fields) {
            if is_break(field) {
                (open_word, breaks) = (None, breaks + 1);
                continue;
            }
            if !field.name.is_empty()
                && by_name.insert(field.name.clone(), index - breaks).is_some()
            {
                report(
                    &mut self.diagnostics,
                    Code::Redeclaration,
                    field.io.site,
                    format!("there are two fields named `{}`", field.name),
                );
            }
            let ty = if field.bits.is_some() { Self::word_type(field) } else { field.ty };
            let room = ty.element().map_or(0, |it| it.scalar().bits() as u8);
            let first = open_word
                .zip(field.bits)
                .filter(|&((open, used), (_, width))| open == field.ty && used + width <= room)
                .map(|it| it.0.1);
            field.bits = field.bits.map(|(_, width)| (first.unwrap_or(0), width));
            open_word = field.bits.map(|(first, width)| (field.ty, first + width));
            if first.is_none() {
                let name = if field.is_base {
                    "base"
                } else if field.is_padding() {
                    "padding"
                } else {
                    &field.name
                };
                members.push(Member {
                    name: name.into(),
                    ty: ty.lowered(db),
                    ..field.as_member(db)
                });
            }
            field.member = members.len() as u32 - 1;
        }
        fields.retain(|it| !is_break(it));
        if members.len() > MAX_MEMBERS {
            self.error(
                Code::Limit,
                format!("`{name}` has more than the limit of {MAX_MEMBERS} members"),
            );
            return None;
        }
        let lowered = Type::structure(db, name.into(), Some(self.entity.decl()), members);
        if lowered.traits(db).depth > MAX_TYPE_DEPTH {
            self.error(
                Code::Limit,
                format!("this type is nested deeper than the limit of {MAX_TYPE_DEPTH}"),
            );
            return None;
        }
        Some(Record {
            by_name: if fields.len() > MAX_SEARCHED { by_name } else { FxHashMap::default() },
            lowered,
            leaves: fields
                .iter()
                .filter(|it| !it.is_padding())
                .map(|it| it.ty.leaves(db))
                .fold(0, u32::saturating_add),
            holds_resource: fields.iter().any(|it| it.ty.holds_resource(db)),
            fields,
        })
    }

    pub(super) fn enumeration(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        let underlying = decl.ty.get().map_or(Ty::INT, |it| self.ty(it).ty);
        let Some(element) = underlying
            .num()
            .filter(|it| !it.element.is_float() && it.shape.count() == 1)
            .map(|it| it.element)
        else {
            self.error(Code::InvalidType, "an enum must be based on an integer type");
            return INVALID;
        };
        let (ast, mut next, mut values) = (self.ast, 0, FxHashMap::default());
        for enumerator in decl.children.iter().map(|&it| &ast[it]) {
            let number = enumerator.value.get().and_then(|it| self.integer(it)).unwrap_or(next);
            let value = self.number(
                Ty::scalar(if element == Element::Bool { Element::I32 } else { element }),
                number,
            );
            self.unfinished.insert(&ast[enumerator.name], value);
            if values.insert(ast[enumerator.name].into(), number).is_some() {
                let message = format!("`{}` is defined twice", &ast[enumerator.name]);
                self.error_at(Code::Redeclaration, enumerator.token, message);
            }
            next = number.wrapping_add(1);
        }
        (
            Symbol::Enum(element, values),
            Meaning::Type(WrittenType { ty: Type::Scalar(element.scalar()), pointer: None }),
        )
    }

    pub(super) fn enumerator(&mut self, decl: &ast::Decl) -> Outcome<'db> {
        let Some((owner, Symbol::Enum(element, values))) =
            self.entity.parent(self.db).map(|it| (it, it.symbol(self.db)))
        else {
            return INVALID;
        };
        let number = values.get(&self.ast[decl.name]).copied().unwrap_or(0);
        let value = Value::scalar(Lane::from_number(number, element.scalar()));
        (
            Symbol::Constant(Ty::Enum(owner, *element), value.clone()),
            Meaning::Const(Type::Scalar(element.scalar()), value),
        )
    }
}
