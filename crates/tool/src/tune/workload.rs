//! The calls that time a kernel, and those that test it.

use clBLAS::kernel::Kernel;
use clBLAS::model::Style;

use crate::call::{Call, Family, Transpose};
use crate::kernels::Variant;
use crate::verify::{Reach, cases};

/// A routine, whether its A is transposed, and its sizes on the fastest device.
type Load = (Family, bool, &'static [usize]);

/// Calls whose time is mostly the kernel's, at the sizes for which the library picks it.
fn loads(kernel: Kernel, style: Style) -> &'static [Load] {
    use Family::*;
    const LONG: &[usize] = &[1 << 25];
    const SQUARE: &[usize] = &[8192, 8192];
    match (kernel, style) {
        (Kernel::Map, _) => &[(Axpy, false, LONG)],
        (Kernel::Rotm, _) => &[(Rotm, false, LONG)],
        (Kernel::Dot, _) => &[(Dot, false, LONG)],
        (Kernel::Sum, _) => &[(Asum, false, LONG)],
        (Kernel::Norm, _) => &[(Nrm2, false, LONG)],
        (Kernel::Largest, _) => &[(Iamax, false, LONG)],
        (Kernel::Matvec, _) => &[(Gemv, false, SQUARE), (Gemv, false, &[2000, 2000])],
        (Kernel::MatvecShort, _) => &[(Gemv, false, &[200, 1 << 17]), (Gemv, false, &[16, 1 << 20])],
        (Kernel::MatvecTransposed, _) => &[(Gemv, true, SQUARE), (Gemv, true, &[2000, 2000])],
        (Kernel::MatvecShortTransposed, _) => &[(Gemv, true, &[16, 1 << 20]), (Gemv, true, &[100, 1 << 17])],
        (Kernel::MatvecSymmetric, _) => &[(Symv, false, &[8192]), (Symv, false, &[2000])],
        (Kernel::RankUpdate, _) => &[(Ger, false, SQUARE), (Syr2, false, &[4000])],
        (Kernel::RankUpdateShort, _) => &[(Ger, false, &[100, 1 << 17]), (Ger, false, &[16, 1 << 18])],
        (Kernel::Trsv, _) => &[(Trsv, false, &[8192]), (Trsv, true, &[2000])],
        (Kernel::Trsm, _) => &[(Trsm, false, &[4096, 4096]), (Trsm, true, &[500, 1000])],
        (Kernel::CopyMatrix, _) => &[(Omatcopy, true, SQUARE), (Omatcopy, false, &[4000, 4000])],
        (Kernel::Kronecker, _) => &[(Kron, false, &[32, 32, 256, 256]), (Kron, false, &[2048, 2048, 2, 2])],
        (Kernel::Direct, Style::Gpu) => &[(Symm, false, &[256, 256]), (Symm, false, &[500, 100])],
        (Kernel::Direct, Style::Cpu) => &[(Gemm, false, &[256, 256, 256]), (Gemm, false, &[4096, 16, 4096])],
        (Kernel::DirectSmall, _) => &[(Gemm, false, &[192, 192, 192]), (Gemm, true, &[60, 60, 60])],
        (Kernel::DirectMedium, _) => &[(Gemm, false, &[512, 512, 512]), (Gemm, true, &[400, 400, 400])],
        (Kernel::DirectLarge, _) => &[(Gemm, false, &[1024, 1024, 1024]), (Gemm, true, &[64, 64, 1 << 18])],
        (Kernel::DirectTall, _) => &[(Gemm, false, &[4096, 16, 4096]), (Gemm, true, &[4000, 12, 4000])],
        (Kernel::DirectWide, Style::Gpu) => {
            &[(Gemm, false, &[16, 4096, 4096]), (Gemm, true, &[8, 3200, 3200])]
        }
        (Kernel::DirectWide, Style::Cpu) => &[(Gemm, false, &[2, 4096, 4096])],
        _ if kernel.is_packed() => &[(Gemm, false, &[4096, 4096, 4096]), (Gemm, true, &[3000, 3000, 1000])],
        _ => &[],
    }
}

fn routines(family: Family, variant: Variant) -> impl Iterator<Item = Call> {
    Call::of_every_function()
        .filter(move |call| call.family() == family && call.precision() == variant.precision)
}

/// For each call to be timed, its sizes from the smallest up. Slower devices stop earlier.
pub fn ladders(variant: Variant, style: Style) -> Vec<Vec<Call>> {
    const LEAST_CUT: usize = 256;
    const PADDING: usize = 32;
    let ladder = |&(family, is_transposed, sizes): &Load| {
        let mut call = routines(family, variant).next()?;
        if is_transposed {
            call.trans_a = Transpose::Yes;
        }
        // Without padding, a straight copy would be that of a vector.
        if family == Family::Omatcopy && !is_transposed {
            call.placements.entry('a').or_default().leading_dimension = Some(sizes[0] + PADDING);
        }
        let mut rungs: Vec<Vec<_>> = (0..5)
            .rev()
            .map(|halvings| sizes.iter().map(|&size| (size >> halvings).max(size.min(LEAST_CUT))).collect())
            .collect();
        rungs.dedup();
        Some(rungs.iter().map(|sizes| call.clone().with_sizes(sizes)).collect())
    };
    loads(variant.kernel, style).iter().filter_map(ladder).collect()
}

/// What `clblas verify` would try, up to medium sizes, on the routines that use the kernel.
pub fn tests(variant: Variant, style: Style) -> Vec<Call> {
    use Family::*;
    let mut families: Vec<_> = loads(variant.kernel, style).iter().map(|load| load.0).collect();
    families.extend(match variant.kernel {
        Kernel::Map => &[Swap, Scal, Copy, Axpby, Rot][..],
        Kernel::Matvec | Kernel::MatvecShort | Kernel::MatvecTransposed => &[Trmv],
        Kernel::RankUpdate | Kernel::RankUpdateShort => &[Syr],
        kernel if kernel.engine().is_some() => &[Syrk, Trmm],
        _ => &[],
    });
    families.dedup();
    let routines = families.into_iter().flat_map(|family| routines(family, variant));
    routines.flat_map(|routine| cases(&routine, Reach::Medium, 1)).collect()
}
