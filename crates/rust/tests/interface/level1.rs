use clblas::num_complex::{Complex64, c64};
use clblas::{FullPrecision, Real, Result, Vector, fetch};

use crate::host::{Host, ZERO};
use crate::rig::{Converted, Rig, Sample, queue};

fn vectors<T: Sample, const N: usize>(rig: &mut Rig<T>) -> [Host; N] {
    let [n] = rig.sizes();
    [(); N].map(|()| rig.matrix(n, 1))
}

pub fn swap_scal_copy_and_axpy<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([x, y], alpha) = (vectors(rig), rig.number());
    let (mut first, mut second) = (rig.store(&x), rig.store(&y));
    clblas::swap(queue(), &mut first.vector_mut(), &mut second.vector_mut())?;
    first.assert_is(y.clone());
    clblas::scal(queue(), T::of(alpha), &mut first.vector_mut())?;
    first.assert_is(alpha * &y);
    clblas::axpy(queue(), T::of(alpha), second.vector(), &mut first.vector_mut())?;
    first.assert_is(alpha * &x + alpha * &y);
    clblas::copy(queue(), second.vector(), &mut first.vector_mut())?;
    first.assert_is(x.clone());
    second.assert_is(x);
    Ok(())
}

pub fn axpby_and_rot<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([x, y], alpha, beta) = (vectors(rig), rig.number(), rig.number());
    let (mut first, mut second) = (rig.store(&x), rig.store(&y));
    clblas::axpby(queue(), T::of(alpha), first.vector(), T::of(beta), &mut second.vector_mut())?;
    let (y, c, s) = (alpha * &x + beta * &y, c64(2, 0), c64(-3, 0));
    second.assert_is(y.clone());
    clblas::rot(queue(), &mut first.vector_mut(), &mut second.vector_mut(), T::Real::of(c), T::Real::of(s))?;
    first.assert_is(c * &x + s * &y);
    second.assert_is(c * &y + -s * &x);
    Ok(())
}

pub fn had<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([x, y, z], alpha, beta) = (vectors(rig), rig.number(), rig.number());
    let (first, second, mut third) = (rig.store(&x), rig.store(&y), rig.store(&z));
    clblas::had(
        queue(),
        T::of(alpha),
        first.vector(),
        second.vector(),
        T::of(beta),
        &mut third.vector_mut(),
    )?;
    third.assert_is(alpha * &x.as_diagonal() * &y + beta * &z);
    Ok(())
}

pub fn sums<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let [x, y] = vectors(rig);
    let (first, second) = (rig.store(&x), rig.store(&y));
    let (mut element, mut real) = (rig.arrays::<T>(1, 1), rig.arrays::<T::Real>(1, 1));
    clblas::dot(queue(), first.vector(), second.vector(), &mut element.vector_mut())?;
    element.assert_is(x.t() * &y);
    clblas::dotc(queue(), first.vector(), second.vector(), &mut element.vector_mut())?;
    element.assert_is(x.adjoint() * &y);
    clblas::sum(queue(), first.vector(), &mut element.vector_mut())?;
    element.assert_is(Host::column(&[x.elements.iter().sum()]));
    clblas::asum(queue(), first.vector(), &mut real.vector_mut())?;
    real.assert_is(Host::column(&[x.elements.iter().map(Complex64::l1_norm).sum::<f64>().into()]));
    clblas::nrm2(queue(), first.vector(), &mut real.vector_mut())?;
    real.read().assert_near(&(x.adjoint() * &x).map(|_, _, square| square.sqrt()), 4.0 * T::EPSILON);
    Ok(())
}

pub fn extremes<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let [x] = vectors(rig);
    let (stored, mut index) = (rig.store(&x), rig.arrays::<u32>(1, 1));
    let first_least = |key: &dyn Fn(Complex64) -> f64| {
        (0..x.rows).min_by_key(|&i| key(x[(i, 0)]) as i64).expect("it has elements") as u32
    };
    let signed = |it: Complex64| if T::IS_COMPLEX { it.l1_norm() } else { it.re };
    clblas::iamax(queue(), stored.vector(), &mut index.vector_mut())?;
    index.assert_is(Host::column(&[c64(first_least(&|it| -it.l1_norm()), 0)]));
    assert_eq!(
        fetch(queue(), |to| clblas::iamin(queue(), stored.vector(), to))?,
        first_least(&|it| it.l1_norm())
    );
    assert_eq!(
        fetch(queue(), |to| clblas::imax(queue(), stored.vector(), to))?,
        first_least(&|it| -signed(it))
    );
    assert_eq!(fetch(queue(), |to| clblas::imin(queue(), stored.vector(), to))?, first_least(&signed));
    Ok(())
}

pub fn rotg<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let (x, y) = (rig.number(), rig.number());
    let (mut a, mut b) = (rig.array::<T>(&[x]), rig.array::<T>(&[y]));
    let (mut c, mut s) = (rig.arrays::<T::Real>(1, 1), rig.arrays::<T>(1, 1));
    clblas::rotg(
        queue(),
        &mut a.vector_mut(),
        &mut b.vector_mut(),
        &mut c.vector_mut(),
        &mut s.vector_mut(),
    )?;
    let (r, c, s) = (a.read()[(0, 0)], c.read()[(0, 0)], s.read()[(0, 0)]);
    let found = Host::column(&[c * x + s * y, c * y - s.conj() * x, c * c + s.norm_sqr()]);
    found.assert_near(&Host::column(&[r, ZERO, c64(1, 0)]), 8.0 * T::EPSILON);
    Ok(())
}

pub fn modified_rotations<T: Sample + FullPrecision + Real>(rig: &mut Rig<T>) -> Result<()> {
    let [d1, d2, x1, y1] = [(); 4].map(|()| c64(rig.random.u8(1..9), 0));
    let (mut state, mut h) = (rig.array::<T>(&[d1, d2, x1, y1]), rig.arrays::<T>(5, 1));
    let (weights, pair) = state.vector_mut().split_at(2)?;
    let ((mut first, mut second), (mut x, y)) = (weights.split_at(1)?, pair.split_at(1)?);
    clblas::rotmg(queue(), &mut first, &mut second, &mut x, y, &mut h.vector_mut())?;
    let (state, mut pair) = (state.read(), rig.array::<T>(&[x1, y1]));
    let (mut x, mut y) = Vector::split_at(pair.vector_mut(), 1)?;
    clblas::rotm(queue(), &mut x, &mut y, h.vector())?;
    pair.read().assert_near(&Host::column(&[state[(2, 0)], ZERO]), 16.0 * T::EPSILON);
    let length = Host::column(&[state[(0, 0)] * state[(2, 0)] * state[(2, 0)]]);
    length.assert_near(&Host::column(&[d1 * x1 * x1 + d2 * y1 * y1]), 16.0 * T::EPSILON);
    Ok(())
}
