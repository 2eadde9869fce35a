//! Declarations as WGSL spells them, with what the checker has worked out.

use relight_syntax::wgsl::ast::{self, DeclarationId};

use super::WgslProgram;
use crate::editor::{Details, Kind, Layout};
use crate::layout::Rules;
use crate::wgsl::check::Probe;
use crate::wgsl::display::pointer_name;
use crate::wgsl::predeclared::{Generator, Predeclared};
use crate::wgsl::{Item, type_name};
use crate::{Db, Function, Meaning, Memory, Setting, Space, StructType, Type};

fn written<'db>(db: &'db dyn Db, ty: Type<'db>, pointer: Option<Memory>) -> String {
    match pointer {
        Some(memory) if memory.space != Space::Handle => pointer_name(db, ty, memory),
        _ => type_name(db, ty),
    }
}

pub(super) fn value_type<'db>(meaning: &Meaning<'db>) -> Option<Type<'db>> {
    match meaning {
        Meaning::Const(ty, _) => Some(*ty),
        Meaning::Override(it) => Some(Type::Scalar(it.scalar)),
        Meaning::Global(it) => Some(it.ty),
        _ => None,
    }
}

fn function<'db>(db: &'db dyn Db, function: &Function<'db>) -> String {
    let params = function.params.iter();
    let params: Vec<_> =
        params.map(|it| format!("{}: {}", it.name, written(db, it.ty, it.place))).collect();
    let head = format!("fn {}({})", function.name, params.join(", "));
    match function.result {
        Type::Void => head,
        result => format!("{head} -> {}", type_name(db, result)),
    }
}

/// None for what the host cannot share.
fn layouts<'db>(db: &'db dyn Db, ty: Type<'db>) -> Vec<Layout> {
    let (Type::Struct(it), traits) = (ty, ty.traits(db)) else { return Vec::new() };
    let spell = |index: usize| type_name(db, it.members(db)[index].ty);
    let is_shareable = !traits.has_bool && it.decl(db).is_some();
    Vec::from_iter(is_shareable.then(|| Layout::of(db, it, ("", Rules::STD430), spell)))
}

impl WgslProgram<'_> {
    /// What stands for it in a list.
    pub(super) fn item_signature(&self, item: Item) -> String {
        let (db, name) = (self.db, item.name(self.db));
        let keyword = item.ast(db).declaration().map_or("", |it| it.keyword.spelling());
        let meaning = if self.is_sound(item) { item.meaning(db) } else { &Meaning::Invalid };
        let memory = match meaning {
            Meaning::Function(it) => return function(db, it),
            Meaning::Type(it) if keyword == "alias" => {
                return format!("alias {name} = {}", written(db, it.ty, it.pointer));
            }
            Meaning::Global(it) => match it.memory.space {
                Space::Handle => String::new(),
                Space::Storage => format!("<storage, {}>", it.memory.access.name()),
                space => format!("<{}>", space.name()),
            },
            _ => String::new(),
        };
        let ty = value_type(meaning).map_or(String::new(), |it| format!(": {}", type_name(db, it)));
        format!("{keyword}{memory} {name}{ty}")
    }

    pub(super) fn item_details(&self, item: Item) -> Details {
        let (db, mut details) = (self.db, Details::of(self.item_signature(item)));
        match self.is_sound(item).then(|| item.meaning(db)) {
            Some(Meaning::Const(ty, value)) => details.value = Some(value.display(db, *ty)),
            Some(Meaning::Override(it)) if let Some(Setting::Known(value)) = &it.default => {
                details.value = Some(value.display(db, Type::Scalar(it.scalar)));
            }
            Some(Meaning::Global(it)) => details.binding = it.binding,
            Some(Meaning::Type(it)) if it.pointer.is_none() => details.layouts = layouts(db, it.ty),
            _ => {}
        }
        details
    }
}

pub(super) fn member<'db>(db: &'db dyn Db, owner: StructType<'db>, name: &str) -> Details {
    let member = owner.members(db).iter().find(|it| it.name == name);
    let ty = type_name(db, member.map_or(Type::Error, |it| it.ty));
    Details { layouts: layouts(db, Type::Struct(owner)), ..Details::of(format!("{name}: {ty}")) }
}

pub(super) fn local(probe: &Probe, ast: &ast::Item, id: DeclarationId) -> Details {
    let (keyword, name) = (ast[id].keyword.spelling(), ast.word(ast[id].name));
    let ty = probe.local(id).and_then(|it| probe.type_name(it));
    let signature = format!("{keyword} {name}{}", ty.map_or(String::new(), |it| format!(": {it}")));
    let value = probe.local(id).and_then(|it| probe.value(it));
    Details { value, ..Details::of(signature.trim_start()) }
}

pub(super) fn predeclared_kind(it: Predeclared) -> Kind {
    match it {
        Predeclared::Type(_) | Predeclared::Generator(_) => Kind::Type,
        Predeclared::Function(_) => Kind::Function,
        Predeclared::Space(_) | Predeclared::Access(_) | Predeclared::Format(_) => Kind::Enumerator,
    }
}

/// Anything but a function.
pub(super) fn predeclared(db: &dyn Db, name: &str, it: Predeclared) -> String {
    match it {
        Predeclared::Type(ty) => type_name(db, ty),
        Predeclared::Generator(Generator::Array) => "array<T, count>".to_owned(),
        Predeclared::Generator(Generator::Pointer) => "ptr<space, T, access>".to_owned(),
        Predeclared::Generator(Generator::Buffer) => "buffer<size>".to_owned(),
        Predeclared::Generator(Generator::Texture(image)) if image.access().is_some() => {
            format!("{name}<format, access>")
        }
        Predeclared::Generator(_) => format!("{name}<T>"),
        _ => name.to_owned(),
    }
}
