//! The kernels: their sources, their shapes, and the shapes in force on a device.

mod catalogue;
mod legality;
mod shape;
mod source;
mod table;
pub mod tuning_file;

pub use catalogue::Catalogue;
pub use shape::Shape;
pub use source::{Source, Stage, enable_wgmma};

use crate::cl::DeviceInfo;
use crate::model::{Engine, Precision, Style};

/// Declares the kernels with the names that tuning files and the log know them by.
macro_rules! kernels {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A kernel that has a shape of its own. Each is one small program in each precision.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kernel {
            $($(#[$doc])* $variant,)*
        }

        impl Kernel {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

kernels! {
    Map = "map",
    Rotm = "rotm",
    Dot = "dot",
    Sum = "asum",
    Norm = "nrm2",
    Largest = "iamax",
    Givens = "givens",
    Combine = "combine",
    Matvec = "matvec",
    /// For an A of few rows.
    MatvecShort = "matvec_short",
    MatvecTransposed = "matvec_transposed",
    MatvecShortTransposed = "matvec_short_transposed",
    MatvecSymmetric = "matvec_symmetric",
    MatvecThin = "matvec_thin",
    RankUpdate = "rank_update",
    /// For an A of few rows.
    RankUpdateShort = "rank_update_short",
    Trsv = "trsv",
    Trsm = "trsm",
    CopyMatrix = "copy_matrix",
    Kronecker = "kronecker",
    /// The direct kernel that takes symmetric and triangular operands too, and the usual one on a CPU.
    Direct = "direct",
    DirectSmall = "direct_small",
    DirectMedium = "direct_medium",
    DirectLarge = "direct_large",
    /// For a C of few columns.
    DirectTall = "direct_tall",
    /// For a C of few rows.
    DirectWide = "direct_wide",
    Vector = "vector",
    Portable = "portable",
    Tensor = "tensor",
    TensorSmall = "tensor_small",
}

impl Kernel {
    /// The engine of a gemm kernel.
    pub fn engine(self) -> Option<Engine> {
        use Kernel::*;
        match self {
            Direct | DirectSmall | DirectMedium | DirectLarge | DirectTall | DirectWide => {
                Some(Engine::Direct)
            }
            Vector => Some(Engine::Vector),
            Portable => Some(Engine::Portable),
            Tensor | TensorSmall => Some(Engine::Tensor),
            _ => None,
        }
    }

    /// Whether a pack kernel runs before this one.
    pub fn is_packed(self) -> bool {
        self.engine().is_some_and(|engine| engine != Engine::Direct)
    }

    /// Whether the pack kernel is in the main one's program. A CPU driver's compiler is slow to start.
    pub fn shares_program_with_pack(self) -> bool {
        self == Self::Vector
    }

    /// The style that this kernel has on a device whose own is `style`.
    pub fn style_in(self, style: Style) -> Style {
        match self.engine() {
            _ if self == Self::MatvecShortTransposed => Style::Cpu,
            Some(Engine::Vector) => Style::Cpu,
            Some(Engine::Portable | Engine::Tensor) => Style::Gpu,
            _ => style,
        }
    }

    /// Whether calls on this device use the kernel, when no engine is forced.
    pub fn is_used(self, style: Style, precision: Precision, device: &DeviceInfo) -> bool {
        use Kernel::*;
        let in_style = match self {
            MatvecShort | RankUpdateShort | DirectSmall | DirectMedium | DirectLarge | DirectTall => {
                style == Style::Gpu
            }
            _ => self.style_in(style) == style,
        };
        let in_precision = match self {
            Combine | Matvec | MatvecShort | MatvecTransposed | MatvecShortTransposed | MatvecThin => true,
            Rotm => precision != Precision::Half && !precision.is_complex(),
            TensorSmall => precision != Precision::Half,
            _ => precision != Precision::Half || self.engine().is_some(),
        };
        let on_device =
            precision.runs_on(device) && (self.engine() != Some(Engine::Tensor) || has_tensor_cores(device));
        in_style && in_precision && on_device
    }
}

/// The tensor engines are written for Hopper, and run nowhere else.
fn has_tensor_cores(device: &DeviceInfo) -> bool {
    device.compute_capability == Some((9, 0))
}

/// Whether groups may wait for each other: from Volta on, NVIDIA keeps a started group running and
/// has instructions that order memory between groups.
pub fn groups_can_cooperate(device: &DeviceInfo) -> bool {
    device.compute_capability.is_some_and(|(major, _)| major >= 7)
}

/// Whether the last group to finish can read what the others wrote. That takes no waiting, only ordered
/// memory, which an atomic operation gives on x86.
pub fn last_group_can_finish(device: &DeviceInfo) -> bool {
    groups_can_cooperate(device) || (cfg!(target_arch = "x86_64") && device.is_pocl() && !device.is_gpu)
}

/// The gemm engines that a device can run.
pub fn engines(device: &DeviceInfo, precision: Precision) -> Vec<Engine> {
    let runs = |engine: &Engine| {
        precision.runs_on(device) && (*engine != Engine::Tensor || has_tensor_cores(device))
    };
    Engine::ALL.into_iter().filter(runs).collect()
}
