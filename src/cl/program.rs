use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cl_sys::*;

use super::{Context, Device, Mem, check, compiler, query, query_list, query_text};
use crate::error::{Cause, Error, Result};

// These two may compile. They are as in `cl_sys`, but an exception may come out of them.
unsafe extern "system-unwind" {
    fn clBuildProgram(
        program: cl_program,
        device_count: u32,
        devices: *const cl_device_id,
        options: *const c_char,
        callback: *const c_void,
        callback_data: *mut c_void,
    ) -> i32;
    fn clGetProgramInfo(
        program: cl_program,
        name: u32,
        room: usize,
        place: *mut c_void,
        needed: *mut usize,
    ) -> i32;
}

/// A program for one device.
#[derive(Debug)]
pub struct Program {
    raw: cl_program,
    /// The program keeps it alive.
    device: Device<'static>,
    /// The driver has thrown an exception while it held the program, and would hang at its release.
    is_lost: AtomicBool,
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
        Ok(Self { raw, device: device.detached(), is_lost: false.into() })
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
        Ok(Self { raw, device: device.detached(), is_lost: false.into() })
    }

    /// Compiles and links. The error of a failed build ends with the compiler's log.
    pub fn build(self, options: &str) -> Result<Self> {
        let options = CString::new(options).map_err(|_| Error::new(Cause::Bug, "bad options"))?;
        let device = self.device;
        // SAFETY: one device, a terminated string and no callback.
        let status = self.compile(move |program| unsafe {
            clBuildProgram(program, 1, &device.raw(), options.as_ptr(), null_mut(), null_mut())
        })?;
        match check("clBuildProgram", status) {
            Ok(()) => Ok(self),
            Err(error) => {
                Err(Error::new(error.cause(), format!("{error}\n{}", self.log().unwrap_or_default())))
            }
        }
    }

    /// Makes a call that may run the compiler, and gives its status.
    fn compile(&self, call: impl FnOnce(cl_program) -> i32 + Send + 'static) -> Result<i32> {
        let raw = self.raw as usize;
        compiler::run(move || call(raw as cl_program))?.ok_or_else(|| {
            self.is_lost.store(true, Relaxed);
            let what = "the driver's compiler threw an exception, as it does when it runs out of memory";
            Error::new(Cause::Driver(CL_OUT_OF_HOST_MEMORY), what)
        })
    }

    /// Has the driver answer in `answer`, which must be of the right size.
    ///
    /// # Safety
    /// If `answer` holds pointers, they are as the driver needs them for this `name`.
    unsafe fn compile_for<T>(&self, name: u32, answer: &mut [T]) -> Result<()> {
        let (room, place) = (size_of_val(answer), answer.as_mut_ptr() as usize);
        // SAFETY: `place` has `room` bytes, and the driver has left the call when `compile` returns.
        let ask =
            move |program| unsafe { clGetProgramInfo(program, name, room, place as *mut c_void, null_mut()) };
        check("clGetProgramInfo", self.compile(ask)?)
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
        let devices = query_list("clGetProgramInfo", Device::NULL, |room, place, needed| {
            // SAFETY: `place` has `room` bytes.
            unsafe { clGetProgramInfo(self.raw, CL_PROGRAM_DEVICES, room, place, needed) }
        })?;
        let mut sizes = vec![0usize; devices.len()];
        // SAFETY: these are no pointers.
        unsafe { self.compile_for(CL_PROGRAM_BINARY_SIZES, &mut sizes) }?;
        let mut binaries: Vec<Vec<u8>> = sizes.into_iter().map(|bytes| vec![0; bytes]).collect();
        let mut places: Vec<*mut u8> = binaries
            .iter_mut()
            .map(|binary| if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() })
            .collect();
        // SAFETY: each place has the room that the driver asked for.
        unsafe { self.compile_for(CL_PROGRAM_BINARIES, &mut places) }?;
        let ours = devices
            .iter()
            .zip(binaries)
            .find(|(device, binary)| **device == self.device && !binary.is_empty());
        ours.map(|(_, binary)| binary)
            .ok_or_else(|| Error::new(Cause::UnusableBinary, "the driver gives no binary"))
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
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
        if !*self.is_lost.get_mut() {
            // SAFETY: `self` owns this reference.
            unsafe { clReleaseProgram(self.raw) };
        }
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
