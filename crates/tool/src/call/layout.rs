//! The operands that a call's sizes and flags imply.

use clBLAS::model::Precision;

use super::routine::{Extent, Format, OperandKind, Trait};
use super::{
    Batching, Call, Diag, Family, Irregular, Job, Operand, Order, Side, Storage, Structure, Transpose, Uplo,
};

impl Call {
    /// The operands in the order of the signature.
    pub fn operands(&self) -> Vec<Operand> {
        self.routine.operands.iter().map(|kind| self.operand(kind)).collect()
    }

    fn operand(&self, kind: &OperandKind) -> Operand {
        let is = |wanted| kind.traits.contains(&wanted);
        let transpose = match () {
            () if is(Trait::TransA) => self.trans_a,
            () if is(Trait::TransB) => self.trans_b,
            () => Transpose::No,
        };
        let (rows, columns) = transpose.shape(self.product(kind.rows), self.product(kind.columns));
        // Eigenvectors take the place of both triangles.
        let is_triangle = (is(Trait::Symmetric) || is(Trait::Hermitian) || is(Trait::Triangular))
            && (self.family() != Family::Syevd || self.jobs[0] == Job::None);
        let [_, _, k, l, ..] = self.sizes;
        let (below, above) = if kind.format == Format::Band { (k, l) } else { (rows, columns) };
        let (below, above) = match self.uplo {
            _ if !is_triangle => (below, above),
            Uplo::Lower => (below, 0),
            Uplo::Upper => (0, below),
        };
        let operand = self.placed(Operand {
            name: kind.name,
            word: kind.word,
            precision: match () {
                () if is(Trait::Real) => self.real_precision(),
                // A 32-bit integer takes the room of a float.
                () if is(Trait::Index) => Precision::Single,
                () => self.precision(),
            },
            access: kind.access,
            rows,
            columns,
            below,
            above,
            structure: match () {
                () if is(Trait::Symmetric) => Structure::Symmetric,
                () if is(Trait::Hermitian) => Structure::Hermitian,
                () if is(Trait::Triangular) && self.diag == Diag::Unit => Structure::UnitDiagonal,
                () => Structure::General,
            },
            storage: match kind.format {
                Format::Dense => Storage::Dense(0),
                Format::Band => Storage::Band(0),
                Format::Packed => Storage::Packed,
                Format::Vector => Storage::Vector(1),
                Format::Array => Storage::Adjacent,
            },
            order: if matches!(kind.format, Format::Vector | Format::Array) {
                Order::Column
            } else {
                self.order
            },
            offset: 0,
            batch_count: self.batch_count,
            stride: 0,
            takes_stride: matches!(self.routine.batching, Batching::Strided | Batching::Listed)
                && !is(Trait::Tight),
            has_swapped_pairs: self
                .irregularity()
                .is_some_and(|what| [Irregular::Offsets(kind.name), Irregular::Everything].contains(&what)),
        });
        if is(Trait::Shared) { Operand { stride: 0, ..operand } } else { operand }
    }

    /// Saturates, so that it can be held to a limit.
    fn product(&self, factors: &[Extent]) -> usize {
        factors.iter().map(|&factor| self.extent(factor)).fold(1, usize::saturating_mul)
    }

    fn extent(&self, extent: Extent) -> usize {
        let [m, n, ..] = self.sizes;
        match extent {
            Extent::Number(number) => number,
            Extent::Size(index) => self.sizes[index],
            Extent::SideLength if self.side == Side::Left => m,
            Extent::SideLength => n,
            Extent::OpRows => self.trans_a.shape(m, n).0,
            Extent::OpColumns => self.trans_a.shape(m, n).1,
            Extent::Shorter => m.min(n),
            Extent::Longer => m.max(n),
            Extent::LeftVectors => self.jobs[0].count(m, m.min(n)),
            Extent::RightVectors => self.jobs[1].count(n, m.min(n)),
            Extent::Taps => self.window.tap_count(),
            Extent::Windows => self.window.counts([m, n]).into_iter().fold(1, usize::saturating_mul),
            Extent::SpanOfX => {
                let x = self.routine.operands.iter().find(|kind| kind.name == 'x');
                x.map_or(0, |x| self.operand(x).extent())
            }
        }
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
