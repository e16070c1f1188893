//! Runs the driver's compiler on a thread of its own. The caller's stack may be too small for it, and it may throw
//! a C++ exception through the driver, which Rust can neither catch nor let pass.
//!
//! No thread gets going while the caller holds the dynamic loader's lock, as a library's constructor does. The
//! caller's own thread compiles then.

use std::fmt::Display;
use std::hint::black_box;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::sync_channel;
use std::thread;
use std::time::Duration;

use cl_sys::CL_OUT_OF_HOST_MEMORY;

use crate::error::{Cause, Error, Result};
use crate::sys;

/// What a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// A compiler that runs out of memory keeps what it has, so this much is held back for reporting the failure.
const RESERVE_BYTES: usize = 4 << 20;

/// A thread that takes longer to start is taken to be waiting for the loader's lock.
const PATIENCE: Duration = Duration::from_millis(500);

/// Threads that were given up and have still not started. Another would only queue behind them.
static LATE_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Tells the caller of an exception, and then keeps that from the end of the stack, where it would abort the process.
struct Net<'a>(&'a dyn Fn());

impl Net<'_> {
    fn under(self, work: impl FnOnce() -> i32) -> i32 {
        let status = work();
        std::mem::forget(self);
        status
    }
}

impl Drop for Net<'_> {
    fn drop(&mut self) {
        self.0();
        loop {
            thread::park();
        }
    }
}

/// Waits for the status of `work`. It is `None` if the driver threw an exception, and so may never unlock the
/// objects that it was given.
pub(super) fn run(work: impl FnOnce() -> i32 + Send + 'static) -> Result<Option<i32>> {
    let mut reserve = Vec::<u8>::new();
    reserve.try_reserve_exact(RESERVE_BYTES).map_err(cannot_start)?;
    let status = if LATE_THREADS.load(Relaxed) == 0 { on_new_thread(work) } else { on_this_thread(work) };
    drop(black_box(reserve));
    status.map_err(cannot_start)
}

fn on_new_thread<W: FnOnce() -> i32 + Send + 'static>(work: W) -> io::Result<Option<i32>> {
    let (tell_start, start) = sync_channel(1);
    let (give_work, given_work) = sync_channel::<W>(1);
    let (tell_status, status) = sync_channel(1);
    let body = move || {
        sys::prepare_thread_for_exceptions();
        let _ = tell_start.send(());
        match given_work.recv() {
            Ok(work) => _ = tell_status.send(Some(Net(&|| _ = tell_status.send(None)).under(work))),
            Err(_) => _ = LATE_THREADS.fetch_sub(1, Relaxed),
        }
    };
    let thread = thread::Builder::new().name("clblas compiler".into()).stack_size(STACK_BYTES).spawn(body)?;
    if start.recv_timeout(PATIENCE).is_err() {
        LATE_THREADS.fetch_add(1, Relaxed);
        drop(give_work);
        return on_this_thread(work);
    }
    let _ = give_work.send(work);
    let status = status.recv().unwrap_or(None);
    if status.is_some() {
        let _ = thread.join();
    }
    Ok(status)
}

fn on_this_thread(work: impl FnOnce() -> i32) -> io::Result<Option<i32>> {
    sys::prepare_thread_for_exceptions();
    let (mut work, mut status) = (Some(work), None);
    sys::on_spare_stack(STACK_BYTES, &mut |leave| status = work.take().map(|work| Net(leave).under(work)))?;
    Ok(status)
}

fn cannot_start(error: impl Display) -> Error {
    Error::new(Cause::Driver(CL_OUT_OF_HOST_MEMORY), format!("the compiler cannot be started: {error}"))
}
