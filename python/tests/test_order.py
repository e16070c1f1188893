"""Events, queues and threads."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from device import assert_close, wide

import clblas
from clblas import _kernels

COMPLETE = cl.command_execution_status.COMPLETE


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

    def build_beside_a_call(program, *options):
        calls.append(other.submit(clblas.norm, x.array))
        assert not wait(calls, timeout=0.3).done
        return build(program, *options)

    _kernels.forget_kernels()
    monkeypatch.setattr(cl.Program, "build", build_beside_a_call)
    with ThreadPoolExecutor(1) as other:
        assert_close(clblas.matmul(a.array, a.array).get(), a.values @ a.values)
    assert_close(calls[0].result().get(), np.linalg.norm(x.values))


@pytest.mark.parametrize("bystander", ["none", "get", "finish"])
def test_threads_survive_sharing_an_input(bystander):
    # In a process of its own, because the failure is an abort.
    subprocess.run([sys.executable, Path(__file__).with_name("shared_input.py"), bystander], check=True, timeout=600)


def queue_of_kind(queue, kind):
    if kind == "out of order":
        properties = queue.device.queue_properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        return [cl.CommandQueue(queue.context, properties=properties)] * 2
    return [cl.CommandQueue(queue.context) for _ in range(2)]


def let_others_run(queue):
    """Work that waits for nothing, to give a command that is not held back its chance."""
    for _ in range(3):
        clblas.nrm2(cl_array.zeros(cl.CommandQueue(queue.context), 4, np.float32)).get()


ZEROS = np.zeros((4, 4), np.float32)
WRITES = {
    "set": lambda a: a.set(ZEROS, async_=True),
    "enqueue_copy": lambda a: cl.enqueue_copy(a.queue, a.data, ZEROS, is_blocking=False),
    "enqueue_fill_buffer": lambda a: cl.enqueue_fill_buffer(a.queue, a.data, np.float32(0), 0, a.nbytes),
    "fill": lambda a: a.fill(0),
}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("kind", ["two queues", "out of order"])
@pytest.mark.parametrize("write", WRITES)
def test_pyopencls_writes_wait_for_our_read(device, gate, write, kind, step):
    own, working = queue_of_kind(device.queue, kind)
    values = device.numbers((4, 4))
    a, c = cl_array.to_device(own, values), cl_array.to_device(working, ZEROS)
    c.add_event(gate)
    held = cl_array.to_device(working, ZEROS)
    held.add_event(gate)

    def read_then_write():
        clblas.scal(held[0], 2)
        clblas.omatcopy(a[::step], c)
        event = WRITES[write](a)
        own.flush()
        let_others_run(own)
        return event

    without_waiting(gate, read_then_write)
    np.testing.assert_array_equal(c.get(), values[::step])
    own.finish()
    assert not a.get().any()


@pytest.mark.parametrize("kind", ["two queues", "out of order"])
def test_a_call_waits_for_work_on_its_arrays_queues_that_left_no_event(device, gate, kind):
    own, working = queue_of_kind(device.queue, kind)
    values = device.numbers((4,))
    x, y = cl_array.zeros(own, 4, np.float32), cl_array.zeros(working, 4, np.float32)
    x.finish()
    upload = cl.enqueue_copy(own, x.data, values, is_blocking=False, wait_for=[gate])
    without_waiting(gate, lambda: (clblas.copy(x, y), working.flush(), let_others_run(own)))
    upload.wait()
    np.testing.assert_array_equal(y.get(), values)


def test_set_on_a_result_waits_for_a_read_on_any_queue(device, gate):
    working = cl.CommandQueue(device.queue.context)
    a = device.new((4, 4))
    product, c = clblas.matmul(a.array, a.array), cl_array.to_device(working, ZEROS)
    expected = product.get()
    c.add_event(gate)

    def read_then_write():
        clblas.omatcopy(product.with_queue(working), c)
        working.flush()
        product.set(ZEROS, async_=True)
        let_others_run(working)

    without_waiting(gate, read_then_write)
    np.testing.assert_array_equal(c.get(), expected)


@pytest.mark.parametrize(
    "call",
    [
        "solve_triangular(a, b, wait=False)",
        "solve(a, b, wait=False)",
        "cho_solve(cho_factor(a, wait=False), b)",
        "lu_solve(lu_factor(a, wait=False), b)",
        "lstsq(a, b, wait=False)[0]",
        "pinv(a, wait=False) @ b",
        "b / eigvalsh(a, wait=False)",
        "8 * b / det(a)",
    ],
)
def test_a_solver_need_not_wait(device, gate, call):
    a, b = device.place(2 * np.eye(4, dtype=np.float32)), device.new((4,))
    a.array.add_event(gate)
    x = without_waiting(gate, lambda: eval(call, vars(clblas.linalg) | {"a": a.array, "b": b.array}))
    assert_close(x.get(), b.values / 2)


@pytest.mark.parametrize("properties", [0, cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE])
def test_solves_that_are_still_enqueued_keep_their_temporary_arrays(device, gate, properties):
    queues = [cl.CommandQueue(device.queue.context, properties=properties) for _ in range(2)]
    systems = device.numbers((6, 3, 4, 4)) + 8 * np.eye(4, dtype=np.float32)
    arrays = [cl_array.to_device(queues[i % 2], system) for i, system in enumerate(systems)]
    arrays[0].add_event(gate)
    inverses = without_waiting(gate, lambda: [clblas.linalg.inv(a, wait=False) for a in arrays])
    assert_close(np.array([inverse.get() for inverse in inverses]), np.linalg.inv(wide(systems)))
