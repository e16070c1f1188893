"""One call: its operands checked, turned into C arguments, and run between their events."""

import struct
from collections.abc import Mapping, Sequence
from ctypes import c_void_p
from functools import lru_cache
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._arguments import number, switch
from ._layout import common_stride, empty, permuted, view
from ._library import COLUMN_MAJOR, CONJ_TRANS, LOWER, NO_TRANS, ROW_MAJOR, TRANS, UPPER, last_error, turn
from ._order import prerequisites, record
from ._overlap import PARENT, check_is_writable, overlap
from ._relayout import copied, relayout
from ._routine import Routine, Shape
from ._shared_memory import in_buffers, is_shared, keep_until_done

# A buffer, an offset, and an increment or a leading dimension.
Place = tuple[int, int, int]

# The types of the factors and of the result in the one product that mixes two.
WIDENING = np.dtype(np.float16), np.dtype(np.float32)
_INCREMENT_LIMIT = 2**31
_pointer = struct.Struct("P").pack


def not_an_array(routine: str, name: str, value: object) -> TypeError:
    return TypeError(f"{routine}: {name} must be a pyopencl array, not {type(value).__module__}.{type(value).__name__}")


def common_queue(routine: str, arrays: Mapping[str, Array], preferred: str) -> cl.CommandQueue:
    """The queue of the preferred array, or else the first that any has, once all are known to be usable on it."""
    for name, array in arrays.items():
        if not isinstance(array, Array):
            raise not_an_array(routine, name, array)
    queue = arrays[preferred].queue or next((array.queue for array in arrays.values() if array.queue), None)
    if queue is None:
        raise ValueError(f"{routine}: no array has a queue; use with_queue")
    for name, array in arrays.items():
        if array.queue is not queue and array.context != queue.context:
            raise ValueError(f"{routine}: {name} is in another context than the other arrays")
    return queue


def widens(a: Any, c: Any) -> bool:
    """Whether a product of halves is to give floats."""
    try:
        return a.dtype is not c.dtype and (a.dtype, c.dtype) == WIDENING
    except AttributeError:
        return False


def buffer_of(array: Array) -> int:
    return array.base_data.int_ptr  # type: ignore[union-attr]


@lru_cache(maxsize=256)
def leading_dimension(shape: Shape, strides: Shape, itemsize: int, order: int) -> int:
    """That of the last two axes, or 0 if BLAS cannot express them in this order."""
    outer, inner = (-2, -1) if order == ROW_MAJOR else (-1, -2)
    line = shape[inner] * itemsize
    stride = strides[outer] if shape[outer] > 1 else line
    if 0 in shape or (strides[inner] != itemsize and shape[inner] > 1) or stride < line or stride % itemsize:
        return 0
    return stride // itemsize


