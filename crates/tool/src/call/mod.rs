//! One call of one routine, described fully enough to make it again in any library.

mod conditions;
mod data;
mod flags;
mod layout;
mod name;
mod operand;
mod routine;
mod syntax;
mod table;
mod window;
mod work;

use std::collections::BTreeMap;

use clBLAS::model::Precision;
use num_complex::Complex64;

pub use conditions::{Conditions, restart_with};
pub use data::Data;
pub use flags::{Codes, Diag, Job, Mode, Order, Side, Transpose, Uplo};
pub use operand::{Access, LONGEST_RUN, Operand, Run, Storage, Structure};
pub use routine::{Batching, Family, Function, Parameter, RESULT, Routine};
pub use syntax::{parse_engine, parse_style};
pub use table::SIZE_COUNT;
pub use window::Window;

/// Where an operand lies in its buffer. What is left out is as tight as can be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub offset: usize,
    pub leading_dimension: Option<usize>,
    pub increment: Option<i32>,
    /// From one matrix of a batch to the next.
    pub stride: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Irregular {
    /// Of the operand with this name.
    Offsets(char),
    Alphas,
    Betas,
    Everything,
}

/// Prints as, and parses from, the form that the command line takes: `sgemm:64x32x16:TN:row`.
#[derive(Clone, Debug)]
pub struct Call {
    pub routine: &'static Routine,
    pub function: &'static Function,
    pub order: Order,
    pub side: Side,
    pub uplo: Uplo,
    pub trans_a: Transpose,
    pub trans_b: Transpose,
    pub diag: Diag,
    pub mode: Mode,
    /// jobz, or jobu and jobvt.
    pub jobs: [Job; 2],
    pub window: Window,
    /// M, N, K and L. K and L are KL and KU in gbmv, B's shape in kron, and k1 and k2 in laswp.
    pub sizes: [usize; SIZE_COUNT],
    pub batch_count: usize,
    pub alpha: Complex64,
    pub beta: Complex64,
    /// By the operand's name.
    pub placements: BTreeMap<char, Placement>,
    pub data: Data,
    pub seed: u64,
    pub conditions: Conditions,
}

impl Call {
    /// The plainest call of every routine in every precision.
    pub fn of_every_function() -> impl Iterator<Item = Self> {
        table::functions().map(|(routine, function)| Self::plainest(routine, function))
    }

    fn plainest(routine: &'static Routine, function: &'static Function) -> Self {
        let (alpha, beta) = match routine.family {
            // A library may do nothing for a factor of 1.
            Family::Scal => (0.5, 0.0),
            Family::Rot => (0.6, 0.8),
            Family::Gelsd => (-1.0, 0.0),
            _ => (1.0, 0.5),
        };
        Self {
            routine,
            function,
            order: Order::default(),
            side: Side::default(),
            uplo: Uplo::default(),
            trans_a: Transpose::default(),
            trans_b: Transpose::default(),
            diag: Diag::default(),
            mode: Mode::default(),
            jobs: Default::default(),
            window: Window::default(),
            sizes: [1; SIZE_COUNT],
            batch_count: 1,
            alpha: alpha.into(),
            beta: beta.into(),
            placements: BTreeMap::new(),
            data: Data::default(),
            seed: 0,
            conditions: Conditions::default(),
        }
    }

    pub fn family(&self) -> Family {
        self.routine.family
    }

    pub fn precision(&self) -> Precision {
        self.function.precision
    }

    /// The precision of one part of an element.
    pub fn real_precision(&self) -> Precision {
        match self.precision() {
            Precision::ComplexSingle => Precision::Single,
            Precision::ComplexDouble => Precision::Double,
            real => real,
        }
    }

    /// The types in which alpha and beta are passed.
    pub fn scalar_precisions(&self) -> [Precision; 2] {
        [self.routine.has_real_alpha, self.routine.has_real_beta]
            .map(|real| if real { self.real_precision() } else { self.precision() })
    }

