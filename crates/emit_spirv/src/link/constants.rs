//! Constants, specialization constants, and the lengths that are computed from them.

use std::hash::Hash;

use relight_hir::{Code, Decl, Formula, Lane, Length, Op, Scalar, Setting, Type, Value};
use relight_lower::ir::{Function, InstKind, ValueId};
use relight_lower::{lower_length, placeholder_default, storage_type};
use rspirv::spirv::{Decoration, Op as S};
use smallvec::SmallVec;

use super::Linker;
use super::types::Form;
use crate::opcodes;

/// A length or a workgroup size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    Known(u32),
    /// The id of a specialization constant.
    Specialized(u32),
}

impl Count {
    pub fn known(self) -> Option<u32> {
        if let Self::Known(count) = self { Some(count) } else { None }
    }
}

/// The opcodes that declare a number, `true` and `false`.
type ScalarOpcodes = [S; 3];

const FIXED: ScalarOpcodes = [S::Constant, S::ConstantTrue, S::ConstantFalse];
const SPECIALIZED: ScalarOpcodes = [S::SpecConstant, S::SpecConstantTrue, S::SpecConstantFalse];

impl<'db> Linker<'db> {
    fn scalar_constant(&mut self, scalar: Scalar, lane: Lane) -> u32 {
        self.scalar_bits(scalar, lane.to_bits(scalar))
    }

    #[inline]
    pub(super) fn scalar_bits(&mut self, scalar: Scalar, bits: u64) -> u32 {
        if let Some(&id) = self.state.scalars.get(&(scalar, bits)) {
            return id;
        }
        let id = self.declare_scalar(FIXED, scalar, bits);
        self.state.scalars.insert((scalar, bits), id);
        id
    }

    fn declare_scalar(
        &mut self,
        [number, yes, no]: ScalarOpcodes,
        scalar: Scalar,
        bits: u64,
    ) -> u32 {
        let (ty, id) = (self.type_id(Type::Scalar(scalar), Form::Plain), self.fresh());
        // A narrow signed number is extended to a whole word.
        let bits = if scalar == Scalar::I16 { i64::from(bits as i16) as u64 } else { bits };
        let words = [bits as u32, (bits >> 32) as u32];
        let (opcode, literal) = match scalar {
            Scalar::Bool => (if bits == 0 { no } else { yes }, &[][..]),
            _ => (number, &words[..scalar.bits().div_ceil(32) as usize]),
        };
        self.state.declarations.with_more(opcode, &[ty, id], literal);
        id
    }

    fn u32_constant(&mut self, number: u32) -> u32 {
        self.scalar_constant(Scalar::U32, Lane(number.into()))
    }

    pub(super) fn constant(&mut self, ty: Type<'db>, value: &Value) -> u32 {
        if let Type::Scalar(scalar) | Type::Atomic(scalar) = ty {
            return self.scalar_constant(scalar, value.first());
        }
        let type_id = self.type_id(ty, Form::Plain);
        match (value, ty) {
            (Value::Lanes(lanes), Type::Vector(scalar, count)) => {
                let mut ids = [0; 4];
                (0..count.into())
                    .for_each(|index| ids[index] = self.scalar_constant(scalar, lanes[index]));
                self.intern(S::ConstantComposite, Some(type_id), &ids[..count.into()])
            }
            (Value::Parts(parts), _) => {
                // A table that many functions use, or that repeats a part, is walked once.
                let key = (type_id, parts.as_ptr() as usize);
                if let Some(&id) = self.state.tables.get(&key) {
                    return id;
                }
                let part = |(index, part)| self.constant(ty.part(self.db, index), part);
                let ids: SmallVec<_, 4> = (0..).zip(&**parts).map(part).collect();
                let id = self.intern(S::ConstantComposite, Some(type_id), &ids);
                self.state.tables.insert(key, id);
                id
            }
            _ => self.intern(S::ConstantNull, Some(type_id), &[]),
        }
    }

    pub(super) fn spec_constant(&mut self, decl: Decl) -> u32 {
        let scalar = storage_type(self.db, decl);
        if let Some(&id) = self.state.declared.get(&(decl, None)) {
            return id;
        }
        if let Some(&(_, lane)) = self.request.fixed.iter().find(|(it, _)| *it == decl) {
            return self.scalar_constant(scalar, lane);
        }
        let default = placeholder_default(self.db, decl);
        let id = self.declare_scalar(SPECIALIZED, scalar, default.to_bits(scalar));
        let spec_id =
            self.request.spec_ids.iter().find(|(it, _)| *it == decl).map_or(0, |&(_, id)| id);
        self.state.annotations.decorate(id, Decoration::SpecId, &[spec_id]);
        let name = &decl.as_override(self.db).name;
        self.name(id, name);
        self.add_to_interface((name, spec_id, scalar));
        self.state.declared.insert((decl, None), id);
        id
    }

    /// The id of how many `unit`s it takes to cover a length, unless that is set at run time.
    pub(super) fn length(&mut self, length: Length<'db>, unit: u32) -> Option<u32> {
        let count = match length {
            Length::Fixed(count) => Count::Known(count),
            Length::Formula(formula) => self.formula(formula),
            Length::Runtime => return None,
        };
        Some(match count {
            Count::Known(count) => self.u32_constant(count.div_ceil(unit)),
            Count::Specialized(id) if unit == 1 => id,
            Count::Specialized(id) => {
                let (extra, unit) = (self.u32_constant(unit - 1), self.u32_constant(unit));
                let raised = self.spec_op(S::IAdd, Type::U32, &[id, extra]);
                self.spec_op(S::UDiv, Type::U32, &[raised, unit])
            }
        })
    }

