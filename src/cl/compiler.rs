//! Runs the driver's compiler on a thread of its own. The caller's stack may be too small for it, and it may throw
//! a C++ exception through the driver, which Rust can neither catch nor let pass.

use std::fmt::Display;
use std::hint::black_box;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use cl_sys::CL_OUT_OF_HOST_MEMORY;

use crate::error::{Cause, Error, Result};
use crate::sys;

/// What a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// A compiler that runs out of memory keeps what it has, so this much is held back for reporting the failure.
const RESERVE_BYTES: usize = 4 << 20;

/// Tells the caller of an exception, and then keeps that from the end of the stack, where it would abort the process.
struct Net<'a>(&'a SyncSender<Option<i32>>);

impl Drop for Net<'_> {
    fn drop(&mut self) {
        let _ = self.0.send(None);
        loop {
            thread::park();
        }
    }
}

/// Waits for the status of `work`. It is `None` if the driver threw an exception, and so may never unlock the
/// objects that it was given.
pub(super) fn run(work: impl FnOnce() -> i32 + Send + 'static) -> Result<Option<i32>> {
    let (sender, receiver) = sync_channel(1);
    let body = move || {
        sys::prepare_thread_for_exceptions();
        let net = Net(&sender);
        let status = work();
        std::mem::forget(net);
        let _ = sender.send(Some(status));
    };
    let lack = |error: &dyn Display| {
        Error::new(Cause::Driver(CL_OUT_OF_HOST_MEMORY), format!("the compiler cannot be started: {error}"))
    };
    let mut reserve = Vec::<u8>::new();
    reserve.try_reserve_exact(RESERVE_BYTES).map_err(|error| lack(&error))?;
    let builder = thread::Builder::new().name("clblas compiler".into()).stack_size(STACK_BYTES);
    let thread = builder.spawn(body).map_err(|error| lack(&error))?;
    let status = receiver.recv().unwrap_or(None);
    drop(black_box(reserve));
    if status.is_some() {
        let _ = thread.join();
    }
    Ok(status)
}
