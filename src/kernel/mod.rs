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
        if let Some(shape) = device.architecture.shape(self.name, description.style, target.precision) {
            description.shape = shape;
        } else if device.is_gpu && description.style == crate::model::Style::Cpu {
            // A GPU reserves private memory for every work-item that it could run.
            const MOST: [usize; 6] = [2, 2, 16, usize::MAX, 16, usize::MAX];
            description.shape = std::array::from_fn(|field| description.shape[field].min(MOST[field]));
        }
        description.is_used &= device.computes_in(target.precision);
        description
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
