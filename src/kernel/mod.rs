//! What a kernel is: its description, its shape, and the tuning file. Each kernel is described beside the
//! code that launches it.

mod description;
mod fallback;
mod shape;
mod shapes;
mod source;
pub mod tuning_file;

pub use description::{Description, Entry, Rule, Target};
pub use shape::{Shape, choices};
pub use shapes::Shapes;
pub use source::Source;
pub(crate) use source::{WIDE, files};

use crate::model::Style;

/// A kernel that has a shape of its own. It is one small program in each precision.
#[derive(Debug)]
pub struct Kernel {
    /// As tuning files and the log know it, and so fixed once it is released.
    pub name: &'static str,
    pub describe: fn(Target) -> Description,
}

impl Kernel {
    pub const fn new(name: &'static str, describe: fn(Target) -> Description) -> Self {
        Self { name, describe }
    }

    /// With the shape that we ship for the target's architecture, as for a device without limits.
    pub fn on(&self, target: Target) -> Description {
        let (mut description, device) = ((self.describe)(target), target.device);
        // A GPU reserves private memory for every work-item that it could run.
        const CPU_STYLE_ON_A_GPU: [usize; 6] = [2, 2, 16, usize::MAX, 16, usize::MAX];
        let limits = match description.style {
            Style::Gpu => device.architecture.shape_limits,
            Style::Cpu if device.is_gpu => CPU_STYLE_ON_A_GPU,
            Style::Cpu => [usize::MAX; 6],
        };
        let limited = std::array::from_fn(|field| description.shape[field].min(limits[field]));
        description.shape =
            device.architecture.shape(self.name, description.style, target.precision).unwrap_or(limited);
        description.is_used &= device.computes_in(target.precision);
        description
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
