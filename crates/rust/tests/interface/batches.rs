use clblas::half::f16;
use clblas::num_complex::c64;
use clblas::{Batch, FullPrecision, List, Result};

use crate::host::Host;
use crate::level3::order_on;
use crate::rig::{Rig, Sample, Stored, queue};

const COUNT: usize = 3;

fn members<T: Sample>(rig: &mut Rig<T>, rows: usize, columns: usize) -> [Host; COUNT] {
    [(); COUNT].map(|()| rig.matrix(rows, columns))
}

fn offsets<T>(stored: &Stored<T>, members: [usize; COUNT]) -> [usize; COUNT] {
    members.map(|member| member * stored.place.stride)
}

pub fn gemm_batched_and_listed<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n, k], is_conjugated) = (rig.sizes(), rig.coin());
    let (a, b, c) = (members(rig, m, k), members(rig, k, n), members(rig, m, n));
    let (left, right) = (rig.factors(&a, is_conjugated), rig.store_all(&b));
    let [alphas, betas] = [(); 2].map(|()| [(); COUNT].map(|()| rig.number()));

    let (mut output, shared) = (rig.store_all(&c), Batch::new(right.matrix(), 0, COUNT)?);
    clblas::gemm_batched(
        queue(),
        T::of(alphas[0]),
        left.matrices(),
        shared,
        T::of(betas[0]),
        &mut output.matrices_mut(),
    )?;
    assert_eq!(output.read_all(), [0, 1, 2].map(|i| alphas[0] * &a[i] * &b[0] + betas[0] * &c[i]));

    let mut output = rig.store_all(&c);
    let places = [offsets(&left, [2, 2, 0]), offsets(&right, [0, 1, 2]), offsets(&output, [1, 0, 2])];
    let (left, right) = (List::new(left.matrix(), &places[0])?, List::new(right.matrix(), &places[1])?);
    let mut list = List::new(output.matrix_mut(), &places[2])?;
    clblas::gemm_listed(queue(), &alphas.map(T::of), left, right, &betas.map(T::of), &mut list)?;
    let product = |entry: usize, i: usize, j: usize| alphas[entry] * &a[i] * &b[entry] + betas[entry] * &c[j];
    assert_eq!(output.read_all(), [product(1, 2, 0), product(0, 2, 1), product(2, 0, 2)]);
    Ok(())
}

pub fn gemm_to_f32(rig: &mut Rig<f16>) -> Result<()> {
    // No half holds these results.
    let ([m, n, k], mut floats, alpha) = (rig.sizes(), Rig::<f32>::new(rig.random.u64(..), 1), c64(4097, 0));
    let (a, b, c) = (members(rig, m, k), members(rig, k, n), members(rig, m, n));
    let (left, right, expected) =
        (rig.store_all(&a), rig.store_all(&b), [0, 1, 2].map(|i| alpha * &a[i] * &b[i] + c[i].clone()));
    let (mut one, mut all) = (floats.store(&c[0]), floats.store_all(&c));
    clblas::gemm_to_f32(queue(), 4097.0, left.matrix(), right.matrix(), 1.0, &mut one.matrix_mut())?;
    assert_eq!(one.read(), expected[0]);
    clblas::gemm_to_f32_batched(
        queue(),
        4097.0,
        left.matrices(),
        right.matrices(),
        1.0,
        &mut all.matrices_mut(),
    )?;
    assert_eq!(all.read_all(), expected);
    Ok(())
}

pub fn axpy_listed<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([n], alphas) = (rig.sizes(), [(); COUNT].map(|()| rig.number()));
    let (x, y) = (members(rig, n, 1), members(rig, n, 1));
    let (input, mut output) = (rig.store_all(&x), rig.store_all(&y));
    let places = [offsets(&input, [1, 1, 0]), offsets(&output, [2, 0, 1])];
    let mut list = List::new(output.vector_mut(), &places[1])?;
    clblas::axpy_listed(queue(), &alphas.map(T::of), List::new(input.vector(), &places[0])?, &mut list)?;
    let sum = |entry: usize, i: usize, j: usize| alphas[entry] * &x[i] + y[j].clone();
    assert_eq!(output.read_all(), [sum(1, 1, 0), sum(2, 0, 1), sum(0, 1, 2)]);
    Ok(())
}

pub fn gemv_batched<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], is_conjugated, alpha, beta) = (rig.sizes(), rig.coin(), rig.number(), rig.number());
    let (a, x, y) = (members(rig, m, n), members(rig, n, 1), members(rig, m, 1));
    let (matrices, input, mut output) =
        (rig.factors(&a, is_conjugated), rig.store_all(&x), rig.store_all(&y));
    let (matrices, vectors) = (matrices.matrices(), input.vectors());
    clblas::gemv_batched(queue(), T::of(alpha), matrices, vectors, T::of(beta), &mut output.vectors_mut())?;
    assert_eq!(output.read_all(), [0, 1, 2].map(|i| alpha * &a[i] * &x[i] + beta * &y[i]));
    Ok(())
}

pub fn trsm_batched<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let (shape @ [m, n], side, is_lower, is_conjugated) = (rig.sizes(), rig.side(), rig.coin(), rig.coin());
    let (order, alpha) = (order_on(side, shape), rig.number());
    let (a, x) = ([(); COUNT].map(|()| rig.dominant(order, order)), members(rig, m, n));
    let squares = rig.factors(&a, is_conjugated);
    let mut output = rig.store_all(&[0, 1, 2].map(|i| a[i].triangle(is_lower).on(side, &x[i])));
    clblas::trsm_batched(
        queue(),
        side,
        T::of(alpha),
        squares.triangles(is_lower),
        &mut output.matrices_mut(),
    )?;
    output.read_all().iter().zip(&x).for_each(|(found, x)| found.assert_near(&(alpha * x), rig.tolerance()));
    Ok(())
}
