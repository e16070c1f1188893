//! Solves a symmetric positive definite system by conjugate gradients. The vectors stay on the device.

#![forbid(unsafe_code)]

use clblas::opencl3::command_queue::CommandQueue;
use clblas::opencl3::memory::Buffer;
use clblas::{Matrix, Result, Triangle, axpby, axpy, copy, dot, download, fetch, symv, upload, zeros};

/// The x of A x = b, and the steps that it took to shrink the residual by `tolerance`.
fn solve(
    queue: &CommandQueue,
    a: Triangle<&f32>,
    b: &Buffer<f32>,
    tolerance: f32,
) -> Result<(Buffer<f32>, usize)> {
    let inner = |x: &Buffer<f32>, y: &Buffer<f32>| fetch(queue, |result| dot(queue, x, y, result));
    let vector = || zeros(queue, a.order());
    let (mut x, mut residual, mut direction, mut image) = (vector()?, vector()?, vector()?, vector()?);
    copy(queue, b, &mut residual)?;
    copy(queue, b, &mut direction)?;

    let (mut squared, mut steps) = (inner(b, b)?, 0);
    let goal = tolerance * tolerance * squared;
    while squared > goal && steps < a.order() {
        symv(queue, 1.0, a, &direction, 0.0, &mut image)?;
        let length = squared / inner(&direction, &image)?;
        axpy(queue, length, &direction, &mut x)?;
        axpy(queue, -length, &image, &mut residual)?;
        let next = inner(&residual, &residual)?;
        axpby(queue, 1.0, &residual, next / squared, &mut direction)?;
        (squared, steps) = (next, steps + 1);
    }
    Ok((x, steps))
}

fn main() -> Result<()> {
    const ORDER: usize = 500;
    // Neighbours are correlated, and the more weakly the further apart they are.
    let a: Vec<f32> =
        (0..ORDER * ORDER).map(|at| 0.5f32.powi((at / ORDER).abs_diff(at % ORDER) as i32)).collect();
    let expected: Vec<f32> = (0..ORDER).map(|i| (i as f32).sin()).collect();
    let b: Vec<f32> =
        a.chunks(ORDER).map(|row| row.iter().zip(&expected).map(|(a, x)| a * x).sum()).collect();

    let queue = clblas::default_queue()?;
    let (a, b) = (upload(&queue, &a)?, upload(&queue, &b)?);
    let (x, steps) = solve(&queue, Matrix::row_major(&a, ORDER, ORDER).lower(), &b, 1e-6)?;

    let x = download(&queue, &x)?;
    assert!(x.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-4));
    println!("After {steps} steps, all {ORDER} unknowns are within 1e-4.");
    Ok(())
}
