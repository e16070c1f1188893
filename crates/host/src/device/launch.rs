//! Makes one step as a call of `libclBLAS.so.2`.

use std::ffi::{CStr, c_char, c_int};

use num_complex::Complex32;

use super::opencl::{Buffer, Event, Queue, Result};
use crate::call::{Block, Call, Scalar};
use crate::loader::Function;
use crate::routine::{Family, Precision};

// From clBLAS.h.
const COLUMN_MAJOR: c_int = 1;
const SUCCESS: c_int = 0;
const NOT_INITIALIZED: c_int = -1023;

/// A block's leading dimension on the device. Tensor cores want columns that start on 16 bytes.
pub fn device_ld(block: &Block) -> usize {
    block.rows.next_multiple_of(16 / block.element_bytes)
}

/// `buffers` hold A, B and C. Where there is no B, any will do.
pub fn launch(queue: &Queue, step: &Call, buffers: [&Buffer; 3], after: &[Event]) -> Result<Event> {
    let (single, double) = (|scalar: Scalar| scalar.re as f32, |scalar: Scalar| scalar.re);
    let single_complex = |scalar: Scalar| Complex32::new(scalar.re as f32, scalar.im as f32);
    match step.routine.precision {
        Precision::S => launch_as(single, single, queue, step, buffers, after),
        Precision::D => launch_as(double, double, queue, step, buffers, after),
        Precision::C => launch_as(single_complex, single, queue, step, buffers, after),
        Precision::Z => launch_as(|scalar| scalar, double, queue, step, buffers, after),
    }
}

fn launch_as<Element: Copy, Real: Copy>(
    element: fn(Scalar) -> Element,
    real: fn(Scalar) -> Real,
    queue: &Queue,
    step: &Call,
    buffers: [&Buffer; 3],
    after: &[Event],
) -> Result<Event> {
    let mut name = step.routine.name();
    name[..1].make_ascii_uppercase();
    let function = find(queue, &format!("clblas{name}"))?;

    let b_factor = step.b.unwrap_or(step.a);
    let (side, uplo, diag) =
        (c_int::from(step.on_right), c_int::from(step.lower), c_int::from(!step.unit_diagonal));
    let (trans_a, trans_b) = (step.a.transpose as c_int, b_factor.transpose as c_int);
    let [m, n, k] = step.sizes();
    let [alpha, beta] = [step.alpha, step.beta].map(element);
    let [real_alpha, real_beta] = [step.alpha, step.beta].map(real);
    let [a, b, c] = buffers.map(Buffer::raw);
    let [lda, ldb, ldc] = [&step.a.stored, &b_factor.stored, &step.c].map(device_ld);
    let at = 0_usize;

    let enqueue = |count: u32, list, event: &mut _| -> c_int {
        macro_rules! call {
            (@any $argument:ident) => { _ };
            ($($argument:ident),*) => {
                function.typed::<unsafe extern "C" fn(_, $(call!(@any $argument),)* u32, &_, _, _, _) -> _>()(
                    COLUMN_MAJOR, $($argument,)* 1, &queue.raw(), count, list, event,
                )
            };
        }
        use Family::*;
        // SAFETY: the signatures are those of clBLAS.h, and the library checks the buffers' sizes.
        unsafe {
            match step.routine.family {
                Gemm => call!(trans_a, trans_b, m, n, k, alpha, a, at, lda, b, at, ldb, beta, c, at, ldc),
                Symm | Hemm => call!(side, uplo, m, n, alpha, a, at, lda, b, at, ldb, beta, c, at, ldc),
                Syrk => call!(uplo, trans_a, n, k, alpha, a, at, lda, beta, c, at, ldc),
                Herk => call!(uplo, trans_a, n, k, real_alpha, a, at, lda, real_beta, c, at, ldc),
                Syr2k => call!(uplo, trans_a, n, k, alpha, a, at, lda, b, at, ldb, beta, c, at, ldc),
                Her2k => call!(uplo, trans_a, n, k, alpha, a, at, lda, b, at, ldb, real_beta, c, at, ldc),
                Trmm | Trsm => call!(side, uplo, trans_a, diag, m, n, alpha, a, at, lda, c, at, ldc),
            }
        }
    };
    queue.submit(after, |count, list, event| call_set_up(queue, || enqueue(count, list, event)))
}

/// The program may use the library too, and tear it down at any moment. A routine that finds it so has done nothing.
fn call_set_up(queue: &Queue, mut routine: impl FnMut() -> c_int) -> Result<()> {
    // SAFETY: the signatures are those of clBLAS.h and clBLAS-ext.h, and the message is a C string.
    unsafe {
        loop {
            match routine() {
                SUCCESS => return Ok(()),
                NOT_INITIALIZED => _ = find(queue, "clblasSetup")?.typed::<extern "C" fn() -> c_int>()(),
                _ => break,
            }
        }
        let message = find(queue, "clblasLastErrorMessage")?.typed::<extern "C" fn() -> *const c_char>()();
        Err(CStr::from_ptr(message).to_string_lossy().into())
    }
}

fn find(queue: &Queue, name: &str) -> Result<Function> {
    queue.api.clblas.find(name).ok_or_else(|| format!("libclBLAS.so.2 has no {name}"))
}
