//! The little of OpenCL that moving blocks needs. It is loaded on demand, with `libclBLAS.so.2`, so a process
//! that offloads nothing has neither.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use cl_sys::*;

use crate::loader::{Function, Scope};

/// An error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

type Raw = *mut c_void;
type Release = unsafe extern "C" fn(Raw) -> cl_int;

macro_rules! api {
    ($($name:ident: $type:ty,)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            pub clblas: Scope,
            $($name: $type,)*
        }

        impl Api {
            pub fn load() -> Result<&'static Self> {
                let clblas = Scope::load(c"libclBLAS.so.2")?;
                // SAFETY: each type is the function's.
                let api = unsafe { Self { clblas, $($name: find(clblas, stringify!($name))?.typed(),)* } };
                Ok(Box::leak(Box::new(api)))
            }
        }
    };
}

api! {
    clGetPlatformIDs: unsafe extern "C" fn(u32, *mut Raw, *mut u32) -> cl_int,
    clGetDeviceIDs: unsafe extern "C" fn(Raw, u64, u32, *mut Raw, *mut u32) -> cl_int,
    clGetDeviceInfo: unsafe extern "C" fn(Raw, u32, usize, Raw, *mut usize) -> cl_int,
    clCreateContext: unsafe extern "C" fn(*const isize, u32, &Raw, Raw, Raw, &mut cl_int) -> Raw,
    clCreateCommandQueue: unsafe extern "C" fn(Raw, Raw, u64, &mut cl_int) -> Raw,
    clCreateBuffer: unsafe extern "C" fn(Raw, u64, usize, Raw, &mut cl_int) -> Raw,
    clEnqueueMapBuffer: unsafe extern "C" fn(Raw, Raw, u32, u64, usize, usize, u32, Raw, Raw, &mut cl_int) -> Raw,
    clEnqueueUnmapMemObject: unsafe extern "C" fn(Raw, Raw, Raw, u32, Raw, Raw) -> cl_int,
    clEnqueueWriteBuffer: Transfer,
    clEnqueueReadBuffer: Transfer,
    clWaitForEvents: unsafe extern "C" fn(u32, &Raw) -> cl_int,
    clFlush: unsafe extern "C" fn(Raw) -> cl_int,
    clFinish: unsafe extern "C" fn(Raw) -> cl_int,
    clReleaseContext: Release,
    clReleaseCommandQueue: Release,
    clReleaseMemObject: Release,
    clReleaseEvent: Release,
}

type Transfer = unsafe extern "C" fn(Raw, Raw, u32, usize, usize, Raw, u32, *const Raw, &mut Raw) -> cl_int;

/// In the loader's order, so that we and clBLAS get the same OpenCL.
fn find(clblas: Scope, name: &str) -> Result<Function> {
    Scope::GLOBAL.find(name).or_else(|| clblas.find(name)).ok_or_else(|| format!("OpenCL has no {name}"))
}

fn check(function: &str, status: cl_int) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(format!("{function} gave OpenCL error {status}")) }
}

#[derive(Clone)]
pub struct Description {
    /// As `clblas info` counts.
    pub index: usize,
    pub name: String,
    pub vendor: String,
    pub platform: usize,
    pub is_gpu: bool,
    pub is_cpu: bool,
    pub has_doubles: bool,
    pub shares_host_memory: bool,
    pub memory_bytes: usize,
    id: usize,
}

/// Asks for a count, then for that many handles. A failure counts as none: that is how OpenCL says so.
fn handles(ask: impl Fn(u32, *mut Raw, *mut u32) -> cl_int) -> Vec<Raw> {
    let mut count = 0;
    ask(0, null_mut(), &mut count);
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 && ask(count, handles.as_mut_ptr(), null_mut()) == CL_SUCCESS { handles } else { Vec::new() }
}

impl Api {
    pub fn devices(&self) -> Vec<Description> {
        // SAFETY: `place` has room for `room` handles.
        let platforms = handles(|room, place, count| unsafe { (self.clGetPlatformIDs)(room, place, count) });
        let ids = platforms.into_iter().flat_map(|platform| {
            // SAFETY: as above.
            handles(|room, place, count| unsafe {
                (self.clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, room, place, count)
            })
        });
        ids.enumerate().map(|(index, id)| self.describe(index, id)).collect()
    }

    fn describe(&self, index: usize, id: Raw) -> Description {
        let bytes = |key| {
            let mut answer = [0_u8; 512];
            // SAFETY: the size is the array's. With no answer it stays zero.
            unsafe { (self.clGetDeviceInfo)(id, key, answer.len(), answer.as_mut_ptr().cast(), null_mut()) };
            answer
        };
        let number = |key| bytes(key).first_chunk().copied().map_or(0, u64::from_le_bytes);
        let text =
            |key| CStr::from_bytes_until_nul(&bytes(key)).unwrap_or_default().to_string_lossy().into_owned();
        Description {
            index,
            name: text(CL_DEVICE_NAME),
            vendor: text(CL_DEVICE_VENDOR),
            platform: number(CL_DEVICE_PLATFORM) as usize,
            is_gpu: number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU != 0,
            is_cpu: number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU != 0,
            has_doubles: number(CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            shares_host_memory: number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
            memory_bytes: number(CL_DEVICE_GLOBAL_MEM_SIZE) as usize,
            id: id.expose_provenance(),
        }
    }
}

/// One reference to an OpenCL object.
struct Handle {
    raw: Raw,
    release: Release,
}

// SAFETY: OpenCL's objects, but for kernels, may be used from any thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    fn create(function: &str, release: Release, create: impl FnOnce(&mut cl_int) -> Raw) -> Result<Self> {
        let mut status = CL_SUCCESS;
        let raw = create(&mut status);
        check(function, status).map(|()| Self { raw, release })
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the reference is ours.
        unsafe { (self.release)(self.raw) };
    }
}

