//! The operands that a call's sizes and flags imply.

use super::{
    Access, Call, Diag, Family, Format, Irregular, Operand, Order, Parameter, RESULT, SCRATCH, Side, Storage,
    Structure, Uplo,
};
use clBLAS::model::Precision;

impl Call {
    /// The operands in the order of the signature.
    pub fn operands(&self) -> Vec<Operand> {
        let operand = |parameter: &Parameter| match *parameter {
            Parameter::Operand(name) => Some(self.placed(self.shaped(name))),
            _ => None,
        };
        self.routine.signature().iter().filter_map(operand).collect()
    }

    fn shaped(&self, name: char) -> Operand {
        use Access::{Read, Scratch, Update, Write};
        use Family::*;
        let [m, n, k, l] = self.sizes;
        let matrix = |access, (rows, columns)| self.matrix(name, access, rows, columns);
        let column = |access, length, storage| Operand {
            storage,
            order: Order::Column,
            ..matrix(access, (length, 1))
        };
        let vector = |access, length| column(access, length, Storage::Vector(1));
        let adjacent = |access, length| column(access, length, Storage::Adjacent);
        let real = |operand| Operand { precision: self.real_precision(), ..operand };
        let order_of_a = if self.family().level() == 3 && self.side == Side::Left { m } else { n };
        let symmetry = if self.routine.conjugates { Structure::Hermitian } else { Structure::Symmetric };
        let triangle = |access, order, structure| self.triangle(matrix(access, (order, order)), structure);
        let diagonal = if self.diag == Diag::Unit { Structure::UnitDiagonal } else { Structure::General };

        match (self.family(), name) {
            (Nrm2 | Iamax, SCRATCH) => adjacent(Scratch, 2 * n),
            (Trmv, SCRATCH) => adjacent(Scratch, self.placed(self.shaped('x')).extent()),
            (_, SCRATCH) => adjacent(Scratch, n),
            (Dot, RESULT) => adjacent(Write, 1),
            // The index is a 32-bit integer, which takes the room of a float.
            (Iamax, RESULT) => Operand { precision: Precision::Single, ..adjacent(Write, 1) },
            (_, RESULT) | (Rotg, 'c') => real(adjacent(Write, 1)),
            (Rotg, 's') => adjacent(Write, 1),
            (Rotg, 'b') if self.precision().is_complex() => adjacent(Read, 1),
            (Rotmg, 'y') => adjacent(Read, 1),
            (Rotmg, 'p') => adjacent(Update, 5),
            (Rotg | Rotmg, _) => adjacent(Update, 1),
            (Rotm, 'p') => adjacent(Read, 5),
            (Copy, 'y') => vector(Write, n),
            (Swap | Scal | Rot | Rotm, _) | (Axpy | Axpby | Symv, 'y') | (Trmv | Trsv, 'x') => {
                vector(Update, n)
            }

            (Gemv, 'a') if self.routine.format == Format::Band => {
                Operand { below: k, above: l, storage: Storage::Band(0), ..matrix(Read, (m, n)) }
            }
            (Gemv, 'x') => vector(Read, self.trans_a.shape(m, n).1),
            (Gemv, 'y') => vector(Update, self.trans_a.shape(m, n).0),
            (Ger, 'x') => vector(Read, m),
            (_, 'x' | 'y') => vector(Read, n),

            (Gemv | Omatcopy | Kron, 'a') | (Symm, 'b') => matrix(Read, (m, n)),
            (Symv | Symm, 'a') => triangle(Read, order_of_a, symmetry),
            (Trmv | Trsv | Trmm | Trsm, 'a') => triangle(Read, order_of_a, diagonal),
            (Syr | Syr2, _) | (Syrk | Syr2k, 'c') => triangle(Update, n, symmetry),
            (Gemmt, 'c') => triangle(Update, n, Structure::General),
            (Omatcopy, _) => matrix(Write, self.trans_a.shape(m, n)),
            (Kron, 'b') => matrix(Read, (k, l)),
            (Kron, _) => matrix(Write, (m * k, n * l)),
            (Gemm, 'a') => matrix(Read, self.trans_a.shape(m, k)),
            (Gemm | Gemmt, 'b') => matrix(Read, self.trans_b.shape(k, n)),
            (Gemmt | Syrk | Syr2k, _) => matrix(Read, self.trans_a.shape(n, k)),
            _ => matrix(Update, (m, n)),
        }
    }

    fn matrix(&self, name: char, access: Access, rows: usize, columns: usize) -> Operand {
        Operand {
            name,
            precision: self.precision(),
            access,
            rows,
            columns,
            below: rows,
            above: columns,
            structure: Structure::General,
            storage: Storage::Dense(0),
            order: self.order,
            offset: 0,
            batch_count: self.batch_count,
            stride: 0,
            has_swapped_pairs: self
                .irregularity()
                .is_some_and(|what| [Irregular::Offsets(name), Irregular::Everything].contains(&what)),
        }
    }

    fn triangle(&self, square: Operand, structure: Structure) -> Operand {
        let (storage, diagonals) = match self.routine.format {
            Format::Dense => (square.storage, square.rows),
            Format::Packed => (Storage::Packed, square.rows),
            Format::Band => (Storage::Band(0), self.sizes[2]),
        };
        let (below, above) = if self.uplo == Uplo::Lower { (diagonals, 0) } else { (0, diagonals) };
        Operand { below, above, structure, storage, ..square }
    }

    fn placed(&self, mut operand: Operand) -> Operand {
        let placement = self.placement(operand.name);
        let leading_dimension = placement.leading_dimension.or(operand.line_length()).unwrap_or(0);
        match &mut operand.storage {
            Storage::Dense(ld) | Storage::Band(ld) => *ld = leading_dimension,
            Storage::Vector(increment) => *increment = placement.increment.unwrap_or(1),
            Storage::Packed | Storage::Adjacent => {}
        }
        Operand { offset: placement.offset, stride: placement.stride.unwrap_or(operand.extent()), ..operand }
    }
}
