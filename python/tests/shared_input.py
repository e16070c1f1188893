"""Six threads multiply by one array, while another may be using it through pyopencl. test_order.py runs this."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

import clblas

CALLS = 500
context = cl.create_some_context(interactive=False)
values = np.arange(16, dtype=np.float32).reshape(4, 4)
shared = to_device(cl.CommandQueue(context), values)


def accumulate():
    queue = cl.CommandQueue(context)
    x, c = to_device(queue, np.eye(4, dtype=np.float32)), to_device(queue, 0 * values)
    for _ in range(CALLS):
        clblas.gemm(x, shared, c, beta=1)
    return c.get()


sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(6) as threads:
    sums = [threads.submit(accumulate) for _ in range(6)]
    while sys.argv[1] != "none" and not all(it.done() for it in sums):
        getattr(shared, sys.argv[1])()
for it in sums:
    np.testing.assert_array_equal(it.result(), CALLS * values)
