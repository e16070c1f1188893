//! Each test that covers a batch takes the routine for one matrix first, and then the batched one.

use clblas::lapack::{self, Direction, Job, Op};
use clblas::num_complex::c64;
use clblas::{FullPrecision, Result};

use crate::host::{Host, ONE, ZERO};
use crate::level3::order_on;
use crate::rig::{Converted, Rig, Sample, Stored, half, queue, unit};

fn several<T: Sample>(rig: &mut Rig<T>, count: usize, make: impl Fn(&mut Rig<T>) -> Host) -> Vec<Host> {
    (0..count).map(|_| make(rig)).collect()
}

#[track_caller]
fn assert_succeeded(info: &Stored<i32>) {
    info.assert_is(ZERO * &info.read());
}

fn op_of(op: Op, a: &Host) -> Host {
    match op {
        Op::Plain => a.clone(),
        Op::Transpose => a.t(),
        Op::Adjoint => a.adjoint(),
    }
}

/// Step by step, as `getrf` did.
pub fn exchanged(a: &Host, pivots: &Host) -> Host {
    (0..pivots.rows).fold(a.clone(), |a, row| a.swap_rows(row, pivots[(row, 0)].re as usize - 1))
}

/// The square Q of what `geqrf` made.
fn product_of_reflectors(factors: &Host, tau: &Host) -> Host {
    (0..tau.rows).fold(Host::identity(factors.rows), |q, k| {
        let v = Host::new(factors.rows, 1, |i, _| {
            if i > k { factors[(i, k)] } else { [ZERO, ONE][usize::from(i == k)] }
        });
        -tau[(k, 0)] * &(&q * &v) * &v.adjoint() + q
    })
}

#[track_caller]
pub fn assert_orthonormal(columns: &Host, tolerance: f64) {
    (columns.adjoint() * columns).assert_near(&Host::identity(columns.columns), tolerance);
}

pub fn potrf_and_potrs<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    for count in [1, 2] {
        let ([n, k], is_lower) = (rig.sizes(), rig.coin());
        let (a, b) =
            (several(rig, count, |rig| rig.dominant(n, n)), several(rig, count, |rig| rig.matrix(n, k)));
        let (mut factors, mut sides, mut info) = (rig.store_all(&a), rig.store_all(&b), rig.arrays(count, 1));
        if count == 1 {
            lapack::potrf(queue(), &mut half(factors.matrix_mut(), is_lower), &mut info.vector_mut())?;
            lapack::potrs(queue(), half(factors.matrix(), is_lower), &mut sides.matrix_mut())?;
        } else {
            lapack::potrf_batched(queue(), &mut factors.triangles_mut(is_lower), &mut info.vector_mut())?;
            lapack::potrs_batched(queue(), factors.triangles(is_lower), &mut sides.matrices_mut())?;
        }
        assert_succeeded(&info);
        for (i, (found, x)) in factors.read_all().iter().zip(sides.read_all()).enumerate() {
            let l = if is_lower { found.triangle(true) } else { found.triangle(false).adjoint() };
            (&l * &l.adjoint()).assert_near(&a[i].hermitian(is_lower), rig.tolerance());
            assert_eq!(*found, a[i].with_triangle(is_lower, found), "the other triangle was written");
            (a[i].hermitian(is_lower) * &x).assert_near(&b[i], rig.tolerance());
        }
    }
    Ok(())
}

pub fn getrf_and_getrs<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    for count in [1, 2] {
        let ([n, k], op) = (rig.sizes(), [Op::Plain, Op::Transpose, Op::Adjoint][rig.random.usize(..3)]);
        let (a, b) =
            (several(rig, count, |rig| rig.shuffled(n)), several(rig, count, |rig| rig.matrix(n, k)));
        let (mut factors, mut sides) = (rig.store_all(&a), rig.store_all(&b));
        let (mut pivots, mut info) = (rig.arrays(n, count), rig.arrays(count, 1));
        if count == 1 {
            lapack::getrf(
                queue(),
                &mut factors.matrix_mut(),
                &mut pivots.vector_mut(),
                &mut info.vector_mut(),
            )?;
            lapack::getrs(queue(), op, factors.matrix(), pivots.vector(), &mut sides.matrix_mut())?;
        } else {
            lapack::getrf_batched(
                queue(),
                &mut factors.matrices_mut(),
                &mut pivots.vectors_mut(),
                &mut info.vector_mut(),
            )?;
            lapack::getrs_batched(
                queue(),
                op,
                factors.matrices(),
                pivots.vectors(),
                &mut sides.matrices_mut(),
            )?;
        }
        assert_succeeded(&info);
        let (factors, pivots, x) = (factors.read_all(), pivots.read_all(), sides.read_all());
        for i in 0..count {
            let product = factors[i].triangle(true).with_unit_diagonal(true) * &factors[i].triangle(false);
            product.assert_near(&exchanged(&a[i], &pivots[i]), rig.tolerance());
            (op_of(op, &a[i]) * &x[i]).assert_near(&b[i], rig.tolerance());
        }
    }
    Ok(())
}

