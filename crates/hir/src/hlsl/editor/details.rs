//! Declarations as HLSL spells them, with what the checker has worked out.

use relight_syntax::hlsl::ast::{self, DeclKind, Modifiers, Node, NodeId};

use super::HlslProgram;
use super::words::spell;
use crate::bindings::settle;
use crate::editor::{Details, Layout};
use crate::hlsl::check::{Probe, intrinsic_signatures, method_signatures};
use crate::hlsl::claims::claims;
use crate::hlsl::objects::{Object, ObjectKind};
use crate::hlsl::symbol::{Record, Symbol};
use crate::hlsl::ty::Ty;
use crate::hlsl::{Entity, prelude};
use crate::layout::Rules;
use crate::{Binding, Db, Meaning, Setting, Type};

const MODIFIERS: [(Modifiers, &str); 9] = [
    (Modifiers::STATIC, "static "),
    (Modifiers::GROUPSHARED, "groupshared "),
    (Modifiers::UNIFORM, "uniform "),
    (Modifiers::CONST, "const "),
    (Modifiers::IN.union(Modifiers::OUT), "inout "),
    (Modifiers::OUT, "out "),
    (Modifiers::FLAT, "nointerpolation "),
    (Modifiers::ROW_MAJOR, "row_major "),
    (Modifiers::COLUMN_MAJOR, "column_major "),
];

fn modifiers(mut left: Modifiers) -> String {
    let take = |&(modifier, word): &(_, &'static str)| {
        let is_there = left.contains(modifier);
        left.remove(if is_there { modifier } else { Modifiers::empty() });
        is_there.then_some(word)
    };
    MODIFIERS.iter().filter_map(take).collect()
}

fn first_token(ast: &ast::Item, mut ty: NodeId) -> u32 {
    while let Node::Scoped { scope, .. } = ast[ty]
        && scope.get().is_some()
    {
        ty = scope;
    }
    ast.token(ty)
}

/// Without its value. `ty` takes the place of the type that is written.
pub(super) fn variable(ast: &ast::Item, decl: &ast::Decl, ty: Option<String>) -> String {
    let written = || decl.ty.get().map_or("typename", |it| ast.text(it)).to_owned();
    let ty = ty.unwrap_or_else(written);
    let (ty, sizes) = ty.split_at(ty.find('[').filter(|_| ty.ends_with(']')).unwrap_or(ty.len()));
    let semantic = ast[decl.attributes].iter().find_map(|&it| match ast[it] {
        Node::Semantic(name) => Some(format!(" : {}", &ast[name])),
        _ => None,
    });
    let (lead, name) = (modifiers(decl.modifiers), &ast[decl.name]);
    format!("{lead}{ty} {name}{sizes}{}", semantic.unwrap_or_default())
}

/// As it is written, but for the parameters that `shows` rejects.
fn function(ast: &ast::Item, decl: &ast::Decl, shows: impl Fn(&str) -> bool) -> String {
    let parameter = |decl: &ast::Decl| {
        let mut depth = 0;
        let end = (decl.token..ast.chunk.token_count() as u32).find(|&at| {
            let word = ast.chunk.token(at);
            depth += i32::from(matches!(word, "(" | "{")) - i32::from(matches!(word, ")" | "}"));
            depth < 0 || depth == 0 && matches!(word, "," | ";")
        });
        let tokens = first_token(ast, decl.ty)..end.unwrap_or(decl.token + 1);
        modifiers(decl.modifiers) + &spell(&ast.chunk, tokens)
    };
    let shown = decl.children.iter().map(|&it| &ast[it]).filter(|it| shows(&ast[it.name]));
    let parameters: Vec<_> = shown.map(parameter).collect();
    let result = spell(&ast.chunk, first_token(ast, decl.ty)..decl.token);
    let space = if result.ends_with("::") { "" } else { " " };
    format!("{result}{space}{}({})", &ast[decl.name], parameters.join(", "))
}

pub(super) fn is_struct<'db>(db: &'db dyn Db, entity: Entity<'db>) -> bool {
    entity.syntax(db).is_some_and(|it| it.1.kind == DeclKind::Struct)
}

fn is_field<'db>(db: &'db dyn Db, entity: Entity<'db>) -> bool {
    entity.parent(db).is_some_and(|it| is_struct(db, it))
        && entity.syntax(db).is_some_and(|it| !it.1.modifiers.contains(Modifiers::STATIC))
}

pub(super) fn variable_type<'db>(db: &'db dyn Db, entity: Entity<'db>) -> Option<Ty<'db>> {
    let ty = match (!is_field(db, entity)).then(|| entity.symbol(db)) {
        Some(Symbol::Constant(ty, _)) => *ty,
        Some(Symbol::Variable(it)) => it.ty,
        Some(Symbol::Uniform(field, ..)) => field.ty,
        _ => Probe::new(db, entity, &[]).declared_type(entity.syntax(db)?.1),
    };
    (!matches!(ty, Ty::Error | Ty::Untyped)).then_some(ty)
}

