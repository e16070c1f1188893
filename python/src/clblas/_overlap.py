"""Whether arrays share elements, with each other or with themselves."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._routine import Shape
from ._shared_memory import is_shared

PARENT = cl.mem_info.ASSOCIATED_MEMOBJECT


def _origin(array: Array) -> tuple[int, int]:
    """The buffer that owns the array's memory, and the array's offset in that. Sub-buffers do not nest."""
    buffer: Any = array.base_data
    if is_shared(array):
        return 0, buffer.svm_ptr + array.offset
    parent = buffer.get_info(PARENT)
    return (buffer.int_ptr, array.offset) if parent is None else (parent.int_ptr, buffer.offset + array.offset)


def overlap(a: Array, b: Array) -> bool:
    """Whether two arrays may share an element. Blocks of a matrix interleave, and share none."""
    if not a.size or not b.size:
        return False
    (memory_a, start_a), (memory_b, start_b) = _origin(a), _origin(b)
    return memory_a == memory_b and _meet(
        start_b - start_a, (a.shape, a.strides, a.dtype.itemsize), (b.shape, b.strides, b.dtype.itemsize)
    )


def check_is_writable(subject: str, array: Array) -> None:
    if overlaps_itself(array.shape, array.strides, array.dtype.itemsize):
        problem = f"is written, so its elements cannot overlap, but it has the strides {array.strides}"
        raise ValueError(f"{subject} {problem}")


@lru_cache(maxsize=256)
def overlaps_itself(shape: Shape, strides: Shape, itemsize: int) -> bool:
    """Whether two elements lie in one place. Their indices then differ first along some axis."""
    return 0 not in shape and any(
        _meet(
            strides[axis],
            (shape[axis + 1 :], strides[axis + 1 :], itemsize),
            ((length - 1, *shape[axis + 1 :]), strides[axis:], itemsize),
        )
        for axis, length in enumerate(shape)
        if length > 1
    )


@lru_cache(maxsize=1024)
def _meet(distance: int, *layouts: tuple[Shape, Shape, int]) -> bool:
    # NumPy solves this from addresses alone, so these arrays are never read.
    origin = 1 << 60
    a, b = (
        np.asarray(
            SimpleNamespace(__array_interface__=dict(data=(at, True), shape=shape, strides=strides, typestr=f"V{size}"))
        )
        for at, (shape, strides, size) in zip((origin, origin + distance), layouts, strict=True)
    )
    return np.may_share_memory(a, b, max_work=10_000)  # type: ignore[arg-type, call-overload, no-any-return, unused-ignore]
