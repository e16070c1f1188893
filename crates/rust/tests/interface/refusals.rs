//! Bad arguments get a message that names the cause, and change nothing.

use std::fmt::Debug;

use clblas::lapack::{self, Direction};
use clblas::num_complex::Complex32;
use clblas::*;

use crate::rig::queue;

#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T>, message: &str) {
    let error = outcome.expect_err(message);
    assert_eq!((error.to_string().as_str(), error.kind()), (message, ErrorKind::InvalidArgument));
}

#[test]
fn shapes_must_agree() -> Result<()> {
    let (input, mut output, mut info) =
        (upload(queue(), &[1.0f32; 6])?, upload(queue(), &[7.0; 6])?, zeros(queue(), 2)?);
    let (a, q) = (Matrix::row_major(&input, 2, 3), queue());
    let mut c = Matrix::row_major(&mut output, 2, 3);
    assert_refused(gemm(q, 1.0, a, a, 0.0, &mut c), "gemm<f32>: B is 2x3 but must be 3x3");
    assert_refused(gemm(q, 1.0, a, a.t(), 0.0, &mut c), "gemm<f32>: C is 2x3 but must be 2x2");
    assert_refused(trsm(q, Side::Left, 1.0, a.lower(), &mut c), "trsm<f32>: A is 2x3 but must be 2x2");
    assert_refused(Lu::new(q, a), "Lu::new: A is 2x3 but must be square");
    assert_refused(Qr::new(q, a), "Qr::new: A is 2x3, which is wide; Svd solves such a system");
    assert_refused(
        lapack::getrf(q, &mut c, &mut zeros(q, 2)?, &mut info),
        "getrf<f32>: info has length 2 but must have length 1",
    );
    assert_refused(
        lapack::laswp(q, &mut c, 0..3, &info, Direction::Forwards),
        "laswp<f32>: ipiv has length 2 but the rows end at 3",
    );
    let cholesky = Cholesky::new(q, a.block(..1, ..1)?.lower())?;
    assert_refused(cholesky.solve(q, a.block(..1, ..)?, &mut c), "Cholesky::solve: X is 2x3 but must be 1x3");
    assert_refused(axpy(q, 1.0, a.row(0)?, &mut output), "axpy<f32>: Y has length 6 but must have length 3");
    assert_refused(nrm2(q, &input, &mut output), "nrm2<f32>: result has length 6 but must have length 1");
    assert_eq!(download(q, &output)?, [7.0; 6]);
    Ok(())
}

#[test]
fn the_librarys_own_checks_compare_a_view_with_its_buffer() -> Result<()> {
    let (mut buffer, q) = (upload(queue(), &[7.0f32; 6])?, queue());
    let outcome = scal(q, 2.0, &mut Vector::new(at(&mut buffer, 1), 6));
    assert_eq!(outcome.clone().unwrap_err().status(), Some(-1008), "clblasInsufficientMemVecX");
    assert_refused(outcome, "scal<f32>: X needs 28 bytes (offx=1, incx=1, 6 elements) but the buffer has 24");
    assert_refused(
        scal(q, 2.0, &mut Vector::new(&mut buffer, 0)),
        "scal<f32>: X has no elements; sizes must be at least 1",
    );
    assert_refused(download(q, Vector::new(&buffer, 7)), "download: A needs 28 bytes but the buffer has 24");
    assert_refused(
        overwrite(q, &[1.0; 2], at(&mut buffer, 5)),
        "overwrite: 2 values at offset 5 do not fit a buffer of 6",
    );
    assert_refused(
        upload::<f32>(q, &[]),
        "upload: the buffer would have no elements; sizes must be at least 1",
    );
    overwrite(q, &[1.0], at(&mut buffer, 5))?;
    assert_eq!(download(q, &buffer)?, [7.0, 7.0, 7.0, 7.0, 7.0, 1.0]);
    Ok(())
}

#[test]
fn a_part_lies_within_its_view() -> Result<()> {
    let buffer = zeros::<f32>(queue(), 6)?;
    let (a, x) = (Matrix::row_major(&buffer, 2, 2), Vector::new(&buffer, 3));
    assert_refused(a.block(1..3, ..), "block: rows 1..3 are not among the view's 2");
    assert_refused(a.column(2), "block: columns 2..3 are not among the view's 2");
    assert_refused(x.split_at(4), "slice: elements 0..4 are not among the view's 3");
    assert_refused(x.step_by(0), "step_by: the step is 0");
    assert!(a.row(usize::MAX).is_err());
    Ok(())
}

