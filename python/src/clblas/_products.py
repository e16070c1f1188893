"""NumPy's matmul and dot, in terms of BLAS."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import DTypeLike
from pyopencl.array import Array

from . import _array
from ._batched import gemm_batched
from ._call import WIDENING
from ._help import explained
from ._layout import broadcast, empty, permuted, transposed, with_axes
from ._level1 import dotu
from ._level2 import gemv
from ._level3 import gemm
from ._library import PRECISION_OF
from ._operands import new, promoted, queue_of_numbers
from ._relayout import converted
from ._routine import Shape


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
    function: str,
    shape_of: Callable[[Shape, Shape], Shape],
    a: Array,
    b: Array,
    out: Array | None,
    dtype: DTypeLike | None = None,
) -> tuple[Array, Array, Array]:
    """The factors in a type that the library multiplies into the result's, and the result."""
    # Most products have nothing to convert, and nothing to complain of that the routine would not.
    if (
        dtype is None
        and isinstance(a, Array)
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

    queue = queue_of_numbers(function, b=b, a=a) if out is None else queue_of_numbers(function, a=a, b=b, out=out)
    shape, common = shape_of(a.shape, b.shape), promoted(a, b)
    if dtype is not None:
        result = np.dtype(dtype)
        if result not in PRECISION_OF or not np.can_cast(common, result, "same_kind"):
            raise TypeError(f"{function}: the product of {a.dtype} and {b.dtype} cannot have the dtype {result}")
    else:
        result = out.dtype if out is not None and (common, out.dtype) == WIDENING else common
    if out is None:
        out = new(queue, a, shape, result)
    elif out.shape != shape:
        raise ValueError(f"{function}: out must have the shape {shape}, not {out.shape}")
    elif out.dtype != result:
        raise TypeError(f"{function}: out is {out.dtype}, but the product of {a.dtype} and {b.dtype} is {result}")
    factors = common if (common, result) == WIDENING else result
    return converted(queue, a, factors), converted(queue, b, factors), out


def _multiply(a: Array, b: Array, out: Array) -> None:
    left, right = len(a.shape), len(b.shape)
    if left > 1 and right > 1:
        (gemm if left == right == 2 else gemm_batched)(a, b, out)
    elif left > 2 or right > 2 or a.dtype != out.dtype:
        # Only gemm takes stacks in any spacing, and gives floats for halves.
        if left == 1:
            _multiply(with_axes(a, 0), b, with_axes(out, max(out.ndim - 1, 0)))
        else:
            _multiply(a, with_axes(b, 1), with_axes(out, out.ndim))
    elif left == 2:
        gemv(a, b, out)
    elif right == 2:
        gemv(transposed(b), a, out)
    else:
        dotu(a, b, out)


@explained()
def matmul(a: Array, b: Array, out: Array | None = None, *, dtype: DTypeLike | None = None) -> Array:
    """numpy.matmul, or a @ b: the product of vectors, matrices, or stacks of matrices.

    a: An array of shape (k) or (..., m, k).
    b: An array of shape (k) or (..., k, n). The two stacks are broadcast.
    dtype: The type of the product, by default the factors' common one. For float32, factors of float16 are
        multiplied as they are, and the sums are not rounded to halves.
    """
    a, b, out = _prepared("matmul", _matmul_shape, a, b, out, dtype)
    _multiply(a, b, out)
    return out


@explained()
def dot(a: Array, b: Array, out: Array | None = None) -> Array:
    """numpy.dot: the sum over the last axis of a, and the last but one of b or its only one. It does not conjugate.

    a: An array of shape (..., k), or of shape ().
    b: An array of shape (k) or (..., k, n), or of shape ().
    """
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
        gemm_batched(with_axes(a, rows, b.ndim - 2), b, permuted(out, axes))
    return out
