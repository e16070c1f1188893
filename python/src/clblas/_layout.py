"""Making pyopencl arrays and views of them, and looking at their layout."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Any, TypeVar

import numpy as np
from pyopencl import CommandQueue
from pyopencl.array import Array

from ._routine import Shape
from ._scratch import spare_buffer

Kind = TypeVar("Kind", bound=Array)


@lru_cache(maxsize=256)
def _contiguous(shape: Shape, itemsize: int, by_columns: bool) -> tuple[Shape, int]:
    """The strides of C order, or with each matrix of a stack stored by columns; and the number of elements."""
    if by_columns and len(shape) > 1:
        (*stack, across, down), size = _contiguous((*shape[:-2], shape[-1], shape[-2]), itemsize, False)
        return (*stack, down, across), size
    return tuple(itemsize * (prod(shape[axis + 1 :]) or 1) for axis in range(len(shape))), prod(shape)


@lru_cache(maxsize=256)
def is_dense(shape: Shape, strides: Shape, itemsize: int) -> bool:
    """Whether the elements follow each other with no gaps, with the axes in any order."""
    axes = sorted(((stride, length) for length, stride in zip(shape, strides, strict=True) if length > 1), reverse=True)
    return tuple(it[0] for it in axes) == _contiguous(tuple(it[1] for it in axes), itemsize, False)[0]


def empty(
    like: Array,
    shape: Shape,
    dtype: np.dtype[Any],
    kind: type[Kind],
    by_columns: bool = False,
    scratch: bool = False,
    queue: CommandQueue | None = None,
) -> Kind:
    """A new array on `queue`, or else on that of `like`.

    Scratch avoids the allocator of `like`, because a pool would hand it to another queue while it is still in use.
    """
    strides, size = _contiguous(shape, dtype.itemsize, by_columns)
    allocator = None if scratch else like.allocator
    data = spare_buffer(queue, size * dtype.itemsize) if scratch and queue else None
    # These are _fast, _size, _context and _queue. Without them this would take longer than all of a call.
    fast = True, size, like.context, queue or like.queue
    return kind(None, shape, dtype, "C", allocator, data, 0, strides, None, None, *fast)


def view(
    array: Array,
    shape: Shape,
    strides: Shape,
    shift: int = 0,
    dtype: np.dtype[Any] | None = None,
    kind: type[Array] | None = None,
) -> Array:
    """Other elements of the same buffer, starting `shift` bytes further on."""
    # A subclass with a constructor of its own may want other arguments.
    kind = kind or (type(array) if type(array).__init__ is Array.__init__ else Array)
    return kind(
        None, shape, array.dtype if dtype is None else dtype, "C", array.allocator, array.base_data,
        array.offset + shift, strides, array.events, None, True, prod(shape), array.context, array.queue,
    )  # fmt: skip


def reshaped(array: Array, shape: Shape) -> Array:
    """Of an array in C order."""
    return view(array, shape, _contiguous(shape, array.dtype.itemsize, False)[0])


def permuted(array: Array, axes: Sequence[int]) -> Array:
    return view(array, tuple([array.shape[i] for i in axes]), tuple([array.strides[i] for i in axes]))


def transposed(array: Array) -> Array:
    return view(array, array.shape[::-1], array.strides[::-1])


def matrices_transposed(array: Array) -> Array:
    return permuted(array, [*range(array.ndim - 2), -1, -2])


def diagonals(array: Array) -> Array:
    return view(array, (*array.shape[:-2], min(array.shape[-2:])), (*array.strides[:-2], sum(array.strides[-2:])))


def extent(array: Array) -> tuple[int, int]:
    """The first byte of the array's elements and the one after the last, counted from its offset."""
    return _extent(array.shape, array.strides, array.dtype.itemsize)


@lru_cache(maxsize=256)
def _extent(shape: Shape, strides: Shape, itemsize: int) -> tuple[int, int]:
    spans = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    return sum(span for span in spans if span < 0), sum(span for span in spans if span > 0) + itemsize


def with_axes(array: Array, position: int, count: int = 1) -> Array:
    """The array with axes of length 1 put in at `position`."""
    shape, strides = array.shape, array.strides
    return view(
        array,
        shape[:position] + (1,) * count + shape[position:],
        strides[:position] + (0,) * count + strides[position:],
    )


@lru_cache(maxsize=256)
def broadcast(*shapes: Shape) -> Shape | None:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        return None


def broadcast_strides(shape: Shape, strides: Shape, item_rank: int, stack: Shape) -> Shape:
    """The strides of the axes before the last `item_rank`, once they are broadcast to `stack`."""
    own = [strides[i] if shape[i] > 1 else 0 for i in range(len(shape) - item_rank)]
    return (0,) * (len(stack) - len(own)) + tuple(own)


def broadcast_to(array: Array, shape: Shape) -> Array:
    if array.shape == shape:
        return array
    return view(array, shape, broadcast_strides(array.shape, array.strides, 0, shape))


@lru_cache(maxsize=256)
def common_stride(shape: Shape, strides: Shape) -> int | None:
    """The one stride that walks all these axes in C order, if there is one."""
    axes = [(length, stride) for length, stride in zip(shape, strides, strict=True) if length > 1]
    if all(outer == length * stride for (_, outer), (length, stride) in pairwise(axes)):
        return axes[-1][1] if axes else 0
    return None
