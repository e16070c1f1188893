//! What the engines for NVIDIA's tensor cores share.

use crate::engines::task::JOB;
use crate::error::{Cause, Error, Result};
use crate::kernel::{Description, Entry, Target, WIDE, files};
use crate::model::{Matrix, Style};
use crate::settings::Settings;

pub const WARP: &str = files!("gemm/nvidia/fragments", "gemm/nvidia/warp");
/// What the kernels that read the operands in place share.
pub const STINTS: &str =
    files!("gemm/gpu/put_sums", "gemm/nvidia/finish", "gemm/nvidia/stint", "gemm/nvidia/copy");

pub fn is_hopper(on: Target) -> bool {
    on.device.ptx_level == Some((9, 0))
}

/// The kernels that copy with `cp.async` count in no more.
pub fn is_within_32_bits(view: &Matrix) -> bool {
    view.step < 1 << 22 && view.rows().max(view.columns()) < 1 << 26
}

/// `lack` is the obstacle if the device is not `fit`.
pub fn obstacle(settings: &Settings, fit: bool, lack: &'static str) -> Option<&'static str> {
    match fit {
        true => (!settings.tensor_cores).then_some("CLBLAS_TENSOR_CORES is 0"),
        false if !settings.inline_ptx => Some("CLBLAS_INLINE_PTX is 0"),
        false => Some(lack),
    }
}

/// A kernel of one shape. It takes more local memory than the driver admits to, and so declares none.
pub fn describe(on: Target, fit: bool, shape: [usize; 6], sources: &[&'static str]) -> Description {
    let sources = [&[WIDE, JOB], sources].concat();
    Description {
        is_used: on.is_gpu_style() && fit,
        shape,
        shrunk: |_| None,
        ..Description::new(Target { style: Style::Gpu, ..on }, c"multiply", &sources)
    }
}

/// For a kernel that uses `wgmma`. One more warp fills its ring.
pub fn with_wgmma(entry: Entry) -> Entry {
    Entry { group_size: |shape| shape.group_size() + 32, edit: Some(enable_wgmma), ..entry }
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
    Ok(text.replace("exit; //@@first build", "").replace(MARKER, "").replacen(TARGET, target, 1).into_bytes())
}

#[cfg(test)]
mod tests {
    use super::enable_wgmma;

    #[test]
    fn a_binary_that_is_not_marked_ptx_is_refused() {
        assert!(enable_wgmma(b"\x7fELF\xff").is_err());
        assert!(enable_wgmma(b".target sm_90\nmov.b32 %r1, 0;").is_err());
        assert!(enable_wgmma(b".target sm_100\n//@@wgmma.fence;").is_err());
        assert_eq!(
            enable_wgmma(b".target sm_90, x\nexit; //@@first build\n//@@wgmma.fence;").unwrap(),
            b".target sm_90a, x\n\nwgmma.fence;"
        );
    }
}
