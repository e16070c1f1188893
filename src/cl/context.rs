use std::ptr::{null, null_mut};

use cl_sys::*;

use super::{Device, check, handle};
use crate::error::Result;

handle!(
    /// A `cl_context`.
    Context
);

/// Keeps a context and one of its devices alive, so that their addresses cannot come to mean others.
#[derive(Debug)]
pub struct ContextHold {
    context: Context<'static>,
    device: Device<'static>,
}

impl ContextHold {
    pub fn new(context: Context, device: Device) -> Result<Self> {
        // SAFETY: a handle is valid or null, and the driver rejects null.
        check("clRetainContext", unsafe { clRetainContext(context.0) })?;
        let mut hold = Self { context: Context::new(context.0), device: Device::NULL };
        // SAFETY: as above.
        check("clRetainDevice", unsafe { clRetainDevice(device.raw()) })?;
        hold.device = device.detached();
        Ok(hold)
    }

    /// Makes a context for this device alone.
    pub fn create(device: Device) -> Result<Self> {
        let mut status = CL_SUCCESS;
        // SAFETY: a list of one device, and no callback.
        let raw = unsafe { clCreateContext(null(), 1, &device.raw(), None, null_mut(), &mut status) };
        check("clCreateContext", status)?;
        let first_reference = Self { context: Context::new(raw), device: Device::NULL };
        Self::new(first_reference.context(), device)
    }

    pub fn context(&self) -> Context<'_> {
        self.context
    }

    pub fn device(&self) -> Device<'_> {
        self.device
    }
}

impl Drop for ContextHold {
    fn drop(&mut self) {
        // SAFETY: `self` owns these references.
        unsafe {
            clReleaseContext(self.context.0);
            if !self.device.is_null() {
                clReleaseDevice(self.device.raw());
            }
        }
    }
}
