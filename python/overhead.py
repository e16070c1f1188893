"""Prints what a call costs in Python, in microseconds.

Each C function is replaced by a trivial one with the same prototype, which leaves out the library's and the driver's
time. What remains is this package, ctypes, and pyopencl's making of the event and of a new result.
"""

import gc
import timeit
from ctypes import c_void_p
from functools import partial
from unittest.mock import patch

import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

import clblas
from clblas._library import library
from clblas._routine import Routine

CALLS = (
    "axpy(x, y, 2.0)",
    "dot(x, y)",
    "norm(x)",
    "gemv(a, x, y)",
    "gemm(a, b, c)",
    "trsm(a, b)",
    "matmul(a, b, out=c)",
    "matmul(a, b)",
    "matmul(stack, b)",
)
BATCH, BATCHES = 100, 300


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    for routine in [thing for thing in gc.get_objects() if type(thing) is Routine]:
        for dtype, function in routine.functions.items():
            trivial = library["clblasSetup"]
            trivial.argtypes = function.pointer.argtypes
            routine.functions[dtype] = function._replace(pointer=trivial)

    # Every call finds this event where the library would have put a new one, and releases it later.
    event = cl.enqueue_marker(queue)
    for _ in range(len(CALLS) * BATCH * BATCHES):
        library.clRetainEvent(c_void_p(event.int_ptr))
    patch("clblas._call.c_void_p", partial(c_void_p, event.int_ptr)).start()

    shapes = {"x": (8,), "y": (8,), "a": (8, 8), "b": (8, 8), "c": (8, 8), "stack": (4, 8, 8)}
    arrays = {name: to_device(queue, np.ones(shape, np.float32)) for name, shape in shapes.items()}
    for call in CALLS:
        seconds = min(timeit.repeat(call, globals=vars(clblas) | arrays, number=BATCH, repeat=BATCHES)) / BATCH
        print(f"{call:24}{seconds * 1e6:5.1f}")


if __name__ == "__main__":
    main()
