//! `mul`, `transpose` and `determinant`.

use crate::Op;
use crate::hlsl::check::Checker;
use crate::hlsl::check::expressions::Operands;
use crate::hlsl::check::operand::Operand;
use crate::hlsl::ty::{Element, Num, Shape, Ty};

impl<'db> Checker<'db> {
    pub(super) fn multiply(&mut self, left: Operand<'db>, right: Operand<'db>) -> Operand<'db> {
        let Some((a, b)) = left.ty.num().zip(right.ty.num()) else {
            return self.does_not_take(&[left, right]);
        };
        // A vector is a row on the left, and a column on the right.
        let ((rows, inner_left), (inner_right, columns)) = match (a.shape, b.shape) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => {
                return self.binary(relight_syntax::hlsl::Kind::Star, left, right);
            }
            (Shape::Vector(_), Shape::Vector(_)) => return self.geometric(Op::Dot, &[left, right]),
            (Shape::Vector(count), Shape::Matrix(rows, columns)) => ((1, count), (rows, columns)),
            (Shape::Matrix(rows, columns), Shape::Vector(count)) => ((rows, columns), (count, 1)),
            (Shape::Matrix(rows, columns), Shape::Matrix(others, more)) => {
                ((rows, columns), (others, more))
            }
        };
        let inner = match (a.shape, b.shape) {
            (Shape::Vector(1), _) => inner_right,
            (_, Shape::Vector(1)) => inner_left,
            _ => inner_left.min(inner_right),
        };
        let element = self.natural_element(left).combine(self.natural_element(right));
        let element = if a.element.is_literal() != b.element.is_literal()
            && !a.element.combine(b.element).is_literal()
        {
            a.element.combine(b.element)
        } else {
            element
        };
        let element = if element == Element::Bool { Element::I32 } else { element };
        let fit = |given: Shape, rows, columns| {
            if let Shape::Vector(_) = given {
                Shape::Vector(inner)
            } else {
                Shape::Matrix(rows, columns)
            }
        };
        let [left, right] =
            [(left, fit(a.shape, rows, inner)), (right, fit(b.shape, inner, columns))]
                .map(|(it, shape)| self.convert(it, Ty::shaped(element, shape)));
        let shape = match (a.shape, b.shape) {
            (Shape::Vector(_), _) => Shape::Vector(columns),
            (_, Shape::Vector(_)) => Shape::Vector(rows),
            _ => Shape::Matrix(rows, columns),
        };
        if element.is_float() && inner > 1 && shape.count() > 1 {
            // The typed form holds each matrix as its transpose, which turns the product around.
            return self.op(Op::MatrixProduct, &[right, left], Ty::shaped(element, shape));
        }
        let entry = |index: u8| {
            let term = |k: u8| {
                let factors = [
                    self.scalar_at(left, index / columns * inner + k),
                    self.scalar_at(right, k * columns + index % columns),
                ];
                self.same(Op::Multiply, &factors)
            };
            let terms: Operands = (0..inner).map(term).collect();
            terms[1..].iter().fold(terms[0], |sum, &term| self.same(Op::Add, &[sum, term]))
        };
        let entries: Vec<_> = (0..shape.count()).map(entry).collect();
        self.gather(&entries, shape)
    }

    /// The transpose, or else the determinant.
    pub(super) fn of_matrix(&mut self, matrix: Operand<'db>, transposes: bool) -> Operand<'db> {
        let Some(Num { element, shape }) = matrix.ty.num() else { return self.poison() };
        let (rows, columns) = match shape {
            Shape::Matrix(rows, columns) if transposes || rows == columns => (rows, columns),
            Shape::Scalar => (1, 1),
            Shape::Vector(count) if transposes => (1, count),
            _ => return self.does_not_take(&[matrix]),
        };
        let flipped = Shape::Matrix(columns, rows);
        match (transposes, shape.is_grid()) {
            (false, false) => self.scalar_at(matrix, 0),
            (false, true) => self.op(Op::Determinant, &[matrix], Ty::scalar(element)),
            (true, false) => Operand { ty: Ty::shaped(element, flipped), ..matrix },
            (true, true) if element.is_float() => {
                self.op(Op::Transpose, &[matrix], Ty::shaped(element, flipped))
            }
            (true, true) => {
                let entries: Vec<_> = (0..shape.count())
                    .map(|index| self.scalar_at(matrix, index % rows * columns + index / rows))
                    .collect();
                self.gather(&entries, flipped)
            }
        }
    }
}
