//! What a guest owes the calling thread: its `errno`, its cancellation and its floating-point state.

use std::cell::Cell;
use std::ffi::c_int;

const PTHREAD_CANCEL_DISABLE: c_int = 1;
const PTHREAD_CANCEL_DEFERRED: c_int = 0;

/// Room for a `fenv_t`.
type Environment = [u64; 8];

unsafe extern "C-unwind" {
    /// Making a pending cancellation asynchronous unwinds the thread.
    safe fn pthread_setcanceltype(kind: c_int, before: &mut c_int) -> c_int;
    safe fn pthread_setcancelstate(state: c_int, before: &mut c_int) -> c_int;
}

unsafe extern "C" {
    safe fn fegetenv(environment: &mut Environment) -> c_int;
    fn fesetenv(environment: &Environment) -> c_int;
}

thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is already in a call of ours. A CBLAS calls its Fortran routines, and one BLAS may call another.
pub fn is_inside() -> bool {
    IS_INSIDE.get()
}

pub fn inside<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_INSIDE.replace(true);
    let result = work();
    IS_INSIDE.set(before);
    result
}

thread_local!(static IS_IN_LAPACK: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is in a call that we left to the host's LAPACK. Its products may still be offloaded.
pub fn is_in_lapack() -> bool {
    IS_IN_LAPACK.get()
}

pub fn in_lapack(work: impl FnOnce()) {
    IS_IN_LAPACK.set(true);
    work();
    IS_IN_LAPACK.set(false);
}

/// For all work that makes system calls. A product is no cancellation point, so a request waits until it is over.
pub fn visit<T>(work: impl FnOnce() -> T) -> T {
    let (mut kind, mut state) = (0, 0);
    // Where `pthread_setcancelstate` ends a thread, glibc 2.36 does not give `pthread_join` its `PTHREAD_CANCELED`.
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &mut kind);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut state);
    let result = keeping_errno(|| inside(work));
    pthread_setcancelstate(state, &mut 0);
    pthread_setcanceltype(kind, &mut 0);
    result
}

pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: this is the thread's own variable.
    unsafe {
        let errno = *libc::__errno_location();
        let result = work();
        *libc::__errno_location() = errno;
        result
    }
}

/// A race computes what the program never asked for, and NumPy would take its flags for the product's.
pub fn keeping_floating_point_flags<T>(work: impl FnOnce() -> T) -> T {
    let mut before = Environment::default();
    fegetenv(&mut before);
    let result = work();
    // SAFETY: it came from `fegetenv`.
    unsafe { fesetenv(&before) };
    result
}

/// Whether the thread rounds to nearest, keeps subnormal numbers and traps nothing, as a device does.
pub fn has_default_floating_point_mode() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        const FLAGS: u32 = 0x3f;
        const DEFAULT: u32 = 0x1f80;
        let mut control = 0_u32;
        // SAFETY: this only stores the register in `control`.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut control, options(nostack, preserves_flags)) };
        control & !FLAGS == DEFAULT
    }
    #[cfg(target_arch = "aarch64")]
    {
        let control: u64;
        // SAFETY: this only reads the register.
        unsafe {
            std::arch::asm!("mrs {}, fpcr", out(reg) control, options(nomem, nostack, preserves_flags))
        };
        control == 0
    }
}
