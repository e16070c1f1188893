use clblas::num_complex::{Complex64, c64};
use clblas::{Band, FullPrecision, Origin, Packed, Real, Result, Triangle, at};

use crate::host::Host;
use crate::rig::{Converted, Rig, Sample, Stored, half, queue, unit};

/// A band matrix, laid out by the formulas of BLAS.
struct StoredBand<T> {
    stored: Stored<T>,
    shape: [usize; 2],
    widths: [usize; 2],
    ld: usize,
    is_row_major: bool,
}

impl<T: Sample> StoredBand<T> {
    fn new(rig: &mut Rig<T>, a: &Host) -> Self {
        let (widths @ [below, above], is_row_major) = ([(); 2].map(|()| rig.random.usize(0..4)), rig.coin());
        let ld = below + above + rig.random.usize(1..3);
        let mut elements = vec![c64(555, 0); ld * if is_row_major { a.rows } else { a.columns }];
        for (i, j) in (0..a.rows).flat_map(|i| (0..a.columns).map(move |j| (i, j))) {
            if i <= j + below && j <= i + above {
                elements[if is_row_major { i * ld + below + j - i } else { j * ld + above + i - j }] =
                    a[(i, j)];
            }
        }
        Self { stored: rig.array(&elements), shape: [a.rows, a.columns], widths, ld, is_row_major }
    }

    fn view(&self) -> Band<&T> {
        let (origin, [m, n], [below, above]) =
            (at(&self.stored.buffer, self.stored.place.offset), self.shape, self.widths);
        let new = if self.is_row_major { Band::row_major } else { Band::column_major };
        new(origin, m, n, below, above).padded_to(self.ld)
    }

    fn cut(&self, a: &Host) -> Host {
        a.band(self.widths[0], self.widths[1])
    }
}

/// How a triangle is packed.
#[derive(Clone, Copy)]
struct Packing {
    order: usize,
    is_lower: bool,
    is_row_major: bool,
}

impl Packing {
    fn elements(self, a: &Host) -> Vec<Complex64> {
        let places = (0..self.order).flat_map(|line| (0..self.order).map(move |at| (line, at)));
        let places = places.map(|(line, at)| if self.is_row_major { (line, at) } else { (at, line) });
        places.filter(|&(i, j)| i == j || (i > j) == self.is_lower).map(|place| a[place]).collect()
    }

    fn view<R>(self, origin: Origin<R>) -> Triangle<R, Packed> {
        let new =
            if self.is_lower == self.is_row_major { Triangle::packed_upper } else { Triangle::packed_lower };
        if self.is_row_major { new(origin, self.order).t() } else { new(origin, self.order) }
    }
}

/// Runs `$body` with a triangle of `$a` as a `$view` in each storage. `$host` is what that storage keeps of `$a`.
macro_rules! in_each_storage {
    ($rig:ident, $a:ident, $is_lower:ident, |$view:ident, $host:ident| $body:block) => {{
        let (dense, band) = ($rig.factor(&$a), StoredBand::new($rig, &$a));
        let packing = Packing { order: $a.rows, is_lower: $is_lower, is_row_major: $rig.coin() };
        let packed = $rig.array::<T>(&packing.elements(&$a));
        let ($view, $host) = (half(dense.matrix(), $is_lower), $a.clone());
        $body
        let ($view, $host) = (if $is_lower { band.view().lower() } else { band.view().upper() }, band.cut(&$a));
        $body
        let ($view, $host) = (packing.view(at(&packed.buffer, packed.place.offset)), $a.clone());
        $body
    }};
}

pub fn gemv<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], alpha, beta) = (rig.sizes(), rig.number(), rig.number());
    let (a, x, y) = (rig.matrix(m, n), rig.matrix(n, 1), rig.matrix(m, 1));
    let (matrix, input, mut output) = (rig.factor(&a), rig.store(&x), rig.store(&y));
    clblas::gemv(
        queue(),
        T::of(alpha),
        matrix.matrix(),
        input.vector(),
        T::of(beta),
        &mut output.vector_mut(),
    )?;
    output.assert_is(alpha * &a * &x + beta * &y);
    Ok(())
}

pub fn gbmv<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], alpha, beta) = (rig.sizes(), rig.number(), rig.number());
    let a = rig.matrix(m, n);
    let band = StoredBand::new(rig, &a);
    let (view, a) = (band.view(), band.cut(&a));
    for (view, a) in
        [(view.t(), a.t()), (view.adjoint(), a.adjoint()), (view.adjoint().t(), a.conjugate()), (view, a)]
    {
        let (x, y) = (rig.matrix(a.columns, 1), rig.matrix(a.rows, 1));
        let (input, mut output) = (rig.store(&x), rig.store(&y));
        clblas::gbmv(queue(), T::of(alpha), view, input.vector(), T::of(beta), &mut output.vector_mut())?;
        output.assert_is(alpha * &a * &x + beta * &y);
    }
    Ok(())
}

