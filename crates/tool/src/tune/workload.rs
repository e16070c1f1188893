//! The calls that time a kernel, and those that test it.

use clBLAS::model::Style;

use crate::call::{Call, Family, Parameter, Transpose};
use crate::kernels::Variant;
use crate::verify::{Reach, cases};

/// A routine, whether its A is transposed, and its sizes on the fastest device. One more is a batch's count.
type Load = (Family, bool, &'static [usize]);

struct Workload {
    kernel: &'static str,
    /// `None` for both.
    style: Option<Style>,
    /// Calls whose time is mostly the kernel's, at the sizes for which the library picks it.
    timed: &'static [Load],
    /// Other routines that use the kernel.
    tested: &'static [Family],
}

const fn of(kernel: &'static str, timed: &'static [Load], tested: &'static [Family]) -> Workload {
    Workload { kernel, style: None, timed, tested }
}

impl Workload {
    const fn only(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
    }
}

/// Most urgent first: large products, then matrix-vector ones, and last the kernels that few programs wait for.
#[rustfmt::skip]
const TIERS: &[&[Workload]] = {
    use Family::*;
    const LONG: &[usize] = &[1 << 25];
    const SQUARE: &[usize] = &[8192, 8192];
    const LARGE: &[Load] = &[(Gemm, false, &[4096, 4096, 4096]), (Gemm, true, &[3000, 3000, 1000])];
    const PRODUCTS: &[Family] = &[Syrk, Trmm];
    const REFLECTIONS: &[Family] = &[Orgqr, Ormqr];
    &[
        &[of("vector", LARGE, PRODUCTS), of("portable", LARGE, PRODUCTS), of("residues_dots", LARGE, PRODUCTS)],
        &[
            of("matvec", &[(Gemv, false, SQUARE), (Gemv, false, &[2000, 2000])], &[Trmv]),
            of("matvec_transposed", &[(Gemv, true, SQUARE), (Gemv, true, &[2000, 2000])], &[Trmv]),
        ],
        &[
            of("direct", &[(Symm, false, &[256, 256]), (Symm, false, &[500, 100])], PRODUCTS).only(Style::Gpu),
            of("direct", &[(Gemm, false, &[256, 256, 256]), (Gemm, false, &[4096, 16, 4096])], PRODUCTS),
            of("direct_small", &[(Gemm, false, &[192, 192, 192]), (Gemm, true, &[60, 60, 60])], PRODUCTS),
            of("direct_medium", &[(Gemm, false, &[512, 512, 512]), (Gemm, true, &[400, 400, 400])], PRODUCTS),
            of("direct_large", &[(Gemm, false, &[1024, 1024, 1024]), (Gemm, true, &[64, 64, 1 << 18])], PRODUCTS),
            of("direct_tall", &[(Gemm, false, &[4096, 16, 4096]), (Gemm, true, &[4000, 12, 4000])], PRODUCTS),
            of("direct_wide", &[(Gemm, false, &[16, 4096, 4096]), (Gemm, true, &[8, 3200, 3200])], PRODUCTS),
        ],
        &[
            of("map", &[(Axpy, false, LONG)], &[Swap, Scal, Copy, Axpby, Rot]),
            of("rotm", &[(Rotm, false, LONG)], &[]),
            of("dot", &[(Dot, false, LONG)], &[]),
            of("nrm2", &[(Nrm2, false, LONG)], &[]),
            of("matvec_short", &[(Gemv, false, &[200, 1 << 17]), (Gemv, false, &[16, 1 << 20])], &[Trmv]),
            of("matvec_short_transposed", &[(Gemv, true, &[16, 1 << 20]), (Gemv, true, &[100, 1 << 17])], &[]),
            of("matvec_symmetric", &[(Symv, false, &[8192]), (Symv, false, &[2000])], &[]),
            of("rank_update", &[(Ger, false, SQUARE), (Syr2, false, &[4000])], &[Syr]),
            of("rank_update_short", &[(Ger, false, &[100, 1 << 17]), (Ger, false, &[16, 1 << 18])], &[Syr]),
            of("trsv", &[(Trsv, false, &[8192]), (Trsv, true, &[2000])], &[]),
            of("trsm", &[(Trsm, false, &[4096, 4096]), (Trsm, true, &[500, 1000])], &[]),
            of("trsm_narrow", &[(Trsm, false, &[2000, 100]), (Trsm, true, &[384, 500])], &[]),
        ],
        &[
            of("asum", &[(Asum, false, LONG)], &[Sum]),
            of("iamax", &[(Iamax, false, LONG)], &[Iamin, Imax]),
            of("hadamard", &[(Had, false, LONG)], &[]),
            of("copy_matrix", &[(Omatcopy, true, SQUARE), (Omatcopy, false, &[4000, 4000])], &[]),
            of("kronecker", &[(Kron, false, &[32, 32, 256, 256]), (Kron, false, &[2048, 2048, 2, 2])], &[]),
            of("qr_tile", &[(Geqrf, false, &[1 << 18, 32]), (Geqrf, false, &[2048, 2048]), (Geqrf, false, &[128, 16, 4096])], REFLECTIONS),
            of("qr_small_tile", &[(Geqrf, false, &[32, 32, 16_384])], REFLECTIONS),
            of("lu_small", &[(Getrf, false, &[16, 16, 16_384]), (Getrf, false, &[32, 32, 16_384])], &[]),
            of("qr_tiny", &[(Geqrf, false, &[8, 8, 100_000]), (Geqrf, false, &[3, 3, 100_000])], &[Orgqr]),
            of("qr_weights", &[(Ormqr, false, &[2048, 64, 1024]), (Geqrf, false, &[2048, 2048])], REFLECTIONS),
        ],
    ]
};

fn find(variant: Variant, style: Style) -> Option<(usize, &'static Workload)> {
    let mut all = TIERS.iter().enumerate().flat_map(|(tier, rows)| rows.iter().map(move |row| (tier, row)));
    all.find(|(_, row)| row.kernel == variant.kernel.name && row.style.is_none_or(|own| own == style))
}

/// Lower goes first. `None` for a kernel that is not tuned.
pub fn urgency(variant: Variant, style: Style) -> Option<usize> {
    find(variant, style).map(|(tier, _)| tier)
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
        let count = routines(family, variant).next()?.routine.size_indices().count();
        let is_batch = |call: &Call| call.routine.takes(Parameter::BatchCount);
        let mut call = routines(family, variant).find(|call| is_batch(call) == (sizes.len() > count))?;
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
        let batch_count = |sizes: &[usize]| sizes.get(count).copied().unwrap_or(1);
        Some(
            rungs
                .iter()
                .map(|sizes| Call { batch_count: batch_count(sizes), ..call.clone().with_sizes(sizes) })
                .collect(),
        )
    };
    find(variant, style).iter().flat_map(|(_, row)| row.timed).filter_map(ladder).collect()
}

