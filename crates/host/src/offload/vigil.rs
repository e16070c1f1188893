//! What a go-between that stays does for the rest of its life: it ends the worker when the program is done with it.
//!
//! It shares the program's memory, and its thread-local variables are those of a thread that may have ended. So it
//! calls nothing here that could set `errno`.

use std::arch::asm;
use std::ffi::{c_int, c_long};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Acquire;

use clblas_host_common::channel::HEARTBEAT;
use libc::pid_t;

/// Returns when all of the worker's process group is reaped. The program makes `dismissal` nonzero to ask for that.
pub fn keep(program: pid_t, group: pid_t, dismissal: &AtomicU32) {
    // A sandbox may forbid the look.
    let sees_exec = shares_memory_with(program);
    let is_wanted = || dismissal.load(Acquire) == 0 && parent() == program;
    let has_executed = || sees_exec && !shares_memory_with(program);
    while reap(group, libc::WNOHANG) >= 0 {
        if is_wanted() && !has_executed() {
            doze(dismissal);
        } else {
            // SAFETY: this touches no memory. A child of ours is in the group, so its number has not been reused.
            unsafe { system_call(libc::SYS_kill, [-group as usize, libc::SIGKILL as usize, 0, 0, 0, 0]) };
            reap(group, 0);
        }
    }
}

/// Looks for a word of our stack in the process. While the memory is the same, that needs no permission.
///
/// A robust futex would tell of an `exec` too, but also of the end of the thread that holds it.
fn shares_memory_with(process: pid_t) -> bool {
    // SAFETY: this touches no memory.
    let mut mark = unsafe { system_call(libc::SYS_getpid, [0; 6]) }.wrapping_mul(0x5851_f42d_4c95_7f2d);
    let mut copy = !mark;
    let span = |word: *mut isize| libc::iovec { iov_base: word.cast(), iov_len: size_of::<isize>() };
    let (to, from) = (span(&raw mut copy), span(&raw mut mark));
    let arguments = [process as usize, address(&to), 1, address(&from), 1, 0];
    // SAFETY: the kernel stores only `copy`.
    let status = unsafe { system_call(libc::SYS_process_vm_readv, arguments) };
    // A process whose first thread has ended shows no memory, until it executes a program.
    copy == mark || status == -libc::ESRCH as isize
}

fn parent() -> pid_t {
    // SAFETY: this touches no memory.
    unsafe { system_call(libc::SYS_getppid, [0; 6]) as pid_t }
}

/// Negative if the group has no child of ours.
fn reap(group: pid_t, options: c_int) -> isize {
    // SAFETY: this asks for no status.
    unsafe { system_call(libc::SYS_wait4, [-group as usize, 0, options as usize, 0, 0, 0]) }
}

fn doze(word: &AtomicU32) {
    let limit = libc::timespec { tv_sec: HEARTBEAT.as_secs() as _, tv_nsec: HEARTBEAT.subsec_nanos() as _ };
    // SAFETY: the kernel only reads the word and the time.
    unsafe {
        system_call(libc::SYS_futex, [address(word), libc::FUTEX_WAIT as usize, 0, address(&limit), 0, 0])
    };
}

fn address<T>(value: &T) -> usize {
    std::ptr::from_ref(value).expose_provenance()
}

/// An error comes as its negated number.
///
/// # Safety
/// As for that call.
unsafe fn system_call(number: c_long, [a, b, c, d, e, f]: [usize; 6]) -> isize {
    let result;
    // SAFETY: the caller's promise, and the kernel's convention.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "syscall", inlateout("rax") number as isize => result,
            in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") f,
            lateout("rcx") _, lateout("r11") _, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "svc 0", in("x8") number, inlateout("x0") a as isize => result,
            in("x1") b, in("x2") c, in("x3") d, in("x4") e, in("x5") f, options(nostack),
        );
    }
    result
}