/// What stands for it in a list.
pub(super) fn signature<'db>(db: &'db dyn Db, entity: Entity<'db>) -> String {
    let Some((ast, decl)) = entity.syntax(db) else { return String::new() };
    let name = &ast[decl.name];
    match decl.kind {
        DeclKind::Variable => {
            variable(ast, decl, variable_type(db, entity).map(|it| it.display(db)))
        }
        DeclKind::Function => function(ast, decl, |_| true),
        DeclKind::Struct => format!("struct {}", Ty::Struct(entity).display(db)),
        DeclKind::Enum => format!("enum {name}"),
        DeclKind::ConstantBuffer => format!("cbuffer {name}"),
        DeclKind::TextureBuffer => format!("tbuffer {name}"),
        DeclKind::Alias if let Symbol::Alias(it) = entity.symbol(db) => {
            format!("using {name} = {}", it.ty.display(db))
        }
        _ => name.to_owned(),
    }
}

/// The one that is called comes first. If none is `chosen`, it is the intrinsic of this name.
pub(super) fn overloads<'db>(
    db: &'db dyn Db,
    name: &str,
    chosen: Option<Entity<'db>>,
    all: &[Entity<'db>],
) -> Vec<String> {
    let (mut seen, mut signatures) = (Vec::new(), intrinsic_signatures(name));
    let mut written = Vec::new();
    for entity in chosen.iter().chain(all) {
        // A prototype is preferred to its definition, as it has the defaults.
        let place = |it: &Entity<'db>| it.principal(db).written(db).map(|it| (it.item, it.decl));
        let own = place(entity);
        if !seen.contains(&own) {
            written.push(signature(db, *all.iter().find(|it| place(it) == own).unwrap_or(entity)));
            seen.push(own);
        }
    }
    let at = if chosen.is_some() { 0 } else { signatures.len() };
    signatures.splice(at..at, written);
    signatures
}

fn layout<'db>(
    db: &'db dyn Db,
    record: &Record<'db>,
    rules: (&'static str, Rules),
) -> Option<Layout> {
    let (Type::Struct(ty), false) = (record.lowered, record.holds_resource) else { return None };
    let spell = |index: usize| {
        let field = record.fields.iter().find(|it| it.member as usize == index);
        field.map_or(String::new(), |it| it.ty.display(db))
    };
    Some(Layout::of(db, ty, rules, spell))
}

fn block_layout<'db>(db: &'db dyn Db, block: Entity<'db>) -> Vec<Layout> {
    let (Symbol::Block(record, ..), Meaning::Global(global)) =
        (block.symbol(db), block.meaning(db))
    else {
        return Vec::new();
    };
    Vec::from_iter(layout(db, record, ("", global.rules)))
}

impl<'db> HlslProgram<'db> {
    /// One for each kind of buffer, if they differ.
    fn layouts(&self, ty: Ty<'db>) -> Vec<Layout> {
        let (db, config) = (self.db, self.unit.config(self.db));
        let places = [
            ("a constant buffer", config.rules(true)),
            ("a structured buffer", config.rules(false)),
        ];
        match places.map(|it| layout(db, ty.record(db)?, it)) {
            [Some(a), Some(b)] if (a.size, &a.members) == (b.size, &b.members) => {
                vec![Layout { place: "", ..b }]
            }
            both => both.into_iter().flatten().collect(),
        }
    }

    /// Counters and heaps, which get one only if they are used, come after all that can be named.
    fn binding(&self, entity: Entity<'db>) -> Option<Binding> {
        settle(claims(self.db, self.unit), |_| false).get(&entity.decl()).copied()
    }

    pub(super) fn details(&self, entity: Entity<'db>) -> Details {
        let (db, mut details) = (self.db, Details::of(signature(self.db, entity)));
        match entity.syntax(db).map(|it| it.1.kind) {
            Some(DeclKind::Function) | None => return details,
            Some(DeclKind::Variable) if is_field(db, entity) => {
                details.layouts =
                    entity.parent(db).map_or(Vec::new(), |it| self.layouts(Ty::Struct(it)));
                return details;
            }
            _ => {}
        }
        match entity.symbol(db) {
            Symbol::Record(_) => details.layouts = self.layouts(Ty::Struct(entity)),
            Symbol::Alias(it) => details.layouts = self.layouts(it.ty),
            Symbol::Constant(ty, value) => details.value = Some(value.display(db, ty.lowered(db))),
            Symbol::Specialization(ty)
                if let Meaning::Override(it) = entity.meaning(db)
                    && let Some(Setting::Known(value)) = &it.default =>
            {
                details.value = Some(value.display(db, ty.lowered(db)));
            }
            Symbol::Variable(it) if it.slot.is_some() => details.binding = self.binding(entity),
            Symbol::Block(..) => {
                (details.binding, details.layouts) =
                    (self.binding(entity), block_layout(db, entity))
            }
            &Symbol::Uniform(_, block, _) => {
                (details.binding, details.layouts) = (self.binding(block), block_layout(db, block));
            }
            _ => {}
        }
        details
    }

    /// The name and the signature of each method of a predeclared type.
    pub(super) fn methods(&self, object: Object<'db>) -> Vec<(String, String)> {
        if object.kind(self.db) != ObjectKind::RayQuery {
            return method_signatures(self.db, object);
        }
        // The compiler gives these itself, and the prelude has helpers of its own.
        let shows = |parameter: &str| !matches!(parameter, "query" | "fixed" | "which");
        let declared = prelude::declared_with(self.db, self.unit, "__RayQuery::").iter();
        let methods = declared.filter_map(|it| it.1.entity?.syntax(self.db));
        methods
            .map(|(ast, decl)| (ast[decl.name].to_owned(), function(ast, decl, shows)))
            .filter(|it| !matches!(&*it.0, "Initialize" | "IsOpaque"))
            .collect()
    }
}
