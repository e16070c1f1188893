//! The three kernels that multiply planes of bytes. Each is one program with all the stages around it.

use super::{moduli, stages};
use crate::device::{ByteDots, Costs};
use crate::engines::shared::nvidia::{self, is_hopper};
use crate::engines::task::JOB;
use crate::kernel::choices::FIXED;
use crate::kernel::{Description, Entry, Kernel, Target, files};
use crate::model::{Precision, Style};

pub static WGMMA: Kernel = Kernel::new("residues", |on| {
    let tile = [
        files!("gemm/nvidia/fragments", "gemm/nvidia/warp"),
        files!("gemm/hopper/signals", "gemm/hopper/ring", "gemm/hopper/bulk_copy"),
        files!("gemm/residues/tile/fragments", "gemm/residues/tile/wgmma"),
    ];
    let mut kernel = describe(on, &WGMMA, [4, 64, 16, 2, 128, 4], files!("gemm/hopper/wgmma"), &tile);
    kernel.options.push(("STAGES", 4));
    Description { main: nvidia::with_wgmma(kernel.main), ..kernel }
});

pub static MMA: Kernel = Kernel::new("residues_mma", |on| {
    let tile = [
        files!("gemm/nvidia/fragments", "gemm/nvidia/warp", "gemm/nvidia/copy", "gemm/mma/instructions"),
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
    /// Of the rate for floats, without an instruction for it.
    const IN_PLAIN_C: f64 = 1.0 / 6.0;
    let costs = &on.device.architecture.costs;
    let index = KERNELS.iter().position(|own| *own == kernel).filter(|_| on.device.byte_dots.is_some());
    index.map_or(costs.fma_rates[0] * IN_PLAIN_C, |index| costs.byte_rates[index])
}

/// Whether the largest products may gain by it. Doubles may always, since a tuning file can say that they are slow.
fn may_gain(on: Target, kernel: &Kernel) -> bool {
    /// Over FMAs, for the engine's other stages, and over the tensor engine, for the scaled one too.
    const LEAST_GAINS: [f64; 2] = [1.4, 2.4];
    let (costs, precision) = (&on.device.architecture.costs, on.precision);
    let usual =
        (LEAST_GAINS[0] * costs.fma_rates[0] * Costs::FMA_SHARE).max(LEAST_GAINS[1] * costs.tensor_rates[1]);
    let own = rate(on, kernel) * precision.parts() as f64 / *moduli::counts(precision).start() as f64;
    on.device.byte_dots.is_some() && (precision.is_double() || own > usual)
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
            && may_gain(on, kernel),
        preparations: [c"survey", c"judge", c"pack", c"rebuild"].map(stage).into(),
        options: [
            &moduli::options(on.precision)[..],
            &stages::OPTIONS,
            &[("BYTE_DOTS", byte_dots.map_or(0, |way| way as usize))],
        ]
        .concat(),
        needs_later_language: byte_dots == Some(ByteDots::Khronos),
        shape,
        shrunk: |_| None,
        ..usual
    }
}