pub fn posv_and_gesv<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower) = (rig.sizes(), rig.coin());
    let (definite, general, b) = (rig.dominant(n, n), rig.shuffled(n), rig.matrix(n, k));
    let (mut a, mut x, mut info) = (rig.store(&definite), rig.store(&b), rig.arrays(1, 1));
    lapack::posv(queue(), &mut half(a.matrix_mut(), is_lower), &mut x.matrix_mut(), &mut info.vector_mut())?;
    assert_succeeded(&info);
    (definite.hermitian(is_lower) * &x.read()).assert_near(&b, rig.tolerance());

    let (mut a, mut x, mut pivots, mut info) =
        (rig.store(&general), rig.store(&b), rig.arrays(n, 1), rig.arrays(1, 1));
    lapack::gesv(
        queue(),
        &mut a.matrix_mut(),
        &mut pivots.vector_mut(),
        &mut x.matrix_mut(),
        &mut info.vector_mut(),
    )?;
    assert_succeeded(&info);
    (general * &x.read()).assert_near(&b, rig.tolerance());
    Ok(())
}

pub fn inverses<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n], is_lower, is_unit) = (rig.sizes(), rig.coin(), rig.coin());
    let (dominant, general, identity) = (rig.dominant(n, n), rig.shuffled(n), Host::identity(n));
    let (mut a, mut info) = (rig.store(&dominant), rig.arrays(1, 1));
    lapack::trtri(queue(), &mut unit(half(a.matrix_mut(), is_lower), is_unit), &mut info.vector_mut())?;
    assert_succeeded(&info);
    let [before, after] = [&dominant, &a.read()].map(|it| it.triangle(is_lower).with_unit_diagonal(is_unit));
    (before * &after).assert_near(&identity, rig.tolerance());

    let mut a = rig.store(&dominant);
    lapack::potrf(queue(), &mut half(a.matrix_mut(), is_lower), &mut info.vector_mut())?;
    lapack::potri(queue(), &mut half(a.matrix_mut(), is_lower), &mut info.vector_mut())?;
    assert_succeeded(&info);
    (dominant.hermitian(is_lower) * &a.read().hermitian(is_lower)).assert_near(&identity, rig.tolerance());

    let (mut a, mut pivots) = (rig.store(&general), rig.arrays(n, 1));
    lapack::getrf(queue(), &mut a.matrix_mut(), &mut pivots.vector_mut(), &mut info.vector_mut())?;
    lapack::getri(queue(), &mut a.matrix_mut(), pivots.vector(), &mut info.vector_mut())?;
    assert_succeeded(&info);
    (general * &a.read()).assert_near(&identity, rig.tolerance());
    Ok(())
}

pub fn laswp<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let [m, n] = rig.sizes();
    let (a, first) = (rig.matrix(m, n), rig.random.usize(..m));
    let rows: Vec<_> = (0..m).map(|_| c64(rig.random.u32(1..=m as u32), 0)).collect();
    let (mut stored, pivots) = (rig.store(&a), rig.array(&rows));
    lapack::laswp(queue(), &mut stored.matrix_mut(), first..m, pivots.vector(), Direction::Forwards)?;
    stored.assert_is((first..m).fold(a.clone(), |a, row| a.swap_rows(row, rows[row].re as usize - 1)));
    lapack::laswp(queue(), &mut stored.matrix_mut(), first..m, pivots.vector(), Direction::Backwards)?;
    stored.assert_is(a);
    Ok(())
}

