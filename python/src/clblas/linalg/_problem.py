"""What the functions of linalg do around a solver: check their operands, copy them, and report its failures."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.linalg import LinAlgError
from pyopencl.array import Array as PlainArray

from .._arguments import switch
from .._array import Array, asarray
from .._kernels import launch
from .._layout import broadcast, broadcast_to, diagonals, with_axes
from .._level1 import asum, scal
from .._library import CONJ_TRANS, NO_TRANS, PRECISION_OF, TRANS
from .._operands import new, promoted, queue_of_numbers
from .._overlap import overlaps_itself
from .._relayout import converted, copied, fill, read, relayout
from .._routine import Shape

INTEGER = np.dtype(np.int32)
TRANSPOSITIONS = {0: NO_TRANS, 1: TRANS, 2: CONJ_TRANS, "N": NO_TRANS, "T": TRANS, "C": CONJ_TRANS}


def pair(function: str, name: str, value: Any) -> tuple[Any, Any]:
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise TypeError(f"{function}: {name} must be the pair that {function.replace('solve', 'factor')} gives")
    return value[0], value[1]


class Problem:
    """One call. Its first operand is a matrix or a stack of them, and its last lends results their queue."""

    def __init__(self, function: str, is_square: bool, **arrays: PlainArray) -> None:
        self.function, self.arrays = function, arrays
        self.queue = queue_of_numbers(function, **arrays)
        (name, a), self.like = next(iter(arrays.items())), next(reversed(arrays.values()))
        if a.ndim < 2 or (is_square and a.shape[-1] != a.shape[-2]):
            wanted = "(..., n, n)" if is_square else "(..., m, n)"
            raise LinAlgError(f"{function}: {name} must have a shape {wanted}, not {a.shape}")
        self.stack, (self.m, self.n) = a.shape[:-2], a.shape[-2:]
        precision = PRECISION_OF[np.promote_types(promoted(*arrays.values()), np.float32)]
        self.dtype, self.real_dtype = precision.dtype, precision.real_dtype

    def switch(self, name: str, value: object) -> bool:
        return switch(self.function, name, value)

    def check_finite(self, is_wanted: object) -> None:
        for name, array in self.arrays.items() if self.switch("check_finite", is_wanted) else ():
            # Zero times a finite number is zero, and times any other NaN. So this sum cannot overflow.
            if asum(scal(copied(self.queue, array, self.dtype), 0)).get() != 0:
                raise ValueError(f"{self.function}: {name} must not contain infinities or NaN")

    def new(self, *shape: int, dtype: np.dtype[Any] | None = None, scratch: bool = False) -> Array:
        """A stack of items of this shape."""
        return new(self.queue, self.like, self.stack + shape, dtype or self.dtype, scratch=scratch)

    def zeros(self, *shape: int, scratch: bool = False) -> Array:
        result = self.new(*shape, scratch=scratch)
        fill(self.queue, result, 0)
        return result

    def identity(self, rows: int, columns: int) -> Array:
        result = self.zeros(rows, columns)
        fill(self.queue, diagonals(result), 1)
        return result

    def triangle(self, a: PlainArray, which: Literal["lower", "upper"]) -> Array:
        """A copy with zeros in the other one."""
        result = self.zeros(*a.shape[-2:])
        relayout(self.queue, a, result, triangle=which)
        return result

    def converted(self, array: PlainArray) -> PlainArray:
        return converted(self.queue, array, self.dtype)

    def to_write(self, array: PlainArray, may_be_itself: bool = False, scratch: bool = False) -> Array:
        """A copy in C order for a solver to write, or else the array."""
        if may_be_itself and self.can_write(array, array.shape):
            return asarray(array)
        copy = new(self.queue, self.like, array.shape, self.dtype, scratch=scratch)
        relayout(self.queue, array, copy)
        return copy

    def can_write(self, array: PlainArray, shape: Shape) -> bool:
        fits = array.dtype == self.dtype and array.shape == shape and array.queue is self.queue
        return fits and not overlaps_itself(shape, array.strides, array.dtype.itemsize)

    def solution_shape(self, b: PlainArray) -> Shape:
        """As in NumPy 2, b is a vector only if it has one axis."""
        stack = broadcast(self.stack, b.shape[:-2])
        if not b.shape or b.shape[-2:][0] != self.m or stack is None:
            shapes = " and ".join(str(array.shape) for array in self.arrays.values())
            wanted = f"({self.m}) or (..., {self.m}, k)"
            raise ValueError(f"{self.function}: the shapes are {shapes}, but b must be {wanted}, in a stack that fits")
        return stack + ((self.n,) if b.ndim == 1 else (self.n, b.shape[-1]))

    def right_side(self, b: PlainArray, overwrite: object = False) -> tuple[Array, PlainArray]:
        """What becomes the solution of a square system, and the same as matrices."""
        shape = self.solution_shape(b)
        x = self.to_write(broadcast_to(b, shape), self.switch("overwrite_b", overwrite) and shape == b.shape)
        return x, with_axes(x, x.ndim) if b.ndim == 1 else x

    def info(self) -> Array:
        info = self.new(dtype=INTEGER, scratch=True)
        if not (self.m and self.n):
            fill(self.queue, info, 0)
        return info

    def report(self, info: PlainArray, wait: bool, failure: str, *results: tuple[PlainArray, int]) -> None:
        """Raises for the first matrix that failed. Without a wait it spoils their results, given with their ranks."""
        if not wait:
            for result, rank in results:
                launch(self.queue, "spoil", broadcast_to(with_axes(info, info.ndim, rank), result.shape), result)
        elif (codes := read(info)).any():
            place = tuple(np.argwhere(codes)[0])
            matrix = next(iter(self.arrays)) + (f"[{', '.join(map(str, place))}]" if place else "")
            raise LinAlgError(f"{self.function}: {failure.format(matrix=matrix, info=codes[place])}")
