//! Kernel sources, their shapes, and the choice among them for a device.

mod shape;

pub use shape::Shape;
