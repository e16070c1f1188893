use std::slice;

use clblas::num_complex::c64;
use clblas::{FullPrecision, Result, Side, download_matrix, download_triangle};

use crate::host::{Host, ONE};
use crate::rig::{Converted, Rig, Sample, half, queue, unit};

pub fn order_on(side: Side, [m, n]: [usize; 2]) -> usize {
    if side == Side::Left { m } else { n }
}

pub fn gemm<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n, k], alpha, beta) = (rig.sizes(), rig.number(), rig.number());
    let (a, b, c) = (rig.matrix(m, k), rig.matrix(k, n), rig.matrix(m, n));
    let (left, right, mut output) = (rig.factor(&a), rig.factor(&b.t()), rig.store(&c));
    clblas::gemm(
        queue(),
        T::of(alpha),
        left.matrix(),
        right.matrix().t(),
        T::of(beta),
        &mut output.matrix_mut(),
    )?;
    output.assert_is(alpha * &a * &b + beta * &c);

    let (left, right, mut output) =
        (left.matrix().block(.., ..0)?, right.matrix().t().block(..0, ..)?, rig.store(&c));
    clblas::gemm(queue(), T::of(alpha), left, right, T::of(beta), &mut output.matrix_mut())?;
    output.assert_is(beta * &c);
    Ok(())
}

pub fn gemmt<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower, alpha, beta) = (rig.sizes(), rig.coin(), rig.number(), rig.number());
    let (a, b, c) = (rig.matrix(n, k), rig.matrix(k, n), rig.matrix(n, n));
    let (left, right, mut output) = (rig.factor(&a), rig.factor(&b), rig.store(&c));
    let mut triangle = half(output.matrix_mut(), is_lower);
    clblas::gemmt(queue(), T::of(alpha), left.matrix(), right.matrix(), T::of(beta), &mut triangle)?;
    output.assert_is(c.with_triangle(is_lower, &(alpha * &a * &b + beta * &c)));
    Ok(())
}

pub fn symm_and_hemm<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let (shape @ [m, n], side, is_lower) = (rig.sizes(), rig.side(), rig.coin());
    let (order, alpha, beta) = (order_on(side, shape), rig.number(), rig.number());
    let (a, b, c) = (rig.matrix(order, order), rig.matrix(m, n), rig.matrix(m, n));
    let (square, other, mut output) = (rig.store(&a), rig.store(&b), rig.store(&c));
    let triangle = half(square.matrix(), is_lower);
    clblas::symm(
        queue(),
        side,
        T::of(alpha),
        triangle,
        other.matrix(),
        T::of(beta),
        &mut output.matrix_mut(),
    )?;
    output.assert_is(alpha * &a.symmetric(is_lower).on(side, &b) + beta * &c);

    let (square, mut output) = (rig.factor(&a), rig.store(&c));
    let triangle = half(square.matrix(), is_lower);
    clblas::hemm(
        queue(),
        side,
        T::of(alpha),
        triangle,
        other.matrix(),
        T::of(beta),
        &mut output.matrix_mut(),
    )?;
    output.assert_is(alpha * &a.hermitian(is_lower).on(side, &b) + beta * &c);
    Ok(())
}

pub fn syrk_and_syr2k<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower, alpha, beta) = (rig.sizes(), rig.coin(), rig.number(), rig.number());
    let (a, b, c) = (rig.matrix(n, k), rig.matrix(n, k), rig.matrix(n, n));
    let (left, right, mut once, mut twice) = (rig.store(&a), rig.store(&b), rig.store(&c), rig.store(&c));
    clblas::syrk(queue(), T::of(alpha), left.matrix(), T::of(beta), &mut half(once.matrix_mut(), is_lower))?;
    once.assert_is(c.with_triangle(is_lower, &(alpha * &a * &a.t() + beta * &c)));
    let (mut triangle, cross) = (half(twice.matrix_mut(), is_lower), alpha * &a * &b.t());
    clblas::syr2k(queue(), T::of(alpha), left.matrix(), right.matrix(), T::of(beta), &mut triangle)?;
    twice.assert_is(c.with_triangle(is_lower, &(cross.t() + cross + beta * &c)));
    Ok(())
}

