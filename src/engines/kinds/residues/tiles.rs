//! The three kernels that multiply planes of bytes. Each is one program with all the stages around it.

use super::{moduli, stages};
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::task::JOB;
use crate::kernel::choices::FIXED;
use crate::kernel::{Description, Entry, Kernel, Target, files};
use crate::model::{Precision, Style};

pub static WGMMA: Kernel = Kernel::new("residues", |on| {
    let tile = [
        files!("gemm/nvidia/fragments", "gemm/nvidia/warp", "gemm/hopper/ring"),
        files!("gemm/residues/tile/fragments", "gemm/residues/tile/wgmma"),
    ];
    let mut kernel = describe(on, &WGMMA, [4, 64, 16, 2, 128, 4], files!("gemm/hopper/wgmma"), &tile);
    kernel.options.push(("STAGES", 4));
    Description { main: nvidia::with_wgmma(kernel.main), ..kernel }
});

pub static MMA: Kernel = Kernel::new("residues_mma", |on| {
    let tile = [
        files!("gemm/nvidia/fragments", "gemm/nvidia/warp", "gemm/mma/instructions"),
        files!("gemm/residues/tile/fragments", "gemm/residues/tile/mma"),
    ];
    let mut kernel = describe(on, &MMA, [8, 16, 4, 8, 32, 4], "", &tile);
    kernel.options.push(("STAGES", 5));
    kernel
});

pub static DOTS: Kernel = Kernel::new("residues_dots", |on| Description {
    choices: [FIXED, FIXED, &[1, 2], &[4, 8], FIXED, FIXED],
    ..describe(
        on,
        &DOTS,
        if on.device.is_gpu { [16, 16, 2, 8, 32, 4] } else { [16, 16, 1, 4, 32, 4] },
        "",
        &[files!("gemm/residues/tile/dots")],
    )
});

/// The quickest first.
pub static KERNELS: [&Kernel; 3] = [&WGMMA, &MMA, &DOTS];

/// Those that the device can run.
pub fn available(on: Target) -> &'static [&'static Kernel] {
    match on.device.ptx_level {
        _ if on.device.emulates_tensor_cores => &KERNELS[2..],
        _ if is_hopper(on) => &KERNELS,
        level if level >= Some((8, 0)) => &KERNELS[1..],
        _ => &KERNELS[2..],
    }
}

/// Multiply-adds of bytes in a cycle of a compute unit.
pub fn rate(on: Target, kernel: &Kernel) -> f64 {
    /// Without an instruction for it, each product of bytes takes about four.
    const OF_FLOATS_IN_PLAIN_C: f64 = 1.0 / 6.0;
    let costs = &on.device.architecture.costs;
    match KERNELS.iter().position(|own| *own == kernel) {
        Some(index) if kernel != &DOTS || on.device.byte_dots.is_some() => costs.byte_rates[index],
        _ => costs.fma_rates[0] * OF_FLOATS_IN_PLAIN_C,
    }
}

/// Whether the largest products would gain by it.
fn can_gain(on: Target, kernel: &Kernel) -> bool {
    /// Of `fma_rates`, as the portable engine reaches them.
    const FMA_SHARE: f64 = 0.6;
    const LEAST_GAIN: f64 = 1.25;
    let (costs, precision) = (&on.device.architecture.costs, on.precision);
    let on_cores =
        [costs.tensor_rates, costs.mma_rates].map(|rates| crate::device::Costs::rate_for(rates, precision));
    let usual =
        on_cores.into_iter().fold(costs.fma_rates[usize::from(precision.is_double())] * FMA_SHARE, f64::max);
    rate(on, kernel) * precision.parts() as f64 / *moduli::counts(precision).start() as f64
        > LEAST_GAIN * usual
}

pub fn fits(on: Target) -> bool {
    on.precision != Precision::Half
        && on.device.max_group_size >= stages::GROUP_SIZE
        && on.device.local_bytes >= 32 << 10
}

/// `first` comes before the stages, and the `tile` after them.
fn describe(
    on: Target,
    kernel: &Kernel,
    shape: [usize; 6],
    first: &'static str,
    tile: &[&'static str],
) -> Description {
    let around = [
        JOB,
        first,
        files!("gemm/residues/basis"),
        moduli::tables(on.precision),
        files!("gemm/residues/findings", "gemm/residues/lines", "gemm/residues/magnitudes"),
        files!("gemm/residues/sample", "gemm/residues/survey", "gemm/residues/judge"),
        files!("gemm/residues/bytes", "gemm/residues/layout", "gemm/residues/pack", "gemm/residues/rebuild"),
    ];
    let usual = Description::new(Target { style: Style::Gpu, ..on }, c"multiply", &[&around, tile].concat());
    let stage = |name| Entry { name, group_size: |_| stages::GROUP_SIZE, ..usual.main.clone() };
    let byte_dots = on.device.byte_dots.filter(|_| !on.device.emulates_tensor_cores);
    Description {
        is_used: on.device.is_gpu
            && on.is_gpu_style()
            && fits(on)
            && available(on)[0] == kernel
            && can_gain(on, kernel),
        preparations: [c"survey", c"judge", c"pack", c"rebuild"].map(stage).into(),
        options: [
            &moduli::options(on.precision)[..],
            &stages::OPTIONS,
            &[("BYTE_DOTS", byte_dots.map_or(0, |way| way as usize))],
        ]
        .concat(),
        shape,
        shrunk: |_| None,
        ..usual
    }
}
