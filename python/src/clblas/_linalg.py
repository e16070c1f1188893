"""NumPy's and SciPy's functions, in terms of BLAS."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, Literal

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _array
from ._arguments import choose, switch, whole_number
from ._batched import broadcast, gemm_batched
from ._call import common_queue
from ._layout import broadcast_strides, common_stride, empty, transposed, view, with_axes
from ._level1 import asum, dotu, nrm2
from ._level2 import gemv, trsv
from ._level3 import gemm, trsm
from ._library import PRECISION_OF
from ._overlap import overlap, overlaps_itself
from ._relayout import converted, copied, relayout
from ._routine import Shape
from ._values import check_diagonal, check_is_finite

_TRANSPOSITIONS = {0: "N", 1: "T", 2: "C", "N": "N", "T": "T", "C": "C"}


def _operands(function: str, **arrays: Array) -> cl.CommandQueue:
    """Checks their kinds and types, and gives the queue of the last."""
    queue = common_queue(function, arrays, next(reversed(arrays)))
    for name, array in arrays.items():
        if array.dtype not in PRECISION_OF:
            types = ", ".join(map(str, PRECISION_OF))
            raise TypeError(f"{function}: {name} is {array.dtype}, but must be one of {types}")
    return queue


def _new(queue: cl.CommandQueue, like: Array, shape: Shape, dtype: np.dtype[Any], by_columns: bool = False) -> Array:
    result = empty(like, shape, dtype, _array.Array, by_columns)
    result.queue = queue
    return result


def _item(array: Array, item_rank: int, stack: Shape, position: Shape) -> Array:
    strides = broadcast_strides(array.shape, array.strides, item_rank, stack)
    shift = sum(i * stride for i, stride in zip(position, strides, strict=True))
    return view(array, array.shape[-item_rank:], array.strides[-item_rank:], shift)


@lru_cache(maxsize=256)
def _matmul_shape(a: Shape, b: Shape) -> Shape:
    if not a or not b:
        raise ValueError(f"matmul: a {a} and b {b} must each have an axis")
    _check_summed_axes("matmul", a, b)
    stack = broadcast(a[:-2], b[:-2])
    if stack is None:
        raise ValueError(f"matmul: the stacks of a {a} and b {b} do not broadcast")
    return stack + a[-2:-1] + b[1:][-1:]


def _check_summed_axes(function: str, a: Shape, b: Shape) -> None:
    rows = b[-2:][0]
    if a[-1] != rows:
        raise ValueError(f"{function}: a {a} and b {b} do not multiply: {a[-1]} columns against {rows} rows")


@lru_cache(maxsize=256)
def _dot_shape(a: Shape, b: Shape) -> Shape:
    if not a or not b:
        return a + b
    _check_summed_axes("dot", a, b)
    return a[:-1] + b[:-2] + b[1:][-1:]


def _prepared(
    function: str, shape_of: Callable[[Shape, Shape], Shape], a: Array, b: Array, out: Array | None
) -> tuple[Array, Array, Array]:
    """The factors in the result's type, and the result."""
    # Most products have nothing to convert, and nothing to complain of that the routine would not.
    if (
        isinstance(a, Array)
        and isinstance(b, Array)
        and a.dtype is b.dtype
        and a.dtype in PRECISION_OF
        and a.queue is b.queue is not None
    ):
        shape = shape_of(a.shape, b.shape)
        if out is None:
            return a, b, empty(a, shape, a.dtype, _array.Array)
        if isinstance(out, Array) and out.dtype is a.dtype and out.queue is a.queue and out.shape == shape:
            return a, b, out

    queue = _operands(function, b=b, a=a) if out is None else _operands(function, a=a, b=b, out=out)
    shape, dtype = shape_of(a.shape, b.shape), np.promote_types(a.dtype, b.dtype)
    if out is None:
        out = _new(queue, a, shape, dtype)
    elif out.shape != shape:
        raise ValueError(f"{function}: out must have the shape {shape}, not {out.shape}")
    elif out.dtype != dtype:
        raise TypeError(f"{function}: out is {out.dtype}, but the product of {a.dtype} and {b.dtype} is {dtype}")
    return converted(queue, a, dtype), converted(queue, b, dtype), out


