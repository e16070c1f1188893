//! A product as the caller gives it, and as the kernels take it.

use std::ops::Range;

use crate::cl::Mem;
use crate::kernel::files;
use crate::model::{Matrix, Precision, Scalar};

/// What every gemm program starts with.
pub const JOB: &str = files!("common/output", "gemm/float_output", "gemm/job", "gemm/implied");

#[derive(Clone, Copy, Debug)]
pub struct Product<'a> {
    pub alpha: Scalar,
    pub a: Matrix<'a>,
    pub b: Matrix<'a>,
    pub beta: Scalar,
    pub c: Matrix<'a>,
}

impl<'a> Product<'a> {
    pub fn is_empty_sum(&self) -> bool {
        self.alpha == Scalar::ZERO || self.a.columns() == 0
    }

    pub fn transposed(self) -> Self {
        Self { a: self.b.transposed(), b: self.a.transposed(), c: self.c.transposed(), ..self }
    }

    /// Some rows and columns of the result, with `c` to take them.
    pub fn part(self, rows: Range<usize>, columns: Range<usize>, c: Matrix<'a>) -> Self {
        Self { a: self.a.with_rows(rows), b: self.b.with_columns(columns), c, ..self }
    }

    /// Two products that do the work of this one in turn, each with half of the depth.
    pub fn depth_halves(self) -> [Self; 2] {
        let depth = self.a.columns();
        let cut = (depth / 2).next_multiple_of((depth.next_power_of_two() / 8).clamp(1, 64));
        [(0..cut, self.beta), (cut..depth, Scalar::ONE)].map(|(part, beta)| Self {
            a: self.a.with_columns(part.clone()),
            b: self.b.with_rows(part),
            beta,
            ..self
        })
    }

    /// Kernels write C down its stored columns, so for a transposed C, a and b change places.
    fn in_kernel_order<T>(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.c.transposed { [b, a, c] } else { [a, b, c] }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BatchEntry {
    pub alpha: Scalar,
    pub beta: Scalar,
    /// Of a, b and c.
    pub offsets: [usize; 3],
}

impl BatchEntry {
    pub fn product<'a>(&self, shape: Product<'a>) -> Product<'a> {
        let at = |view, operand: usize| Matrix { offset: self.offsets[operand] as i64, ..view };
        Product {
            alpha: self.alpha,
            a: at(shape.a, 0),
            b: at(shape.b, 1),
            beta: self.beta,
            c: at(shape.c, 2),
        }
    }

    /// The strides of a batch that is regular, as most are, and so needs no table made for it.
    pub fn common_strides(entries: &[Self]) -> Option<[usize; 3]> {
        let strides = |pair: &[Self]| {
            let [a, b, c] =
                [0, 1, 2].map(|operand| pair[1].offsets[operand].checked_sub(pair[0].offsets[operand]));
            Some([a?, b?, c?]).filter(|_| (pair[0].alpha, pair[0].beta) == (pair[1].alpha, pair[1].beta))
        };
        let mut all = entries.windows(2).map(strides);
        all.next()?.filter(|first| all.all(|other| other == Some(*first)))
    }

    /// The array of `Entry` in `kernels/gemm/job.cl`.
    pub fn table(entries: &[Self], shape: &Product, precision: Precision) -> Vec<u8> {
        let mut table = Vec::new();
        for entry in entries {
            let [a, b, c] = shape.in_kernel_order(entry.offsets);
            table.extend([a, b, c, 0].into_iter().flat_map(|offset| (offset as i64).to_ne_bytes()));
            let alpha = if shape.a.columns() == 0 { Scalar::ZERO } else { entry.alpha };
            Scalar::with_bytes([alpha, entry.beta], precision, |bytes| table.extend_from_slice(bytes));
        }
        table
    }
}

/// One product or a batch of them, with C not transposed and both operands as lines along the depth.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    pub scalars: [Scalar; 2],
    pub a_lines: Matrix<'a>,
    pub b_lines: Matrix<'a>,
    pub c: Matrix<'a>,
    pub count: usize,
    pub strides: [usize; 3],
    /// A table of offsets and scalars, or null.
    pub entries: Mem<'a>,
    /// C is also the operand that is not triangular.
    pub in_place: bool,
    /// C holds an earlier part of the same sums.
    pub continues: bool,
    /// The row and the column at which it starts, if it has been cut from a larger one.
    pub corner: [usize; 2],
}

impl<'a> Task<'a> {
    pub fn new(product: Product<'a>) -> Self {
        Self::batch(product, 1, [0; 3], Mem::NULL)
    }

    pub fn batch(product: Product<'a>, count: usize, strides: [usize; 3], entries: Mem<'a>) -> Self {
        let Product { alpha, a, b, beta, c } =
            if product.c.transposed { product.transposed() } else { product };
        let strides = product.in_kernel_order(strides);
        Self {
            scalars: [alpha, beta],
            a_lines: a,
            b_lines: b.transposed(),
            c,
            count,
            strides,
            entries,
            in_place: false,
            continues: false,
            corner: [0; 2],
        }
    }

    /// The two sides of a cut through C's rows or columns, in an order that is safe in place: the
    /// later lines of a lower triangle read what its earlier ones overwrite.
    pub fn cut(&self, through_rows: bool, at: usize) -> [Self; 2] {
        let lines = if through_rows { self.a_lines } else { self.b_lines };
        let parts = if lines.is_lower() { [at..lines.rows(), 0..at] } else { [0..at, at..lines.rows()] };
        let [row, column] = self.corner;
        parts.map(|part| match through_rows {
            true => Self {
                a_lines: lines.with_rows(part.clone()),
                corner: [row + part.start, column],
                c: self.c.with_rows(part),
                ..*self
            },
            false => Self {
                b_lines: lines.with_rows(part.clone()),
                corner: [row, column + part.start],
                c: self.c.with_columns(part),
                ..*self
            },
        })
    }

    pub fn rows(&self) -> usize {
        self.c.rows()
    }

    pub fn columns(&self) -> usize {
        self.c.columns()
    }

    pub fn depth(&self) -> usize {
        self.a_lines.columns()
    }

    pub fn is_batch(&self) -> bool {
        self.count > 1 || !self.entries.is_null()
    }

    /// Whether A and B have the same lines, but for conjugation, as in a rank-k update.
    pub fn has_one_operand(&self) -> bool {
        Matrix { conjugated: self.b_lines.conjugated, ..self.a_lines } == self.b_lines
    }

    /// Whether a kernel may take it to be a product of rectangles, none of which it overwrites.
    pub fn is_plain(&self) -> bool {
        self.has_general_operands() && !self.in_place
    }

    /// Whether every line of A's storage, and of B's, starts at a multiple of so many elements.
    pub fn aligned_to(&self, elements: usize) -> [bool; 2] {
        [(self.a_lines, self.strides[0]), (self.b_lines, self.strides[1])].map(|(lines, stride)| {
            (lines.offset as usize | lines.step as usize | stride).is_multiple_of(elements)
        })
    }

    pub fn is_c_aligned_to(&self, elements: usize) -> bool {
        (self.c.offset as usize | self.c.step as usize | self.strides[2]).is_multiple_of(elements)
    }

    pub fn has_general_operands(&self) -> bool {
        self.depth() == 0 || (self.a_lines.is_general() && self.b_lines.is_general())
    }
}
