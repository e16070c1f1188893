//! The ways of running a routine that a user can ask for by name.

/// The two shapes that every kernel comes in. Either runs on any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// Groups of one work-item, explicit vectors, no local memory.
    Cpu,
    /// Large groups that read neighbouring elements and share local memory.
    Gpu,
}

impl Style {
    pub const ALL: [Self; 2] = [Self::Cpu, Self::Gpu];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

/// A way to multiply matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    /// One launch straight from the operands, for small and skinny products.
    Direct,
    /// Packed panels and vector registers, for CPUs.
    Vector,
    /// Packed panels and local memory, for any GPU.
    Portable,
    /// Packed panels and the tensor cores of an NVIDIA Hopper GPU.
    Tensor,
}

impl Engine {
    pub const ALL: [Self; 4] = [Self::Direct, Self::Vector, Self::Portable, Self::Tensor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Vector => "vector",
            Self::Portable => "portable",
            Self::Tensor => "tensor",
        }
    }
}