def _multiply(a: Array, b: Array, out: Array) -> None:
    ranks = len(a.shape), len(b.shape)
    if ranks == (2, 2):
        gemm(a, b, out)
    elif ranks == (2, 1):
        gemv(a, b, out)
    elif ranks == (1, 2):
        gemv(transposed(b), a, out)
    elif ranks == (1, 1):
        dotu(a, b, out)
    elif ranks[0] == 1:
        gemm_batched(with_axes(a, 0), b, with_axes(out, out.ndim - 1))
    elif ranks[1] == 1:
        gemm_batched(a, with_axes(b, 1), with_axes(out, out.ndim))
    else:
        gemm_batched(a, b, out)


def matmul(a: Array, b: Array, out: Array | None = None) -> Array:
    """numpy.matmul: the product of vectors, matrices, or stacks of matrices."""
    a, b, out = _prepared("matmul", _matmul_shape, a, b, out)
    _multiply(a, b, out)
    return out


def dot(a: Array, b: Array, out: Array | None = None) -> Array:
    """numpy.dot: the sum over the last axis of a, and the last but one of b or its only one. It does not conjugate."""
    a, b, out = _prepared("dot", _dot_shape, a, b, out)
    if not a.shape or not b.shape:
        factor, number = (a, b) if a.shape else (b, a)
        _multiply(with_axes(factor, factor.ndim), with_axes(number, 0), out)
    elif len(a.shape) == 1 or len(b.shape) <= 2:
        _multiply(a, b, out)
    else:
        # Every matrix of a meets every one of b, and the rows of the result come before the stack of b.
        rows = a.ndim - 2
        axes = [*range(rows), *range(rows + 1, out.ndim - 1), rows, out.ndim - 1]
        matrices = view(out, tuple(out.shape[axis] for axis in axes), tuple(out.strides[axis] for axis in axes))
        gemm_batched(with_axes(a, rows, b.ndim - 2), b, matrices)
    return out


def solve_triangular(
    a: Array,
    b: Array,
    trans: Literal[0, 1, 2, "N", "T", "C"] = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = False,
    *,
    check_singular: bool = True,
) -> Array:
    """scipy.linalg.solve_triangular: x with a x = b.

    A zero on the diagonal raises numpy.linalg.LinAlgError, and with check_finite an infinity or NaN in a or b raises
    ValueError. Each check waits for the device. With check_singular=False and no check_finite, the call only enqueues.
    """
    name = "solve_triangular"
    queue = _operands(name, a=a, b=b)
    form = choose(name, "trans", trans, _TRANSPOSITIONS)
    lower, unit_diagonal = switch(name, "lower", lower), switch(name, "unit_diagonal", unit_diagonal)
    overwrite_b, check_finite = switch(name, "overwrite_b", overwrite_b), switch(name, "check_finite", check_finite)
    check_singular = switch(name, "check_singular", check_singular)
    stack = broadcast(a.shape[:-2], b.shape[:-2])
    if a.ndim < 2 or not b.shape or not a.shape[-1] == a.shape[-2] == b.shape[-2:][0] or stack is None:
        raise ValueError(
            f"solve_triangular: the shapes must be a (n, n) and b (n) or (n, k), but are {a.shape} and {b.shape}"
        )
    dtype = np.promote_types(np.promote_types(a.dtype, b.dtype), np.float32)
    a = converted(queue, a, dtype)
    rank = min(b.ndim, 2)
    shape = stack + b.shape[-rank:]
    if check_finite:
        check_is_finite(name, queue, a=a, b=b)
    if check_singular and not unit_diagonal and 0 not in shape:
        check_diagonal(name, queue, a)
    fits = b.dtype == dtype and b.shape == shape and b.queue is queue
    if overwrite_b and fits and not overlaps_itself(b.shape, b.strides, dtype.itemsize):
        x = b
        # One system's solution must not become another's matrix.
        a = copied(queue, a, dtype) if overlap(a, x) else a
    else:
        source = view(b, shape, broadcast_strides(b.shape, b.strides, rank, stack) + b.strides[-rank:])
        # Programs that pair elements by their place in memory rely on x having the order of a.
        x = relayout(queue, source, _new(queue, b, shape, dtype, by_columns=a.strides[-2] < a.strides[-1]))
    solve = trsv if rank == 1 else trsm
    for position in np.ndindex(stack) if stack else [()]:
        triangle, right = (_item(a, 2, stack, position), _item(x, rank, stack, position)) if stack else (a, x)
        if form == "N":
            solve(triangle, right, lower=lower, unit_diagonal=unit_diagonal)
        else:
            solve(transposed(triangle), right, lower=not lower, unit_diagonal=unit_diagonal, conj_a=form == "C")
    return x


