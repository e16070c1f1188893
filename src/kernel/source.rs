//! Puts a program together from the files in `kernels/`.

use std::ffi::CStr;
use std::fmt::Write;

use super::{Kernel, Shape, groups_can_cooperate};
use crate::cl::DeviceInfo;
use crate::error::{Error, Result};
use crate::model::{Engine, Precision, Style};

/// Joins kernel files. The `#line` marks make a compiler's messages name the right one.
macro_rules! files {
    ($($path:literal),*) => {
        concat!($("#line 1 \"", $path, ".cl\"\n", include_str!(concat!("../../kernels/", $path, ".cl"))),*)
    };
}

const WIDE: &str = files!("common/wide", "common/mask", "common/wide_access");

/// Which of a kernel's launches is meant. Only a packed engine has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Main,
    Pack,
}

/// A program's text, and how to build and launch it.
#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    pub options: String,
    pub entry: &'static CStr,
    pub group_size: usize,
    /// The binary has to go through [`enable_wgmma`] and be built again.
    pub uses_wgmma: bool,
}

impl Source {
    /// Elements of depth that one work-item packs for the vector engine.
    pub const CPU_PACK_DEPTH: usize = 256;
    /// The reals that one work-item packs for a GPU engine fill a sector of memory.
    pub const GPU_PACK_BYTES: usize = 32;

    /// `style` is the kernel's own, from [`Kernel::style_in`].
    pub fn new(
        kernel: Kernel,
        stage: Stage,
        precision: Precision,
        style: Style,
        shape: Shape,
        group_size: usize,
        device: &DeviceInfo,
    ) -> Self {
        let (entry, files) = match kernel.engine() {
            Some(engine) => gemm_files(engine, stage, precision, style),
            None => other_files(kernel, style),
        };
        let is_tensor = kernel.engine() == Some(Engine::Tensor) && stage == Stage::Main;

        let mut options = language_options(device, precision);
        let mut define = |name: &str, value: usize| {
            let _ = write!(options, " -D{name}={value}");
        };
        for (field, value) in Shape::FIELDS.iter().zip(shape.values()) {
            define(&field.to_uppercase(), value);
        }
        define("GROUP_SIZE", group_size);
        define("DOUBLE", precision.is_double().into());
        define("COMPLEX", precision.is_complex().into());
        define("HALF", (precision == Precision::Half).into());
        define("CPU_STYLE", (style == Style::Cpu).into());
        define("ON_GPU", device.is_gpu.into());
        match kernel {
            Kernel::Trsv => define("NVIDIA_ATOMICS", groups_can_cooperate(device).into()),
            Kernel::Matvec | Kernel::MatvecShort | Kernel::MatvecTransposed | Kernel::MatvecSymmetric => {
                define("NVIDIA_ATOMICS", groups_can_cooperate(device).into());
                define("SUM_ROWS", (kernel != Kernel::MatvecTransposed).into());
                define("SUM_COLUMNS", (!matches!(kernel, Kernel::Matvec | Kernel::MatvecShort)).into());
            }
            _ if kernel.engine().is_some() => {
                define("PACKED", kernel.is_packed().into());
                define("STRUCTURED", (kernel == Kernel::Direct).into());
                define("PACK_DEPTH", Self::CPU_PACK_DEPTH);
                define("RUN", Self::GPU_PACK_BYTES / precision.real_bytes());
            }
            _ => {}
        }
        // Registers decide how many groups share a multiprocessor, and NVIDIA's compiler spends them freely.
        let wants_two_groups = kernel == Kernel::MatvecSymmetric
            || (is_tensor && kernel == Kernel::TensorSmall && precision.is_double());
        if wants_two_groups && group_size == 256 && device.compute_capability.is_some() {
            options.push_str(" -DREGISTERS_LIMITED -cl-nv-maxrregcount=128");
        }

        let text = [files!("common/scalar", "common/view")].into_iter().chain(files).collect();
        Self { text, options, entry, group_size, uses_wgmma: is_tensor && !precision.is_double() }
    }
}

