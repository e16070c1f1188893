"""Arrays on the device in many layouts, each between guard values and with a twin on the host."""

import numpy as np
import pyopencl as cl
from pyopencl.array import Array, to_device

TYPES = {"H": np.float16, "S": np.float32, "D": np.float64, "C": np.complex64, "Z": np.complex128}
# The order of the axes, and the step along each.
LAYOUTS = {"rows": ("C", 1), "columns": ("F", 1), "spaced": ("C", 2), "reversed": ("F", -1)}
GUARD = 77


def assert_close(actual, expected):
    assert actual.shape == np.shape(expected)
    tolerance = 8 * np.finfo(actual.dtype).eps * max(1, np.abs(expected).max(initial=0))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=float(tolerance), equal_nan=False)


def wide(values):
    return values.astype(np.result_type(values, np.float64))


class Placed:
    def __init__(self, queue, values, layout):
        order, step = LAYOUTS[layout]
        self.values = values
        self.surroundings = np.full([abs(step) * n + 3 for n in values.shape] or 3, GUARD, values.dtype, order)
        window = [slice(1, 1 + step * n, step) if step > 0 else slice(n, 0, step) for n in values.shape]
        self.window = (*window,) if window else (1, ...)
        inner = self.surroundings[self.window]
        inner[...] = values
        whole = to_device(queue, self.surroundings)
        offset = inner.ctypes.data - self.surroundings.ctypes.data
        self.array = Array(
            queue, values.shape, values.dtype, "C", None, whole.data, offset, inner.strides, whole.events
        )

    def read(self):
        """The elements, once the guards are seen to be whole."""
        whole = np.empty_like(self.surroundings)
        cl.enqueue_copy(self.array.queue, whole, self.array.base_data, wait_for=self.array.events)
        values = whole[self.window].copy()
        whole[self.window] = GUARD
        assert (whole == GUARD).all()
        return values

    def assert_unchanged(self):
        assert self.read().tobytes() == self.values.tobytes()


class Device:
    def __init__(self, queue, random):
        self.queue, self.random = queue, random

    def numbers(self, shape, dtype=np.float32):
        real, imaginary = self.random.uniform(-1, 1, (2, *shape))
        return np.array(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real, dtype)

    def place(self, values, layout="rows"):
        return Placed(self.queue, np.asarray(values), layout)

    def new(self, shape, dtype=np.float32, layout="rows"):
        return self.place(self.numbers(shape, dtype), layout)
