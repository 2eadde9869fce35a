//! Which types convert to which, and how overloads are ranked by that.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::objects::ObjectKind;
use super::ty::{Element, Shape, Ty};
use crate::Db;

impl Element {
    fn is_minimum(self) -> bool {
        matches!(
            self,
            Self::Min12Int | Self::Min16Int | Self::Min16Uint | Self::Min10Float | Self::Min16Float
        )
    }

    /// The precision that the language promises.
    fn precision(self) -> u32 {
        match self {
            Self::Bool | Self::IntLiteral | Self::FloatLiteral => 0,
            Self::Min10Float => 10,
            Self::Min12Int => 12,
            _ if self.is_minimum() => 16,
            _ => self.scalar().bits(),
        }
    }

    fn is_unsigned(self) -> bool {
        self.is_integer() && !self.scalar().is_signed_integer()
    }

    /// The type in which an operator works on both.
    #[inline]
    pub fn combine(self, other: Self) -> Self {
        let (low, high) = (self.min(other), self.max(other));
        if low == high || high.is_float() || low.precision() == 0 {
            return high;
        }
        match (low.precision().max(high.precision()), low.is_unsigned() || high.is_unsigned()) {
            (16, true) if high.is_minimum() => Self::Min16Uint,
            (16, true) => Self::U16,
            (32, true) => Self::U32,
            (64, true) => Self::U64,
            _ => high,
        }
    }

    fn promotes_to(self, wider: Self) -> bool {
        let is_wider =
            if self.is_float() { wider > self } else { wider.precision() > self.precision() };
        let keeps_sign = !self.is_minimum() || self.is_unsigned() == wider.is_unsigned();
        self.precision() > 0 && self.is_float() == wider.is_float() && is_wider && keeps_sign
    }

    /// 0 for no change, and then for a promotion, a change of sign, and any other.
    fn distance(self, wider: Self) -> u32 {
        let is_plain_pair = self.is_float() == wider.is_float()
            && !self.is_minimum()
            && !wider.is_minimum()
            && self != Self::Bool
            && wider != Self::Bool;
        match () {
            () if self == wider || is_plain_pair && (self.is_literal() || wider.is_literal()) => 0,
            () if self.promotes_to(wider) => 1,
            () if is_plain_pair && !self.is_float() && self.precision() == wider.precision() => 2,
            () => 3,
        }
    }
}

impl Shape {
    /// Whether a value can be spread, cut down or rearranged to `to`.
    pub fn converts_to(self, to: Self) -> bool {
        match (self, to) {
            _ if self.count() == 1 || to.count() == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(fewer_rows, fewer_columns)) => {
                fewer_rows <= rows && fewer_columns <= columns
            }
            _ if self.is_grid() || to.is_grid() => self.count() == to.count(),
            _ => to.count() <= self.count(),
        }
    }

    /// The shape in which an operator works on both: the smaller, unless that is one number.
    pub fn combine(self, other: Self) -> Option<Self> {
        let (large, small) =
            if self.count() >= other.count() { (self, other) } else { (other, self) };
        match () {
            () if small == Self::Scalar || small.converts_to(large) && large != Self::Scalar => {
                Some(large)
            }
            () => large.converts_to(small).then_some(small),
        }
    }
}

/// How poor a match an argument is. Sums of these are compared, and each kind outweighs any
/// number of the kinds before it.
pub(super) type Cost = u128;

fn cost_of(kind: u32) -> Cost {
    1 << (12 * kind)
}

/// How many levels of inheritance lead from `from` to `base`.
pub(super) fn depth_of_base<'db>(db: &'db dyn Db, from: Ty<'db>, base: Ty<'db>) -> Option<u32> {
    let mut pending = SmallVec::<_, 4>::from([(from, 0)]);
    // Many paths can lead to one base.
    let mut seen = FxHashSet::default();
    while let Some((ty, depth)) = pending.pop() {
        if ty == base {
            return Some(depth);
        }
        if let Some(record) = ty.record(db).filter(|_| depth == 0 || seen.insert(ty)) {
            let count = record.fields.iter().take_while(|field| field.is_base).count();
            pending.extend(record.fields[..count].iter().rev().map(|it| (it.ty, depth + 1)));
        }
    }
    None
}

/// `None` if there is no implicit conversion.
pub(super) fn cost<'db>(db: &'db dyn Db, from: Ty<'db>, to: Ty<'db>) -> Option<Cost> {
    match (from, to) {
        _ if from == to || from == Ty::Error || to == Ty::Error => Some(0),
        (_, Ty::Enum(..)) => from.num().filter(|it| it.shape.count() == 1).map(|_| cost_of(9)),
        (_, Ty::Num(to)) if let Some(source) = from.num() => {
            let both = source.element.combine(to.element);
            let step = |distance: u32, first: u32| {
                if distance == 0 { 0 } else { cost_of(first + 2 * distance) }
            };
            let size = match source.shape.count().cmp(&to.shape.count()) {
                std::cmp::Ordering::Less => cost_of(1),
                std::cmp::Ordering::Equal => Cost::from(source.shape != to.shape),
                std::cmp::Ordering::Greater => cost_of(8),
            };
            // Between types that suit a literal alike, `int` and `float` win.
            let is_unusual =
                source.element.is_literal() && !matches!(to.element, Element::I32 | Element::F32);
            let tie = Cost::from(is_unusual) * (1 + Cost::from(to.element != Element::U32));
            let elements =
                step(to.element.distance(both), 0) + step(source.element.distance(both), 1);
            let decay = Cost::from(matches!(from, Ty::Enum(..)));
            source.shape.converts_to(to.shape).then_some(size + elements + tie + decay)
        }
        (Ty::Struct(_), Ty::Struct(_)) => {
            depth_of_base(db, from, to).map(|depth| cost_of(1) * Cost::from(depth))
        }
        (Ty::Array(from), Ty::Array(to)) => {
            let fits = from.length(db) == to.length(db) || to.length(db).is_none();
            let (from, to) = (from.element(db), to.element(db));
            cost(db, from, to)
                .filter(|_| fits && from.shape().count() == to.shape().count())
                .map(|it| it + 1)
        }
        (Ty::Object(from), _)
            if matches!(from.kind(db), ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) =>
        {
            cost(db, from.element(db), to).map(|it| it + 1)
        }
        (Ty::Object(from), Ty::Object(to)) => {
            let is_alike = match (from.kind(db), to.kind(db)) {
                (ObjectKind::Pointer, ObjectKind::Pointer) => from.number(db) >= to.number(db),

                (ObjectKind::Texture(a), ObjectKind::Texture(b)) => a == b,
                _ => false,
            };
            (is_alike && from.element(db).lowered(db) == to.element(db).lowered(db)).then_some(1)
        }
        (Ty::Untyped, _) => Some(1),
        _ => None,
    }
}
