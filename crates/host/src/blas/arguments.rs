//! The arguments of the Fortran and CBLAS interfaces: reading a call from them, and writing one.

use clblas_host_common::call::{Block, Call, Factor, Scalar, Transpose};
use clblas_host_common::routine::{Family, Routine};

use crate::words::{Arguments, Integers, fetch, fetch_real};

/// How a function of the host BLAS takes its arguments.
#[derive(Clone, Copy)]
pub struct Interface {
    pub is_cblas: bool,
    pub integers: Integers,
}

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Side,
    Uplo,
    TransA,
    TransB,
    Diag,
    M,
    N,
    K,
    Alpha,
    Beta,
    A,
    Lda,
    B,
    Ldb,
    C,
    Ldc,
}
use Parameter::*;

const ROW_MAJOR: usize = 101;
const COLUMN_MAJOR: usize = 102;

impl Parameter {
    fn list(family: Family) -> &'static [Self] {
        match family {
            Family::Gemm => &[TransA, TransB, M, N, K, Alpha, A, Lda, B, Ldb, Beta, C, Ldc],
            Family::Symm | Family::Hemm => &[Side, Uplo, M, N, Alpha, A, Lda, B, Ldb, Beta, C, Ldc],
            Family::Syrk | Family::Herk => &[Uplo, TransA, N, K, Alpha, A, Lda, Beta, C, Ldc],
            Family::Syr2k | Family::Her2k => &[Uplo, TransA, N, K, Alpha, A, Lda, B, Ldb, Beta, C, Ldc],
            Family::Trmm | Family::Trsm => &[Side, Uplo, TransA, Diag, M, N, Alpha, A, Lda, C, Ldc],
        }
    }

    /// A flag's letters in Fortran, and the number of the first in CBLAS.
    fn spellings(self) -> (&'static [u8], usize) {
        match self {
            Side => (b"LR", 141),
            Uplo => (b"UL", 121),
            Diag => (b"NU", 131),
            _ => (b"NTC", 111),
        }
    }

    /// Of a scalar.
    fn is_complex(self, Routine { family, precision }: Routine) -> bool {
        precision.is_complex() && !matches!((family, self), (Family::Herk, _) | (Family::Her2k, Beta))
    }
}

impl Interface {
    /// # Safety
    /// In Fortran, `word` is null or points to an integer.
    unsafe fn size(self, word: usize) -> Option<usize> {
        let value = match (self.is_cblas, self.integers.are_long) {
            (true, true) => word as i64,
            (true, false) => (word as i32).into(),
            // SAFETY: the caller's promise.
            (false, _) => unsafe { self.integers.fetch(word) }?,
        };
        value.try_into().ok()
    }

    /// The call's smallest and largest size. It is all that a small call waits for.
    ///
    /// # Safety
    /// `arguments` are a program's, for this family and interface.
    #[inline]
    pub unsafe fn size_limits(self, family: Family, arguments: &Arguments) -> Option<(usize, usize)> {
        let words = Parameter::list(family).iter().zip(&arguments.words[usize::from(self.is_cblas)..]);
        let mut sizes = words.take(6).filter(|(parameter, _)| matches!(parameter, M | N | K));
        sizes.try_fold((usize::MAX, 0), |(smallest, largest), (_, &word)| {
            // SAFETY: the caller's promise.
            let size = unsafe { self.size(word) }?;
            Some((size.min(smallest), size.max(largest)))
        })
    }

