use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use cl_sys::*;

use super::{Context, Device, Mem, check, query, query_list, query_text};
use crate::error::{Cause, Error, Result};

/// A program for one device.
#[derive(Debug)]
pub struct Program {
    raw: cl_program,
    /// The program keeps it alive.
    device: Device<'static>,
}

// SAFETY: OpenCL's calls on a program are thread-safe.
unsafe impl Send for Program {}
// SAFETY: as above.
unsafe impl Sync for Program {}

impl Program {
    pub fn from_source(context: Context, device: Device, source: &str) -> Result<Self> {
        let mut status = CL_SUCCESS;
        // SAFETY: one string, with its length.
        let raw = unsafe {
            clCreateProgramWithSource(context.raw(), 1, &source.as_ptr().cast(), &source.len(), &mut status)
        };
        check("clCreateProgramWithSource", status)?;
        Ok(Self { raw, device: device.detached() })
    }

    pub fn from_binary(context: Context, device: Device, binary: &[u8]) -> Result<Self> {
        let mut status = CL_SUCCESS;
        let (length, start) = (binary.len(), binary.as_ptr());
        // SAFETY: one device and one binary, with its length.
        let raw = unsafe {
            clCreateProgramWithBinary(
                context.raw(),
                1,
                &device.raw(),
                &length,
                &start,
                null_mut(),
                &mut status,
            )
        };
        check("clCreateProgramWithBinary", status)?;
        Ok(Self { raw, device: device.detached() })
    }

    /// Compiles and links. The error of a failed build ends with the compiler's log.
    pub fn build(self, options: &str) -> Result<Self> {
        let options = CString::new(options).map_err(|_| Error::new(Cause::Bug, "bad options"))?;
        // SAFETY: one device, a terminated string and no callback.
        let status =
            unsafe { clBuildProgram(self.raw, 1, &self.device.raw(), options.as_ptr(), None, null_mut()) };
        match check("clBuildProgram", status) {
            Ok(()) => Ok(self),
            Err(error) => {
                Err(Error::new(error.cause(), format!("{error}\n{}", self.log().unwrap_or_default())))
            }
        }
    }

    pub fn log(&self) -> Result<String> {
        query_text("clGetProgramBuildInfo", |room, place, needed| {
            // SAFETY: `place` has `room` bytes.
            unsafe {
                clGetProgramBuildInfo(self.raw, self.device.raw(), CL_PROGRAM_BUILD_LOG, room, place, needed)
            }
        })
    }

    pub fn binary(&self) -> Result<Vec<u8>> {
        // A program made from source lists every device of its context, built for or not.
        let devices = self.list(CL_PROGRAM_DEVICES, Device::NULL)?;
        let mut binaries: Vec<Vec<u8>> =
            self.list(CL_PROGRAM_BINARY_SIZES, 0usize)?.into_iter().map(|bytes| vec![0; bytes]).collect();
        let mut places: Vec<*mut u8> = binaries
            .iter_mut()
            .map(|binary| if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() })
            .collect();
        let room = size_of_val(&places[..]);
        // SAFETY: each place has the room that the driver asked for.
        let status = unsafe {
            clGetProgramInfo(self.raw, CL_PROGRAM_BINARIES, room, places.as_mut_ptr().cast(), null_mut())
        };
        check("clGetProgramInfo", status)?;
        let ours = devices
            .iter()
            .zip(binaries)
            .find(|(device, binary)| **device == self.device && !binary.is_empty());
        ours.map(|(_, binary)| binary)
            .ok_or_else(|| Error::new(Cause::UnusableBinary, "the driver gives no binary"))
    }

    fn list<T: Copy>(&self, name: u32, blank: T) -> Result<Vec<T>> {
        query_list("clGetProgramInfo", blank, |room, place, needed| {
            // SAFETY: `place` has `room` bytes.
            unsafe { clGetProgramInfo(self.raw, name, room, place, needed) }
        })
    }

    pub fn kernel(&self, name: &CStr) -> Result<KernelObject> {
        let mut status = CL_SUCCESS;
        // SAFETY: `name` is terminated.
        let raw = unsafe { clCreateKernel(self.raw, name.as_ptr(), &mut status) };
        check("clCreateKernel", status)?;
        Ok(KernelObject(raw))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: `self` owns this reference.
        unsafe { clReleaseProgram(self.raw) };
    }
}

/// A `cl_kernel`. It is not `Sync`, because setting its arguments is not thread-safe.
#[derive(Debug)]
pub struct KernelObject(pub(super) cl_kernel);

// SAFETY: one thread at a time may use a kernel.
unsafe impl Send for KernelObject {}

impl KernelObject {
    /// Sets an argument that the kernel takes by value.
    pub fn set_bytes(&mut self, index: u32, bytes: &[u8]) -> Result<()> {
        // SAFETY: the driver copies `bytes` during the call.
        check("clSetKernelArg", unsafe { clSetKernelArg(self.0, index, bytes.len(), bytes.as_ptr().cast()) })
    }

    pub fn set_buffer(&mut self, index: u32, buffer: Mem) -> Result<()> {
        self.set_bytes(index, &(buffer.raw() as usize).to_ne_bytes())
    }

    /// The kernel's own limit, which registers can push below the device's.
    pub fn max_group_size(&self, device: Device) -> Result<usize> {
        query("clGetKernelWorkGroupInfo", 0, |room, place| {
            // SAFETY: `place` has `room` bytes.
            unsafe {
                clGetKernelWorkGroupInfo(
                    self.0,
                    device.raw(),
                    CL_KERNEL_WORK_GROUP_SIZE,
                    room,
                    place,
                    null_mut(),
                )
            }
        })
    }
}

impl Drop for KernelObject {
    fn drop(&mut self) {
        // SAFETY: `self` owns this reference.
        unsafe { clReleaseKernel(self.0) };
    }
}
