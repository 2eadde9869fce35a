//! The SSA for people to read.

mod dot;
mod text;

use relight_hir::Db;
use relight_hir::print::TypeName;
use rustc_hash::FxHashMap;

pub use self::dot::dot;
pub use self::text::text;
use crate::ir::{Function, InstKind, ValueId};
use crate::{Instance, lower};

/// The functions that some entry points reach, and the words for what is in them.
struct Program<'db> {
    db: &'db dyn Db,
    type_name: TypeName,
    instances: Vec<Instance<'db>>,
    /// A function with several instances has a number after its name.
    names: FxHashMap<Instance<'db>, String>,
}

impl<'db> Program<'db> {
    fn new(db: &'db dyn Db, instances: &[Instance<'db>], type_name: TypeName) -> Self {
        let mut counts = FxHashMap::<_, u32>::default();
        let name = |&instance: &Instance<'db>| {
            let (name, count) =
                (&lower(db, instance).name, counts.entry(instance.decl(db)).or_default());
            *count += 1;
            (instance, if *count == 1 { name.to_string() } else { format!("{name}.{count}") })
        };
        Self {
            db,
            type_name,
            names: instances.iter().map(name).collect(),
            instances: instances.to_vec(),
        }
    }

    fn ty(&self, f: &Function<'db>, value: ValueId) -> String {
        let name = (self.type_name)(self.db, f[value].ty);
        f[value]
            .kind
            .pointer_space()
            .map_or(name.clone(), |space| format!("&{} {name}", space.name()))
    }

    /// What an instruction is, without its operands.
    fn title(&self, f: &Function<'db>, value: ValueId) -> String {
        match f[value].kind {
            InstKind::Removed => "removed".to_owned(),
            InstKind::Constant(index) => f.constants[index as usize].display(self.db, f[value].ty),
            InstKind::Override(decl) => format!("override {}", decl.as_override(self.db).name),
            InstKind::Param { .. } => {
                let name =
                    f.params.iter().find(|&&(_, it)| it == value).map_or("", |(name, _)| name);
                format!("param {name}")
            }
            InstKind::Variable(Some(name)) => format!("variable {}", f.names[name as usize]),
            InstKind::Variable(None) => "variable".to_owned(),
            InstKind::Global(decl, _) => format!("global {}", decl.global(self.db).name),
            InstKind::Varying(index, space) => {
                let variable = &f.interface[index as usize];
                format!("{} {} ({})", space.name(), variable.name, variable.io)
            }
            InstKind::DiscardFlag => "discard flag".to_owned(),
            InstKind::Phi => "phi".to_owned(),
            InstKind::Access(_) => "access".to_owned(),
            InstKind::Load => "load".to_owned(),
            InstKind::Store => "store".to_owned(),
            InstKind::Extract(index) => format!("extract.{index}"),
            InstKind::Insert(index) => format!("insert.{index}"),
            InstKind::ExtractLane => "extract_lane".to_owned(),
            InstKind::InsertLane => "insert_lane".to_owned(),
            InstKind::Shuffle(lanes) => {
                format!("shuffle{:?}", &lanes[..f[value].ty.lanes().into()])
            }
            InstKind::Op(op) => op.to_string(),
            InstKind::Call(callee) => format!("call {}", self.names[&callee]),
            InstKind::TexelPointer => "texel".to_owned(),
            InstKind::Address => "address".to_owned(),
            InstKind::Native(decl) => format!("native {}", decl.function(self.db).name),
            InstKind::Demote => "demote".to_owned(),
        }
    }
}