macro_rules! hermitian_product {
    ($rig:ident, $routine:path) => {{
        let ([n], is_lower, alpha, beta) = ($rig.sizes(), $rig.coin(), $rig.number(), $rig.number());
        let (a, x, y) = ($rig.matrix(n, n), $rig.matrix(n, 1), $rig.matrix(n, 1));
        in_each_storage!($rig, a, is_lower, |view, kept| {
            let (input, mut output) = ($rig.store(&x), $rig.store(&y));
            $routine(queue(), T::of(alpha), view, input.vector(), T::of(beta), &mut output.vector_mut())?;
            output.assert_is(alpha * &kept.hermitian(is_lower) * &x + beta * &y);
        });
        Ok(())
    }};
}

pub fn symv<T: Sample + Real>(rig: &mut Rig<T>) -> Result<()> {
    hermitian_product!(rig, clblas::symv)
}

pub fn hemv<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    hermitian_product!(rig, clblas::hemv)
}

pub fn trmv<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([n], is_lower, is_unit) = (rig.sizes(), rig.coin(), rig.coin());
    let (a, x) = (rig.matrix(n, n), rig.matrix(n, 1));
    in_each_storage!(rig, a, is_lower, |view, kept| {
        let (view, a) = (unit(view, is_unit), kept.triangle(is_lower).with_unit_diagonal(is_unit));
        for (view, a) in [(view.t(), a.t()), (view.adjoint(), a.adjoint()), (view, a)] {
            let mut output = rig.store(&x);
            clblas::trmv(queue(), view, &mut output.vector_mut())?;
            output.assert_is(a * &x);
        }
    });
    Ok(())
}

pub fn trsv<T: Sample + FullPrecision>(rig: &mut Rig<T>) -> Result<()> {
    let ([n], is_lower, is_unit) = (rig.sizes(), rig.coin(), rig.coin());
    let (a, x) = (rig.dominant(n, n), rig.matrix(n, 1));
    in_each_storage!(rig, a, is_lower, |view, kept| {
        let (view, a) = (unit(view, is_unit), kept.triangle(is_lower).with_unit_diagonal(is_unit));
        for (view, a) in [(view.t(), a.t()), (view.adjoint(), a.adjoint()), (view, a)] {
            let mut output = rig.store(&(a * &x));
            clblas::trsv(queue(), view, &mut output.vector_mut())?;
            output.read().assert_near(&x, rig.tolerance());
        }
    });
    Ok(())
}

pub fn ger<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    let ([m, n], alpha) = (rig.sizes(), rig.number());
    let (a, x, y) = (rig.matrix(m, n), rig.matrix(m, 1), rig.matrix(n, 1));
    let (mut plain, mut conjugated, left, right) =
        (rig.store(&a), rig.store(&a), rig.store(&x), rig.store(&y));
    clblas::ger(queue(), T::of(alpha), left.vector(), right.vector(), &mut plain.matrix_mut())?;
    plain.assert_is(alpha * &x * &y.t() + a.clone());
    clblas::gerc(queue(), T::of(alpha), left.vector(), right.vector(), &mut conjugated.matrix_mut())?;
    conjugated.assert_is(alpha * &x * &y.adjoint() + a);
    Ok(())
}

macro_rules! hermitian_updates {
    ($rig:ident, $rank1:path, $rank2:path) => {{
        let ([n], is_lower, alpha, real) = ($rig.sizes(), $rig.coin(), $rig.number(), c64(-2, 0));
        let (a, x, y) = ($rig.matrix(n, n), $rig.matrix(n, 1), $rig.matrix(n, 1));
        let packing = Packing { order: n, is_lower, is_row_major: $rig.coin() };
        let (mut dense, mut packed) = ($rig.store(&a), $rig.array::<T>(&packing.elements(&a)));
        let (left, right, offset) = ($rig.store(&x), $rig.store(&y), packed.place.offset);

        let mut triangle = half(dense.matrix_mut(), is_lower);
        $rank1(queue(), T::Real::of(real), left.vector(), &mut triangle)?;
        $rank2(queue(), T::of(alpha), left.vector(), right.vector(), &mut triangle)?;
        let mut triangle = packing.view(at(&mut packed.buffer, offset));
        $rank1(queue(), T::Real::of(real), left.vector(), &mut triangle)?;
        $rank2(queue(), T::of(alpha), left.vector(), right.vector(), &mut triangle)?;

        let cross = alpha * &x * &y.adjoint();
        let sum = a.hermitian(is_lower) + real * &x * &x.adjoint() + cross.adjoint() + cross;
        dense.assert_is(a.with_triangle(is_lower, &sum));
        packed.assert_is(Host::column(&packing.elements(&sum)));
        Ok(())
    }};
}

pub fn syr<T: Sample + Real>(rig: &mut Rig<T>) -> Result<()> {
    hermitian_updates!(rig, clblas::syr, clblas::syr2)
}

pub fn her<T: Sample>(rig: &mut Rig<T>) -> Result<()> {
    hermitian_updates!(rig, clblas::her, clblas::her2)
}
