//! Kernel sources, their shapes, and the choice among them for a device.

mod shape;
pub mod tuning_file;

pub use shape::Shape;
