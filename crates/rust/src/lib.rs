//! Dense linear algebra on OpenCL devices.

pub use {half, num_complex, opencl3};
