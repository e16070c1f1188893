//! The order of each routine's argument checks.
//!
//! A call with several faults must report the one that clBLAS reports, and clBLAS had many orders.
//! Where it left out the queue array or the wait list, they are checked here all the same.

#[derive(Clone, Copy, Debug)]
pub enum Check {
    SetUp,
    /// No operand is an image.
    Types,
    /// Each operand in turn: sizes, leading dimension or increment, handle, length of the buffer.
    Operands,
    /// The routine allows this transpose, or else the message applies.
    Transpose(Result<(), &'static str>),
    /// There is an array of queues.
    QueueArray,
    FirstQueue,
    AnyQueue,
    EveryQueue,
    /// There is a wait list if it has a count.
    WaitList,
    /// As `WaitList`, and no entry is null. Every routine ends with this check.
    WaitEntries,
}

use Check::*;

/// Level 1 apart from scal, and ger, trmm, row-major Dtrsm and most extensions.
pub const USUAL: &[Check] = &[SetUp, Types, Operands, QueueArray, FirstQueue];
/// The gemm family and column-major Dtrsm.
pub const WITHOUT_SETUP: &[Check] = &[Types, Operands, QueueArray, FirstQueue];
/// symm, hemm, and the routines of level 2 that are not named here.
pub const WAIT_LIST_BEFORE_QUEUE: &[Check] = &[SetUp, Types, Operands, QueueArray, WaitList, FirstQueue];
pub const SCAL: &[Check] = &[EveryQueue, WaitEntries, Operands, Types];
/// gemv and symv.
pub const GEMV: &[Check] = &[SetUp, Types, Operands, QueueArray, AnyQueue];
/// gbmv, sbmv and hbmv.
pub const GBMV: &[Check] = &[SetUp, QueueArray, FirstQueue, WaitList, Types, Operands];
/// Strsm, Ctrsm and Ztrsm.
pub const TRSM: &[Check] = &[EveryQueue, WaitEntries, SetUp, Types, Operands];

/// syrk and syr2k.
pub fn syrk(transpose_allowed: bool) -> [Check; 6] {
    let verdict = if transpose_allowed { Ok(()) } else { Err("clblasConjTrans is for herk and her2k") };
    [SetUp, QueueArray, Types, Transpose(verdict), Operands, AnyQueue]
}

/// herk and her2k.
pub fn herk(transpose_allowed: bool) -> [Check; 7] {
    let verdict = if transpose_allowed { Ok(()) } else { Err("clblasTrans is for syrk and syr2k") };
    [SetUp, QueueArray, WaitList, Types, Transpose(verdict), Operands, FirstQueue]
}