pub fn herk_and_her2k<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower, is_conjugated) = (rig.sizes(), rig.coin(), rig.coin());
    let (alpha, real, beta) = (rig.number(), c64(-2, 0), c64(3, 0));
    let (a, b, c) = (rig.matrix(n, k), rig.matrix(n, k), rig.matrix(n, n));
    let [left, right] = [&a, &b].map(|it| rig.factors(slice::from_ref(it), is_conjugated));
    let (mut once, mut twice, scaled) = (rig.store(&c), rig.store(&c), beta * &c.hermitian(is_lower));
    let mut triangle = half(once.matrix_mut(), is_lower);
    clblas::herk(queue(), T::Real::of(real), left.matrix(), T::Real::of(beta), &mut triangle)?;
    once.assert_is(c.with_triangle(is_lower, &(real * &a * &a.adjoint() + scaled.clone())));
    let (mut triangle, cross) = (half(twice.matrix_mut(), is_lower), alpha * &a * &b.adjoint());
    clblas::her2k(queue(), T::of(alpha), left.matrix(), right.matrix(), T::Real::of(beta), &mut triangle)?;
    twice.assert_is(c.with_triangle(is_lower, &(cross.adjoint() + cross + scaled)));
    Ok(())
}

pub fn trmm<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let (shape @ [m, n], side, is_lower, is_unit) = (rig.sizes(), rig.side(), rig.coin(), rig.coin());
    let (order, alpha) = (order_on(side, shape), rig.number());
    let (a, b) = (rig.matrix(order, order), rig.matrix(m, n));
    let (square, mut output) = (rig.factor(&a), rig.store(&b));
    let (view, a) =
        (unit(half(square.matrix(), is_lower), is_unit), a.triangle(is_lower).with_unit_diagonal(is_unit));
    clblas::trmm(queue(), side, T::of(alpha), view, &mut output.matrix_mut())?;
    output.assert_is(alpha * &a.on(side, &b));
    assert_eq!(download_triangle(queue(), view)?.into_iter().map(T::exact).collect::<Vec<_>>(), a.elements);
    Ok(())
}

pub fn trsm<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let (shape @ [m, n], side, is_lower, is_unit) = (rig.sizes(), rig.side(), rig.coin(), rig.coin());
    let (order, alpha) = (order_on(side, shape), rig.number());
    let (a, x) = (rig.dominant(order, order), rig.matrix(m, n));
    let (square, mut output) =
        (rig.factor(&a), rig.store(&a.triangle(is_lower).with_unit_diagonal(is_unit).on(side, &x)));
    let view = unit(half(square.matrix(), is_lower), is_unit);
    clblas::trsm(queue(), side, T::of(alpha), view, &mut output.matrix_mut())?;
    output.read().assert_near(&(alpha * &x), rig.tolerance());
    Ok(())
}

pub fn omatcopy<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], alpha) = (rig.sizes(), rig.number());
    let a = rig.matrix(m, n);
    let (input, mut output) = (rig.factor(&a), rig.store(&a.map(|_, _, _| ONE)));
    clblas::omatcopy(queue(), T::of(alpha), input.matrix(), &mut output.matrix_mut())?;
    output.assert_is(alpha * &a);
    assert_eq!(
        download_matrix(queue(), input.matrix())?.into_iter().map(T::exact).collect::<Vec<_>>(),
        a.elements
    );
    Ok(())
}

pub fn kron<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], alpha) = (rig.sizes(), rig.number());
    let (a, b, c) = (rig.matrix(m, n), rig.matrix(2, 3), rig.matrix(2 * m, 3 * n));
    let (left, right, mut output) = (rig.store(&a), rig.store(&b), rig.store(&c));
    clblas::kron(queue(), T::of(alpha), left.matrix(), right.matrix(), &mut output.matrix_mut())?;
    output.assert_is(Host::new(2 * m, 3 * n, |i, j| alpha * a[(i / 2, j / 3)] * b[(i % 2, j % 3)]));
    Ok(())
}