pub fn geqrf_and_orgqr<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    for count in [1, 2] {
        let [m, n] = rig.sizes();
        let (m, n) = (m.max(n), m.min(n));
        let a = several(rig, count, |rig| rig.matrix(m, n));
        let (mut stored, mut tau) = (rig.store_all(&a), rig.arrays::<T>(n, count));
        match count {
            1 => lapack::geqrf(queue(), &mut stored.matrix_mut(), &mut tau.vector_mut())?,
            _ => lapack::geqrf_batched(queue(), &mut stored.matrices_mut(), &mut tau.vectors_mut())?,
        }
        let factors = stored.read_all();
        match count {
            1 => lapack::orgqr(queue(), &mut stored.matrix_mut(), tau.vector())?,
            _ => lapack::orgqr_batched(queue(), &mut stored.matrices_mut(), tau.vectors())?,
        }
        for (i, (thin, tau)) in stored.read_all().iter().zip(tau.read_all()).enumerate() {
            let q = product_of_reflectors(&factors[i], &tau);
            (&q * &factors[i].triangle(false)).assert_near(&a[i], rig.tolerance());
            thin.assert_near(&q.corner(m, n), rig.tolerance());
            assert_orthonormal(thin, rig.tolerance());
        }
    }
    Ok(())
}

pub fn ormqr<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let (shape @ [m, n], side, op) =
        (rig.sizes(), rig.side(), if rig.coin() { Op::Plain } else { Op::Adjoint });
    let order = order_on(side, shape);
    let (a, c) = (rig.matrix(order, order.div_ceil(2)), rig.matrix(m, n));
    let (mut factors, mut tau, mut output) = (rig.store(&a), rig.arrays::<T>(a.columns, 1), rig.store(&c));
    lapack::geqrf(queue(), &mut factors.matrix_mut(), &mut tau.vector_mut())?;
    lapack::ormqr(queue(), side, op, factors.matrix(), tau.vector(), &mut output.matrix_mut())?;
    let q = product_of_reflectors(&factors.read(), &tau.read());
    output.read().assert_near(&op_of(op, &q).on(side, &c), rig.tolerance());
    Ok(())
}

/// A right-hand side, and its least-squares solution of least norm, which lies among the adjoint's columns.
pub fn system<T: Sample>(rig: &mut Rig<T>, a: &Host) -> (Host, Host) {
    let x = a.adjoint() * &rig.matrix(a.rows, 2);
    (a * &x, x)
}

pub fn gels<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], op) = (rig.sizes(), if rig.coin() { Op::Plain } else { Op::Adjoint });
    let a = rig.dominant(m, n);
    let (b, x) = system(rig, &op_of(op, &a));
    let (mut matrix, mut sides, mut info) =
        (rig.store(&a), rig.store(&b.corner(m.max(n), 2)), rig.arrays(1, 1));
    lapack::gels(queue(), op, &mut matrix.matrix_mut(), &mut sides.matrix_mut(), &mut info.vector_mut())?;
    assert_succeeded(&info);
    matrix.read();
    sides.read().corner(x.rows, 2).assert_near(&x, rig.tolerance());
    Ok(())
}

pub fn syevd<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    for count in [1, 2] {
        let ([n], is_lower) = (rig.sizes(), rig.coin());
        let a = several(rig, count, |rig| rig.matrix(n, n));
        let mut run = |job| -> Result<_> {
            let (mut stored, mut values, mut info) =
                (rig.store_all(&a), rig.arrays(n, count), rig.arrays(count, 1));
            if count == 1 {
                let mut triangle = half(stored.matrix_mut(), is_lower);
                lapack::syevd(queue(), job, &mut triangle, &mut values.vector_mut(), &mut info.vector_mut())?;
            } else {
                let mut triangles = stored.triangles_mut(is_lower);
                lapack::syevd_batched(
                    queue(),
                    job,
                    &mut triangles,
                    &mut values.vectors_mut(),
                    &mut info.vector_mut(),
                )?;
            }
            assert_succeeded(&info);
            Ok((stored.read_all(), values.read_all()))
        };
        let ((vectors, values), (rest, values_alone)) = (run(Job::ValuesAndVectors)?, run(Job::Values)?);
        for i in 0..count {
            assert!(values[i].elements.is_sorted_by_key(|value| value.re));
            assert_orthonormal(&vectors[i], rig.tolerance());
            let scaled = &vectors[i] * &values[i].as_diagonal();
            (a[i].hermitian(is_lower) * &vectors[i]).assert_near(&scaled, rig.tolerance());
            values_alone[i].assert_near(&values[i], rig.tolerance());
            assert_eq!(rest[i], a[i].with_triangle(is_lower, &rest[i]), "the other triangle was written");
        }
    }
    Ok(())
}

