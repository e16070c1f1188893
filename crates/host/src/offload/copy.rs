//! Copies and checks blocks, on several threads.
//!
//! The host BLAS's threads spin for a while after each of its calls, and may keep ours from their cores. So a
//! copy never waits for a helper to start: whoever is running takes the next columns.

use std::ffi::{c_int, c_void};
use std::ptr::{null_mut, with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use clblas_host_common::call::{Block, Shape};
use clblas_host_common::futex;
use clblas_host_common::routine::Precision;
use clblas_host_common::signals::Signals;

use crate::origin;

/// More would only wait for memory.
const MOST_THREADS: usize = 16;
const BYTES_AT_A_TIME: usize = 128 << 10;
/// Less is copied sooner than another thread wakes.
const LEAST_BYTES_FOR_A_THREAD: usize = 512 << 10;
/// An idle helper ends, because a process lives for as long as any of its threads.
const LINGER: Duration = Duration::from_millis(100);
/// Most of it is for the program's thread-local variables.
const STACK_BYTES: usize = 1 << 20;
/// Helpers take no signal but those that their own instructions cause, as in memory that the program fills on demand.
const FAULTS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

#[derive(Clone, Copy)]
pub struct Task {
    pub from: Block,
    /// Without it the block is only checked.
    pub to: Option<Block>,
    pub shape: Shape,
    /// With it the task stops at an infinity or a NaN of that precision.
    pub must_be_finite: Option<Precision>,
}

pub struct Copier {
    threads: usize,
    /// There is one in a process, and its helpers may outlive this.
    crew: &'static Crew,
}

#[derive(Default)]
struct Crew {
    /// All who are at work share the lock.
    task: RwLock<Option<Task>>,
    next_column: AtomicUsize,
    has_stopped: AtomicBool,
    /// Counts the tasks. Helpers sleep on it.
    round: AtomicU32,
    helpers: AtomicUsize,
}

impl Copier {
    pub(super) fn new() -> Self {
        Self { threads: 1, crew: Box::leak(Box::default()) }
    }

    pub(super) fn use_cores(&mut self, cores: usize) {
        self.threads = cores.clamp(1, MOST_THREADS);
    }

    /// False if the task stopped. A part of `to` may have been written then.
    ///
    /// # Safety
    /// `from` may be read and `to` written, and they do not overlap. A block that is checked is aligned.
    pub unsafe fn run(&self, task: Task) -> bool {
        let (crew, Block { rows, columns, element_bytes, .. }) = (self.crew, task.from);
        let helpers = (rows * columns * element_bytes / LEAST_BYTES_FOR_A_THREAD).clamp(1, self.threads) - 1;
        crew.next_column.store(0, Relaxed);
        crew.has_stopped.store(false, Relaxed);
        crew.set(Some(task));
        if helpers > 0 {
            crew.round.fetch_add(1, Relaxed);
            futex::wake(&crew.round, helpers);
            while crew.helpers.load(Relaxed) < helpers && crew.hire() {}
        }
        crew.help();
        crew.set(None);
        !crew.has_stopped.load(Relaxed)
    }
}

impl Crew {
    /// Waits for those who are at work.
    fn set(&self, task: Option<Task>) {
        *self.task.write().unwrap_or_else(PoisonError::into_inner) = task;
    }

    fn help(&self) {
        let at_work = self.task.read().unwrap_or_else(PoisonError::into_inner);
        let Some(task @ Task { from, .. }) = &*at_work else { return };
        let count = BYTES_AT_A_TIME.div_ceil(from.rows * from.element_bytes);
        let firsts = std::iter::repeat_with(|| self.next_column.fetch_add(count, Relaxed));
        let mut columns =
            firsts.flat_map(|first| first..first + count).take_while(|&column| column < from.columns);
        // SAFETY: the promise made to `Copier::run`, which is still waiting. No other thread has these columns.
        if !columns.all(|column| unsafe { task.do_column(column) }) {
            self.has_stopped.store(true, Relaxed);
        }
    }

    /// Starts a helper. One of Rust's threads would allocate, for which glibc takes 64 MB of the program's addresses.
    fn hire(&'static self) -> bool {
        extern "C" fn serve(crew: *mut c_void) -> *mut c_void {
            // SAFETY: it is the crew below, which is never freed.
            let crew = unsafe { &*crew.cast::<Crew>() };
            loop {
                let round = crew.round.load(Relaxed);
                crew.help();
                if !futex::wait(&crew.round, round, LINGER) {
                    crew.helpers.fetch_sub(1, Relaxed);
                    return null_mut();
                }
            }
        }
        let blocked = Signals::of(Signals::numbers().filter(|number| !FAULTS.contains(number)));
        // SAFETY: the attributes are initialised first, and the thread's handle is valid until it is detached.
        blocked.blocked_during(|| unsafe {
            let (mut attributes, mut thread) = (std::mem::zeroed(), 0);
            libc::pthread_attr_init(&mut attributes);
            libc::pthread_attr_setstacksize(&mut attributes, STACK_BYTES);
            let crew = std::ptr::from_ref(self).cast_mut().cast();
            let has_started = libc::pthread_create(&mut thread, &attributes, serve, crew) == 0;
            libc::pthread_attr_destroy(&mut attributes);
            if has_started {
                self.helpers.fetch_add(1, Relaxed);
                if let Some(cores) = origin::cores() {
                    libc::pthread_setaffinity_np(thread, size_of_val(cores), cores);
                }
                libc::pthread_detach(thread);
            }
            has_started
        })
    }
}

impl Task {
    /// # Safety
    /// As for [`Copier::run`].
    unsafe fn do_column(&self, column: usize) -> bool {
        let rows = self.shape.rows_of(column, self.from.rows);
        let source = with_exposed_provenance::<u8>(self.from.address_of(rows.start, column));
        let bytes = rows.len() * self.from.element_bytes;
        // SAFETY: the caller's promise. Any bits make an integer.
        unsafe {
            let is_finite = match self.must_be_finite.map(Precision::is_double) {
                None => true,
                Some(true) => are_finite_doubles(std::slice::from_raw_parts(source.cast(), bytes / 8)),
                Some(false) => are_finite_floats(std::slice::from_raw_parts(source.cast(), bytes / 4)),
            };
            if let Some(to) = self.to.filter(|_| is_finite) {
                source.copy_to_nonoverlapping(
                    with_exposed_provenance_mut(to.address_of(rows.start, column)),
                    bytes,
                );
            }
            is_finite
        }
    }
}

// Adding one to an exponent of all ones carries into the sign. Unlike a comparison, this is vectorised with SSE2.
fn are_finite_doubles(numbers: &[u64]) -> bool {
    numbers.iter().fold(0, |carries, bits| carries | ((bits & f64::INFINITY.to_bits()) + (1 << 52))) >> 63
        == 0
}

fn are_finite_floats(numbers: &[u32]) -> bool {
    numbers.iter().fold(0, |carries, bits| carries | ((bits & f32::INFINITY.to_bits()) + (1 << 23))) >> 31
        == 0
}
