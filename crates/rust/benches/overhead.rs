//! Times the same calls through this crate and through the C interface, in the calling thread's CPU time.
//!
//! A launch costs the driver many times the difference, and varies by more. So these calls pass every check and
//! then find that they have nothing to launch: alpha is 0 and beta is 1.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use clBLAS::capi::{clblasColumnMajor, clblasNoTrans, clblasSaxpy, clblasSetup, clblasSgemm, clblasTrans};
use clblas::opencl3::memory::ClMem;
use clblas::{Matrix, Result, axpy, gemm, zeros};

const ORDER: usize = 4;
const CALLS: usize = 2000;
const ROUNDS: usize = 200;

fn thread_nanoseconds() -> f64 {
    let mut time = MaybeUninit::uninit();
    // SAFETY: the call fills `time` if it succeeds.
    let time = unsafe {
        assert_eq!(libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr()), 0);
        time.assume_init()
    };
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}

fn time_of_one(call: &mut impl FnMut() -> bool) -> f64 {
    let start = thread_nanoseconds();
    assert!((0..CALLS).all(|_| call()), "a call failed");
    (thread_nanoseconds() - start) / CALLS as f64
}

/// The two take turns, and each one's median counts.
fn compare(name: &str, mut in_c: impl FnMut() -> bool, mut in_rust: impl FnMut() -> bool) {
    let rounds = (0..ROUNDS).map(|_| (time_of_one(&mut in_c), time_of_one(&mut in_rust)));
    let [c, rust] = <[Vec<f64>; 2]>::from(rounds.unzip()).map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("{name:32} {c:8.0} {rust:8.0} {:+8.0}", rust - c);
}

fn main() -> Result<()> {
    let queue = clblas::default_queue()?;
    let buffer = || zeros::<f32>(&queue, ORDER * ORDER);
    let (a, b, mut c) = (buffer()?, buffer()?, buffer()?);
    let (handles, n) = ([a.get(), b.get(), c.get()], ORDER);
    clblasSetup();

    #[rustfmt::skip]
    // SAFETY: the handles are live.
    let sgemm = || unsafe {
        let [a, b, c] = black_box(handles);
        clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, n, n, n, 0.0, a, 0, n, b, 0, n, 1.0, c, 0, n,
                    1, &mut queue.get(), 0, null(), null_mut()) == 0
    };
    // SAFETY: as above.
    let saxpy = || unsafe {
        let [x, _, y] = black_box(handles);
        clblasSaxpy(n * n, 0.0, x, 0, 1, y, 0, 1, 1, &mut queue.get(), 0, null(), null_mut()) == 0
    };

    println!("{:32} {:>8} {:>8} {:>8}", "Nanoseconds for a call", "C", "Rust", "More");
    let (left, right) = (Matrix::column_major(&a, n, n), Matrix::column_major(&b, n, n));
    let mut product = Matrix::column_major(&mut c, n, n);
    compare("gemm, with views that are kept", sgemm, || {
        gemm(&queue, 0.0, black_box(left), black_box(right).t(), 1.0, black_box(&mut product)).is_ok()
    });
    compare("gemm, with new views", sgemm, || {
        let (a, b) = (Matrix::column_major(&a, n, n), Matrix::column_major(&b, n, n));
        gemm(&queue, 0.0, a, b.t(), 1.0, &mut Matrix::column_major(&mut c, n, n)).is_ok()
    });
    compare("axpy, on whole buffers", saxpy, || axpy(&queue, 0.0, &a, &mut c).is_ok());
    Ok(())
}
