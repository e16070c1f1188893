//! How the warps of a group share a tile whose size is not compiled in.

/// Of Hopper's kernel for doubles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Teams {
    /// Of the multiplying warps, or of each half of them.
    pub log_warps_down: usize,
    /// Whether each half of them takes the whole tile, and half of the depth.
    pub in_halves: bool,
    /// In the ring.
    pub stages: usize,
}
