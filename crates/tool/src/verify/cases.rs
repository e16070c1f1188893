//! The calls that test one routine.

use clBLAS::model::Precision;
use fastrand::Rng;
use num_complex::Complex64;

use super::shapes::{Reach, Sizes, sizes_of};
use super::solver_cases;
use crate::call::{Access, Call, Conditions, Data, Family, Parameter, Placement, Side, Storage, Window};

/// Small calls for a routine with few flags, so that its scalars and placements vary enough.
const LEAST_SMALL_CALLS: usize = 18;

/// Calls up to `reach` of the routine of `plain`.
pub fn cases(plain: &Call, reach: Reach, seed: u64) -> Vec<Call> {
    let by_name =
        plain.function.symbol.bytes().fold(seed, |hash, byte| hash.wrapping_mul(131) ^ u64::from(byte));
    let mut random = Rng::with_seed(by_name).fork();
    let mut flagged = plain.with_every_flag();
    random.shuffle(&mut flagged);
    let mut maker = Maker { flagged, random, calls: Vec::new() };
    if plain.family().is_solver() {
        solver_cases::add(&mut maker, plain, reach);
        return maker.calls;
    }

    let mut small = sizes_of(plain, Reach::Tiny).to_vec();
    let count = if reach == Reach::Tiny {
        (2 * small.len()).max(maker.flagged.len().min(12))
    } else {
        small.extend(sizes_of(plain, Reach::Small));
        // Under other settings the flags go round once.
        let rounds = if plain.conditions == Conditions::default() { 2 } else { 1 };
        rounds * LEAST_SMALL_CALLS.max(maker.flagged.len())
    };
    for index in 0..count {
        let (round, which) = (index / small.len(), index % small.len());
        maker.add(small[which], (round + which).is_multiple_of(2));
    }
    // Zero scalars come on top, so that every combination of flags has had real work to do.
    for (index, (alpha, beta)) in [(0.0, 0.0), (0.0, 1.0), (0.0, -2.0), (0.0, 0.7)].into_iter().enumerate() {
        if plain.routine.takes(Parameter::Alpha) {
            let call = maker.add(small[(index + 1) * 5 % small.len()], index % 2 == 0);
            (call.alpha, call.beta) = (alpha.into(), beta.into());
        }
    }
    for larger in [Reach::Medium, Reach::Large, Reach::Huge].into_iter().filter(|&larger| larger <= reach) {
        // The largest sizes cost the host most, so only the main routines get them all, in both alignments.
        let gets_both = larger == Reach::Medium || ["gemm", "gemv"].contains(&plain.function.generic_name);
        let mut all_sizes = sizes_of(plain, larger).to_vec();
        if larger == Reach::Huge && !gets_both {
            all_sizes = maker.random.choice(all_sizes).into_iter().collect();
        }
        for sizes in all_sizes {
            let is_aligned = maker.random.bool();
            maker.add(sizes, is_aligned);
            if gets_both {
                maker.add(sizes, !is_aligned);
            }
        }
    }
    let forces_tensor =
        matches!(plain.conditions.engine, Some("tensor" | "scaled" | "streamed" | "mma" | "residues"))
            && reach >= Reach::Medium;
    if (reach == Reach::Huge || forces_tensor) && plain.function.generic_name == "gemm" {
        // Many shallow tiles with slow stores: the call most likely to show a race in an engine.
        let call = maker.add(&[3001, 2563, 130], false);
        call.beta = Complex64::ZERO;
        call.placements.entry('c').or_default().leading_dimension = Some(3003);
    }
    maker.add_special_data(reach);
    maker.add_overflowed(reach);
    maker.calls
}

pub struct Maker {
    pub flagged: Vec<Call>,
    pub random: Rng,
    calls: Vec<Call>,
}

impl Maker {
    /// Each round of the flags is out of step with the one before.
    pub fn next_flags(&self) -> &Call {
        let (index, count) = (self.calls.len(), self.flagged.len());
        &self.flagged[(index + index / count) % count]
    }

    /// Adds a call with the next combination of flags.
    pub fn add(&mut self, sizes: &[usize], is_aligned: bool) -> &mut Call {
        let index = self.calls.len();
        let mut call = self.next_flags().clone().with_sizes(sizes);
        let more = &sizes[call.routine.size_indices().count()..];
        call.batch_count = more.first().copied().unwrap_or(1);
        match *more {
            [_, taps, stride] => {
                call.window =
                    Window { taps: [taps; 2], pad: [taps / 2; 2], stride: [stride; 2], ..call.window }
            }
            _ if call.routine.takes(Parameter::Window) => {
                let ranges = [1..5, 0..3, 1..4, 1..3];
                let [taps, pad, stride, dilation] =
                    ranges.map(|range| [(); 2].map(|()| self.random.usize(range.clone())));
                call.window = Window { taps, pad, stride, dilation };
            }
            _ => {}
        }
        // Consecutive seeds go through the cases of the rotations.
        call.seed = 12 * self.random.u64(1..1000) + index as u64 % 12;
        let is_integers = !call.family().solves() && self.random.bool();
        call.data = if is_integers { Data::Integers } else { Data::Uniform };
        let [alpha, beta] = if is_integers { [(-2.0, 1.0), (3.0, -2.0)] } else { [(0.7, -0.9), (-1.3, 1.1)] };
        let [alpha_type, beta_type] = call.scalar_precisions();
        let general = |(re, im), is_complex| Complex64::new(re, if is_complex { im } else { 0.0 });
        let [alpha, beta] = [general(alpha, alpha_type.is_complex()), general(beta, beta_type.is_complex())];
        call.alpha = [Complex64::ONE, alpha, alpha][self.random.usize(..3)];
        call.beta = [Complex64::ZERO, Complex64::ONE, beta][self.random.usize(..3)];
        self.place(&mut call, is_aligned);
        self.calls.push(call);
        &mut self.calls[index]
    }

