"""Making pyopencl arrays, looking at their layout, and keeping their events."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from math import prod
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import NannyEvent
from pyopencl.array import Array

from ._routine import Shape


@lru_cache(maxsize=256)
def _contiguous(shape: Shape, itemsize: int, by_columns: bool) -> tuple[Shape, int]:
    """The strides of C order, or with each matrix of a stack stored by columns; and the number of elements."""
    if by_columns and len(shape) > 1:
        (*stack, across, down), size = _contiguous((*shape[:-2], shape[-1], shape[-2]), itemsize, False)
        return (*stack, down, across), size
    return tuple(itemsize * (prod(shape[axis + 1 :]) or 1) for axis in range(len(shape))), prod(shape)


def empty(like: Array, shape: Shape, dtype: np.dtype[Any], by_columns: bool = False, scratch: bool = False) -> Array:
    """A new array on the queue of `like`. Scratch avoids its allocator: a pool would hand it out while still in use."""
    strides, size = _contiguous(shape, dtype.itemsize, by_columns)
    allocator = None if scratch else like.allocator
    # Without _fast, pyopencl's checks of the shape take longer than all the rest of a call.
    return Array(
        None, shape, dtype, "C", allocator, None, 0, strides,
        _fast=True, _size=size, _context=like.context, _queue=like.queue,
    )  # fmt: skip


def view(array: Array, shape: Shape, strides: Shape, shift: int = 0) -> Array:
    """Other elements of the same buffer, starting `shift` bytes further on."""
    return Array(
        None, shape, array.dtype, "C", array.allocator, array.base_data, array.offset + shift, strides, array.events,
        _fast=True, _size=prod(shape), _context=array.context, _queue=array.queue,
    )  # fmt: skip


def transposed(array: Array) -> Array:
    return view(array, array.shape[::-1], array.strides[::-1])


def with_axes(array: Array, position: int, count: int = 1) -> Array:
    """The array with axes of length 1 put in at `position`."""
    shape, strides = array.shape, array.strides
    return view(
        array,
        shape[:position] + (1,) * count + shape[position:],
        strides[:position] + (0,) * count + strides[position:],
    )


def broadcast_strides(shape: Shape, strides: Shape, item_rank: int, stack: Shape) -> Shape:
    """The strides of the axes before the last `item_rank`, once they are broadcast to `stack`."""
    own = [stride if length > 1 else 0 for length, stride in zip(shape[:-item_rank], strides, strict=False)]
    return (0,) * (len(stack) - len(own)) + tuple(own)


@lru_cache(maxsize=256)
def common_stride(shape: Shape, strides: Shape) -> int | None:
    """The one stride that walks all these axes in C order, if there is one."""
    axes = [(length, stride) for length, stride in zip(shape, strides, strict=True) if length > 1]
    if all(outer == length * stride for (_, outer), (length, stride) in pairwise(axes)):
        return axes[-1][1] if axes else 0
    return None


def overlap(a: Array, b: Array) -> bool:
    """Whether two arrays in one buffer may share an element. Blocks of a matrix interleave, and share none."""
    return _overlap(b.offset - a.offset, (a.shape, a.strides, a.dtype), (b.shape, b.strides, b.dtype))


@lru_cache(maxsize=1024)
def _overlap(distance: int, *layouts: tuple[Shape, Shape, np.dtype[Any]]) -> bool:
    # NumPy solves this from addresses alone, so these arrays are never read.
    origin = 1 << 48
    a, b = (
        np.asarray(
            SimpleNamespace(__array_interface__=dict(data=(at, True), shape=shape, strides=strides, typestr=dtype.str))
        )
        for at, (shape, strides, dtype) in zip((origin, origin + distance), layouts, strict=True)
    )
    return np.may_share_memory(a, b, max_work=10_000)  # type: ignore[arg-type, call-overload, no-any-return, unused-ignore]


def record(event: cl.Event, arrays: Iterable[Array]) -> None:
    """Gives the arrays an event that waited for all of theirs, and so replaces them.

    Array.add_event would block once an array has a dozen, and so would dropping the event of an unfinished transfer.
    """
    alone = (event,)
    for array in arrays:
        events = array.events
        for earlier in events:
            if type(earlier) is NannyEvent:
                events[:] = [
                    event,
                    *(it for it in events if type(it) is NannyEvent and it.command_execution_status > 0),
                ]
                break
        else:
            events[:] = alone
