//! Types with the layouts that the source gives them, however the module stores them.

use relight_hir::layout::Rules;
use relight_hir::{self as hir, Db, Global, StructType};
use rustc_hash::FxHashMap;

use crate::SourceLanguage;
use crate::reflection::{Contents, Member, Struct, Type};

pub(super) struct Types<'db> {
    db: &'db dyn Db,

    swaps_matrices: bool,
    pub structs: Vec<Struct>,
    by_type: FxHashMap<(StructType<'db>, Rules), usize>,
    /// Different rules often give one layout.
    by_layout: FxHashMap<Struct, usize>,
}

impl<'db> Types<'db> {
    pub fn new(db: &'db dyn Db, language: SourceLanguage) -> Self {
        Self {
            db,
            swaps_matrices: language.swaps_matrices,
            structs: Vec::new(),
            by_type: FxHashMap::default(),
            by_layout: FxHashMap::default(),
        }
    }

    pub fn contents(&mut self, global: &Global<'db>) -> Contents {
        let (ty, rules) = (global.contents(self.db), global.rules);
        // A uniform buffer's words are declared, and loaded, four at a time.
        let has_rows = relight_lower::is_raw_uniform(self.db, global)
            || global.memory.space == hir::Space::Uniform && matches!(ty, hir::Type::Bytes(_));
        let unit = if has_rows { 16 } else { 1 };
        let minimum_size = rules.minimum_size(self.db, ty).div_ceil(unit).saturating_mul(unit);
        Contents { ty: self.describe(ty, rules), minimum_size }
    }

    pub fn describe(&mut self, ty: hir::Type<'db>, rules: Rules) -> Type {
        let db = self.db;
        match ty {
            hir::Type::Scalar(scalar) | hir::Type::Atomic(scalar) => Type::Scalar { scalar },
            hir::Type::Vector(scalar, lanes) if !rules.spread => {
                Type::Vector { scalar, length: lanes.into() }
            }
            hir::Type::Matrix { scalar, columns, rows } => {
                let (rows, columns) =
                    if self.swaps_matrices { (columns, rows) } else { (rows, columns) };
                Type::Matrix {
                    scalar,
                    rows: rows.into(),
                    columns: columns.into(),
                    row_major: rules.transposed != self.swaps_matrices,
                    stride: rules.stride(db, ty),
                }
            }
            hir::Type::Struct(it) => {
                Type::Struct { index: self.structure(it, rules.transpose(false)) }
            }
            hir::Type::Bytes(length) => Type::Bytes { size: length.fixed() },
            _ => match ty.elements(db) {
                Some((element, length)) => Type::Array {
                    element: Box::new(self.describe(element, rules)),
                    length: length.fixed(),
                    stride: rules.stride(db, ty),
                },
                None => Type::Bytes { size: Some(rules.layout(db, ty).size) },
            },
        }
    }

    fn structure(&mut self, ty: StructType<'db>, rules: Rules) -> usize {
        if let Some(&index) = self.by_type.get(&(ty, rules)) {
            return index;
        }
        let (db, layout) = (self.db, rules.members(self.db, ty));
        let member = |(member, &offset): (&hir::Member<'db>, _)| {
            let (ty, rules) = (member.ty, rules.of_member(member));
            let size = if ty.traits(db).runtime_sized { 0 } else { rules.layout(db, ty).size };
            Member { name: member.name.to_string(), offset, size, ty: self.describe(ty, rules) }
        };
        let tail = rules.runtime_array(db, hir::Type::Struct(ty));
        let described = Struct {
            name: ty.name(db).to_string(),
            size: tail.map_or(layout.whole.size, |(offset, _)| offset),
            members: ty.members(db).iter().zip(&layout.offsets).map(member).collect(),
        };
        let index = *self.by_layout.entry(described).or_insert_with_key(|described| {
            self.structs.push(described.clone());
            self.structs.len() - 1
        });
        self.by_type.insert((ty, rules), index);
        index
    }
}
