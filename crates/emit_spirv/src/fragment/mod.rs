//! One function's words, with ids of its own and a list of what it needs from the module.

mod images;
mod instructions;
mod memory;
pub(crate) mod native;

use relight_hir::{Code, Db, Decl, Hint, IoAttributes, Scalar, Space, Type, Value};
use relight_lower::ir::{BlockId, Failure, Function, Inst, InstKind, Merge, Terminator, ValueId};
use relight_lower::{Instance, lower};
use rspirv::spirv::{Capability, Decoration, LoopControl, Op as S, SelectionControl, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::SalsaValue;
use smol_str::SmolStr;

/// The id of the function itself.
pub(crate) const OWN_ID: u32 = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub(crate) enum Need<'db> {
    Type(Type<'db>),
    Pointer(Space, Type<'db>),

    /// A function type, from the needs that are its result and parameter types.
    Signature(Box<[u32]>),
    /// A constant's bits. Most needs are these, so the larger constants are boxed.
    Scalar(Scalar, u64),
    Composite(Type<'db>, Box<Value>),
    Override(Decl),
    Global(Decl, Type<'db>),
    DiscardFlag,
    Function(Instance<'db>),
    /// A pointer to the block that one descriptor of a global holds.
    BlockPointer(Decl),
    InstructionSet(SmolStr),
    Text(SmolStr),
    Extension(SmolStr),
    /// Whatever an instruction requires.
    Opcode(S),
    Capability(Capability),
    /// Room for so many vertices and primitives.
    MeshOutputs([u32; 2]),
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(crate) struct Varying<'db> {
    pub id: u32,
    pub name: SmolStr,
    pub io: IoAttributes,
    pub space: Space,
    pub ty: Type<'db>,
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(crate) struct Fragment<'db> {
    pub words: Vec<u32>,
    /// For each word, whether it is an id of the function's own, counted from 0.
    pub is_own: Vec<bool>,
    /// Where the words hold an index into `needs`.
    pub need_positions: Vec<u32>,
    pub id_count: u32,
    /// How many instructions were lowered, with those that were removed.
    pub cost: usize,
    pub needs: Vec<Need<'db>>,
    /// Which needs are functions and global variables.
    pub references: Vec<u32>,
    pub names: Vec<(u32, SmolStr)>,
    pub varyings: Vec<Varying<'db>>,
    pub decorations: Vec<(u32, Decoration)>,
    /// For debug information: where an instruction starts, and the syntax node that it came from.
    pub origins: Vec<(u32, u32)>,
    pub failure: Option<Failure>,
}

/// Depends on the function's SSA alone, so it serves every module and target.
#[salsa::tracked]
pub(crate) fn fragment<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Fragment<'db> {
    let f = lower(db, instance);
    if f.failure.is_some() {
        return Fragment { failure: f.failure, cost: f.insts.len(), ..Fragment::default() };
    }
    let size = f.insts.len() + f.operands.len();
    let out = Fragment {
        words: Vec::with_capacity(2 * size + 16),
        is_own: Vec::with_capacity(2 * size + 16),
        need_positions: Vec::with_capacity(size + 4),
        needs: Vec::with_capacity(f.constants.len() + 16),
        id_count: 1 + f.blocks.len() as u32,
        cost: f.insts.len(),
        ..Fragment::default()
    };
    let mut emitter = Emitter {
        db,
        f,
        out,
        ids: Vec::new(),
        numeric: [0; NUMERIC_TYPES],
        known: FxHashMap::default(),
        start: 0,
        non_uniform: f.non_uniform.iter().copied().collect(),
    };
    emitter.assign_ids();
    emitter.function();
    let is_reference =
        |need: &Need| matches!(need, Need::Function(_) | Need::Global(..) | Need::DiscardFlag);
    let references = (0..)
        .zip(&emitter.out.needs)
        .filter(|(_, need)| is_reference(need))
        .map(|(index, _)| index)
        .collect();
    Fragment { references, ..emitter.out }
}

/// An id of the function's own, or with the top bit set, a need.
#[derive(Clone, Copy)]
struct Id(u32);

const NEED: u32 = 1 << 31;

pub(crate) const NUMERIC_TYPES: usize = Scalar::ALL.len() * 16;

/// A dense number for each scalar, vector and matrix type, so that they need no hashing.
#[inline]
pub(crate) fn numeric_index(ty: Type) -> Option<usize> {
    let (scalar, columns, rows) = match ty {
        Type::Scalar(scalar) | Type::Atomic(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, lanes) => (scalar, 1, lanes),
        Type::Matrix { scalar, columns, rows } => (scalar, columns, rows),
        _ => return None,
    };
    Some(scalar as usize * 16 + usize::from((columns - 1) * 4 + rows - 1))
}

struct Emitter<'db> {
    db: &'db dyn Db,
    f: &'db Function<'db>,
    out: Fragment<'db>,
    ids: Vec<Id>,
    numeric: [u32; NUMERIC_TYPES],
    known: FxHashMap<Need<'db>, Id>,
    /// Where the instruction that is being written starts.
    start: usize,
    /// The pointers and handles that may differ between invocations.
    non_uniform: FxHashSet<ValueId>,
}

fn label(block: BlockId) -> Id {
    Id(1 + block.0)
}

impl<'db> Emitter<'db> {
    fn fresh(&mut self) -> Id {
        self.out.id_count += 1;
        Id(self.out.id_count - 1)
    }

    fn new_need(&mut self, need: Need<'db>) -> Id {
        self.out.needs.push(need);
        Id(NEED | (self.out.needs.len() as u32 - 1))
    }

    fn need(&mut self, need: Need<'db>) -> Id {
        let needs = &mut self.out.needs;
        *self.known.entry(need).or_insert_with_key(|need| {
            needs.push(need.clone());
            Id(NEED | (needs.len() as u32 - 1))
        })
    }

    fn require(&mut self, capability: Capability) {
        self.need(Need::Capability(capability));
    }

    #[inline]
    fn type_id(&mut self, ty: Type<'db>) -> Id {
        let Some(index) = numeric_index(ty) else { return self.need(Need::Type(ty)) };
        if self.numeric[index] == 0 {
            self.numeric[index] = self.new_need(Need::Type(ty)).0;
        }
        Id(self.numeric[index])
    }

    #[inline]
    fn type_of(&mut self, value: ValueId) -> Id {
        let inst = &self.f[value];
        match inst.kind.pointer_space() {
            Some(space) => self.need(Need::Pointer(space, inst.ty)),
            None => self.type_id(inst.ty),
        }
    }

    fn assign_ids(&mut self) {
        let f = self.f;
        let assign = |inst: &Inst<'db>| match inst.kind {
            InstKind::Removed => Id(0),
            InstKind::Constant(index) => {
                let value = &f.constants[index as usize];
                self.new_need(match inst.ty {
                    Type::Scalar(scalar) => Need::Scalar(scalar, value.first().to_bits(scalar)),
                    ty => Need::Composite(ty, Box::new(value.clone())),
                })
            }
            InstKind::Override(decl) => self.new_need(Need::Override(decl)),
            InstKind::Global(decl, _) => self.new_need(Need::Global(decl, inst.ty)),
            InstKind::DiscardFlag => self.need(Need::DiscardFlag),
            kind if inst.ty == Type::Void
                && !matches!(kind, InstKind::Call(_) | InstKind::Native(_)) =>
            {
                Id(0)
            }
            _ => self.fresh(),
        };
        self.ids = f.insts.iter().map(assign).collect();
    }

    #[inline]
    fn begin(&mut self, opcode: S) -> &mut Self {
        self.start = self.out.words.len();
        self.literal(opcode as u32)
    }

    /// Begins an instruction that gives `value`, unless its type is void.
    #[inline]
    fn define(&mut self, opcode: S, value: ValueId) -> &mut Self {
        if self.f[value].ty == Type::Void && opcode != S::FunctionCall {
            return self.begin(opcode);
        }
        let ty = self.type_of(value);
        self.begin(opcode).id(ty).value(value)
    }

    #[inline]
    fn literal(&mut self, word: u32) -> &mut Self {
        self.word(word, false)
    }

    #[inline]
    fn word(&mut self, word: u32, is_own: bool) -> &mut Self {
        self.out.words.push(word);
        self.out.is_own.push(is_own);
        self
    }

    #[inline]
    fn id(&mut self, id: Id) -> &mut Self {
        let is_own = id.0 & NEED == 0;
        if !is_own {
            self.out.need_positions.push(self.out.words.len() as u32);
        }
        self.word(id.0 & !NEED, is_own)
    }

    #[inline]
    fn value(&mut self, value: ValueId) -> &mut Self {
        self.id(self.ids[value.index()])
    }

    #[inline]
    fn values(&mut self, values: &[ValueId]) -> &mut Self {
        values.iter().for_each(|&value| _ = self.value(value));
        self
    }

    fn number_literal(&mut self, bits: u64, ty: Type) -> &mut Self {
        self.literal(bits as u32);
        if ty.scalar().is_some_and(|scalar| scalar.bits() == 64) {
            self.literal((bits >> 32) as u32)
        } else {
            self
        }
    }

    fn decorate(&mut self, id: Id, decoration: Decoration) {
        self.out.decorations.push((id.0, decoration));
    }

    /// An operand that is the id of a `u32` constant.
    fn number(&mut self, number: u32) -> &mut Self {
        let id = self.need(Need::Scalar(Scalar::U32, number.into()));
        self.id(id)
    }

    #[inline]
    fn end(&mut self) {
        let count = self.out.words.len() - self.start;
        if count > 0xFFFF {
            self.out.failure =
                Some((Code::Limit, "goes past the limit of 65,535 words in one instruction"));
        }
        self.out.words[self.start] |= (count as u32) << 16;
    }

    fn name(&mut self, value: ValueId, name: &SmolStr) {
        self.out.names.push((self.ids[value.index()].0, name.clone()));
    }

    fn function(&mut self) {
        let f = self.f;
        let result = self.type_id(f.result);
        let params = f.params.iter().map(|&(_, value)| self.type_of(value));
        let types = std::iter::once(result).chain(params).map(|id| id.0 & !NEED).collect();
        let signature = self.new_need(Need::Signature(types));
        self.begin(S::Function).id(result).id(Id(OWN_ID)).literal(0).id(signature).end();
        self.out.names.push((OWN_ID, f.name.clone()));
        for (name, value) in &f.params {
            self.define(S::FunctionParameter, *value).end();
            self.name(*value, name);
        }
        for variable in &f.interface {
            let (id, inst) = (self.ids[variable.value.index()].0, f[variable.value]);
            let space = inst.kind.pointer_space().unwrap_or(Space::Input);
            self.out.varyings.push(Varying {
                id,
                name: variable.name.clone(),
                io: variable.io,
                space,
                ty: inst.ty,
            });
        }
        for (position, &block) in f.order.iter().enumerate() {
            self.begin(S::Label).id(label(block)).end();
            if position == 0 {
                self.variables();
            }
            self.block(block);
        }
        self.begin(S::FunctionEnd).end();
    }

    fn variables(&mut self) {
        const MAX_VARIABLES: u32 = 524_287;
        let (f, mut count) = (self.f, 0);
        for (value, inst) in (0..).map(ValueId).zip(&f.insts) {
            if let InstKind::Variable(name) = inst.kind {
                count += 1;
                if count > MAX_VARIABLES {
                    self.out.failure =
                        Some((Code::Limit, "goes past the limit of 524,287 variables"));
                }
                let class = StorageClass::Function;
                self.define(S::Variable, value).literal(class as u32).values(f.args(value)).end();
                name.inspect(|&name| self.name(value, &f.names[name as usize]));
            }
        }
    }

    fn block(&mut self, id: BlockId) {
        let (f, block) = (self.f, &self.f[id]);
        for &phi in &block.phis {
            self.define(S::Phi, phi);
            for (&value, &from) in f.args(phi).iter().zip(&block.predecessors) {
                self.value(value).id(label(from));
            }
            self.end();
        }
        for value in f.body(block) {
            let earlier = &f.origins[..f.origins.partition_point(|(first, _)| first.0 <= value.0)];
            if let Some(&(_, node)) = earlier.last() {
                self.out.origins.push((self.out.words.len() as u32, node));
            }
            self.instruction(value);
        }
        match block.merge {
            Merge::None => {}
            Merge::Selection(merge) => {
                let control = match block.hint {
                    Hint::None => SelectionControl::NONE,
                    Hint::Remove => SelectionControl::FLATTEN,
                    Hint::Keep => SelectionControl::DONT_FLATTEN,
                };
                self.begin(S::SelectionMerge).id(label(merge)).literal(control.bits()).end()
            }
            Merge::Loop { exit, continuing } => {
                let control = match block.hint {
                    Hint::None => LoopControl::NONE,
                    Hint::Remove => LoopControl::UNROLL,
                    Hint::Keep => LoopControl::DONT_UNROLL,
                };
                self.begin(S::LoopMerge)
                    .id(label(exit))
                    .id(label(continuing))
                    .literal(control.bits())
                    .end()
            }
        }
        match block.terminator {
            Terminator::Unreachable => self.begin(S::Unreachable),
            Terminator::Jump(target) => self.begin(S::Branch).id(label(target)),
            Terminator::Branch { condition, yes, no } => {
                self.begin(S::BranchConditional).value(condition).id(label(yes)).id(label(no))
            }
            Terminator::Switch { selector, default, ref cases } => {
                self.begin(S::Switch).value(selector).id(label(default));
                for &(value, target) in cases {
                    self.number_literal(value as u64, f[selector].ty).id(label(target));
                }
                self
            }
            Terminator::Return(None) => self.begin(S::Return),
            Terminator::Return(Some(value)) => self.begin(S::ReturnValue).value(value),
            Terminator::Kill => self.begin(S::Kill),
            Terminator::Ended => return,
        }
        .end();
    }
}
