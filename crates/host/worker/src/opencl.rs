//! What the worker needs of OpenCL beyond the library's own wrapper, which never lists devices and never waits.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use anyhow::Result;
use cl_sys::*;
use clBLAS::cl::{self, Buffer, ContextHold, Report, check};

/// Several slots may wait for one.
pub type Event = Arc<cl::Event>;

#[derive(Clone)]
pub struct Description {
    /// As `clblas info` counts.
    pub index: usize,
    pub id: cl::Device<'static>,
    pub report: Report,
    pub shares_host_memory: bool,
    /// Whether it has each with infinities, NaN and subnormal numbers, as the host does.
    pub has_floats: bool,
    pub has_doubles: bool,
}

/// Asks for a count, then for that many handles. A failure counts as none: that is how OpenCL says so.
fn handles(ask: impl Fn(u32, *mut *mut c_void, *mut u32) -> cl_int) -> Vec<*mut c_void> {
    let mut count = 0;
    ask(0, null_mut(), &mut count);
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 && ask(count, handles.as_mut_ptr(), null_mut()) == CL_SUCCESS { handles } else { Vec::new() }
}

pub fn devices() -> Vec<Description> {
    // SAFETY: `place` has room for `room` handles.
    let platforms = handles(|room, place, count| unsafe { clGetPlatformIDs(room, place, count) });
    let ids = platforms.into_iter().flat_map(|platform| {
        // SAFETY: as above.
        handles(|room, place, count| unsafe {
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, place, count)
        })
    });
    // SAFETY: a platform's devices live as long as the process.
    let ids = ids.map(|raw| unsafe { cl::Device::from_raw(raw) });
    let reports = ids.filter_map(|id| Some((id, id.report().ok()?)));
    reports.enumerate().map(|(index, (id, report))| describe(index, id, report)).collect()
}

fn describe(index: usize, id: cl::Device<'static>, report: Report) -> Description {
    let number = |key| {
        let mut answer = [0; 8];
        // SAFETY: the size is the array's. With no answer it stays zero.
        unsafe { clGetDeviceInfo(id.raw(), key, answer.len(), answer.as_mut_ptr().cast(), null_mut()) };
        u64::from_le_bytes(answer)
    };
    let is_ieee = |key| !number(key) & (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST) == 0;
    Description {
        index,
        id,
        shares_host_memory: number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
        has_floats: is_ieee(CL_DEVICE_SINGLE_FP_CONFIG),
        has_doubles: report.has_doubles && is_ieee(CL_DEVICE_DOUBLE_FP_CONFIG),
        report,
    }
}

pub fn new_context(device: cl::Device) -> Result<ContextHold> {
    let mut status = CL_SUCCESS;
    // SAFETY: one valid device, and no callback. The hold takes a reference of its own.
    unsafe {
        let context = clCreateContext(null(), 1, &device.raw(), None, null_mut(), &mut status);
        check("clCreateContext", status)?;
        let hold = ContextHold::new(cl::Context::from_raw(context), device);
        clReleaseContext(context);
        Ok(hold?)
    }
}

pub fn wait_for(event: &Event) -> Result<()> {
    // SAFETY: one live event.
    Ok(check("clWaitForEvents", unsafe { clWaitForEvents(1, &event.handle().raw()) })?)
}

/// Starts what `enqueue` puts in the queue, given a wait list and a place for its event.
///
/// # Safety
/// If `enqueue` succeeds, it has stored an event.
pub unsafe fn submit(
    queue: cl::Queue,
    after: &[Event],
    enqueue: impl FnOnce(u32, *const cl_event, &mut cl_event) -> Result<()>,
) -> Result<Event> {
    let list: Vec<_> = after.iter().map(|event| event.handle().raw()).collect();
    let mut event = null_mut();
    enqueue(list.len() as u32, if list.is_empty() { null() } else { list.as_ptr() }, &mut event)?;
    // SAFETY: the caller's promise.
    let event = Arc::new(unsafe { cl::Event::adopt(event) });
    queue.flush()?;
    Ok(event)
}

/// A part of the staging memory that the device reaches at the full speed of its bus, for the rest of the process.
pub struct Pinned {
    /// In the staging memory.
    pub offset: usize,
    address: usize,
}

impl Pinned {
    /// Drivers pin the memory of a buffer that is mapped. NVIDIA's copies other memory at a seventh of the speed.
    ///
    /// # Safety
    /// The `bytes` at `offset` in `staging` stay mapped, and are no other buffer's.
    pub unsafe fn new(queue: cl::Queue, staging: usize, offset: usize, bytes: usize) -> Result<Self> {
        let (address, mut status) = (staging + offset, CL_SUCCESS);
        let (flags, access) = (CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE);
        // SAFETY: the caller's promise. Such a buffer is mapped at the address that it was given.
        unsafe {
            let buffer = clCreateBuffer(queue.context()?.raw(), flags, bytes, address as _, &mut status);
            check("clCreateBuffer", status)?;
            clEnqueueMapBuffer(
                queue.raw(),
                buffer,
                CL_TRUE,
                access,
                0,
                bytes,
                0,
                null(),
                null_mut(),
                &mut status,
            );
        }
        check("clEnqueueMapBuffer", status)?;
        Ok(Self { offset, address })
    }

    pub fn upload(&self, queue: cl::Queue, to: &Buffer, bytes: usize, after: &[Event]) -> Result<Event> {
        let (raw, to, from) = (queue.raw(), to.handle().raw(), self.address as _);
        // SAFETY: OpenCL checks `bytes` against the buffer, which has our size.
        unsafe {
            submit(queue, after, |count, list, event| {
                let status = clEnqueueWriteBuffer(raw, to, CL_FALSE, 0, bytes, from, count, list, event);
                Ok(check("clEnqueueWriteBuffer", status)?)
            })
        }
    }

    pub fn download(&self, queue: cl::Queue, from: &Buffer, bytes: usize, after: &[Event]) -> Result<Event> {
        let (raw, from, to) = (queue.raw(), from.handle().raw(), self.address as _);
        // SAFETY: as above.
        unsafe {
            submit(queue, after, |count, list, event| {
                let status = clEnqueueReadBuffer(raw, from, CL_FALSE, 0, bytes, to, count, list, event);
                Ok(check("clEnqueueReadBuffer", status)?)
            })
        }
    }
}
