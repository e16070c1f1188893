//! The routines of LAPACK, each on one matrix or on a strided batch.

pub mod cholesky;
pub mod inverse;
pub mod lu;
pub mod qr;
pub mod spectral;

use super::checks::WITHOUT_SETUP;
use super::operand::{Operand, Role};
use super::stack::StackOperand;
use super::status::{clblasInvalidDim, refuse};
use super::vector::VectorOperand;
use super::{Completion, Request, Vectors};
use crate::error::Result;
use crate::runtime::Call;

/// Pivots and `info` have 32 bits, and kernels count rows and columns in as many.
const LARGEST_SIZE: usize = 1 << 30;

const INFO: Role = Role::Y.lent_to("info", "offInfo");

type Integers<'a> = StackOperand<VectorOperand<'a>>;

/// One integer for each matrix.
fn status<'a>(role: &'static Role, argument: Vectors<'a>) -> Integers<'a> {
    argument.output(role, 1).with_element_bytes(size_of::<i32>())
}

/// What a solver's checks and the profiler need to know of a call.
struct Problem<'a> {
    sizes: &'a [usize],
    /// In the order of the signature.
    operands: &'a [&'a dyn Operand],
    /// The multiply-adds that LAPACK counts for the whole batch.
    products: f64,
}

impl Problem<'_> {
    fn submit(self, request: &Request, body: impl Fn(&mut Call) -> Result<()>) -> Completion {
        if let Some(size) = self.sizes.iter().find(|&&size| size > LARGEST_SIZE) {
            refuse!(clblasInvalidDim, "a size is {size}, and solvers take at most {LARGEST_SIZE}");
        }
        request.submit(WITHOUT_SETUP, self.operands, request.arithmetic([1; 3], self.products), |call| {
            self.operands.iter().try_for_each(|operand| check_readable(*operand))?;
            body(call)
        })
    }
}

/// A solver works in its outputs.
fn check_readable(operand: &dyn Operand) -> Result<()> {
    let Role { name, bad_handle, .. } = *operand.role();
    if operand.buffer().is_write_only()? {
        refuse!(bad_handle, "{name} was made with CL_MEM_WRITE_ONLY, but a solver reads all of its operands");
    }
    Ok(())
}

fn volume<const N: usize>(sizes: [usize; N]) -> f64 {
    sizes.iter().map(|&size| size as f64).product()
}

/// The multiply-adds of an LU factorisation. A QR factorisation has twice as many.
fn elimination([m, n]: [usize; 2]) -> f64 {
    let (shorter, longer) = (m.min(n), m.max(n));
    volume([longer, shorter, shorter]) / 2.0 - volume([shorter; 3]) / 6.0
}