#[test]
fn a_flag_that_a_routine_lacks_is_not_ignored() -> Result<()> {
    let (input, mut output, q) = (zeros::<Complex32>(queue(), 4)?, zeros(queue(), 4)?, queue());
    let (a, mut c) = (Matrix::row_major(&input, 2, 2), Matrix::row_major(&mut output, 2, 2));
    let conjugated = |name: &str| format!("{name} is conjugated, which this routine does not allow");
    assert_refused(
        symm(q, Side::Left, 1.0, a.lower().adjoint(), a, 0.0, &mut c),
        &conjugated("symm<Complex32>: A"),
    );
    assert_refused(
        hemm(q, Side::Left, 1.0, a.lower(), a.adjoint(), 0.0, &mut c),
        &conjugated("hemm<Complex32>: B"),
    );
    assert_refused(a.adjoint().row(0), &conjugated("row: the matrix"));
    let mut c = c.lower();
    assert_refused(
        syrk(q, 1.0, a.adjoint(), 0.0, &mut c),
        "syrk<Complex32>: clblasConjTrans is for herk and her2k",
    );
    assert_refused(
        her2k(q, 1.0, a, a.adjoint(), 0.0, &mut c),
        "her2k<Complex32>: only one of A and B is conjugated",
    );
    assert_refused(
        herk(q, 1.0, a, 0.0, &mut c.unit_diagonal()),
        "herk<Complex32>: C has a unit diagonal, which this routine does not allow",
    );
    Ok(())
}

/// No size or offset, however wild, gets past the checks or makes the arithmetic panic.
#[test]
fn huge_numbers_fit_no_buffer() -> Result<()> {
    let (input, mut output, q) = (upload(queue(), &[1.0f32; 8])?, upload(queue(), &[7.0f32; 8])?, queue());
    let (small, pair) = (Matrix::column_major(&input, 2, 2), Vector::new(&input, 2));
    for huge in [1 << 31, 1 << 32, 1 << 61, 1 << 62, 1 << 63, usize::MAX - 1, usize::MAX] {
        let (vast, mut info) = (Matrix::column_major(&input, huge, huge), zeros(q, 1)?);
        let far = vast.block(huge - 2.., huge - 2..)?;
        let mut y = Vector::new(&mut output, 2);
        let mut outcomes = vec![
            gemv(q, 1.0, far, pair, 0.0, &mut y),
            gemv(q, 1.0, vast.block(..2, ..2)?, pair, 0.0, &mut y),
            gemv(q, 1.0, Matrix::row_major(at(at(&input, huge), huge), 2, 2), pair, 0.0, &mut y),
            copy(q, vast.diagonal()?.slice(..2)?, &mut y),
            gbmv(q, 1.0, Band::column_major(&input, 2, 2, huge, huge), pair, 0.0, &mut y),
            trmv(q, Band::row_major(&input, 2, 2, huge, 1).upper(), &mut y),
            trmv(q, Triangle::packed_lower(&input, huge), &mut Vector::new(&mut output, huge)),
            kron(q, 1.0, vast, vast, &mut Matrix::row_major(&mut output, usize::MAX, usize::MAX)),
            im2col(q, Convolution::new(huge, [huge; 2], [huge; 2]), &input, &mut output),
            lapack::potrf(q, &mut Matrix::row_major(&mut output, huge, huge).lower(), &mut info),
            download_matrix(q, vast).map(drop),
            download_matrix(q, far).map(drop),
            overwrite(q, &[1.0], at(&mut output, huge)),
            Lu::new(q, vast).map(drop),
            Svd::new(q, far).map(drop),
        ];
        let shared = Batch::new(small, 0, huge)?;
        let mut many = Batch::new(Matrix::column_major(&mut output, 2, 2), huge, huge)?;
        outcomes.push(gemm_batched(q, 1.0, shared, shared, 0.0, &mut many));
        let (near, offsets) = (List::new(small, &[0])?, [huge]);
        let mut listed = List::new(Matrix::column_major(at(&mut output, 1), 2, 2), &offsets)?;
        outcomes.push(gemm_listed(q, &[1.0], near, near, &[0.0], &mut listed));
        assert_eq!(outcomes.iter().position(Result::is_ok), None, "this call took {huge}");
    }
    assert!(zeros::<f32>(q, 1 << 61).is_err() && zeros::<f32>(q, usize::MAX).is_err());
    assert_eq!(download(q, &output)?, [7.0; 8]);
    Ok(())
}
