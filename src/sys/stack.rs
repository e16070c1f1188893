//! Gives the calling thread another stack for a while, where the C library can.

use std::io;

/// Its argument abandons it, and makes `on_spare_stack` return.
type Body<'a> = &'a mut dyn FnMut(&dyn Fn());

#[cfg(all(target_os = "linux", target_env = "gnu", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn on_spare_stack(bytes: usize, body: Body) -> io::Result<()> {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::{mem, ptr};

    /// A whole number of pages of any size.
    const GUARD_BYTES: usize = 64 << 10;

    extern "C" fn enter(body: &mut Body, caller: *const libc::ucontext_t) {
        // SAFETY: `caller` waits in `swapcontext`, and nothing refers to the frames that are abandoned.
        let leave = || _ = unsafe { libc::setcontext(caller) };
        // An exception runs no destructor unless it finds a handler.
        let _ = catch_unwind(AssertUnwindSafe(|| body(&leave)));
    }

    let mut body = body;
    let (access, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK);
    // SAFETY: the mapping is new, and it, `body` and both contexts stay in place until `enter` is left.
    // On these processors glibc passes whole pointers to `enter`.
    unsafe {
        let stack = libc::mmap(ptr::null_mut(), bytes, access, flags, -1, 0);
        if stack == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let [mut caller, mut callee]: [libc::ucontext_t; 2] = mem::zeroed();
        let has_run = libc::mprotect(stack, GUARD_BYTES, libc::PROT_NONE) == 0
            && libc::getcontext(&raw mut callee) == 0
            && {
                (callee.uc_stack.ss_sp, callee.uc_stack.ss_size, callee.uc_link) =
                    (stack, bytes, &raw mut caller);
                let enter = mem::transmute::<*const (), extern "C" fn()>(enter as *const ());
                libc::makecontext(&raw mut callee, enter, 2, &raw mut body, &raw const caller);
                libc::swapcontext(&raw mut caller, &raw const callee) == 0
            };
        let outcome = if has_run { Ok(()) } else { Err(io::Error::last_os_error()) };
        libc::munmap(stack, bytes);
        outcome
    }
}

/// Here `body` stays on the caller's stack, and its argument does nothing.
#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
pub fn on_spare_stack(_bytes: usize, body: Body) -> io::Result<()> {
    body(&|| ());
    Ok(())
}
