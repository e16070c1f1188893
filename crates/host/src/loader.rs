//! The dynamic loader.

use std::ffi::{CStr, CString, c_int, c_void};
use std::ops::Range;
use std::ptr::NonNull;

/// The address of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function(NonNull<c_void>);

/// A library with those that it needs. It stays loaded for good.
#[derive(Clone, Copy)]
pub struct Scope(*mut c_void);

// SAFETY: neither is ever unloaded, and the loader is thread-safe.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}
// SAFETY: as above.
unsafe impl Send for Scope {}
// SAFETY: as above.
unsafe impl Sync for Scope {}

/// A library that is in the process.
pub struct Loaded {
    pub file: CString,
    pub addresses: Range<usize>,
}

impl Function {
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    /// # Safety
    /// `F` is a pointer to a function of this one's signature.
    pub unsafe fn typed<F: Copy>(self) -> F {
        // SAFETY: the caller's promise.
        unsafe { std::mem::transmute_copy(&self.0) }
    }
}

impl Scope {
    /// What all of the process sees.
    pub const GLOBAL: Self = Self(libc::RTLD_DEFAULT);
    /// The part of that after this library.
    pub const NEXT: Self = Self(libc::RTLD_NEXT);

    pub fn load(file: &CStr) -> Result<Self, String> {
        // SAFETY: the callers name the BLAS and clBLAS, which are fit to be loaded. A failure leaves a message.
        unsafe {
            match libc::dlopen(file.as_ptr(), libc::RTLD_LAZY) {
                handle if handle.is_null() => Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into()),
                handle => Ok(Self(handle)),
            }
        }
    }

    pub fn find(self, name: &str) -> Option<Function> {
        let name = CString::new(name).ok()?;
        // SAFETY: the handle is live. The program must not find our failure in `dlerror`.
        unsafe {
            let found = libc::dlsym(self.0, name.as_ptr());
            libc::dlerror();
            NonNull::new(found).map(Function)
        }
    }
}

impl Loaded {
    pub fn all() -> Vec<Self> {
        unsafe extern "C" fn note(library: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
            // SAFETY: the loader describes a library, and `list` is the one below.
            unsafe {
                let library = &*library;
                let segments = std::slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into());
                let code = segments.iter().filter(|segment| segment.p_type == libc::PT_LOAD);
                let start = code.clone().map(|segment| segment.p_vaddr).min().unwrap_or(0);
                let end = code.map(|segment| segment.p_vaddr + segment.p_memsz).max().unwrap_or(0);
                let [start, end] = [start, end].map(|offset| library.dlpi_addr.wrapping_add(offset) as usize);
                let file = CStr::from_ptr(library.dlpi_name).into();
                (*list.cast::<Vec<Loaded>>()).push(Loaded { file, addresses: start..end });
            }
            0
        }
        let mut list = Vec::new();
        // SAFETY: `note` takes `list` for what it is.
        unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut list).cast()) };
        list
    }

    /// Keeps the library loaded from now on.
    pub fn scope(&self) -> Option<Scope> {
        // SAFETY: this loads nothing.
        let handle = unsafe { libc::dlopen(self.file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        (!handle.is_null()).then_some(Scope(handle))
    }
}
