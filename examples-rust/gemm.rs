//! Multiplies two matrices in `opencl3` buffers through a safe wrapper of clblasSgemm, and checks the product.
//!
//! With the library installed, or `PKG_CONFIG_PATH` set to its `lib/pkgconfig`: `cargo run --example gemm`.

use std::error::Error;
use std::ffi::{CStr, c_char, c_int};
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device, get_all_devices};
use opencl3::event::Event;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::types::{CL_BLOCKING, cl_command_queue, cl_event, cl_mem, cl_uint};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROW_MAJOR: c_int = 0;
const NO_TRANS: c_int = 0;

#[rustfmt::skip]
unsafe extern "C" {
    safe fn clblasSetup() -> c_int;
    safe fn clblasTeardown();
    safe fn clblasLastErrorMessage() -> *const c_char;
    fn clblasSgemm(
        order: c_int, trans_a: c_int, trans_b: c_int, m: usize, n: usize, k: usize,
        alpha: f32, a: cl_mem, offset_a: usize, lda: usize, b: cl_mem, offset_b: usize, ldb: usize,
        beta: f32, c: cl_mem, offset_c: usize, ldc: usize,
        queue_count: cl_uint, queues: *mut cl_command_queue,
        wait_count: cl_uint, wait_list: *const cl_event, events: *mut cl_event,
    ) -> c_int;
}

fn check(status: c_int) -> Result<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the message is a C string that lives until this thread's next failure.
    Err(unsafe { CStr::from_ptr(clblasLastErrorMessage()) }.to_string_lossy().into())
}

/// Enqueues c = a b, for a row-major m x k matrix a and k x n matrix b.
fn multiply(
    queue: &CommandQueue,
    [m, n, k]: [usize; 3],
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
) -> Result<Event> {
    let mut done = ptr::null_mut();
    // SAFETY: the handles are live, and the library checks the sizes against the buffers.
    #[rustfmt::skip]
    let status = unsafe {
        clblasSgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, m, n, k, 1.0, a.get(), 0, k, b.get(), 0, n, 0.0, c.get(), 0, n,
                    1, &mut queue.get(), 0, ptr::null(), &mut done)
    };
    check(status)?;
    Ok(Event::new(done))
}

fn upload(context: &Context, values: &[f32]) -> Result<Buffer<f32>> {
    let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    // SAFETY: the driver only reads the slice, and has done so when this returns.
    Ok(unsafe { Buffer::create(context, flags, values.len(), values.as_ptr().cast_mut().cast()) }?)
}

fn main() -> Result<()> {
    let mut devices =
        [CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL].into_iter().flat_map(get_all_devices).flatten();
    let context = Context::from_device(&Device::new(devices.next().ok_or("no OpenCL device")?))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    check(clblasSetup())?;

    // Sums of small integers are exact, in any order.
    let [m, n, k] = [300, 200, 100];
    let a: Vec<f32> = (0..m * k).map(|i| (i % 7) as f32).collect();
    let b: Vec<f32> = (0..k * n).map(|i| (i % 11) as f32 - 5.0).collect();
    let mut c = vec![f32::NAN; m * n];
    let (device_a, device_b, mut device_c) =
        (upload(&context, &a)?, upload(&context, &b)?, upload(&context, &c)?);

    let done = multiply(&queue, [m, n, k], &device_a, &device_b, &mut device_c)?;
    // SAFETY: the read blocks, so the slice outlives it.
    unsafe { queue.enqueue_read_buffer(&device_c, CL_BLOCKING, 0, &mut c, &[done.get()]) }?;

    let expected: Vec<f32> =
        (0..m * n).map(|at| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum()).collect();
    assert!(c == expected, "the product differs from the host's");
    println!("The {m} x {n} product equals the host's.");

    let refusal =
        multiply(&queue, [m + 1, n, k], &device_a, &device_b, &mut device_c).expect_err("a is too small");
    println!("With a row too many: {refusal}");

    clblasTeardown();
    Ok(())
}
