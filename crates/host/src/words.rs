//! The arguments of any routine, as the machine passes them.

use std::ffi::c_void;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// x86-64 and AArch64 pass integers and pointers in one sequence of words, and reals in another, and a function
/// ignores those that it does not expect. So a call that is handed on in this form arrives unchanged, whatever the
/// width of its integers, and with Fortran's hidden lengths.
#[repr(C)]
pub struct Arguments {
    pub words: [usize; 15],
    pub reals: [f64; 2],
    /// The `va_list` of any further words.
    further: *mut c_void,
}

/// Enough for every routine of LAPACK that we take.
pub type Words = [usize; 26];

unsafe extern "C" {
    fn clblas_host_read_further(list: *mut c_void, words: *mut usize, count: usize);
}

impl Arguments {
    /// Each flag has a hidden length of 1, after all else.
    pub fn of_ones() -> Self {
        Self { words: [1; 15], reals: [0.0; 2], further: std::ptr::null_mut() }
    }

    /// The first `count` words, and zeros.
    ///
    /// # Safety
    /// These are a door's arguments, and its caller has passed about so many: a C program may leave out hidden lengths.
    #[inline]
    pub unsafe fn first(&self, count: usize) -> Words {
        let mut all = Words::default();
        let (usual, further) = all.split_at_mut(self.words.len());
        usual.copy_from_slice(&self.words);
        if let Some(wanted) = further.get_mut(..count.saturating_sub(usual.len())).filter(|it| !it.is_empty())
        {
            // SAFETY: the caller's promise.
            unsafe { clblas_host_read_further(self.further, wanted.as_mut_ptr(), wanted.len()) };
        }
        all
    }
}

type W = usize;

/// # Safety
/// The function takes these arguments.
#[inline]
#[rustfmt::skip]
pub unsafe fn invoke(function: usize, arguments: &Arguments) {
    type Any = unsafe extern "C-unwind" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, f64, f64);
    let Arguments { words: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o], reals: [x, y], .. } = *arguments;
    // SAFETY: the caller's promise.
    unsafe { std::mem::transmute::<usize, Any>(function)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, x, y) }
}

/// # Safety
/// The function takes these words.
#[inline]
#[rustfmt::skip]
pub unsafe fn invoke_with_words(function: usize, words: &Words) {
    type Any = unsafe extern "C-unwind" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W);
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z] = *words;
    // SAFETY: the caller's promise.
    unsafe {
        std::mem::transmute::<usize, Any>(function)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
    }
}

/// # Safety
/// `address` is null or that of a `T`.
#[inline]
pub unsafe fn fetch<T>(address: usize) -> Option<T> {
    // SAFETY: the caller's promise.
    (address != 0).then(|| unsafe { std::ptr::with_exposed_provenance::<T>(address).read_unaligned() })
}

/// # Safety
/// `address` is that of a `T` which may be written.
pub unsafe fn deposit<T>(address: usize, value: T) {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::with_exposed_provenance_mut::<T>(address).write_unaligned(value) }
}

/// # Safety
/// `address` is null or that of such a number.
pub unsafe fn fetch_real(address: usize, is_double: bool) -> Option<f64> {
    // SAFETY: the caller's promise.
    unsafe { if is_double { fetch::<f64>(address) } else { fetch::<f32>(address).map(f64::from) } }
}

/// # Safety
/// `address` is that of such a number, which may be written.
pub unsafe fn deposit_real(address: usize, is_double: bool, value: f64) {
    // SAFETY: the caller's promise.
    unsafe { if is_double { deposit(address, value) } else { deposit(address, value as f32) } }
}

/// The integers of one library.
#[derive(Clone, Copy)]
pub struct Integers {
    pub are_long: bool,
}

impl Integers {
    pub fn bytes(self) -> usize {
        if self.are_long { 8 } else { 4 }
    }

    /// # Safety
    /// `address` is null or that of one.
    #[inline]
    pub unsafe fn fetch(self, address: usize) -> Option<i64> {
        // SAFETY: the caller's promise.
        unsafe { if self.are_long { fetch::<i64>(address) } else { fetch::<i32>(address).map(i64::from) } }
    }

    /// # Safety
    /// `address` is that of one which may be written.
    pub unsafe fn deposit(self, address: usize, value: i64) {
        // SAFETY: the caller's promise.
        unsafe { if self.are_long { deposit(address, value) } else { deposit(address, value as i32) } }
    }
}

/// How wide a library's integers are. It is unknown until the first call, because a library cannot be asked before
/// its constructors have run.
#[derive(Default)]
pub struct Width(AtomicU8);

impl Width {
    #[inline]
    pub fn known(&self) -> Option<Integers> {
        let bytes = self.0.load(Relaxed);
        (bytes != 0).then_some(Integers { are_long: bytes == 8 })
    }

    pub fn or_ask(&self, are_long: impl FnOnce() -> bool) -> Integers {
        self.known().unwrap_or_else(|| {
            let integers = Integers { are_long: are_long() };
            self.0.store(integers.bytes() as u8, Relaxed);
            integers
        })
    }

    pub fn forget(&self) {
        self.0.store(0, Relaxed);
    }
}
