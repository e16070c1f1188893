//! What the compiler cannot rule out. The manual has the programs that must not compile.

use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use clblas::lapack::{self, Direction, Op};
use clblas::num_complex::c64;
use clblas::opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use clblas::opencl3::context::Context;
use clblas::opencl3::device::Device;
use clblas::opencl3::error_codes::ClError;
use clblas::opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};
use clblas::opencl3::memory::{Buffer, CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR, CL_MEM_WRITE_ONLY, ClMem};
use clblas::*;

use crate::refusals::assert_refused;
use crate::rig::{Rig, queue};

fn context() -> ManuallyDrop<Context> {
    ManuallyDrop::new(Context::new(queue().context().unwrap(), &[queue().device().unwrap()]))
}

/// An event that holds back all that waits for it, until it is opened.
struct Gate(Event);

impl Gate {
    fn new() -> Self {
        Self(Event::new(create_user_event(context().get()).unwrap()))
    }

    fn open(self) -> Result<()> {
        Ok(set_user_event_status(self.0.get(), CL_COMPLETE).map_err(ClError)?)
    }
}

#[test]
fn events_order_the_calls_on_an_out_of_order_queue() -> Result<()> {
    let (loose, gate) =
        (CommandQueue::create_default(&context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?, Gate::new());
    let (a, mut b) = (upload(&loose, &[2.0f32, 0.0, 0.0, 4.0])?, upload(&loose, &[1.0f32, 2.0])?);
    let (lu, mut x) = (Lu::new(&loose, Matrix::row_major(&a, 2, 2))?, zeros(&loose, 2)?);
    let scaled = scal(after(&loose, [&gate.0]), 8.0, &mut b)?;
    let solved = lu.solve(after(&loose, [&scaled]), &b, &mut x)?;
    let added = axpy(after(&loose, [&scaled, &solved]), 1.0, &b, &mut x)?;
    loose.flush()?;
    assert!(added.command_execution_status()?.0 > CL_COMPLETE);
    assert_eq!(download(queue(), &x)?, [0.0; 2]);
    gate.open()?;
    added.wait()?;
    assert_eq!(download(queue(), &x)?, [12.0, 20.0]);
    Ok(())
}

#[test]
fn all_that_a_pending_call_uses_can_be_dropped() -> Result<()> {
    const N: usize = 256;
    let (gate, mut c) = (Gate::new(), zeros::<f32>(queue(), N * N)?);
    let done = {
        let own = CommandQueue::create_default(&context(), 0)?;
        let (ones, two) = (upload(&own, &vec![1.0; N * N])?, upload(&own, &[2.0])?);
        let (a, lu) = (Matrix::row_major(&ones, N, N), Lu::new(&own, &two)?);
        let product = gemm(after(&own, [&gate.0]), 1.0, a, a, 0.0, &mut Matrix::row_major(&mut c, N, N))?;
        lu.solve_in_place(after(&own, [&product]), &mut Matrix::row_major(&mut c, 1, N * N))?
    };
    // These would get the memory, if it had been freed.
    let others = [(); 4].map(|()| upload(queue(), &vec![f32::NAN; N * N]));
    gate.open()?;
    done.wait()?;
    assert!(download(queue(), &c)?.iter().all(|&sum| sum == N as f32 / 2.0));
    drop(others);
    Ok(())
}

#[test]
fn threads_can_share_a_factorisation_and_the_parts_of_a_buffer() -> Result<()> {
    let (two, mut b) = (upload(queue(), &[2.0f32])?, upload(queue(), &[1024.0f32, 2048.0])?);
    let (lu, parts) = (&Lu::new(queue(), &two)?, Vector::from(&mut b).split_at(1)?);
    std::thread::scope(|scope| {
        for mut part in <[_; 2]>::from(parts) {
            scope.spawn(move || (0..10).for_each(|_| lu.solve_in_place(queue(), &mut part).unwrap()));
        }
    });
    assert_eq!(download(queue(), &b)?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn a_buffer_of_another_context_is_refused() -> Result<()> {
    let other = CommandQueue::create_default(&Context::from_device(&Device::new(queue().device()?))?, 0)?;
    let (theirs, mut ours) = (upload(&other, &[1.0f32])?, upload(queue(), &[7.0f32])?);
    assert_refused(
        copy(queue(), &theirs, &mut ours),
        "copy<f32>: X belongs to another context than the queue",
    );
    assert_refused(
        download(queue(), &theirs),
        "download: the buffer belongs to another context than the queue",
    );
    Ok(())
}

#[test]
fn two_handles_of_the_same_memory_are_refused() -> Result<()> {
    let mut whole = upload(queue(), &[1.0f32; 4096])?;
    let twin = ManuallyDrop::new(Buffer::<f32>::new(whole.get()));
    assert_refused(axpy(queue(), 1.0, &*twin, &mut whole), "axpy<f32>: the buffers of X and Y overlap");
    assert_eq!(fetch(queue(), |to| dot(queue(), &*twin, &whole, to))?, 4096.0);

    // SAFETY: the parts lie in the buffer.
    let [first, second, mut third] =
        [0, 1024, 2048].map(|start| unsafe { whole.create_sub_buffer(0, start, 2048) }.unwrap());
    assert_refused(axpy(queue(), 1.0, &second, &mut third), "axpy<f32>: the buffers of X and Y overlap");
    assert_refused(
        axpy(queue(), 1.0, Vector::new(&whole, 2048), &mut third),
        "axpy<f32>: the buffers of X and Y overlap",
    );
    axpy(queue(), 1.0, &first, &mut third)?;
    assert_eq!(download(queue(), &whole)?, [[1.0; 2048], [2.0; 2048]].concat());
    Ok(())
}

#[test]
fn the_flags_of_a_buffer_are_obeyed() -> Result<()> {
    // SAFETY: these buffers have no host memory.
    let create = |flags| unsafe { Buffer::<f32>::create(&context(), flags, 1, null_mut()) };
    let (mut input, mut output) = (create(CL_MEM_READ_ONLY)?, create(CL_MEM_WRITE_ONLY)?);
    overwrite(queue(), &[3.0], &mut input)?;
    assert_refused(
        scal(queue(), 2.0, &mut input),
        "scal<f32>: X is written, but its buffer has CL_MEM_READ_ONLY",
    );
    assert_refused(
        gemm(queue(), 1.0, &input, &input, 1.0, &mut output),
        "gemm<f32>: C is read, but its buffer has CL_MEM_WRITE_ONLY",
    );
    gemm(queue(), 1.0, &input, &input, 0.0, &mut output)?;
    assert_eq!(download(queue(), &output)?, [9.0]);
    Ok(())
}

#[test]
fn a_buffer_in_the_programs_memory_needs_a_promise() -> Result<()> {
    #[repr(align(4096))]
    struct Page([f32; 1024]);
    let mut page = Box::new(Page([1.0; 1024]));
    // SAFETY: the page outlives the buffer and every call on it.
    let mut buffer =
        unsafe { Buffer::<f32>::create(&context(), CL_MEM_USE_HOST_PTR, 1024, page.0.as_mut_ptr().cast()) }?;
    let message = scal(queue(), 2.0, &mut buffer).unwrap_err().to_string();
    assert!(message.starts_with("scal<f32>: X has CL_MEM_USE_HOST_PTR"), "{message}");
    // SAFETY: as above, and the download waits for the call.
    let mut foreign = unsafe { ForeignBuffer::<f32>::new(buffer.get()) }?;
    drop(buffer);
    scal(queue(), 2.0, &mut foreign)?;
    assert_eq!(download(queue(), &foreign)?, [2.0; 1024]);
    Ok(())
}

#[test]
fn null_handles_are_refused() -> Result<()> {
    let (null, mut y) = (ManuallyDrop::new(Buffer::<f32>::new(null_mut())), zeros::<f32>(queue(), 1)?);
    assert_refused(copy(queue(), Vector::new(&*null, 1), &mut y), "copy<f32>: X is NULL");
    assert!(download(queue(), Vector::new(&*null, 1)).is_err() && download(queue(), &*null).is_err());
    let (no_queue, no_event) =
        (ManuallyDrop::new(CommandQueue::new(null_mut(), 3)), ManuallyDrop::new(Event::new(null_mut())));
    assert_refused(scal(&*no_queue, 2.0, &mut y), "scal<f32>: commandQueues[0] is NULL");
    assert_refused(scal(after(queue(), [&*no_event]), 2.0, &mut y), "scal<f32>: eventWaitList[0] is NULL");
    Ok(())
}

#[test]
fn mutable_members_cannot_overlap() -> Result<()> {
    let mut buffer = zeros::<f32>(queue(), 1)?;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [rows, columns, gap, stride] = [1..4, 1..4, 0..7, 0..24].map(|range| random.usize(range));
        let (ld, offsets) = (rows + gap, [2 * stride, 0, stride]);
        let mut places: Vec<_> = (0..rows * columns)
            .flat_map(|at| offsets.map(|offset| offset + at % rows + at / rows * ld))
            .collect();
        places.sort_unstable();
        let are_apart = places.windows(2).all(|pair| pair[0] != pair[1]);
        let mut first = Matrix::column_major(&mut buffer, ld, columns).block(..rows, ..)?;
        assert_eq!(List::new(first.view_mut(), &offsets).is_ok(), are_apart);
        assert!(List::new(first.view(), &offsets).is_ok() && Batch::new(first.view(), stride, 3).is_ok());
        let is_in_line = stride >= (columns - 1) * ld + rows || (stride >= rows && 2 * stride + rows <= ld);
        assert_eq!(Batch::new(first, stride, 3).is_ok(), are_apart && is_in_line);
    }
    Ok(())
}

#[test]
fn a_batch_cannot_reach_into_the_other_part_of_a_split() -> Result<()> {
    let mut buffer = zeros::<f32>(queue(), 4)?;
    let (left, _right) = Matrix::column_major(&mut buffer, 2, 2).split_at_column(1)?;
    assert_refused(
        Batch::new(left.view().column(0)?, 2, 2),
        "Batch::new: the view is a part of a split view, and the members would reach beyond it",
    );
    assert!(List::new(left, &[2]).is_err());
    Ok(())
}

#[test]
fn wild_pivots_touch_nothing_outside_the_matrix() -> Result<()> {
    for n in [3, 40] {
        let mut rig = Rig::<f32>::new(n as u64, n);
        let wild = [0, -1, n as i32 + 1, n as i32 + 2, 1 << 20, i32::MAX, i32::MIN];
        let pivots = rig.array::<i32>(&(0..n).map(|row| c64(wild[row % wild.len()], 0)).collect::<Vec<_>>());
        let a = rig.dominant(n, n);
        let (mut factors, mut b, mut info) = (rig.store(&a), rig.store(&a), rig.arrays(1, 1));
        for op in [Op::Plain, Op::Adjoint] {
            lapack::getrs(queue(), op, factors.matrix(), pivots.vector(), &mut b.matrix_mut())?;
        }
        lapack::laswp(queue(), &mut b.matrix_mut(), 0..n, pivots.vector(), Direction::Forwards)?;
        lapack::getri(queue(), &mut factors.matrix_mut(), pivots.vector(), &mut info.vector_mut())?;
        // A guard is at least 1000, so one that had been read would show.
        assert!([factors.read(), b.read()].iter().flat_map(|it| &it.elements).all(|it| it.norm() < 10.0));
    }
    Ok(())
}
