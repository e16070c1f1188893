//! A call with its operands in place, ready to run as often as need be.

use std::ffi::CStr;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use clBLAS::capi::clblasLastErrorMessage;
use clBLAS::model::Precision;
use num_complex::Complex64;

use super::dialect::Dialect;
use super::foreign::Invocation;
use super::{Buffer, Library, cuda, lapack};
use crate::array::{Array, Elements};
use crate::call::{Call, Operand, Parameter, RESULT};
use crate::check::{Coverage, Effect, Inputs};

/// Elements that a sampling check reads at a time.
const PAGE: usize = 1 << 14;
const NOT_IMPLEMENTED: i32 = -1024;
const CLBLAST_NO_HALF_PRECISION: i32 = -2045;

/// The error of a peer that exports a routine but does not have it.
#[derive(Debug)]
pub struct Refusal;

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the library does not implement this routine for this device")
    }
}

pub struct Staged<'a> {
    library: &'a Library,
    call: &'a Call,
    inputs: &'a Inputs,
    /// One for each operand.
    buffers: Vec<Buffer<'a>>,
    /// What else a peer's arguments point to.
    _workspace: Vec<Buffer<'a>>,
    invocation: Invocation,
    /// Where the function's value goes, if it is the result.
    returned_into: Option<usize>,
}

impl<'a> Staged<'a> {
    pub fn new(library: &'a Library, call: &'a Call, inputs: &'a Inputs) -> Result<Self> {
        let function =
            library.function(call).with_context(|| format!("{} has no such routine", library.name))?;
        let upload = |(operand, array): (&Operand, &Array)| {
            let buffer = Buffer::new(&*library.memory, operand.buffer_bytes())?;
            buffer.fill(&array.bytes).map(|()| buffer)
        };
        let buffers = inputs.operands.iter().zip(&inputs.arrays).map(upload).collect::<Result<Vec<_>>>()?;
        library.memory.finish()?;
        let dialect = library.dialect;
        if let Some(shared) = library.shared.as_ref().filter(|_| dialect == Dialect::Cublas) {
            cuda::set_pointer_mode(shared, library.handle, call.routine.takes(Parameter::Operand(RESULT)))?;
        }
        let operands: Vec<_> = inputs.operands.iter().zip(buffers.iter().map(Buffer::handle)).collect();
        let (arguments, _workspace) = match lapack::spells(dialect, call) {
            true => lapack::arguments(library, call, &operands)?,
            false => (dialect.arguments(call, library.handle, &operands)?, Vec::new()),
        };
        let invocation = Invocation::new(function, arguments, dialect.result_type(call));
        let returned_into = dialect.returns_result(call).then(|| inputs.index_of(RESULT));
        Ok(Self { library, call, inputs, buffers, _workspace, invocation, returned_into })
    }

    /// Makes the call, without waiting for it.
    pub fn start(&self) -> Result<()> {
        // SAFETY: the dialect spelled the arguments for this function, over buffers that `self` owns and
        // that hold the operands.
        let returned = unsafe { self.invocation.call() };
        if let Some(index) = self.returned_into {
            let result = &self.inputs.operands[index];
            let bytes = result.precision.element_bytes();
            return self.buffers[index].write(result.offset * bytes, &returned[..bytes]);
        }
        match usize::from_ne_bytes(returned.as_chunks().0[0]) as i32 {
            _ if self.library.dialect == Dialect::Cblas => Ok(()),
            0 => Ok(()),
            NOT_IMPLEMENTED | CLBLAST_NO_HALF_PRECISION if self.library.shared.is_some() => bail!(Refusal),
            status if self.library.shared.is_some() => bail!("status {status}"),
            status => {
                // SAFETY: the message is a C string that lasts until this thread's next failure.
                let message = unsafe { CStr::from_ptr(clblasLastErrorMessage()) };
                bail!("status {status}: {}", message.to_string_lossy())
            }
        }
    }

    pub fn finish(&self) -> Result<()> {
        self.library.memory.finish()
    }

    pub fn run(&self) -> Result<()> {
        self.start().and_then(|()| self.finish())
    }

    /// Gives the outputs their first values again.
    pub fn restore(&self) -> Result<()> {
        for ((operand, array), buffer) in
            self.inputs.operands.iter().zip(&self.inputs.arrays).zip(&self.buffers)
        {
            if operand.is_output() {
                buffer.fill(&array.bytes)?;
            }
        }
        self.finish()
    }

    /// The whole buffer of the operand with this index.
    pub fn read(&self, index: usize) -> Result<Array> {
        Ok(Array {
            precision: self.inputs.operands[index].precision,
            bytes: self.buffers[index].read(0, usize::MAX)?,
        })
    }

    /// Checks a sample of the outputs of one run, and reads no more of them than that takes.
    pub fn check_sample(&self) -> Result<()> {
        let paged: Vec<_> = self.inputs.operands.iter().zip(&self.buffers).map(Paged::new).collect();
        self.effect(&paged).check(Coverage::Sample)
    }

    /// `after` has the contents of each buffer.
    pub fn effect<'b>(&'b self, after: &'b [impl Elements]) -> Effect<'b> {
        let after = after.iter().map(|elements| elements as &dyn Elements).collect();
        Effect {
            call: self.call,
            inputs: self.inputs,
            after,
            first_index: self.library.dialect.first_index(),
            is_from_peer: self.library.shared.is_some(),
        }
    }
}

/// A buffer that is read page by page as its elements are asked for.
struct Paged<'a> {
    buffer: &'a Buffer<'a>,
    precision: Precision,
    pages: Vec<OnceLock<Option<Array>>>,
}

impl<'a> Paged<'a> {
    fn new((operand, buffer): (&Operand, &'a Buffer<'a>)) -> Self {
        Self {
            buffer,
            precision: operand.precision,
            pages: vec![OnceLock::new(); operand.buffer_length().div_ceil(PAGE)],
        }
    }
}

impl Elements for Paged<'_> {
    /// What cannot be read is NaN, and so fails the check.
    fn get(&self, index: usize) -> Complex64 {
        let (number, bytes) = (index / PAGE, PAGE * self.precision.element_bytes());
        let read = || {
            Some(Array { precision: self.precision, bytes: self.buffer.read(number * bytes, bytes).ok()? })
        };
        self.pages[number].get_or_init(read).as_ref().map_or(f64::NAN.into(), |page| page.get(index % PAGE))
    }
}
