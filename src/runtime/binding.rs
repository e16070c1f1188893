//! How host values fill a kernel's parameters. `kernels/common/view.cl` has the other side.

use crate::cl::{KernelObject, Mem};
use crate::error::Result;
use crate::model::{Matrix, Mirror, Precision, Scalar, Stack, Vector};

const MOST_WORDS: usize = 28;

/// A kernel object, and the value that each of its parameters was last given.
pub(super) struct Launcher {
    pub object: KernelObject,
    values: Vec<Vec<u8>>,
}

impl Launcher {
    pub fn new(object: KernelObject) -> Self {
        Self { object, values: Vec::new() }
    }

    /// The driver keeps a value from one launch to the next, and is told only of a change.
    #[inline]
    fn set_value(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        if self.values.len() <= index {
            self.values.resize_with(index + 1, Vec::new);
        }
        let last = &mut self.values[index];
        if last != bytes {
            last.clear();
            self.object.set_bytes(index as u32, bytes)?;
            last.extend_from_slice(bytes);
        }
        Ok(())
    }
}

/// Fills a kernel's parameters from first to last.
pub struct Binder<'a> {
    launcher: &'a mut Launcher,
    precision: Precision,
    blank: Mem<'a>,
    next: usize,
    /// A bit for each parameter that was given a buffer.
    buffers: u64,
}

impl<'a> Binder<'a> {
    pub(super) fn new(launcher: &'a mut Launcher, precision: Precision, blank: Mem<'a>) -> Self {
        Self { launcher, precision, blank, next: 0, buffers: 0 }
    }

    pub(super) fn object(&self) -> &KernelObject {
        &self.launcher.object
    }

    /// Takes the buffers back. If the driver refuses, it only keeps one for longer.
    pub(super) fn unbind_buffers(self) {
        for index in (0..self.next as u32).filter(|index| self.buffers >> index & 1 == 1) {
            let _ = self.launcher.object.set_buffer(index, Mem::NULL);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.next += 1;
        self.launcher.set_value(self.next - 1, bytes)
    }

    /// A `long`, or a struct of them.
    pub fn words(&mut self, words: &[i64]) -> Result<()> {
        let mut bytes = [[0; 8]; MOST_WORDS];
        bytes.iter_mut().zip(words).for_each(|(place, word)| *place = word.to_ne_bytes());
        self.bytes(bytes[..words.len()].as_flattened())
    }
}

/// A value that fills one parameter of a kernel, or two for a view: its buffer and its description.
pub trait Bind {
    fn bind(&self, binder: &mut Binder) -> Result<()>;
}

/// Set at every launch, because a new buffer can have the handle of one that was released.
impl Bind for Mem<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.buffers |= 1 << binder.next;
        binder.next += 1;
        binder.launcher.object.set_buffer(binder.next as u32 - 1, *self)
    }
}

/// A buffer that may be null, and that the kernel then has a guarded load from. A driver that may ignore the
/// guard gets a few zeros instead.
pub struct OrBlank<'a>(pub Mem<'a>);

impl Bind for OrBlank<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let blank = binder.blank;
        if self.0.is_null() { blank.bind(binder) } else { self.0.bind(binder) }
    }
}

impl Bind for i64 {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.words(&[*self])
    }
}

impl Bind for usize {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        binder.words(&[*self as i64])
    }
}

/// A `real4`.
impl Bind for [Scalar; 2] {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        Scalar::with_bytes(*self, binder.precision, |bytes| binder.bytes(bytes))
    }
}

impl Bind for Vector<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        self.buffer.bind(binder)?;
        binder.words(&[self.offset, self.len as i64, self.stride, self.conjugated.into()])
    }
}

impl Bind for Matrix<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        let flags = [
            self.transposed,
            self.conjugated,
            self.mirror != Mirror::Zeros,
            self.mirror == Mirror::Hermitian,
            self.unit_diagonal,
        ];
        let flags = flags.into_iter().enumerate().map(|(bit, flag)| i64::from(flag) << bit).sum();
        let (rows, columns) = (self.stored_rows as i64, self.stored_columns as i64);
        const SPARE_FIELD: i64 = 0;
        OrBlank(self.buffer).bind(binder)?;
        binder.words(&[
            SPARE_FIELD,
            self.offset,
            self.step,
            self.curve,
            rows,
            columns,
            self.shift,
            self.below,
            self.above,
            flags,
        ])
    }
}

/// The three parameters of `STACK` in `kernels/stacks/stack.cl`.
impl Bind for Stack<'_> {
    fn bind(&self, binder: &mut Binder) -> Result<()> {
        self.first.bind(binder)?;
        self.stride.bind(binder)
    }
}