def _as_vectors(queue: cl.CommandQueue, x: Array, kept: list[int], summed: list[int]) -> Array:
    """A stack over the kept axes of vectors that hold the summed ones, in any order."""
    axes = kept + sorted(summed, key=lambda axis: -abs(x.strides[axis]))
    x = view(x, tuple([x.shape[axis] for axis in axes]), tuple([x.strides[axis] for axis in axes]))
    rank = len(kept)
    stride = common_stride(x.shape[rank:], x.strides[rank:])
    if stride is None:
        x, stride = copied(queue, x, x.dtype), x.dtype.itemsize
    return view(x, (*x.shape[:rank], prod(x.shape[rank:])), (*x.strides[:rank], stride))


def _axes(axis: Any) -> list[int]:
    is_many = isinstance(axis, (tuple, list, range)) or (isinstance(axis, np.ndarray) and axis.ndim == 1)
    return [whole_number("norm", "an axis", it) for it in (axis if is_many else [axis])]


def norm(
    x: Array, ord: Literal[1, 2, "fro"] | None = None, axis: int | Sequence[int] | None = None, keepdims: bool = False
) -> Array:
    """numpy.linalg.norm, for the norms that BLAS has: Euclidean, Frobenius, and the 1-norm of real vectors."""
    is_plain = ord is axis is None and keepdims is False
    if is_plain and isinstance(x, Array) and len(x.shape) == 1 and x.dtype in PRECISION_OF:
        return nrm2(x)
    queue = _operands("norm", x=x)
    rank = len(x.shape)
    keepdims = switch("norm", "keepdims", keepdims)
    given = range(rank) if axis is None else _axes(axis)
    summed = sorted({i % rank for i in given if -rank <= i < rank})
    if len(summed) != len(given) or (axis is not None and len(summed) not in (1, 2)):
        raise ValueError(f"norm: axis must be one or two different axes of the shape {x.shape}, not {axis}")
    if ord is None or (ord, len(summed)) in ((2, 1), ("fro", 2)):
        reduce = nrm2
    elif (ord, len(summed), x.dtype.kind) == (1, 1, "f"):
        reduce = asum
    else:
        raise ValueError(f"norm: BLAS has no norm of order {ord!r} over {len(summed)} axes of {x.dtype}")

    kept = [i for i in range(rank) if i not in summed]
    vectors = x if rank == 1 else _as_vectors(queue, x, kept, summed)
    stack = vectors.shape[:-1]
    result = _new(queue, x, stack, PRECISION_OF[x.dtype].real_dtype)
    if stack:
        for i, position in enumerate(np.ndindex(stack)):
            reduce(_item(vectors, 1, stack, position), view(result, (), (), i * result.dtype.itemsize))
    else:
        reduce(vectors, result)
    for i in summed if keepdims else ():
        result = result.reshape((*result.shape[:i], 1, *result.shape[i:]))  # type: ignore[no-untyped-call]
    return result
