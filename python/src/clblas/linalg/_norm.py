"""Norms of vectors and matrices."""

from __future__ import annotations

import numbers
from math import inf
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array as PlainArray

from .._arguments import switch
from .._array import Array, asarray
from .._help import explained
from .._layout import permuted, reshaped
from .._level1 import nrm2
from .._library import PRECISION_OF
from .._operands import new, promoted, queue_of_numbers
from .._reduction import Axes, Norm, axes_of, reduce, shape_after
from ._spectra import svdvals

_OF_VECTORS = {2: Norm.EUCLIDEAN, 1: Norm.SUM_OF_MAGNITUDES, inf: Norm.LARGEST, -inf: Norm.SMALLEST}
_OF_SINGULAR_VALUES = {2: Norm.LARGEST, -2: Norm.SMALLEST, "nuc": Norm.SUM_OF_MAGNITUDES}


def _along(x: Array, axes: list[int], kind: Norm, dtype: np.dtype[Any]) -> Array:
    """It keeps the axes."""
    assert x.queue is not None
    if kind == Norm.SMALLEST and any(not x.shape[axis] for axis in axes):
        raise ValueError(f"norm: an array of shape {x.shape} has no smallest element along an empty axis")
    result = new(x.queue, x, shape_after(x.shape, axes, True), dtype)
    reduce(x.queue, x, axes, kind, result)
    return result


def _of_vectors(x: Array, axis: int, order: float, dtype: np.dtype[Any]) -> Array:
    if order in _OF_VECTORS:
        return _along(x, [axis], _OF_VECTORS[order], dtype)
    if order == 0:
        return x.astype(bool).sum(axis).astype(dtype)
    wide = np.promote_types(dtype, np.float32).type
    magnitudes = abs(x.astype(np.promote_types(x.dtype, wide)))
    return ((magnitudes ** wide(order)).sum(axis) ** wide(1 / order)).astype(dtype)  # type: ignore[no-any-return]


def _of_matrices(x: Array, rows: int, columns: int, order: Any, dtype: np.dtype[Any]) -> Array:
    if order in _OF_SINGULAR_VALUES:
        values = svdvals(permuted(x, [i for i in range(x.ndim) if i not in (rows, columns)] + [rows, columns]))
        return _along(values, [values.ndim - 1], _OF_SINGULAR_VALUES[order], dtype)
    first, second = (rows, columns) if abs(order) == 1 else (columns, rows)
    sums = _along(x, [first], Norm.SUM_OF_MAGNITUDES, dtype)
    return _along(sums, [second], Norm.LARGEST if order > 0 else Norm.SMALLEST, dtype)


@explained()
def norm(
    x: PlainArray, ord: float | Literal["fro", "nuc"] | None = None, axis: Axes = None, keepdims: bool = False
) -> Array:
    """numpy.linalg.norm. The Euclidean norm overflows or underflows only if the result does.

    x: An array of any shape.
    ord: By default the norm is Euclidean. For vectors it may be any real number, and for matrices "fro", "nuc", 1, 2,
        inf, or minus one of those numbers. "nuc", 2 and -2 take singular values, and wait for the device.
    axis: One axis for the norms of vectors, or two for those of matrices. By default all are taken.
    """
    is_plain = ord is axis is None and keepdims is False
    if is_plain and isinstance(x, PlainArray) and len(x.shape) == 1 and x.dtype in PRECISION_OF:
        return nrm2(x)  # type: ignore[return-value]
    x = asarray(x, queue_of_numbers("norm", x=x))
    axes, dtype = axes_of("norm", x.shape, axis), PRECISION_OF[promoted(x)].real_dtype
    shape = shape_after(x.shape, axes, switch("norm", "keepdims", keepdims))
    if len(axes) not in (1, 2) and not (ord is axis is None):
        raise ValueError(f"norm: axis must be one or two different axes of the shape {x.shape}, not {axis}")
    if ord is None or (len(axes) == 2 and ord in ("fro", "f")):
        result = _along(x, axes, Norm.EUCLIDEAN, dtype)
    elif len(axes) == 1 and isinstance(ord, numbers.Real):
        result = _of_vectors(x, axes[0], float(ord), dtype)
    elif len(axes) == 2 and ord in ("nuc", 1, -1, 2, -2, inf, -inf):
        result = _of_matrices(x, axes[0], axes[1], ord, dtype)
    else:
        raise ValueError(f"norm: {'vectors' if len(axes) == 1 else 'matrices'} have no norm of order {ord!r}")
    return reshaped(result, shape)  # type: ignore[return-value]