    /// Alpha and beta of one product of the batch, as the library receives them. A routine that
    /// lacks one gets the value that it implies.
    pub fn scalars(&self, batch: usize) -> [Complex64; 2] {
        let implied_beta = match self.family() {
            Family::Axpy | Family::Ger | Family::Syr | Family::Syr2 | Family::Col2im => 1.0,
            _ => 0.0,
        };
        let mut alpha = if self.routine.takes(Parameter::Alpha) { self.alpha } else { Complex64::ONE };
        let mut beta = if self.routine.takes(Parameter::Beta) { self.beta } else { implied_beta.into() };
        let irregularity = self.irregularity();
        if matches!(irregularity, Some(Irregular::Alphas | Irregular::Everything)) {
            alpha *= [1.0, -1.0, 0.0, 2.0, 1.0][batch % 5];
        }
        if matches!(irregularity, Some(Irregular::Betas | Irregular::Everything))
            && self.routine.takes(Parameter::Beta)
        {
            beta *= [1.0, 0.0, -1.0][batch % 3];
        }
        let [alpha_type, beta_type] = self.scalar_precisions();
        [crate::array::rounded(alpha, alpha_type), crate::array::rounded(beta, beta_type)]
    }

    /// What keeps a listed batch from being a strided one, by the seed. With seed 0 nothing does.
    fn irregularity(&self) -> Option<Irregular> {
        use Irregular::{Alphas, Betas, Everything, Offsets};
        match self.seed % 12 {
            _ if self.routine.batching != Batching::Listed => None,
            0 | 4 | 8 => None,
            nth @ 1..=3 => self.routine.operands.get(nth as usize - 1).map(|kind| Offsets(kind.name)),
            5 => Some(Alphas),
            6 => Some(Betas),
            _ => Some(Everything),
        }
    }

    /// Whether BLAS defines this product of the batch to leave every bit as it is.
    pub fn changes_nothing(&self, batch: usize) -> bool {
        match self.family() {
            Family::Scal => self.placement('x').increment.is_some_and(i32::is_negative),
            Family::Rot => false,
            _ => self.scalars(batch) == [Complex64::ZERO, Complex64::ONE],
        }
    }

    pub fn placement(&self, name: char) -> Placement {
        self.placements.get(&name).copied().unwrap_or_default()
    }

    /// The shorter side of a solver's A.
    pub fn steps(&self) -> usize {
        let [m, n, ..] = self.sizes;
        if self.routine.takes(Parameter::Size(0)) { m.min(n) } else { n }
    }

    /// The height and width of a convolution's image.
    pub fn image(&self) -> [usize; 2] {
        [self.sizes[0], self.sizes[1]]
    }

    /// Sets the sizes that the routine takes, in the order of its signature.
    pub fn with_sizes(mut self, sizes: &[usize]) -> Self {
        for (index, &size) in self.routine.size_indices().zip(sizes) {
            self.sizes[index] = size;
        }
        self
    }

    /// This call under every combination of the flags that its routine takes.
    pub fn with_every_flag(&self) -> Vec<Self> {
        fn vary<T: Copy>(
            calls: &mut Vec<Call>,
            flag: Parameter,
            values: &[T],
            field: fn(&mut Call) -> &mut T,
        ) {
            if calls[0].routine.takes(flag) {
                let variant = |call: &Call, value| {
                    let mut variant = call.clone();
                    *field(&mut variant) = value;
                    variant
                };
                *calls =
                    calls.iter().flat_map(|call| values.iter().map(|&value| variant(call, value))).collect();
            }
        }
        let transposes = self.routine.transposes(self.precision());
        let mut calls = vec![self.clone()];
        vary(&mut calls, Parameter::Order, Order::ALL, |call| &mut call.order);
        vary(&mut calls, Parameter::Side, Side::ALL, |call| &mut call.side);
        vary(&mut calls, Parameter::Uplo, Uplo::ALL, |call| &mut call.uplo);
        vary(&mut calls, Parameter::TransA, transposes, |call| &mut call.trans_a);
        vary(&mut calls, Parameter::TransB, transposes, |call| &mut call.trans_b);
        vary(&mut calls, Parameter::Diag, Diag::ALL, |call| &mut call.diag);
        vary(&mut calls, Parameter::Mode, Mode::ALL, |call| &mut call.mode);
        vary(&mut calls, Parameter::Job(0), Job::ALL, |call| &mut call.jobs[0]);
        vary(&mut calls, Parameter::Job(1), Job::ALL, |call| &mut call.jobs[1]);
        calls
    }
}
