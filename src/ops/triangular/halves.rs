//! A triangle cut in two, which is how the large ones are worked through.

use std::ops::Range;

use crate::model::Matrix;

/// The `leading` rows depend on nothing else; the `trailing` ones depend on
/// them through `coupling`.
pub struct Halves<'a> {
    leading: Range<usize>,
    trailing: Range<usize>,
    pub leading_triangle: Matrix<'a>,
    pub trailing_triangle: Matrix<'a>,
    pub coupling: Matrix<'a>,
}

impl<'a> Halves<'a> {
    /// The cut is at a multiple of `unit`, which is less than the order.
    pub fn new(a: Matrix<'a>, unit: usize) -> Self {
        let order = a.rows();
        let cut = order.div_ceil(unit).div_ceil(2) * unit;
        let (leading, trailing) = if a.is_lower() { (0..cut, cut..order) } else { (cut..order, 0..cut) };
        Self {
            leading_triangle: a.submatrix(leading.clone(), leading.clone()),
            trailing_triangle: a.submatrix(trailing.clone(), trailing.clone()),
            coupling: a.submatrix(trailing.clone(), leading.clone()),
            leading,
            trailing,
        }
    }

    /// The leading and trailing rows of `b`.
    pub fn cut<'b>(&self, b: Matrix<'b>) -> (Matrix<'b>, Matrix<'b>) {
        (b.with_rows(self.leading.clone()), b.with_rows(self.trailing.clone()))
    }
}
