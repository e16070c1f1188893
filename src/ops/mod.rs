//! The routines as launches: which kernels, in what order.
