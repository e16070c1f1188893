//! Puts a program together from the files in `kernels/`.

use super::{Description, Entry, Shape, Target};
use crate::model::{Precision, Style};

/// Joins kernel files. The `#line` marks make a compiler's messages name the right one.
macro_rules! files {
    ($($path:literal),*) => {
        concat!($(
            "#line 1 \"", $path, ".cl\"\n",
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $path, ".cl"))
        ),*)
    };
}
pub(crate) use files;

pub const WIDE: &str = files!("common/wide", "common/mask", "common/wide_access");

/// A program's text, and the options to build it with.
#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    pub options: String,
}

impl Source {
    pub fn new(kernel: &Description, entry: &Entry, shape: Shape, group_size: usize, on: Target) -> Self {
        let Target { precision, device, .. } = on;
        // Only what the device says that it knows: some drivers crash on anything else.
        let version = match kernel.needs_later_language {
            true => Some("-cl-std=CL3.0"),
            false => (device.language_version >= (1, 2)).then_some("-cl-std=CL1.2"),
        };
        let division = (device.has_exact_division && !precision.is_double())
            .then_some("-cl-fp32-correctly-rounded-divide-sqrt");
        let fields = ["GROUP_ROWS", "GROUP_COLUMNS", "ITEM_ROWS", "ITEM_COLUMNS", "DEPTH", "WIDTH"];
        let facts = [
            ("GROUP_SIZE", group_size),
            ("DOUBLE", precision.is_double().into()),
            ("COMPLEX", precision.is_complex().into()),
            ("HALF", (precision == Precision::Half).into()),
            ("CPU_STYLE", (kernel.style == Style::Cpu).into()),
            ("ON_GPU", device.is_gpu.into()),
            ("FUSED", device.fuses_multiply_add.into()),
            ("LAUNCHED_IN_PARTS", (!device.is_tested).into()),
        ];
        let macros =
            fields.into_iter().zip(shape.values()).chain(facts).chain(kernel.options.iter().copied());
        // Registers decide how many groups share a compute unit, and NVIDIA's compiler spends them freely.
        let registers = entry
            .register_limit
            .filter(|_| (group_size == 256 || kernel.is_rigid()) && device.ptx_level.is_some());
        let options: Vec<_> = [version, division, device.large_buffer_option]
            .into_iter()
            .flatten()
            .map(String::from)
            .chain(macros.map(|(name, value)| format!("-D{name}={value}")))
            .chain(registers.map(|most| format!("-DREGISTERS_LIMITED -cl-nv-maxrregcount={most}")))
            .collect();
        let text = [files!("common/scalar", "common/view")].iter().chain(&entry.sources).copied().collect();
        Self { text, options: options.join(" ") }
    }
}
