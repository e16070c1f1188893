//! The host's copy of a buffer, in any precision, read and written as complex doubles.

use std::ops::Range;

use clBLAS::model::Precision;
use half::f16;
use num_complex::Complex64;

/// Anything that holds a buffer's elements.
pub trait Elements: Sync {
    fn get(&self, index: usize) -> Complex64;

    /// Appends the elements with these indices.
    fn get_run(&self, indices: Range<usize>, values: &mut Vec<Complex64>) {
        values.extend(indices.map(|index| self.get(index)));
    }
}

/// An array may be shorter than the buffer that it stands for, and then repeats. That spares the
/// host the gigabytes of a benchmark.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub precision: Precision,
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn filled(precision: Precision, length: usize, value: Complex64) -> Self {
        let mut one = Self { precision, bytes: vec![0; precision.element_bytes()] };
        one.set(0, value);
        Self { precision, bytes: one.bytes.repeat(length) }
    }

    /// Where an element lies in `bytes`.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        let size = self.precision.element_bytes();
        let start = index * size;
        let start = if start < self.bytes.len() { start } else { start % self.bytes.len() };
        start..start + size
    }

    /// Overwrites the elements from `start` on with some of another array's. Neither may repeat there.
    pub fn copy_run(&mut self, start: usize, source: &Self, indices: Range<usize>) {
        let size = self.precision.element_bytes();
        let bytes = &source.bytes[indices.start * size..indices.end * size];
        self.bytes[start * size..][..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: Complex64) {
        let span = self.span(index);
        let place = &mut self.bytes[span];
        let singles = || [value.re as f32, value.im as f32].map(f32::to_ne_bytes);
        match self.precision {
            Precision::Half => place.copy_from_slice(&f16::from_f64(value.re).to_ne_bytes()),
            Precision::Single => place.copy_from_slice(&singles()[0]),
            Precision::ComplexSingle => place.copy_from_slice(singles().as_flattened()),
            Precision::Double => place.copy_from_slice(&value.re.to_ne_bytes()),
            Precision::ComplexDouble => {
                place.copy_from_slice([value.re, value.im].map(f64::to_ne_bytes).as_flattened())
            }
        }
    }
}

#[inline(always)]
fn decode(precision: Precision, bytes: &[u8]) -> Complex64 {
    let single = |part: usize| f64::from(f32::from_ne_bytes(bytes.as_chunks().0[part]));
    let double = |part: usize| f64::from_ne_bytes(bytes.as_chunks().0[part]);
    match precision {
        Precision::Half => f16::from_ne_bytes(bytes.as_chunks().0[0]).to_f64().into(),
        Precision::Single => single(0).into(),
        Precision::Double => double(0).into(),
        Precision::ComplexSingle => Complex64::new(single(0), single(1)),
        Precision::ComplexDouble => Complex64::new(double(0), double(1)),
    }
}

impl Elements for Array {
    fn get(&self, index: usize) -> Complex64 {
        decode(self.precision, &self.bytes[self.span(index)])
    }

    fn get_run(&self, indices: Range<usize>, values: &mut Vec<Complex64>) {
        let size = self.precision.element_bytes();
        match self.bytes.get(indices.start * size..indices.end * size) {
            Some(bytes) => values.extend(bytes.chunks_exact(size).map(|bytes| decode(self.precision, bytes))),
            None => values.extend(indices.map(|index| self.get(index))),
        }
    }
}

/// The nearest value that `precision` can hold.
pub fn rounded(value: Complex64, precision: Precision) -> Complex64 {
    Array::filled(precision, 1, value).get(0)
}

/// The limits of the numbers that a precision computes with.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most that one operation can be off by, relative to its result.
    pub roundoff: f64,
    pub largest: f64,
    pub least_normal: f64,
}

impl Limits {
    pub fn of(precision: Precision) -> Self {
        let [epsilon, largest, least_normal] = if precision.is_double() {
            [f64::EPSILON, f64::MAX, f64::MIN_POSITIVE]
        } else {
            [f32::EPSILON, f32::MAX, f32::MIN_POSITIVE].map(f64::from)
        };
        Self { roundoff: epsilon / 2.0, largest, least_normal }
    }
}
