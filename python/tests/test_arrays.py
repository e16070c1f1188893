"""Copies, overlaps, allocators and events."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from device import assert_close, wide

import clblas
from clblas import _relayout

COMPLETE = cl.command_execution_status.COMPLETE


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


@pytest.fixture
def gate(queue):
    event = cl.UserEvent(queue.context)
    yield event
    if event.command_execution_status != COMPLETE:
        event.set_status(COMPLETE)


def without_waiting(gate, work):
    """Runs `work` while the gate is shut, and then opens it. A wait would never end, and is cut short."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(work).result(timeout=120)
        finally:
            gate.set_status(COMPLETE)


@pytest.mark.parametrize("layout", ["rows", "spaced"])
def test_calls_wait_for_events_and_the_host_does_not(device, gate, layout):
    loading, working = cl.CommandQueue(device.queue.context), cl.CommandQueue(device.queue.context)
    a = cl_array.zeros(loading, (4, 4), np.float32)
    c = device.place(np.zeros((4, 4), np.float32), layout)
    values = np.arange(16, dtype=np.float32).reshape(4, 4)
    a.add_event(cl.enqueue_copy(loading, a.data, values, is_blocking=False, wait_for=[gate]))
    loading.flush()

    def accumulate():
        for _ in range(40):
            clblas.gemm(a, a, c.array.with_queue(working), beta=1)
        working.flush()
        return [event.command_execution_status for event in c.array.events]

    (status,) = without_waiting(gate, accumulate)
    assert status > COMPLETE
    np.testing.assert_array_equal(c.read(), 40 * values @ values)


def test_a_write_waits_for_an_earlier_read(device, gate):
    other = cl.CommandQueue(device.queue.context)
    x, y = device.new((4,)), device.new((4,))
    y.array.add_event(gate)

    def read_then_write():
        clblas.copy(x.array, y.array)
        clblas.scal(x.array.with_queue(other), 0)
        other.flush()
        device.queue.flush()
        # Work that waits for nothing, to give a write that is not held back its chance.
        clblas.nrm2(cl_array.zeros(cl.CommandQueue(other.context), 4, np.float32)).get()

    without_waiting(gate, read_then_write)
    np.testing.assert_array_equal(y.read(), x.values)
    assert not x.read().any()


def test_an_out_of_order_queue(device):
    properties = device.queue.device.queue_properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    queue = cl.CommandQueue(device.queue.context, properties=properties)
    step = np.eye(50, dtype=np.float32) + np.eye(50, k=1, dtype=np.float32)
    a, power = cl_array.to_device(queue, step), cl_array.to_device(queue, step)
    for _ in range(19):
        clblas.matmul(a, power, out=power)
    np.testing.assert_array_equal(power.get(), np.linalg.matrix_power(step, 20))


def test_threads_share_an_input(device):
    a = device.new((6, 6), layout="spaced")

    def scaled(factor):
        queue = cl.CommandQueue(device.queue.context)
        b = cl_array.to_device(queue, factor * np.eye(6, dtype=np.float32))
        return clblas.matmul(b, a.array).get()

    with ThreadPoolExecutor(4) as threads:
        for factor, product in enumerate(threads.map(scaled, range(32))):
            assert_close(product, factor * a.values)


def test_no_call_enters_the_library_while_the_copy_kernel_builds(device, monkeypatch):
    x, a = device.new((5,)), device.new((6, 6), layout="spaced")
    clblas.norm(x.array)
    build, calls = cl.Program.build, []

    def build_beside_a_call(program, options):
        calls.append(other.submit(clblas.norm, x.array))
        assert not wait(calls, timeout=0.3).done
        return build(program, options)

    _relayout._kernel.cache_clear()
    monkeypatch.setattr(cl.Program, "build", build_beside_a_call)
    with ThreadPoolExecutor(1) as other:
        assert_close(clblas.matmul(a.array, a.array).get(), a.values @ a.values)
    assert_close(calls[0].result().get(), np.linalg.norm(x.values))
