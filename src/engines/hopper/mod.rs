//! Packed panels and the tensor cores of an NVIDIA Hopper GPU. `docs/tensor-cores.md` has the methods.

#[cfg(test)]
mod layout_tests;

use super::shared::JOB;
use super::shared::estimate::Pace;
use super::shared::packing::Layout;
use super::{Engine, Plan, Task};
use crate::error::{Cause, Error, Result};
use crate::kernel::{Description, Entry, Kernel, Shape, Target, WIDE, files};
use crate::model::{Precision, Style};
use crate::runtime::Call;
use crate::settings::Settings;

static LARGE: Kernel = Kernel::new("tensor", |on| match on.precision {
    Precision::Half => describe(on, [4, 64, 32, 2, 64, 2]),
    precision if precision.is_double() => describe(on, [8, 32, 4, 4, 16, 4]),
    _ => describe(on, [4, 64, 16, 2, 32, 2]),
});
static SMALL: Kernel = Kernel::new("tensor_small", |on| {
    let is_double = on.precision.is_double();
    let mut kernel = describe(on, if is_double { [16, 16, 2, 4, 16, 4] } else { [4, 32, 16, 2, 32, 2] });
    kernel.is_used &= on.precision != Precision::Half;
    kernel.main.register_limit = is_double.then_some(128);
    kernel
});
static KERNELS: [&Kernel; 2] = [&LARGE, &SMALL];

fn layout(precision: Precision) -> Layout {
    let (source, real_bytes, trailer_bytes) = match precision {
        Precision::Half => (files!("gemm/hopper/half_layout"), 2, 0),
        Precision::Single | Precision::ComplexSingle => (files!("gemm/hopper/single_layout"), 6, 128),
        Precision::Double | Precision::ComplexDouble => (files!("gemm/hopper/double_layout"), 8, 0),
    };
    Layout { source, real_bytes, trailer_bytes }
}

/// It takes more local memory than its device admits to, and so declares none.
fn describe(on: Target, shape: [usize; 6]) -> Description {
    let (layout, wgmma) = (layout(on.precision), files!("gemm/hopper/wgmma"));
    let shared = [
        WIDE,
        JOB,
        layout.source,
        files!("gemm/gpu/put_sums", "gemm/gpu/blocks", "gemm/gpu/mend", "gemm/hopper/ring"),
    ];
    let entry = |own: &[&'static str]| Entry::new(c"multiply", &[&shared, own].concat());
    // One more warp fills the ring.
    let with_wgmma = |own| Entry {
        group_size: |shape| shape.group_size() + 32,
        edit: Some(enable_wgmma),
        ..entry(&[wgmma, own])
    };
    Description {
        is_used: on.is_gpu_style() && is_hopper(on),
        main: match on.precision {
            Precision::Half => with_wgmma(files!("gemm/hopper/half")),
            Precision::Single | Precision::ComplexSingle => with_wgmma(files!("gemm/hopper/single")),
            Precision::Double | Precision::ComplexDouble => entry(&[files!("gemm/hopper/double")]),
        },
        preparations: vec![Entry { group_size: |_| 256, ..layout.pack_entry() }],
        options: layout.options(on.precision).into(),
        shape,
        stint: "DEPTH",
        shrunk: |_| None,
        ..Description::new(Target { style: Style::Gpu, ..on }, c"multiply", &[])
    }
}

fn is_hopper(on: Target) -> bool {
    on.device.ptx_level == Some((9, 0))
}

/// Uncomments the `wgmma` lines of a program's PTX text, and gives it the target that they need.
/// `kernels/gemm/hopper/wgmma.cl` says why.
fn enable_wgmma(binary: &[u8]) -> Result<Vec<u8>> {
    const MARKER: &str = "//@@";
    const TARGET: &str = ".target sm_90";
    // Left as comments, the lines would give a kernel that builds and multiplies nothing.
    let text = std::str::from_utf8(binary).ok().filter(|text| text.contains(MARKER) && text.contains(TARGET));
    let text = text
        .ok_or_else(|| Error::new(Cause::UnusableBinary, "the driver's binary is not PTX text for sm_90"))?;
    let target = if text.contains(".target sm_90a") { TARGET } else { ".target sm_90a" };
    Ok(text.replace(MARKER, "").replacen(TARGET, target, 1).into_bytes())
}

pub struct Hopper;

impl Engine for Hopper {
    fn name(&self) -> &'static str {
        "tensor"
    }

    fn kernels(&self) -> &'static [&'static Kernel] {
        &KERNELS
    }

    fn obstacle(&self, on: Target, settings: &Settings) -> Option<&'static str> {
        match is_hopper(on) {
            true => (!settings.tensor_cores).then_some("CLBLAS_TENSOR_CORES is 0"),
            false if !settings.inline_ptx => Some("CLBLAS_INLINE_PTX is 0"),
            false => Some("it needs an NVIDIA GPU of compute capability 9.0"),
        }
    }

    fn supersedes(&self) -> Option<&'static str> {
        Some("portable")
    }

    fn candidates(&self, call: &Call, _: &Task) -> &'static [&'static Kernel] {
        if call.precision() == Precision::Half { &KERNELS[..1] } else { &KERNELS }
    }

    fn plan(&self, call: &Call, task: &Task, kernel: &'static Kernel, shape: Shape) -> Option<Plan> {
        let [half, single, double] = call.device().architecture.costs.tensor_rates;
        let (rate, resident_groups) = match (call.precision(), *kernel == SMALL) {
            (Precision::Half, _) => (half, 1),
            (Precision::Single | Precision::ComplexSingle, is_small) => {
                (single * if is_small { 0.74 } else { 1.0 }, 1)
            }
            (Precision::Double | Precision::ComplexDouble, false) => (double, 1),
            (Precision::Double | Precision::ComplexDouble, true) => (double * 0.896, 2),
        };
        let plan =
            Plan::new(call, task, kernel, shape, Pace { rate, resident_groups, fetches_far_ahead: true });
        layout(call.precision()).plan(call, task, plan)
    }
}
