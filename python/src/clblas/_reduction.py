"""Sums and norms along axes. Each launch shortens every vector by the factor `_BLOCK`, in a fixed order."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from math import prod
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _array, _level1
from ._arguments import switch, whole_number
from ._help import explained
from ._kernels import check_is_in_its_buffer, launch, real_size
from ._layout import common_stride, empty, permuted, reshaped, view, with_axes
from ._library import PRECISION_OF
from ._operands import new, queue_of_numbers
from ._overlap import check_is_writable
from ._relayout import copied, fill, relayout
from ._routine import Shape

Axes = int | Sequence[int] | None

_BLOCK = 256
_LANES = 8


class Norm(IntEnum):
    EUCLIDEAN, SUM_OF_MAGNITUDES, LARGEST, SMALLEST = range(4)


def axes_of(function: str, shape: Shape, axis: Any) -> list[int]:
    """The axes, counted from the first, in the order given."""
    rank = len(shape)
    if axis is None:
        return list(range(rank))
    is_many = isinstance(axis, (tuple, list, range)) or (isinstance(axis, np.ndarray) and axis.ndim == 1)
    given = [whole_number(function, "an axis", it) for it in (axis if is_many else [axis])]
    axes = [i % rank for i in given if -rank <= i < rank]
    if len(set(axes)) != len(given):
        raise ValueError(f"{function}: axis must name different axes of the shape {shape}, not {axis}")
    return axes


def shape_after(shape: Shape, axes: list[int], keepdims: bool) -> Shape:
    return tuple(1 if i in axes else length for i, length in enumerate(shape) if keepdims or i not in axes)


def _as_vectors(queue: cl.CommandQueue, x: Array, axes: list[int]) -> Array:
    """A stack over the other axes of vectors that hold these, in any order."""
    kept = [i for i in range(x.ndim) if i not in axes]
    x, rank = permuted(x, kept + sorted(axes, key=lambda axis: -abs(x.strides[axis]))), len(kept)
    stride = common_stride(x.shape[rank:], x.strides[rank:])
    if stride is None:
        x, stride = copied(queue, x, x.dtype), x.dtype.itemsize
    return view(x, (*x.shape[:rank], prod(x.shape[rank:])), (*x.strides[:rank], stride))


def _shorten(queue: cl.CommandQueue, vectors: Array, norm: Norm | None, partial: Array) -> None:
    """Gives `partial` the result of each block. Vectors that lie side by side, as columns do, are read in eights."""
    length, step = vectors.shape[-1], vectors.strides[-1]
    starts = view(vectors, partial.shape, (*vectors.strides[:-1], _BLOCK * step))
    marks = (0,) * (partial.ndim - 1) + (_BLOCK,)
    vector = np.int64(length), np.int64(step // real_size(vectors.dtype)), np.int32(_BLOCK)
    name, kind = ("sums", ()) if norm is None else ("norms", (np.int32(norm),))
    are_side_by_side = vectors.strides[-2:-1] == (vectors.dtype.itemsize,) and vectors.dtype.kind != "c"
    if are_side_by_side and norm in (None, Norm.EUCLIDEAN) and (count := vectors.shape[-2] // _LANES * _LANES):
        eights, rest = np.s_[..., :count:_LANES, :], np.s_[..., count:, :]
        across = np.int64(partial.strides[-2] // partial.dtype.itemsize)
        launch(queue, name, starts[eights], partial[eights], marks, *vector, across, *kind)
        starts, partial = starts[rest], partial[rest]
    launch(queue, name, starts, partial, marks, *vector, np.int64(0), *kind)


def reduce(queue: cl.CommandQueue, x: Array, axes: list[int], norm: Norm | None, result: Array) -> Array:
    """Sums, or norms, into a new array in C order, which may have kept the axes."""
    if not x.size:
        return fill(queue, result, 0)
    check_is_in_its_buffer(x)
    vectors = _as_vectors(queue, x, axes)
    stack = vectors.shape[:-1]
    results = reshaped(result, stack)
    if not stack and x.dtype in PRECISION_OF and norm in (None, Norm.EUCLIDEAN):
        (_level1.total if norm is None else _level1.nrm2)(_array.asarray(vectors, queue), results)
        return result
    # Halves are rounded only at the end.
    dtype = np.dtype(np.float32) if result.dtype == np.float16 else result.dtype
    while True:
        shape = (*stack, -(-vectors.shape[-1] // _BLOCK))
        is_last = shape[-1] == 1 and dtype == result.dtype
        partial = with_axes(results, len(stack)) if is_last else empty(result, shape, dtype, Array, scratch=True)
        _shorten(queue, vectors, norm, partial)
        if shape[-1] == 1:
            if not is_last:
                relayout(queue, partial, with_axes(results, len(stack)))
            return result
        vectors = partial


@explained()
def sum(x: Array, out: Array | None = None, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """numpy.sum: the sum of x, or its sums along axes. Those of integers have 64 bits.

    x: An array of any shape.
    """
    if axis is None and keepdims is False and isinstance(x, Array) and len(x.shape) == 1 and x.dtype in PRECISION_OF:
        return _level1.total(x, out)
    queue = queue_of_numbers("sum", x=x) if out is None else queue_of_numbers("sum", x=x, out=out)
    axes = axes_of("sum", x.shape, axis)
    shape = shape_after(x.shape, axes, switch("sum", "keepdims", keepdims))
    dtype = x.dtype if x.dtype in PRECISION_OF else np.dtype(np.uint64 if x.dtype.kind == "u" else np.int64)
    if out is None:
        return reduce(queue, x, axes, None, new(queue, x, shape, dtype))
    if out.shape != shape:
        raise ValueError(f"sum: out must have the shape {shape}, not {out.shape}")
    if out.dtype != dtype:
        raise TypeError(f"sum: out is {out.dtype}, but must be {dtype} when x is {x.dtype}")
    check_is_writable("sum: out", out)
    return relayout(queue, reduce(queue, x, axes, None, new(queue, x, shape, dtype, scratch=True)), out)