    pub(super) fn count(&mut self, setting: &Setting<'db>) -> Count {
        match setting {
            Setting::Known(value) => Count::Known(value.first().0 as u32),
            Setting::Formula(formula) => self.formula(*formula),
        }
    }

    pub(super) fn count_id(&mut self, count: Count) -> u32 {
        match count {
            Count::Known(count) => self.u32_constant(count),
            Count::Specialized(id) => id,
        }
    }

    fn formula(&mut self, formula: Formula<'db>) -> Count {
        let f = lower_length(self.db, formula, &self.request.fixed);
        let result = f.blocks[0].terminator.operand().unwrap_or_default();
        if let Some(value) = f.constant(result) {
            // It can fold while an override in it is open, and so has not been checked.
            let count = value.first().0 as i32;
            if count <= 0 {
                let message = format!("this must be above 0, not {count}");
                self.error(Code::Override, formula.site(self.db), message);
            }
            return Count::Known(count.max(1) as u32);
        }
        let mut ids = vec![0; f.insts.len()];
        for value in f.values() {
            let Some(id) = self.spec_instruction(&f, value, &ids) else {
                self.inexpressible(formula);
                return Count::Known(1);
            };
            ids[value.index()] = id;
        }
        // A validator rejects a length that is plainly zero, though the pipeline may change it.
        let is_zero = matches!(f[result].kind, InstKind::Override(decl) if !placeholder_default(self.db, decl).is_true());
        Count::Specialized(if is_zero {
            self.copy_as(ids[result.index()], Type::U32)
        } else {
            ids[result.index()]
        })
    }

    fn spec_op(&mut self, opcode: S, ty: Type<'db>, operands: &[u32]) -> u32 {
        let ty = self.type_id(ty, Form::Plain);
        self.intern(S::SpecConstantOp, Some(ty), &[&[opcode as u32], operands].concat())
    }

    /// Shaders have no bitcast among their specialization operations, but an addition does the same.
    fn copy_as(&mut self, id: u32, ty: Type<'db>) -> u32 {
        let zero = self.u32_constant(0);
        self.spec_op(S::IAdd, ty, &[id, zero])
    }

    /// Only operations on integer and boolean scalars can be specialized.
    fn spec_instruction(&mut self, f: &Function<'db>, value: ValueId, ids: &[u32]) -> Option<u32> {
        let ty = f[value].ty;
        let op = match (f[value].kind, ty) {
            (_, Type::Scalar(scalar)) if scalar.is_float() => return None,
            (InstKind::Constant(_), Type::Scalar(_)) => {
                return Some(self.constant(ty, f.constant(value)?));
            }
            (InstKind::Override(decl), _) => return Some(self.spec_constant(decl)),
            (InstKind::Op(op), Type::Scalar(_)) => op,
            _ => return None,
        };
        let args: Vec<_> = f.args(value).iter().map(|arg| ids[arg.index()]).collect();
        let operand = f[f.args(value)[0]].ty;
        let mut extreme = |op, a, b| {
            let comparison = if op == Op::Min { Op::Less } else { Op::Greater };
            let first_wins =
                self.spec_op(opcodes::core(comparison, ty, ty, Type::BOOL)?, Type::BOOL, &[a, b]);
            Some(self.spec_op(S::Select, ty, &[first_wins, a, b]))
        };
        match op {
            Op::Min | Op::Max => extreme(op, args[0], args[1]),
            Op::Clamp => extreme(Op::Max, args[0], args[1])
                .and_then(|raised| extreme(Op::Min, raised, args[2])),
            Op::Bitcast => Some(self.copy_as(args[0], ty)),
            Op::CountOneBits | Op::ExtractBits | Op::InsertBits | Op::ReverseBits => None,
            _ => Some(self.spec_op(opcodes::core(op, operand, operand, ty)?, ty, &args)),
        }
    }

    fn inexpressible(&mut self, formula: Formula<'db>) {
        let (db, site) = (self.db, formula.site(self.db));
        // Fixing those that it names is enough, whatever their defaults use.
        let open = formula
            .exprs(db)
            .overrides()
            .filter(|&it| self.request.fixed.iter().all(|fixed| fixed.0 != it));
        let mut flags: Vec<_> =
            open.map(|it| format!("`--override {}=VALUE`", it.as_override(db).name)).collect();
        flags.sort();
        flags.dedup();
        if !self.state.errors.iter().any(|error| error.site == Some(site)) {
            self.error(
                Code::Override,
                site,
                "SPIR-V cannot compute this size from specialization constants".to_owned(),
            )
            .help(format!("pass {}, or `--freeze-overrides`", flags.join(" and ")));
        }
    }

    /// The order in which things are linked must not matter, so their hashes are summed.
    pub(super) fn add_to_interface(&mut self, fact: impl Hash) {
        self.state.interface = self.state.interface.wrapping_add(super::stable_hash(fact));
    }
}