    /// `None` if an argument is bad.
    ///
    /// # Safety
    /// As for [`Self::size_limits`].
    pub unsafe fn read(self, routine: Routine, arguments: &Arguments) -> Option<Call> {
        let (mut words, mut reals) = (arguments.words.into_iter(), arguments.reals.iter());
        let order = if self.is_cblas { words.next()? as u32 as usize } else { COLUMN_MAJOR };
        let (mut values, mut scalars) = ([0; Ldc as usize + 1], [Scalar::ZERO; 2]);
        let is_double = routine.precision.is_double();
        for &parameter in Parameter::list(routine.family) {
            let value = &mut values[parameter as usize];
            // SAFETY: the caller's promise.
            unsafe {
                match parameter {
                    Side | Uplo | TransA | TransB | Diag => *value = self.flag(parameter, words.next()?)?,
                    M | N | K | Lda | Ldb | Ldc => *value = self.size(words.next()?)?,
                    A | B | C => *value = words.next()?,
                    Alpha | Beta => {
                        let is_complex = parameter.is_complex(routine);
                        scalars[usize::from(parameter == Beta)] = if self.is_cblas && !is_complex {
                            scalar(std::ptr::from_ref(reals.next()?).expose_provenance(), is_double, false)?
                        } else {
                            scalar(words.next()?, is_double, is_complex)?
                        }
                    }
                }
            }
        }
        [ROW_MAJOR, COLUMN_MAJOR].contains(&order).then_some(())?;
        assemble(routine, order == ROW_MAJOR, |parameter| values[parameter as usize], scalars)
    }

    /// # Safety
    /// In Fortran, `word` is null or points to a letter.
    unsafe fn flag(self, parameter: Parameter, word: usize) -> Option<usize> {
        let (letters, first) = parameter.spellings();
        if self.is_cblas {
            return (word as u32 as usize).checked_sub(first).filter(|&choice| choice < letters.len());
        }
        // SAFETY: the caller's promise.
        let given = unsafe { fetch::<u8>(word) }?.to_ascii_uppercase();
        letters.iter().position(|&letter| letter == given)
    }

    /// Gives `use_them` the arguments that make `call`.
    pub fn write(self, call: &Call, use_them: impl FnOnce(&Arguments)) {
        let mut arguments = Arguments::of_ones();
        let mut referents = [[0_u64; 2]; Ldc as usize + 1];
        let (mut words, mut reals) = (arguments.words.iter_mut(), arguments.reals.iter_mut());
        let mut push = |value| words.next().map(|word| *word = value);
        if self.is_cblas {
            push(COLUMN_MAJOR);
        }
        for (&parameter, referent) in Parameter::list(call.routine.family).iter().zip(&mut referents) {
            let value = value_of(call, parameter);
            let mut refer_to = |bits| {
                *referent = bits;
                referent.as_ptr().expose_provenance()
            };
            let (letters, first) = parameter.spellings();
            match parameter {
                Side | Uplo | TransA | TransB | Diag if self.is_cblas => push(first + value),
                Side | Uplo | TransA | TransB | Diag => push(refer_to([letters[value].into(), 0])),
                // A short integer is the first half of a long one.
                M | N | K | Lda | Ldb | Ldc if !self.is_cblas => push(refer_to([value as u64, 0])),
                M | N | K | Lda | Ldb | Ldc | A | B | C => push(value),
                Alpha | Beta => {
                    let bits = bits_of(if parameter == Alpha { call.alpha } else { call.beta }, call.routine);
                    if self.is_cblas && !parameter.is_complex(call.routine) {
                        reals.next().map(|real| *real = f64::from_bits(bits[0]))
                    } else {
                        push(refer_to(bits))
                    }
                }
            };
        }
        use_them(&arguments);
    }
}

