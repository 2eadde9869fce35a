//! Appends instructions and blocks, folding constants and trivial composites as it goes.

use relight_hir::eval::fold;
use relight_hir::{Code, Db, Hint, Lane, Op, Run, Scalar, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::ir::{Block, BlockId, Function, Inst, InstKind, Merge, Terminator, ValueId};

/// SPIR-V has about four million ids for a whole module.
const MAX_INSTRUCTIONS: usize = 4_000_000;

pub(super) struct Builder<'db> {
    db: &'db dyn Db,
    pub f: Function<'db>,
    /// `None` after a terminator, where code is unreachable.
    pub current: Option<BlockId>,
    constants: FxHashMap<(Type<'db>, Value), ValueId>,
    /// Counts the work of copying and unrolling, which may fold away and leave no instruction.
    pub steps: usize,
}

impl<'db> Builder<'db> {
    pub fn new(db: &'db dyn Db, name: SmolStr, result: Type<'db>, capacity: usize) -> Self {
        let f = Function {
            name,
            result,
            params: Vec::new(),
            interface: Vec::new(),
            insts: Vec::with_capacity(capacity + 8),
            operands: Vec::with_capacity(capacity * 3 / 2 + 8),
            constants: Vec::with_capacity((capacity / 8).min(256)),
            names: Vec::new(),
            blocks: Vec::new(),
            order: Vec::new(),
            non_uniform: Vec::new(),
            origins: Vec::new(),
            precise: false,
            failure: None,
        };
        let constants =
            FxHashMap::with_capacity_and_hasher((capacity / 8).min(256), Default::default());
        let mut builder = Self { db, f, current: None, constants, steps: 0 };
        let first = builder.new_block();
        builder.begin(first);
        builder
    }

    pub fn finish(self) -> Function<'db> {
        self.f
    }

    /// Copying a type part by part can take exponential space, so those who do it ask this.
    pub fn is_full(&mut self) -> bool {
        self.steps += 1;
        if self.f.insts.len().max(self.steps) > MAX_INSTRUCTIONS {
            self.fail(Code::Limit, "goes past the limit of 4,000,000 instructions");
        }
        self.f.failure.is_some()
    }

    pub fn fail(&mut self, code: Code, reason: &'static str) {
        self.f.failure.get_or_insert((code, reason));
    }

    /// Gives a hint to the construct that the current block is about to open.
    pub fn hint(&mut self, hint: Hint) {
        self.current.inspect(|block| self.f.blocks[block.index()].hint = hint);
    }

    pub fn new_block(&mut self) -> BlockId {
        self.f.blocks.push(Block::default());
        BlockId(self.f.blocks.len() as u32 - 1)
    }

    pub fn begin(&mut self, block: BlockId) {
        let start = self.f.insts.len() as u32;
        self.f.blocks[block.index()].range = Run { start, end: start };
        self.f.order.push(block);
        self.current = Some(block);
    }

    /// Ends the current block, if code here is reachable.
    pub fn terminate(&mut self, merge: Merge, terminator: Terminator) {
        let Some(id) = self.current.take() else { return };
        for target in terminator.successors() {
            self.f.blocks[target.index()].predecessors.push(id);
        }
        let block = &mut self.f.blocks[id.index()];
        block.range.end = self.f.insts.len() as u32;
        (block.merge, block.terminator) = (merge, terminator);
    }

    #[inline]
    pub fn push(&mut self, kind: InstKind<'db>, ty: Type<'db>, args: &[ValueId]) -> ValueId {
        let start = self.f.operands.len() as u32;
        self.f.operands.extend(args.iter().copied());
        self.f.insts.push(Inst { kind, ty, args: Run { start, end: start + args.len() as u32 } });
        ValueId(self.f.insts.len() as u32 - 1)
    }

    pub fn phi(&mut self, block: BlockId, args: &[ValueId], ty: Type<'db>) -> ValueId {
        let phi = self.push(InstKind::Phi, ty, args);
        self.f.blocks[block.index()].phis.push(phi);
        phi
    }

    /// Sets what a loop header's phi is from the second iteration on.
    pub fn close_phi(&mut self, phi: ValueId, value: ValueId) {
        let slot = self.f[phi].args.start as usize + 1;
        self.f.operands[slot] = value;
    }

    #[inline]
    pub fn ty(&self, value: ValueId) -> Type<'db> {
        self.f[value].ty
    }

    pub fn constant(&mut self, ty: Type<'db>, value: Value) -> ValueId {
        let f = &mut self.f;
        *self.constants.entry((ty, value)).or_insert_with_key(|(_, value)| {
            f.constants.push(value.clone());
            f.insts.push(Inst {
                kind: InstKind::Constant(f.constants.len() as u32 - 1),
                ty,
                args: Run::default(),
            });
            ValueId(f.insts.len() as u32 - 1)
        })
    }

    pub fn zero(&mut self, ty: Type<'db>) -> ValueId {
        self.constant(ty, Value::zero(ty))
    }

    /// A scalar or vector with `lane` in every lane.
    pub fn filled(&mut self, ty: Type<'db>, lane: Lane) -> ValueId {
        self.constant(ty, Value::from_fn(ty.lanes(), |_| lane))
    }

    pub fn number(&mut self, ty: Type<'db>, number: i64) -> ValueId {
        self.filled(ty, Lane::from_number(number, ty.scalar().unwrap_or(Scalar::U32)))
    }

    pub fn float(&mut self, ty: Type<'db>, number: f64) -> ValueId {
        self.filled(ty, Lane::from_float(number))
    }

    pub fn u32(&mut self, number: u32) -> ValueId {
        self.number(Type::U32, number.into())
    }

    /// The value of a constant integer or boolean scalar.
    #[inline]
    pub fn known(&self, value: ValueId) -> Option<i128> {
        let Type::Scalar(scalar) = self.ty(value) else { return None };
        Some(self.f.constant(value).filter(|_| !scalar.is_float())?.first().int(scalar))
    }

    /// The result of an operation on constants, unless it is an error.
    #[inline]
    pub fn fold(&mut self, op: Op, args: &[ValueId], ty: Type<'db>) -> Option<ValueId> {
        if !args.iter().all(|&arg| matches!(self.f[arg].kind, InstKind::Constant(_)))
            || !op.is_constant()
        {
            return None;
        }
        let known: SmallVec<_, 4> =
            args.iter().filter_map(|&arg| Some((self.ty(arg), self.f.constant(arg)?))).collect();
        let value = fold(self.db, op, &known, ty)?;
        drop(known);
        Some(self.constant(ty, value))
    }

    /// An operation exactly as the hardware does it.
    #[inline]
    pub fn op(&mut self, op: Op, args: &[ValueId], ty: Type<'db>) -> ValueId {
        self.fold(op, args, ty).unwrap_or_else(|| self.push(InstKind::Op(op), ty, args))
    }

    pub fn unary(&mut self, op: Op, a: ValueId) -> ValueId {
        self.op(op, &[a], self.ty(a))
    }

    pub fn binary(&mut self, op: Op, a: ValueId, b: ValueId) -> ValueId {
        let ty = if op.is_comparison() { self.ty(a).with_scalar(Scalar::Bool) } else { self.ty(a) };
        self.op(op, &[a, b], ty)
    }

    /// A binary operation whose right operand is a small number.
    pub fn with_number(&mut self, op: Op, a: ValueId, number: i64) -> ValueId {
        match (op, number) {
            (Op::Add | Op::Subtract, 0) | (Op::Multiply | Op::Divide, 1) => a,
            _ => {
                let b = self.number(self.ty(a), number);
                self.binary(op, a, b)
            }
        }
    }

    pub fn select(&mut self, condition: ValueId, yes: ValueId, no: ValueId) -> ValueId {
        match self.known(condition) {
            Some(0) => no,
            Some(_) => yes,
            None => self.op(Op::Select, &[condition, yes, no], self.ty(yes)),
        }
    }

    pub fn bitcast(&mut self, value: ValueId, ty: Type<'db>) -> ValueId {
        if self.ty(value) == ty { value } else { self.op(Op::Bitcast, &[value], ty) }
    }

    pub fn unsigned(&mut self, value: ValueId) -> ValueId {
        let ty = self.ty(value);
        self.bitcast(value, ty.with_scalar(ty.scalar().map_or(Scalar::U32, Scalar::unsigned)))
    }

    pub fn construct(&mut self, ty: Type<'db>, parts: &[ValueId]) -> ValueId {
        match parts {
            &[only] if self.ty(only) == ty => only,
            _ => self.as_shuffle(ty, parts).unwrap_or_else(|| self.op(Op::Construct, parts, ty)),
        }
    }

    /// A vector made of lanes of one or two others is a shuffle of them.
    fn as_shuffle(&mut self, ty: Type<'db>, parts: &[ValueId]) -> Option<ValueId> {
        let Type::Vector(..) = ty else { return None };
        let mut sources: [Option<ValueId>; 2] = [None; 2];
        let mut lanes = [0; 4];
        for (lane, &part) in lanes.iter_mut().zip(parts) {
            let InstKind::Extract(index) = self.f[part].kind else { return None };
            let source = self.f.args(part)[0];
            let Type::Vector(..) = self.ty(source) else { return None };
            let side = (0..2).find(|&side| *sources[side].get_or_insert(source) == source)?;
            *lane = index as u8 + side as u8 * self.ty(sources[0]?).lanes();
        }
        Some(self.shuffle(sources[0]?, sources[1].or(sources[0])?, lanes, ty))
    }

    pub fn shuffle(&mut self, a: ValueId, b: ValueId, lanes: [u8; 4], ty: Type<'db>) -> ValueId {
        let pattern = &lanes[..ty.lanes().into()];
        match self.f.constant(a) {
            _ if self.ty(a) == ty && (0..).zip(pattern).all(|(index, &lane)| index == lane) => a,
            Some(value) if pattern.iter().all(|&lane| lane < self.ty(a).lanes()) => {
                self.constant(ty, value.swizzle(pattern))
            }
            _ => self.push(InstKind::Shuffle(lanes), ty, &[a, b]),
        }
    }

    /// A member, element, column or lane. It looks through the instructions that made `base`.
    pub fn extract(&mut self, mut base: ValueId, mut index: u32) -> ValueId {
        /// Keeps a long run of insertions from costing quadratic time.
        const MAX_STEPS: usize = 8;
        let ty = self.ty(base).part(self.db, index);
        for _ in 0..MAX_STEPS {
            let args = self.f.args(base);
            match self.f[base].kind {
                InstKind::Constant(constant) => {
                    return self.constant(ty, self.f.constants[constant as usize].part(index, ty));
                }
                InstKind::Insert(inserted) if inserted == index => return args[1],
                InstKind::Insert(_) => base = args[0],
                InstKind::Op(Op::Construct)
                    if self.ty(base).lanes() == 1 || args.len() == self.ty(base).lanes().into() =>
                {
                    return args[index as usize];
                }
                InstKind::Shuffle(lanes) => {
                    let (lane, width) = (lanes[index as usize], self.ty(args[0]).lanes());
                    (base, index) = if lane < width {
                        (args[0], lane.into())
                    } else {
                        (args[1], (lane - width).into())
                    };
                }
                _ => break,
            }
        }
        self.push(InstKind::Extract(index), ty, &[base])
    }

    pub fn insert(&mut self, base: ValueId, index: u32, part: ValueId) -> ValueId {
        let ty = self.ty(base);
        if matches!(ty, Type::Vector(..))
            && [base, part].iter().all(|&it| self.f.constant(it).is_some())
        {
            return self.compose(ty, |b, at| if at == index { part } else { b.extract(base, at) });
        }
        self.push(InstKind::Insert(index), ty, &[base, part])
    }

    /// The first lanes of a vector.
    pub fn truncate(&mut self, vector: ValueId, lanes: u8) -> ValueId {
        match self.ty(vector) {
            Type::Vector(..) if lanes == 1 => self.extract(vector, 0),
            Type::Vector(scalar, _) => {
                self.shuffle(vector, vector, [0, 1, 2, 3], Type::Vector(scalar, lanes))
            }
            _ => vector,
        }
    }

    /// Builds a composite of a fixed size, part by part.
    pub fn compose(
        &mut self,
        ty: Type<'db>,
        mut part: impl FnMut(&mut Self, u32) -> ValueId,
    ) -> ValueId {
        let parts: SmallVec<_, 4> =
            (0..ty.part_count(self.db).unwrap_or(0)).map(|index| part(self, index)).collect();
        self.construct(ty, &parts)
    }
}
