//! What a device may be given: a product or a solve.

use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::routine::{Name, Precision};
use crate::solve::Solve;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Work {
    Product(Call),
    Solve(Solve),
}

impl Work {
    pub fn name(&self) -> Name {
        match self {
            Self::Product(call) => Name::Blas(call.routine),
            Self::Solve(solve) => Name::Lapack(solve.solver),
        }
    }

    pub fn precision(&self) -> Precision {
        match self {
            Self::Product(call) => call.routine.precision,
            Self::Solve(solve) => solve.solver.precision,
        }
    }

    pub fn sizes(&self) -> [usize; 3] {
        match self {
            Self::Product(call) => call.sizes(),
            Self::Solve(solve) => solve.sizes,
        }
    }

    pub fn operations(&self) -> u64 {
        match self {
            Self::Product(call) => call.operations(),
            Self::Solve(solve) => solve.operations(),
        }
    }

    /// The same with each size shrunk.
    pub fn corner(&self, shrink: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Product(call) => Self::Product(call.corner(shrink)),
            Self::Solve(solve) => Self::Solve(Solve { sizes: solve.sizes.map(shrink), ..*solve }),
        }
    }
}

/// Such as `300x200`, or with a third size `300x200x10`.
pub fn shown(sizes: [usize; 3]) -> String {
    match sizes {
        [m, n, 0] => format!("{m}x{n}"),
        [m, n, k] => format!("{m}x{n}x{k}"),
    }
}