/// Makes a call of the values, if they are consistent. A row-major call becomes its transpose.
fn assemble(
    routine: Routine,
    is_row_major: bool,
    value: impl Fn(Parameter) -> usize,
    [alpha, beta]: [Scalar; 2],
) -> Option<Call> {
    let Routine { family, precision } = routine;
    let transpose = |parameter| match value(parameter) {
        0 => Transpose::None,
        2 if precision.is_complex() => Transpose::Conjugate,
        _ => Transpose::Plain,
    };
    let block = |address, ld, (rows, columns): (usize, usize)| {
        let (rows, columns) = if is_row_major { (columns, rows) } else { (rows, columns) };
        let (address, ld, element_bytes) = (value(address), value(ld), precision.bytes());
        let bytes = ld.checked_mul(columns)?.checked_mul(element_bytes)?;
        let is_there = rows == 0 || columns == 0 || (address != 0 && address.checked_add(bytes).is_some());
        (is_there && ld >= rows.max(1)).then_some(Block { address, rows, columns, ld, element_bytes })
    };
    let factor = |address, ld, transpose, (rows, columns)| {
        let shape = if transpose == Transpose::None { (rows, columns) } else { (columns, rows) };
        Some(Factor { stored: block(address, ld, shape)?, transpose })
    };
    let (n, k, on_right) = (value(N), value(K), value(Side) == 1);
    let m = if family.is_rank_update() { n } else { value(M) };
    let order = if on_right { n } else { m };
    let (a_shape, b_shape) = match family {
        Family::Gemm => ((m, k), Some((k, n))),
        Family::Symm | Family::Hemm => ((order, order), Some((m, n))),
        Family::Syrk | Family::Herk => ((n, k), None),
        Family::Syr2k | Family::Her2k => ((n, k), Some((n, k))),
        Family::Trmm | Family::Trsm => ((order, order), None),
    };
    let a = factor(A, Lda, transpose(TransA), a_shape)?;
    let b = match b_shape {
        Some(shape) => {
            Some(factor(B, Ldb, transpose(if family.is_rank_update() { TransA } else { TransB }), shape)?)
        }
        None => None,
    };
    if family.is_rank_update() && a.is_transposed() && a.transpose != family.mirror() {
        return None;
    }
    let (lower, unit_diagonal) = ((value(Uplo) == 1) != is_row_major, value(Diag) == 1);
    let call = Call { routine, on_right, lower, unit_diagonal, alpha, beta, a, b, c: block(C, Ldc, (m, n))? };
    Some(match family {
        _ if !is_row_major => call,
        Family::Gemm => Call { a: b?, b: Some(a), ..call },
        Family::Symm | Family::Hemm | Family::Trmm | Family::Trsm => Call { on_right: !on_right, ..call },
        Family::Syrk | Family::Herk | Family::Syr2k | Family::Her2k => Call {
            alpha: if family == Family::Her2k { alpha.conj() } else { alpha },
            a: a.mirrored(family.mirror()),
            b: b.map(|b| b.mirrored(family.mirror())),
            ..call
        },
    })
}

/// Of any parameter but a scalar. A flag's value is the place of its letter.
fn value_of(call: &Call, parameter: Parameter) -> usize {
    let b = call.b.unwrap_or(call.a);
    match parameter {
        Side => call.on_right.into(),
        Uplo => call.lower.into(),
        TransA => call.a.transpose as usize,
        TransB => b.transpose as usize,
        Diag => call.unit_diagonal.into(),
        M => call.c.rows,
        N => call.c.columns,
        K => call.depth(),
        A => call.a.stored.address,
        Lda => call.a.stored.ld,
        B => b.stored.address,
        Ldb => b.stored.ld,
        C => call.c.address,
        Ldc => call.c.ld,
        Alpha | Beta => 0,
    }
}

fn bits_of(scalar: Scalar, routine: Routine) -> [u64; 2] {
    let parts = [scalar.re, scalar.im];
    let [re, im] = parts.map(|part| u64::from((part as f32).to_bits()));
    if routine.precision.is_double() { parts.map(f64::to_bits) } else { [re | im << 32, 0] }
}

/// # Safety
/// `address` is null or that of such a scalar.
unsafe fn scalar(address: usize, is_double: bool, is_complex: bool) -> Option<Scalar> {
    // SAFETY: the caller's promise.
    let part =
        |index: usize| unsafe { fetch_real(address + index * if is_double { 8 } else { 4 }, is_double) };
    Some(Scalar::new(part(0)?, if is_complex { part(1)? } else { 0.0 }))
}
