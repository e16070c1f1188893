"""Copies, overlaps and allocators."""

import itertools

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from device import assert_close, wide

import clblas


def test_what_blas_can_express_is_not_copied(device, copies):
    a, b, stack = (device.new(shape, np.complex64).array for shape in ((8, 8), (8, 8), (4, 3, 8, 8)))
    clblas.matmul(a.T, b[:, 2:5])
    clblas.matmul(a[::2], b[::-1, 3])
    clblas.matmul(a[3, ::-2], b[::2])
    clblas.matmul(stack[::-1, 1:], a.T)
    clblas.gemm(a[4:, :4], a[:4, 4:], a[4:, 4:].T)
    clblas.gemm(a[:4].T, a[:4], b, conj_a=True)
    clblas.gemv(a, b[0], b[1], conj_a=True)
    clblas.herk(a.T, b, conj_a=True)
    clblas.syrk(a.T, b)
    clblas.symm(a.T, b, stack[0, 0])
    clblas.trsm(a.T, b)
    clblas.swap(a[0, ::2], a[0, 1::2])
    clblas.norm(cl_array.zeros(device.queue, (3, 4), np.float32).T)
    assert not copies
    clblas.matmul(a[::2, ::2], b[:4])
    assert len(copies) == 1


def test_an_output_may_overlap_an_input(device):
    a = device.new((40, 40))
    clblas.matmul(a.array, a.array.T, out=a.array)
    assert_close(a.read(), wide(a.values) @ a.values.T)
    x = device.new((999,))
    clblas.copy(x.array[:-1], x.array[1:])
    np.testing.assert_array_equal(x.read()[1:], x.values[:-1])


def test_blocks_of_one_matrix(device):
    a = device.new((8, 8))
    clblas.gemm(a.array[4:, :4], a.array[:4, 4:], a.array[4:, 4:], alpha=-1, beta=1)
    expected = wide(a.values)
    expected[4:, 4:] -= expected[4:, :4] @ expected[:4, 4:]
    assert_close(a.read(), expected)


def test_strides_that_are_not_whole_elements(device):
    values = device.numbers((13,))
    buffer = cl_array.to_device(device.queue, values).data
    for offset, stride in (4, 8), (0, 12), (8, 0):
        x = cl_array.Array(device.queue, (4,), np.complex64, data=buffer, offset=offset, strides=(stride,))
        assert_close(clblas.sum(x).get(), np.ndarray(4, np.complex64, values, offset, (stride,)).sum())


def test_results_come_from_the_operands_pool(device):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(device.queue))
    values = device.numbers((4, 4))
    a = cl_array.to_device(device.queue, values, allocator=pool)
    product = clblas.matmul(a, a)
    assert pool.active_blocks == 2
    assert_close(product.get(), wide(values) @ values)


def test_one_queue_among_the_arrays_is_enough(device):
    a = device.new((4, 4))
    assert_close(clblas.matmul(a.array.with_queue(None), a.array).get(), wide(a.values) @ a.values)


def sub_buffer_twins(queue, values):
    """Arrays over the same elements: in a buffer, and in two sub-buffers of it that start at different places."""
    unit = queue.device.mem_base_addr_align // 8
    whole = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 2 * unit + values.nbytes)
    cl.enqueue_copy(queue, whole, values, dst_offset=2 * unit)
    places = (whole, 2 * unit), (whole[unit:], unit), (whole[2 * unit :], 0)
    return [cl_array.Array(queue, values.shape, values.dtype, data=data, offset=offset) for data, offset in places]


ALIASED = {
    "matmul": (lambda a, out: clblas.matmul(a, a, out=out), lambda a: a @ a),
    "stack": (lambda a, out: clblas.matmul(a[0], a, out=out), lambda a: a[0] @ a),
    "gemm": (lambda a, out: [clblas.gemm(a[i], a[i], out[i]) for i in (0, 1)], lambda a: a @ a),
    "transpose": (lambda a, out: [clblas.omatcopy(a[i].T, out[i]) for i in (0, 1)], lambda a: a.transpose(0, 2, 1)),
    "reverse": (lambda a, out: clblas.copy(a.ravel()[::-1], out.ravel()), lambda a: a[::-1, ::-1, ::-1]),
    "axpy_batched": (lambda a, out: clblas.axpy_batched(a[::-1], out), lambda a: a + a[::-1]),
}


@pytest.mark.parametrize("name", ALIASED)
def test_overlaps_are_seen_through_sub_buffers(device, name):
    call, formula = ALIASED[name]
    values = device.random.integers(-3, 4, (2, 150, 150)).astype(np.float32)
    for source, target in itertools.permutations(range(3), 2):
        twins = sub_buffer_twins(device.queue, values)
        call(twins[source], twins[target])
        np.testing.assert_array_equal(twins[target].get(), formula(values))


def test_sub_buffers_that_share_nothing_are_not_copied_and_outputs_that_do_are_refused(device, copies):
    whole, first, second = sub_buffer_twins(device.queue, device.numbers((2, 4, 4)))
    clblas.gemm(first[0], whole[0], second[1])
    assert not copies
    with pytest.raises(ValueError, match="x and y overlap"):
        clblas.swap(first[0, 0], second[0, 0, ::-1])


def test_an_output_is_refused_just_if_its_elements_overlap(device):
    x = device.place(np.ones(3, np.float32))
    for strides in device.random.integers(0, 9, (60, 3)):
        places = np.indices((2, 2, 3)).T @ strides
        room = cl_array.zeros(device.queue, 40, np.float32)
        y = cl_array.Array(device.queue, (2, 2, 3), np.float32, data=room.data, strides=(4 * strides).tolist())
        expected = np.bincount(places.ravel(), minlength=40)
        if expected.max() > 1:
            with pytest.raises(ValueError, match="cannot overlap"):
                clblas.axpy_batched(x.array, y)
            expected[:] = 0
        else:
            clblas.axpy_batched(x.array, y)
        np.testing.assert_array_equal(room.get(), expected)