    /// Aligned operands start their buffers and have lines of whole chunks, as wide loads need.
    fn place(&mut self, call: &mut Call, is_aligned: bool) {
        let random = &mut self.random;
        let chunk = if call.precision() == Precision::Half { 8 } else { 4 };
        let has_unit_increments = is_aligned || random.usize(..4) == 0;
        for operand in call.operands().into_iter().filter(|operand| operand.access != Access::Scratch) {
            let leading_dimension = operand
                .line_length()
                .map(
                    |least| {
                        if is_aligned { least.next_multiple_of(chunk) } else { least + random.usize(..6) }
                    },
                )
                .filter(|&ld| Some(ld) != operand.line_length());
            let increment = [1, 2, 3, -1, -2][random.usize(..5)];
            let is_strided =
                matches!(operand.storage, Storage::Vector(_)) && !has_unit_increments && increment != 1;
            let offset = if is_aligned { 0 } else { random.usize(..12) };
            let placement = Placement {
                offset,
                leading_dimension,
                increment: is_strided.then_some(increment),
                stride: None,
            };
            call.placements.insert(operand.name, placement);
        }
        for operand in call.operands().into_iter().filter(|operand| operand.takes_stride) {
            call.placements.entry(operand.name).or_default().stride = Some(match random.usize(..4) {
                0 if !operand.is_output() => 0,
                _ if is_aligned => operand.extent().next_multiple_of(4),
                gap => operand.extent() + gap,
            });
        }
    }

    /// For the routines whose matrix has zeros, or a real diagonal, that are only implied.
    fn add_overflowed(&mut self, reach: Reach) {
        let plain = self.flagged[0].clone();
        let (order, is_band) = ([21, 150, 300][reach.min(Reach::Medium) as usize], plain.routine.is_band());
        let shapes: &[[usize; 4]] = match plain.family() {
            Family::Gemv if is_band => &[[order, order - 3, 2, 30]],
            Family::Trmv | Family::Symv | Family::Trsv => {
                &[[order, 0, 0, 0], [order, 1, 0, 0], [order - 7, 40, 0, 0]]
            }
            Family::Symm if plain.precision().is_complex() => &[[order, 5, 0, 0]; 2],
            Family::Trmm => &[[order, 9, 0, 0], [order - 7, 4, 0, 0], [order / 3, order / 2, 0, 0]].repeat(2),
            _ => return,
        };
        for (index, shape) in shapes.iter().enumerate() {
            let mut shape = shape[..plain.routine.size_indices().count()].to_vec();
            if self.next_flags().side == Side::Right {
                shape.reverse();
            }
            let call = self.add(&shape, index % 2 == 0);
            (call.data, call.alpha) = (Data::Overflowed, call.alpha.re.into());
        }
    }

    fn add_special_data(&mut self, reach: Reach) {
        use Data::{Huge, Infinite, Mixed, NaN, Ones, Peaks, Subnormal, Tiny, Wide, Zeros};
        let plain = self.flagged[0].clone();
        let largest = reach.min(Reach::Medium);
        let lengths: &[Sizes] =
            if reach == Reach::Tiny { &[&[5], &[301]] } else { &[&[5], &[4099], &[70_001]] };
        let order = [40, 150, 300][largest as usize];
        let solves: &[&[usize]] = &[&[order, order / 16], &[order - 7, order / 16 + 1]];
        let (kinds, all_sizes): (&[Data], &[&[usize]]) = match plain.family() {
            // The limits are those of the arithmetic, which halves cannot hold.
            Family::Nrm2 if plain.precision() == Precision::Half => (&[Zeros, Infinite, NaN], lengths),
            Family::Nrm2 => (&[Zeros, Huge, Tiny, Subnormal, Mixed, Infinite, NaN], lengths),
            family if family.finds_index() => (&[Zeros, Ones, Peaks, Infinite, NaN], lengths),
            Family::Scal => (&[NaN], &[&[37]]),
            Family::Rotg => (&[Huge, Tiny, Wide], &[&[][..]; 4]),
            Family::Rotmg => (&[Wide], &[&[][..]; 24]),
            // A factor cut down to a narrower band is no factor, and may be singular to any precision.
            Family::Trsv if plain.routine.is_band() => (&Data::FACTORS, &[&[order / 2, order / 2 - 1]]),
            Family::Trsv | Family::Trsm => (&Data::FACTORS, solves),
            _ => return,
        };
        for &data in kinds {
            for (index, sizes) in all_sizes.iter().enumerate() {
                let mut sizes = sizes[..plain.routine.size_indices().count()].to_vec();
                // A solve's first size is meant for A, whichever side that is on.
                if self.next_flags().side == Side::Right {
                    sizes.reverse();
                }
                sizes.extend(plain.routine.takes(Parameter::BatchCount).then_some(2));
                let call = self.add(&sizes, index % 2 == 0);
                call.data = data;
                call.placements
                    .values_mut()
                    .for_each(|placement| placement.increment = placement.increment.map(i32::abs));
                if plain.family() == Family::Scal {
                    call.alpha = Complex64::ZERO;
                }
            }
        }
    }
}