/// Only what the device says that it knows: some drivers crash on anything else.
fn language_options(device: &DeviceInfo, precision: Precision) -> String {
    let version = (device.language_version >= (1, 2)).then_some("-cl-std=CL1.2");
    let division = (device.has_exact_division && !precision.is_double())
        .then_some("-cl-fp32-correctly-rounded-divide-sqrt");
    [version, division].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn other_files(kernel: Kernel, style: Style) -> (&'static CStr, Vec<&'static str>) {
    let (output, output_wide) = (files!("common/output"), files!("common/output_wide"));
    let divide = files!("common/divide");
    let reduce = |how| (c"reduce", vec![WIDE, how, files!("level1/reduce")]);
    let by_style = |cpu, gpu| if style == Style::Cpu { cpu } else { gpu };
    match kernel {
        Kernel::Map => (c"map", vec![WIDE, files!("level1/pairwise", "level1/map")]),
        Kernel::Rotm => (c"rotm", vec![WIDE, files!("level1/pairwise", "level1/rotm")]),
        Kernel::Dot => reduce(files!("level1/dot")),
        Kernel::Sum => reduce(files!("level1/sum")),
        Kernel::Norm => reduce(files!("level1/norm")),
        Kernel::Largest => reduce(files!("level1/largest")),
        Kernel::Givens => (c"givens", vec![files!("level1/givens")]),
        Kernel::Combine => (c"combine", vec![output, files!("common/sharers", "common/combine")]),
        Kernel::MatvecThin => (c"matvec_thin", vec![output, files!("common/sharers", "level2/matvec_thin")]),
        Kernel::MatvecShortTransposed => (
            c"matvec_short_transposed",
            vec![WIDE, output, output_wide, files!("level2/matvec_short_transposed")],
        ),
        Kernel::RankUpdate | Kernel::RankUpdateShort => (
            c"rank_update",
            vec![WIDE, by_style(files!("level2/rank_update_cpu"), files!("level2/rank_update_gpu"))],
        ),
        Kernel::Trsv => {
            (c"trsv", vec![WIDE, divide, by_style(files!("level2/trsv_cpu"), files!("level2/trsv_gpu"))])
        }
        Kernel::Trsm => (
            c"trsm",
            vec![
                WIDE,
                divide,
                by_style(files!("common/transpose", "level3/trsm_cpu"), files!("level3/trsm_gpu")),
            ],
        ),
        Kernel::CopyMatrix => (
            c"copy_matrix",
            vec![
                WIDE,
                by_style(
                    files!("common/transpose", "extensions/copy_matrix_cpu"),
                    files!("extensions/copy_matrix_gpu"),
                ),
            ],
        ),
        Kernel::Kronecker => (
            c"kronecker",
            vec![WIDE, by_style(files!("extensions/kronecker_cpu"), files!("extensions/kronecker_gpu"))],
        ),
        _ => {
            let walk = by_style(
                files!("common/output_wide", "level2/matvec_cpu"),
                files!("common/sharers", "common/arrival", "level2/matvec_gpu"),
            );
            (c"matvec", vec![WIDE, output, files!("level2/matvec"), walk])
        }
    }
}

fn gemm_files(
    engine: Engine,
    stage: Stage,
    precision: Precision,
    style: Style,
) -> (&'static CStr, Vec<&'static str>) {
    let (layout, multiply) = match (engine, style, precision) {
        (_, Style::Cpu, _) => (files!("common/transpose", "gemm/cpu/panels"), files!("gemm/cpu/multiply")),
        (Engine::Tensor, _, Precision::Half) => (
            files!("gemm/hopper/half_layout"),
            files!("gemm/gpu/blocks", "gemm/hopper/ring", "gemm/hopper/wgmma", "gemm/hopper/half"),
        ),
        (Engine::Tensor, _, Precision::Single | Precision::ComplexSingle) => (
            files!("gemm/hopper/single_layout"),
            files!("gemm/gpu/blocks", "gemm/hopper/ring", "gemm/hopper/wgmma", "gemm/hopper/single"),
        ),
        (Engine::Tensor, ..) => (
            files!("gemm/hopper/double_layout"),
            files!("gemm/gpu/blocks", "gemm/hopper/ring", "gemm/hopper/double"),
        ),
        (Engine::Direct, ..) => {
            (files!("gemm/gpu/layout"), files!("gemm/gpu/from_operands", "gemm/gpu/multiply"))
        }
        _ => (
            files!("gemm/gpu/layout"),
            files!("gemm/gpu/blocks", "gemm/gpu/from_panels", "gemm/gpu/multiply"),
        ),
    };
    let shared = files!("common/output", "gemm/job");
    match (stage, style) {
        (_, Style::Cpu) => {
            let pack = if engine == Engine::Vector { files!("gemm/cpu/pack") } else { "" };
            let entry = if stage == Stage::Pack { c"pack" } else { c"multiply" };
            (entry, vec![WIDE, shared, layout, pack, files!("gemm/cpu/put_sums"), multiply])
        }
        (Stage::Main, Style::Gpu) => {
            (c"multiply", vec![WIDE, shared, layout, files!("gemm/gpu/put_sums"), multiply])
        }
        (Stage::Pack, Style::Gpu) => (c"pack", vec![WIDE, shared, layout, files!("gemm/gpu/pack")]),
    }
}

/// Uncomments the `wgmma` lines of a program's PTX text, and gives it the target that they need.
/// `kernels/gemm/hopper/wgmma.cl` says why.
pub fn enable_wgmma(binary: &[u8]) -> Result<Vec<u8>> {
    const MARKER: &str = "//@@";
    const TARGET: &str = ".target sm_90";
    // Left as comments, the lines would give a kernel that builds and multiplies nothing.
    let text = std::str::from_utf8(binary).ok().filter(|text| text.contains(MARKER) && text.contains(TARGET));
    let text = text.ok_or_else(|| {
        Error::new(cl_sys::CL_INVALID_BINARY, "the driver's binary is not PTX text for sm_90")
    })?;
    let target = if text.contains(".target sm_90a") { TARGET } else { ".target sm_90a" };
    Ok(text.replace(MARKER, "").replacen(TARGET, target, 1).into_bytes())
}