class Call:
    """Nothing that the caller can see changes before `run`, so any step up to it may raise."""

    __slots__ = ("arrays", "copied_outputs", "function", "is_empty", "precision", "queue", "routine", "shared", "sizes")

    def __init__(self, routine: Routine, *operands: Array) -> None:
        self.routine = routine
        self.arrays = dict(zip(routine.names, operands))  # noqa: B905 (a keyword makes zip much slower)
        self.copied_outputs: tuple[tuple[Array, Array], ...] = ()
        self.shared: Sequence[Array] = ()
        forms: list[object] = []
        buffers = set()
        # Most calls have arrays on one queue in different buffers, none of them a sub-buffer, and need no closer look.
        try:
            queue = operands[routine.first_output].queue
            for array in operands:
                buffer: Any = array.base_data
                if array.queue is queue and buffer.get_info(PARENT) is None:
                    buffers.add(buffer.int_ptr)
                forms += array.dtype, array.shape
            if queue is not None and len(buffers) == len(operands):
                self.function, self.sizes, self.is_empty = routine.resolve(*forms)
                self.queue, self.precision = queue, self.function.precision
                return
        except (AttributeError, TypeError):
            pass
        self._look_closer()

    def _look_closer(self) -> None:
        routine, arrays = self.routine, self.arrays
        self.queue = common_queue(routine.name, arrays, routine.outputs[0])
        types = routine.promoted([array.dtype for array in arrays.values()])
        forms = [it for array, dtype in zip(arrays.values(), types, strict=True) for it in (dtype, array.shape)]
        self.function, self.sizes, self.is_empty = routine.resolve(*forms)
        self.precision = self.function.precision
        for name, dtype in zip(routine.names, types, strict=True):
            if arrays[name].dtype != dtype:
                arrays[name] = copied(self.queue, arrays[name], dtype)
        self._separate()
        self.shared = [array for array in arrays.values() if is_shared(array)]
        if self.shared:
            arrays.update(zip(routine.names, in_buffers([*arrays.values()]), strict=True))

    def _separate(self) -> None:
        """Copies the inputs that share elements with an output."""
        outputs = self.routine.outputs
        for output in outputs:
            written = self.arrays[output]
            for name, array in self.arrays.items():
                if name != output and overlap(array, written):
                    if name in outputs:
                        raise ValueError(f"{self.routine.name}: {output} and {name} overlap")
                    self.copy(name)

    def copy(self, name: str, by_columns: bool = False, conjugate: bool = False) -> Array:
        """Puts a contiguous copy in an operand's place. `run` copies an output back."""
        array = self.arrays[name]
        is_output = name in self.routine.outputs
        if is_output:
            check_is_writable(f"{self.routine.name}: {name}", array)
        copy = empty(array, tuple(length or 1 for length in array.shape), array.dtype, Array, by_columns, scratch=True)
        copy.queue = self.queue
        assert isinstance(copy.base_data, cl.Buffer)
        if array.size:
            relayout(self.queue, array, copy, conjugate)
        else:
            # BLAS refuses most empty sums, and a sum of one zero is the same.
            copy.add_event(cl.enqueue_fill_buffer(self.queue, copy.base_data, np.zeros(1, np.uint8), 0, copy.nbytes))
        if is_output and array.size:
            self.copied_outputs += ((copy, array),)
        self.arrays[name] = copy
        return copy

    def expect(self, name: str, given: Array, shape: Shape) -> None:
        if given.shape != shape:
            raise ValueError(f"{self.routine.name}: {name} must have the shape {shape}, not {given.shape}")

    def switch(self, name: str, value: object) -> bool:
        return value if value is False or value is True else switch(self.routine.name, name, value)

    def triangle(self, lower: object) -> int:
        return LOWER if self.switch("lower", lower) else UPPER

    def real(self, name: str, value: Any) -> object:
        return self.scalar(name, value, is_real=True)

    def scalar(self, name: str, value: Any, is_real: bool = False) -> object:
        precision = self.precision
        if type(value) is int and 0 <= value <= 1 and not (is_real or self.is_empty):
            return precision.usual_scalars[value]
        is_real = is_real or not precision.is_complex
        is_plain = type(value) is int or type(value) is float
        if not is_plain or (value and not precision.least < abs(value) < precision.most):
            value = number(self.routine.name, name, value, precision, may_be_complex=not is_real)
        if self.is_empty and name == "alpha":
            # A sum of nothing is 0 even times an infinite alpha, and with alpha = 0 BLAS reads no input.
            value = 0
        return float(value) if is_real else precision.scalar_type(value.real, value.imag)

    def tight(self, name: str) -> tuple[int, int]:
        """The buffer and offset of one element, or of a vector that can have no increment, or of a stack's first."""
        array = self.arrays[name]
        itemsize = array.dtype.itemsize
        if array.offset % itemsize or not array.size or (array.size > 1 and array.strides[-1] != itemsize):
            array = self.copy(name)
        return buffer_of(array), array.offset // itemsize

    def vector(self, name: str) -> Place:
        """Of a stack, its first vector."""
        array = self.arrays[name]
        itemsize, length = array.dtype.itemsize, array.shape[-1]
        stride = array.strides[-1] if length > 1 else itemsize
        if (
            stride % itemsize
            or array.offset % itemsize
            or not array.size
            or not 0 < abs(stride) < _INCREMENT_LIMIT * itemsize
        ):
            return buffer_of(self.copy(name)), 0, 1
        # BLAS wants the lowest address, even when it walks down.
        start = array.offset if stride > 0 else array.offset + (length - 1) * stride
        return buffer_of(array), start // itemsize, stride // itemsize

    def elements(self, in_c_order: bool = False) -> list[Place]:
        """The operands of any shape as vectors. They are walked in the order of the last."""
        names = self.routine.shapeless
        last = self.arrays[names[-1]]
        if len(last.shape) != 1:
            axes = sorted(range(last.ndim), key=lambda axis: 0 if in_c_order else -abs(last.strides[axis]))
            for name in names:
                array = self.arrays[name] = permuted(self.arrays[name], axes)
                stride = common_stride(array.shape, array.strides)
                if stride is None or not array.size:
                    array, stride = self.copy(name), array.dtype.itemsize
                self.arrays[name] = view(array, (array.size,), (stride,))
        return [*map(self.vector, names)]

    def _as_it_lies(self, name: str, order: int) -> Place | None:
        array = self.arrays[name]
        itemsize, offset = array.dtype.itemsize, array.offset
        leading = leading_dimension(array.shape, array.strides, itemsize, order)
        if not leading or offset % itemsize:
            return None
        return array.base_data.int_ptr, offset // itemsize, leading  # type: ignore[union-attr]

    def matrix_in(self, name: str, order: int, conjugate: bool = False) -> Place:
        """A matrix that must have this order."""
        place = None if conjugate else self._as_it_lies(name, order)
        if place is None:
            self.copy(name, order == COLUMN_MAJOR, conjugate)
            return self.matrix_in(name, order)
        return place

    def matrix(self, name: str) -> tuple[int, Place]:
        """A matrix that sets the call's order. Of a stack, its first matrix."""
        if place := self._as_it_lies(name, ROW_MAJOR):
            return ROW_MAJOR, place
        if place := self._as_it_lies(name, COLUMN_MAJOR):
            return COLUMN_MAJOR, place
        return ROW_MAJOR, self.matrix_in(name, ROW_MAJOR)

    def factor(self, name: str, order: int, conjugate: bool = False) -> tuple[int, Place]:
        """A matrix with a flag for transposition, which makes up for the other order. Only then can BLAS conjugate."""
        conjugate = conjugate is not False and self.switch(f"conj_{name}", conjugate) and self.precision.is_complex
        if not conjugate and (place := self._as_it_lies(name, order)):
            return NO_TRANS, place
        if place := self._as_it_lies(name, 1 - order):
            return CONJ_TRANS if conjugate else TRANS, place
        return NO_TRANS, self.matrix_in(name, order, conjugate)

    def run(self, output: Array, *arguments: object) -> Array:
        """Enqueues the routine unless `output` is empty, and returns that."""
        if not output.size:
            return output
        arrays, queue = self.arrays.values(), self.queue
        done = c_void_p()
        pointer, _, scratch = self.function
        with turn:
            awaited, unordered = prerequisites(queue, arrays)
            wait_list = _pointer(*awaited) if len(awaited) == 1 else b"".join(map(_pointer, awaited)) or None
            if status := pointer(*arguments, *scratch, 1, _pointer(queue.int_ptr), len(awaited), wait_list, done):
                raise last_error(status)
            record(cl.Event.from_int_ptr(done.value, False), queue, arrays, awaited, unordered)  # type: ignore[arg-type]
        for copy, original in self.copied_outputs:
            relayout(self.queue, copy, original)
        if self.shared:
            keep_until_done(self.shared)
        return output