pub struct Context {
    api: &'static Api,
    handle: Handle,
    device: usize,
}

/// In order. Dropping it waits for its work.
pub struct Queue {
    pub api: &'static Api,
    handle: Handle,
}

pub struct Buffer(Handle);

#[derive(Clone)]
pub struct Event(Arc<Handle>);

/// Host memory that the device reaches at the full speed of its bus.
pub struct Pinned {
    pub address: usize,
    buffer: Buffer,
    queue: Arc<Queue>,
}

impl Context {
    pub fn new(api: &'static Api, device: &Description) -> Result<Self> {
        // SAFETY: one valid device, and no callback.
        let handle = Handle::create("clCreateContext", api.clReleaseContext, |status| unsafe {
            (api.clCreateContext)(null(), 1, &(device.id as Raw), null_mut(), null_mut(), status)
        })?;
        Ok(Self { api, handle, device: device.id })
    }

    pub fn queue(&self) -> Result<Arc<Queue>> {
        // SAFETY: the device is the context's.
        let handle =
            Handle::create("clCreateCommandQueue", self.api.clReleaseCommandQueue, |status| unsafe {
                (self.api.clCreateCommandQueue)(self.handle.raw, self.device as Raw, 0, status)
            })?;
        Ok(Arc::new(Queue { api: self.api, handle }))
    }

    pub fn buffer(&self, bytes: usize) -> Result<Buffer> {
        self.buffer_with(CL_MEM_READ_WRITE, bytes)
    }

    fn buffer_with(&self, flags: u64, bytes: usize) -> Result<Buffer> {
        // SAFETY: no host pointer is involved.
        let handle = Handle::create("clCreateBuffer", self.api.clReleaseMemObject, |status| unsafe {
            (self.api.clCreateBuffer)(self.handle.raw, flags, bytes, null_mut(), status)
        });
        handle.map(Buffer)
    }

    /// For transfers on `queue`.
    pub fn pinned(&self, queue: &Arc<Queue>, bytes: usize) -> Result<Pinned> {
        let buffer = self.buffer_with(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes)?;
        let (access, none, mut status) = (CL_MAP_READ | CL_MAP_WRITE, null_mut(), CL_SUCCESS);
        // SAFETY: the range is the buffer's.
        let place = unsafe {
            (self.api.clEnqueueMapBuffer)(
                queue.raw(),
                buffer.raw(),
                CL_TRUE,
                access,
                0,
                bytes,
                0,
                none,
                none,
                &mut status,
            )
        };
        check("clEnqueueMapBuffer", status)?;
        Ok(Pinned { address: place.expose_provenance(), buffer, queue: queue.clone() })
    }

    pub fn wait_for(&self, event: &Event) -> Result<()> {
        // SAFETY: one live event.
        check("clWaitForEvents", unsafe { (self.api.clWaitForEvents)(1, &event.0.raw) })
    }
}

impl Queue {
    pub fn raw(&self) -> Raw {
        self.handle.raw
    }

    /// Starts what `enqueue` puts in the queue, given a wait list and a place for its event.
    pub fn submit(
        &self,
        after: &[Event],
        enqueue: impl FnOnce(u32, *const Raw, &mut Raw) -> Result<()>,
    ) -> Result<Event> {
        let list: Vec<_> = after.iter().map(|event| event.0.raw).collect();
        let mut raw = null_mut();
        enqueue(list.len() as u32, if list.is_empty() { null() } else { list.as_ptr() }, &mut raw)?;
        let event = Event(Arc::new(Handle { raw, release: self.api.clReleaseEvent }));
        // SAFETY: the queue is live.
        check("clFlush", unsafe { (self.api.clFlush)(self.raw()) }).map(|()| event)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: the queue is live.
        unsafe { (self.api.clFinish)(self.raw()) };
    }
}

impl Buffer {
    pub fn raw(&self) -> Raw {
        self.0.raw
    }
}

impl Pinned {
    pub fn upload(&self, to: &Buffer, bytes: usize, after: &[Event]) -> Result<Event> {
        self.transfer("clEnqueueWriteBuffer", self.queue.api.clEnqueueWriteBuffer, to, bytes, after)
    }

    pub fn download(&self, from: &Buffer, bytes: usize, after: &[Event]) -> Result<Event> {
        self.transfer("clEnqueueReadBuffer", self.queue.api.clEnqueueReadBuffer, from, bytes, after)
    }

    fn transfer(
        &self,
        name: &str,
        function: Transfer,
        buffer: &Buffer,
        bytes: usize,
        after: &[Event],
    ) -> Result<Event> {
        // SAFETY: OpenCL checks `bytes` against the buffer, which has our size. We are unmapped behind it in the queue.
        self.queue.submit(after, |count, list, event| unsafe {
            check(
                name,
                function(
                    self.queue.raw(),
                    buffer.raw(),
                    CL_FALSE,
                    0,
                    bytes,
                    self.address as Raw,
                    count,
                    list,
                    event,
                ),
            )
        })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let (queue, none) = (&self.queue, null_mut());
        // SAFETY: the address is that of the mapping.
        unsafe {
            (queue.api.clEnqueueUnmapMemObject)(
                queue.raw(),
                self.buffer.raw(),
                self.address as Raw,
                0,
                none,
                none,
            )
        };
    }
}