/// What `clblas verify` would try, up to medium sizes, on the routines that use the kernel.
pub fn tests(variant: Variant, style: Style) -> Vec<Call> {
    let families_of = |(_, row): (_, &'static Workload)| {
        row.timed.iter().map(|load| load.0).chain(row.tested.iter().copied())
    };
    let mut families: Vec<_> = find(variant, style).into_iter().flat_map(families_of).collect();
    families.sort_by_key(|&family| family as u8);
    families.dedup();
    let routines = families.into_iter().flat_map(|family| routines(family, variant));
    routines.flat_map(|routine| cases(&routine, Reach::Medium, 1)).collect()
}

#[cfg(test)]
mod tests {
    use clBLAS::cl::Report;
    use clBLAS::device::Capabilities;

    use super::*;
    use crate::kernels::used_on;

    #[test]
    fn exactly_the_kernels_with_a_choice_of_shapes_have_a_workload() {
        let device = Capabilities::new(Report { has_doubles: true, ..Report::default() });
        for style in Style::ALL {
            for variant in used_on(&device, style) {
                let has_choices =
                    variant.describe(&device, style).choices.iter().any(|field| !field.is_empty());
                assert_eq!(urgency(variant, style).is_some(), has_choices, "{variant}");
            }
        }
    }
}