pub fn gesvd<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    for count in [1, 2] {
        let [m, n] = rig.sizes();
        let (k, a) = (m.min(n), several(rig, count, |rig| rig.matrix(m, n)));
        let [left, right] = [m, n].map(|all| if rig.coin() { all } else { k });
        let [mut u, mut vt] =
            [[m, left], [right, n]].map(|[m, n]| rig.store_all(&vec![Host::new(m, n, |_, _| ONE); count]));
        let (mut stored, mut again) = (rig.store_all(&a), rig.store_all(&a));
        let (mut values, mut alone, mut info) =
            (rig.arrays(k, count), rig.arrays(k, count), rig.arrays(count, 1));
        if count == 1 {
            let (u, vt, info) = (&mut u.matrix_mut(), &mut vt.matrix_mut(), &mut info.vector_mut());
            lapack::gesvd(queue(), &mut again.matrix_mut(), &mut alone.vector_mut(), None, None, info)?;
            lapack::gesvd(
                queue(),
                &mut stored.matrix_mut(),
                &mut values.vector_mut(),
                Some(u),
                Some(vt),
                info,
            )?;
        } else {
            let (u, vt, info) = (&mut u.matrices_mut(), &mut vt.matrices_mut(), &mut info.vector_mut());
            lapack::gesvd_batched(
                queue(),
                &mut again.matrices_mut(),
                &mut alone.vectors_mut(),
                None,
                None,
                info,
            )?;
            lapack::gesvd_batched(
                queue(),
                &mut stored.matrices_mut(),
                &mut values.vectors_mut(),
                Some(u),
                Some(vt),
                info,
            )?;
        }
        assert_succeeded(&info);
        stored.read_all();
        let (u, vt, values, alone) = (u.read_all(), vt.read_all(), values.read_all(), alone.read_all());
        for i in 0..count {
            assert!(values[i].elements.is_sorted_by_key(|value| -value.re));
            alone[i].assert_near(&values[i], rig.tolerance());
            assert_orthonormal(&u[i], rig.tolerance());
            assert_orthonormal(&vt[i].adjoint(), rig.tolerance());
            (&u[i] * &values[i].as_diagonal().corner(left, right) * &vt[i])
                .assert_near(&a[i], rig.tolerance());
        }
    }
    Ok(())
}

/// Its other singular values are well apart from zero.
pub fn of_rank<T: Sample>(rig: &mut Rig<T>, [m, n]: [usize; 2], rank: usize) -> Host {
    rig.dominant(m, rank) * &rig.dominant(rank, n)
}

pub fn gelsd<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let [m, n] = rig.sizes();
    let a = of_rank(rig, [m, n], m.min(n).div_ceil(2));
    let (b, x) = system(rig, &a);
    let (mut matrix, mut sides, mut values) =
        (rig.store(&a), rig.store(&b.corner(m.max(n), 2)), rig.arrays(m.min(n), 1));
    let (mut rank, mut info, rcond) = (rig.arrays(1, 1), rig.arrays(1, 1), T::Real::of(c64(0.001, 0.0)));
    let (a, b) = (&mut matrix.matrix_mut(), &mut sides.matrix_mut());
    lapack::gelsd(
        queue(),
        a,
        b,
        &mut values.vector_mut(),
        rcond,
        &mut rank.vector_mut(),
        &mut info.vector_mut(),
    )?;
    assert_succeeded(&info);
    rank.assert_is(Host::column(&[c64(m.min(n).div_ceil(2) as f64, 0.0)]));
    assert!(values.read().elements.is_sorted_by_key(|value| -value.re));
    sides.read().corner(n, 2).assert_near(&x, rig.tolerance());
    Ok(())
}
