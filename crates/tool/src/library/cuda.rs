//! As much of the CUDA driver and of cuBLAS and cuSOLVER as it takes to time those two.

use std::ffi::{CStr, c_char, c_int, c_void};

use anyhow::{Context, Result, ensure};

use super::memory::{Allocation, Memory};
use super::shared::Shared;
use crate::sys::{CUBLAS_FILES, CUDA_FILES, CUSOLVER_FILES};

type DeviceAddress = u64;

/// Calls the function of this name and these parameter types, and fails unless it returns 0.
macro_rules! cuda {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*)) => {{
        // SAFETY: the types are those of the function's declaration, and each use passes valid values.
        let status = unsafe {
            $library.get::<unsafe extern "C" fn($($kind),*) -> c_int>(stringify!($name)).map(|call| call($($value),*))
        };
        status.and_then(|status| Ok(ensure!(status == 0, "{} returned {status}", stringify!($name))))
    }};
}

pub struct Cuda {
    driver: Shared,
    context: usize,
    /// Looked up once, because it is timed.
    synchronize: unsafe extern "C" fn() -> c_int,
}

/// One of NVIDIA's libraries, on the CUDA device of some name, for use by this thread.
pub struct Nvidia {
    pub library: Shared,
    pub handle: usize,
    pub version: String,
    pub memory: Cuda,
}

impl Nvidia {
    pub fn cublas(path: Option<&str>, device_name: &str) -> Result<Self> {
        let library = Shared::open(path.as_ref().map_or(CUBLAS_FILES, std::slice::from_ref))?;
        let memory = Cuda::open(device_name)?;
        let (mut handle, mut version) = (0, 0);
        cuda!(library, cublasCreate_v2(&mut handle => *mut usize))?;
        cuda!(library, cublasGetVersion_v2(handle => usize, &mut version => *mut c_int))?;
        let version = format!("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
        Ok(Self { library, handle, version, memory })
    }

    pub fn cusolver(path: Option<&str>, device_name: &str) -> Result<Self> {
        let library = Shared::open(path.as_ref().map_or(CUSOLVER_FILES, std::slice::from_ref))?;
        let memory = Cuda::open(device_name)?;
        let (mut handle, mut version) = (0, [0; 3]);
        cuda!(library, cusolverDnCreate(&mut handle => *mut usize))?;
        for (property, part) in (0..).zip(&mut version) {
            cuda!(library, cusolverGetProperty(property => c_int, part => *mut c_int))?;
        }
        Ok(Self { library, handle, version: version.map(|part| part.to_string()).join("."), memory })
    }
}

/// cuSOLVER's default settings for Jacobi's method. They are a few bytes, and are never freed.
pub fn jacobi_settings(library: &Shared) -> Result<usize> {
    let mut settings = 0;
    cuda!(library, cusolverDnCreateSyevjInfo(&mut settings => *mut usize)).map(|()| settings)
}

/// Scalars are read from the host, but a reduction's result stays on the device, as it does in OpenCL.
pub fn set_pointer_mode(library: &Shared, handle: usize, on_device: bool) -> Result<()> {
    cuda!(library, cublasSetPointerMode_v2(handle => usize, on_device.into() => c_int))
}

impl Cuda {
    fn open(device_name: &str) -> Result<Self> {
        let driver = Shared::open(CUDA_FILES)?;
        let (mut count, mut context) = (0, 0);
        cuda!(driver, cuInit(0 => u32))?;
        cuda!(driver, cuDeviceGetCount(&mut count => *mut c_int))?;
        let if_named = |ordinal| {
            let (mut device, mut name) = (0, [0u8; 256]);
            cuda!(driver, cuDeviceGet(&mut device => *mut c_int, ordinal => c_int)).ok()?;
            cuda!(driver, cuDeviceGetName(name.as_mut_ptr().cast() => *mut c_char, 255 => c_int, device => c_int)).ok()?;
            let name = CStr::from_bytes_until_nul(&name).ok()?.to_str().ok()?;
            (count == 1 || name.trim() == device_name).then_some(device)
        };
        let device = (0..count).find_map(if_named).with_context(|| format!("CUDA has no {device_name}"))?;
        cuda!(driver, cuDevicePrimaryCtxRetain(&mut context => *mut usize, device => c_int))?;
        // SAFETY: this is the function's declared type.
        let synchronize = unsafe { driver.get("cuCtxSynchronize") }?;
        let cuda = Self { driver, context, synchronize };
        cuda.make_current()?;
        Ok(cuda)
    }

    /// NVIDIA's OpenCL runs on the same driver, so the thread's context is never taken for granted.
    fn make_current(&self) -> Result<()> {
        cuda!(self.driver, cuCtxSetCurrent(self.context => usize))
    }
}

fn address(allocation: Allocation, offset: usize) -> DeviceAddress {
    (allocation.handle + offset) as DeviceAddress
}

impl Memory for Cuda {
    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        let mut address = 0;
        self.make_current()?;
        cuda!(self.driver, cuMemAlloc_v2(&mut address => *mut DeviceAddress, bytes => usize))?;
        Ok(Allocation { handle: address as usize, bytes })
    }

    unsafe fn free(&self, allocation: Allocation) {
        _ = self.make_current();
        _ = cuda!(self.driver, cuMemFree_v2(address(allocation, 0) => DeviceAddress));
    }

    unsafe fn write(&self, to: Allocation, offset: usize, contents: &[u8]) -> Result<()> {
        let (to, host) = (address(to, offset), contents.as_ptr().cast());
        self.make_current()?;
        cuda!(self.driver, cuMemcpyHtoD_v2(to => DeviceAddress, host => *const c_void, contents.len() => usize))
    }

    unsafe fn read(&self, from: Allocation, offset: usize, contents: &mut [u8]) -> Result<()> {
        let (from, bytes, host) = (address(from, offset), contents.len(), contents.as_mut_ptr().cast());
        self.make_current()?;
        cuda!(self.driver, cuMemcpyDtoH_v2(host => *mut c_void, from => DeviceAddress, bytes => usize))
    }

    unsafe fn copy(&self, from: Allocation, to: Allocation, offset: usize, bytes: usize) -> Result<()> {
        let (from, to) = (address(from, 0), address(to, offset));
        cuda!(self.driver, cuMemcpyDtoD_v2(to => DeviceAddress, from => DeviceAddress, bytes => usize))
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the function takes nothing.
        let status = unsafe { (self.synchronize)() };
        ensure!(status == 0, "cuCtxSynchronize returned {status}");
        Ok(())
    }
}
