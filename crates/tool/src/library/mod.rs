//! Making a call in a BLAS library: this one through its C functions, or a peer.

mod cuda;
mod dialect;
mod foreign;
mod lapack;
mod memory;
pub mod peer;
mod queue;
mod shared;
mod staged;

use std::ffi::c_void;

use anyhow::Result;
use clBLAS::cl;

use crate::call::Call;
use crate::device::Device;
use dialect::Dialect;
pub use memory::{Buffer, Memory};
use peer::{Loaded, Peer};
use queue::Queue;
use shared::Shared;
pub use staged::{Refusal, Staged};

pub const OURS: &str = "clblas-rs";

/// A library with a queue, or whatever it has in place of one. It serves one thread at a time.
pub struct Library {
    pub name: &'static str,
    pub version: String,
    pub memory: Box<dyn Memory>,
    /// None for the library that the tool is linked with.
    shared: Option<Shared>,
    dialect: Dialect,
    /// The queue, or the handle of NVIDIA's library.
    handle: usize,
}

impl Library {
    /// This library, on a new queue.
    pub fn ours(device: &Device) -> Result<Self> {
        clBLAS::capi::clblasSetup();
        let queue = Queue::new(device)?;
        Ok(Self {
            name: OURS,
            version: env!("CARGO_PKG_VERSION").into(),
            shared: None,
            dialect: Dialect::Clblas,
            handle: queue.handle().raw() as usize,
            memory: Box::new(queue),
        })
    }

    /// `peer`, or without one this library.
    pub fn open(peer: Option<&Peer>, device: &Device) -> Result<Self> {
        let Some(peer) = peer else { return Self::ours(device) };
        let Loaded { shared, version, dialect, own_memory } = peer.load(device)?;
        let (memory, handle) = match own_memory {
            Some(own) => own,
            None => Self::ours(device).map(|ours| (ours.memory, ours.handle))?,
        };
        Ok(Self { name: peer.name, version, memory, shared: Some(shared), dialect, handle })
    }

    /// The queue of a library that [uses OpenCL](Self::uses_opencl), or else a null one.
    pub fn queue(&self) -> cl::Queue<'_> {
        let handle = if self.uses_opencl() { self.handle } else { 0 };
        // SAFETY: `memory` owns the queue for as long as the library is in use.
        unsafe { cl::Queue::from_raw(handle as *mut c_void) }
    }

    pub fn uses_opencl(&self) -> bool {
        self.dialect.uses_opencl()
    }

    /// Whether the library has a function for `call`.
    pub fn offers(&self, call: &Call) -> bool {
        self.function(call).is_some()
    }

    fn function(&self, call: &Call) -> Option<*const c_void> {
        match &self.shared {
            Some(shared) => shared.address(&self.dialect.symbol(call)?),
            None => Some((call.function.address)()),
        }
    }
}
