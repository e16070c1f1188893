use clblas::{
    Cholesky, Eigen, ErrorKind, FullPrecision, Lu, Matrix, Qr, Result, Svd, Triangle, download,
    download_matrix, download_triangle, upload,
};

use crate::host::{Host, ONE};
use crate::lapack::{assert_orthonormal, exchanged, of_rank, system};
use crate::rig::{Converted, Rig, Sample, half, queue};

fn host<T: Converted>(rows: usize, elements: &[T]) -> Host {
    Host { rows, columns: elements.len() / rows, elements: elements.iter().map(|it| it.exact()).collect() }
}

fn matrix<T: Sample>(view: Matrix<&T>) -> Host {
    host(view.rows(), &download_matrix(queue(), view).unwrap())
}

fn triangle<T: Sample>(view: Triangle<&T>) -> Host {
    host(view.order(), &download_triangle(queue(), view).unwrap())
}

fn solution<T: Sample>(
    rig: &mut Rig<T>,
    b: &Host,
    rows: usize,
    solve: impl FnOnce(Matrix<&T>, &mut Matrix<&mut T>) -> Result<()>,
) -> Result<Host> {
    let (sides, mut x) = (rig.factor(b), rig.store(&Host::new(rows, b.columns, |_, _| ONE)));
    solve(sides.matrix(), &mut x.matrix_mut())?;
    assert_eq!(matrix(sides.matrix()), b.map(|_, _, element| T::of(element).exact()), "B was written");
    Ok(x.read())
}

pub fn cholesky<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower) = (rig.sizes(), rig.coin());
    let (a, b) = (rig.dominant(n, n), rig.matrix(n, k));
    let (cholesky, a) =
        (Cholesky::new(queue(), half(rig.factor(&a).matrix(), is_lower))?, a.hermitian(is_lower));
    (triangle(cholesky.l()) * &triangle(cholesky.l().adjoint())).assert_near(&a, rig.tolerance());
    (a * &solution(rig, &b, n, |b, x| cholesky.solve(queue(), b, x))?).assert_near(&b, rig.tolerance());
    Ok(())
}

pub fn lu<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let [n, k] = rig.sizes();
    let (a, b) = (rig.shuffled(n), rig.matrix(n, k));
    let lu = Lu::new(queue(), rig.factor(&a).matrix())?;
    let pivots = host(n, &download(queue(), lu.pivots())?);
    (triangle(lu.l()) * &triangle(lu.u())).assert_near(&exchanged(&a, &pivots), rig.tolerance());
    (&a * &solution(rig, &b, n, |b, x| lu.solve(queue(), b, x))?).assert_near(&b, rig.tolerance());
    let mut x = rig.store(&b);
    lu.solve_adjoint_in_place(queue(), &mut x.matrix_mut())?;
    (a.adjoint() * &x.read()).assert_near(&b, rig.tolerance());
    Ok(())
}

pub fn qr<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let [n, more] = rig.sizes();
    let (a, b) = (rig.dominant(n + more - 1, n), rig.matrix(n + more - 1, 2));
    let (qr, mut q) = (Qr::new(queue(), rig.factor(&a).matrix())?, rig.store(&a));
    qr.thin_q(queue(), &mut q.matrix_mut())?;
    assert_orthonormal(&q.read(), rig.tolerance());
    (q.read() * &triangle(qr.r())).assert_near(&a, rig.tolerance());
    let x = solution(rig, &b, n, |b, x| qr.solve(queue(), b, x))?;
    (a.adjoint() * &(&a * &x)).assert_near(&(a.adjoint() * &b), rig.tolerance());
    Ok(())
}

pub fn eigen<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n, k], is_lower) = (rig.sizes(), rig.coin());
    let a = rig.dominant(n, n).map(|i, j, element| if i == j && i % 2 == 0 { -element } else { element });
    let (eigen, a) = (Eigen::new(queue(), half(rig.factor(&a).matrix(), is_lower))?, a.hermitian(is_lower));
    let (vectors, b) = (matrix(eigen.vectors()), rig.matrix(n, k));
    (&vectors * &host(n, eigen.values()).as_diagonal() * &vectors.adjoint()).assert_near(&a, rig.tolerance());
    (a * &solution(rig, &b, n, |b, x| eigen.solve(queue(), b, x))?).assert_near(&b, rig.tolerance());
    Ok(())
}

pub fn svd<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let [m, n] = rig.sizes();
    let a = of_rank(rig, [m, n], m.min(n).div_ceil(2));
    let (svd, (b, x)) = (Svd::new(queue(), rig.factor(&a).matrix())?, system(rig, &a));
    let values = host(m.min(n), svd.values()).as_diagonal();
    (matrix(svd.u()) * &values * &matrix(svd.v().adjoint())).assert_near(&a, rig.tolerance());
    assert_eq!(svd.rank(), m.min(n).div_ceil(2));
    solution(rig, &b, n, |b, x| svd.solve(queue(), b, x))?.assert_near(&x, rig.tolerance());
    Ok(())
}

#[test]
fn a_matrix_that_cannot_be_factored_is_an_error() -> Result<()> {
    let (ones, nans) = (upload(queue(), &[1.0f32; 4])?, upload(queue(), &[f32::NAN; 4])?);
    let (ones, nans) = (Matrix::column_major(&ones, 2, 2), Matrix::column_major(&nans, 2, 2));
    let error = Cholesky::new(queue(), ones.lower()).unwrap_err();
    assert_eq!((error.kind(), error.status()), (ErrorKind::NotPositiveDefinite { order: 2 }, None));
    assert_eq!(error.to_string(), "Cholesky::new: the leading block of order 2 is not positive definite");
    assert_eq!(
        Cholesky::new(queue(), nans.lower()).unwrap_err().kind(),
        ErrorKind::NotPositiveDefinite { order: 1 }
    );
    assert_eq!(Lu::new(queue(), ones).unwrap_err().kind(), ErrorKind::Singular { index: 1 });
    assert_eq!(Eigen::new(queue(), nans.lower()).unwrap_err().kind(), ErrorKind::NoConvergence);
    assert_eq!(Svd::new(queue(), nans).unwrap_err().kind(), ErrorKind::NoConvergence);
    Ok(())
}

#[test]
fn only_the_svd_solves_with_a_matrix_of_zeros() -> Result<()> {
    let (zeros, b, mut x) =
        (upload(queue(), &[0.0f32; 4])?, upload(queue(), &[1.0; 2])?, upload(queue(), &[f32::NAN; 2])?);
    let (a, singular) = (Matrix::column_major(&zeros, 2, 2), ErrorKind::Singular { index: 0 });
    assert_eq!(Qr::new(queue(), a)?.solve(queue(), &b, &mut x).unwrap_err().kind(), singular);
    assert_eq!(Eigen::new(queue(), a.lower())?.solve(queue(), &b, &mut x).unwrap_err().kind(), singular);
    Svd::new(queue(), a)?.solve(queue(), &b, &mut x)?;
    assert_eq!(download(queue(), &x)?, [0.0; 2]);
    Ok(())
}

#[test]
fn rcond_decides_the_rank() -> Result<()> {
    let a = upload(queue(), &[4.0f32, 0.0, 0.0, 1.0])?;
    let svd = Svd::new(queue(), Matrix::column_major(&a, 2, 2))?.with_rcond(0.2)?;
    assert_eq!(svd.rank(), 2);
    let svd = svd.with_rcond(0.3)?;
    assert_eq!(svd.rank(), 1);
    assert_eq!(svd.with_rcond(f32::NAN).unwrap_err().kind(), ErrorKind::InvalidArgument);
    Ok(())
}
