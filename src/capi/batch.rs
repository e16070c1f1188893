//! A batch whose scalars and offsets are in arrays on the host.

use super::argument::Element;
use crate::blas::batch::check_count;
use crate::blas::status::{clblasInvalidValue, refuse};
use crate::error::Result;
use crate::model::Scalar;
use crate::ops::BatchEntry;

/// With the name of its parameter.
type HostArray<T> = (&'static str, *const T);

/// `scalars` are the alphas and perhaps the betas, which otherwise are 1.
///
/// # Safety
/// Each array is null, or has `count` elements for as long as the result is in use.
#[inline(always)]
pub unsafe fn batch_entries<T: Element, const SCALARS: usize, const OPERANDS: usize>(
    count: usize,
    scalars: [HostArray<T>; SCALARS],
    offsets: [HostArray<usize>; OPERANDS],
) -> Result<impl ExactSizeIterator<Item = BatchEntry>> {
    check_count(count)?;
    scalars.iter().try_for_each(check_present)?;
    offsets.iter().try_for_each(check_present)?;
    // SAFETY: the caller's promise. Alignment is not assumed: `cl_double2` wants 16 bytes, but arrays of
    // C99's complex numbers, which callers pass for it, have 8.
    Ok((0..count).map(move |item| unsafe {
        let scalar = |(_, array): &HostArray<T>| array.add(item).read_unaligned().scalar();
        let offset = |(_, array): &HostArray<usize>| array.add(item).read_unaligned();
        let [alpha, beta] = [0, 1].map(|which| scalars.get(which).map_or(Scalar::ONE, scalar));
        BatchEntry { alpha, beta, offsets: [0, 1, 2].map(|which| offsets.get(which).map_or(0, offset)) }
    }))
}

fn check_present<T>((name, array): &HostArray<T>) -> Result<()> {
    if array.is_null() {
        refuse!(clblasInvalidValue, "{name} is NULL");
    }
    Ok(())
}
