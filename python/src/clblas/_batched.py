"""Routines on stacks of vectors or matrices. The stacks of the inputs are broadcast to that of the output."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array

from ._arguments import Scalar, narrowed
from ._call import Call, Place, buffer_of, leading_dimension
from ._layout import broadcast_strides, common_stride
from ._library import COLUMN_MAJOR, NO_TRANS, ROW_MAJOR, TRANS
from ._overlap import overlaps_itself
from ._routine import Routine, Shape

Scalars = Scalar | Sequence[Scalar] | NDArray[np.number[Any]]
_NUMBERS = (int, float, complex, np.number)

_STRIDED_GEMM = Routine(
    "gemm_batched",
    "[HSDCZ]gemmStridedBatched",
    "order trans trans m n k scalar a[m,k]:strided b[k,n]:strided scalar c[m,n]:strided count",
    writes="c",
)
_LISTED_GEMM = Routine(
    "gemm_batched",
    "[HSDCZ]gemmBatched",
    "order trans trans m n k scalars a[m,k]:listed b[k,n]:listed scalars c[m,n]:listed count",
    writes="c",
)
_LISTED_AXPY = Routine("axpy_batched", "[HSDCZ]axpyBatched", "n scalars x[n]:listed y[n]:listed count", writes="y")


@lru_cache(maxsize=256)
def broadcast(*stacks: Shape) -> Shape | None:
    try:
        return np.broadcast_shapes(*stacks)
    except ValueError:
        return None


@lru_cache(maxsize=256)
def _needs_copy(shape: Shape, strides: Shape, itemsize: int, item_rank: int, is_output: bool) -> bool:
    """Whether items start within an element, or those of an output overlap, which the copy will refuse."""
    steps = [stride for length, stride in zip(shape[:-item_rank], strides, strict=False) if length > 1]
    return any(step % itemsize for step in steps) or (is_output and overlaps_itself(shape, strides, itemsize))


def _stack(call: Call, output: Array, item_rank: int) -> Shape:
    """The output's stack, once every operand's is known to fit it."""
    stack = output.shape[:-item_rank]
    for name, array in call.arrays.items():
        if own := array.shape[:-item_rank]:
            if own != stack and broadcast(own, stack) != stack and output.size:
                problem = f"the stack of {name}, {own}, does not broadcast to the output's, {stack}"
                raise ValueError(f"{call.routine.name}: {problem}")
            if _needs_copy(array.shape, array.strides, array.dtype.itemsize, item_rank, name in call.routine.outputs):
                call.copy(name)
    return stack


@lru_cache(maxsize=256)
def _spacing(shape: Shape, strides: Shape, itemsize: int, stack: Shape) -> int | None:
    """The elements between a stack's matrices, if they are evenly spaced upwards."""
    stride = common_stride(stack, broadcast_strides(shape, strides, 2, stack))
    return None if stride is None or stride < 0 else stride // itemsize


@lru_cache(maxsize=256)
def _strided_form(itemsize: int, *layouts: tuple[Shape, Shape]) -> Shape | None:
    """For evenly spaced stacks a, b and c that need no copy: the order, the count, and of each its flag and steps."""
    stack = layouts[2][0][:-2]
    order = ROW_MAJOR if leading_dimension(*layouts[2], itemsize, ROW_MAJOR) else COLUMN_MAJOR
    form = [order, prod(stack)]
    for place, (shape, strides) in enumerate(layouts):
        if broadcast(shape[:-2], stack) != stack or _needs_copy(shape, strides, itemsize, 2, place == 2):
            return None
        straight, turned = (leading_dimension(shape, strides, itemsize, it) for it in (order, 1 - order))
        spacing = _spacing(shape, strides, itemsize, stack)
        if spacing is None or not (straight or turned):
            return None
        form += NO_TRANS if straight else TRANS, straight or turned, spacing
    return tuple(form)


def _run_as_they_lie(call: Call, alpha: Scalar, beta: Scalar) -> bool:
    """The short way, which most stacks can take."""
    a, b, c = call.arrays.values()
    itemsize = c.dtype.itemsize
    form = _strided_form(itemsize, (a.shape, a.strides), (b.shape, b.strides), (c.shape, c.strides))
    if form is None or (a.offset | b.offset | c.offset) % itemsize:
        return False
    order, count, trans_a, lda, stride_a, trans_b, ldb, stride_b, _, ldc, stride_c = form
    call.run(
        c, order, trans_a, trans_b, *call.sizes, call.scalar("alpha", alpha),
        buffer_of(a), a.offset // itemsize, lda, stride_a,
        buffer_of(b), b.offset // itemsize, ldb, stride_b, call.scalar("beta", beta),
        buffer_of(c), c.offset // itemsize, ldc, stride_c, count,
    )  # fmt: skip
    return True


def _listed(array: Array, item_rank: int, stack: Shape, place: Place) -> tuple[int, bytes, int]:
    buffer, first, step = place
    offsets = np.array(first, np.intp)
    for length, stride in zip(stack, broadcast_strides(array.shape, array.strides, item_rank, stack), strict=True):
        offsets = np.add.outer(offsets, np.arange(length, dtype=np.intp) * (stride // array.dtype.itemsize))
    return buffer, offsets.tobytes(), step


def _each(call: Call, name: str, values: Scalars, stack: Shape) -> bytes:
    """One scalar for each item."""
    dtype = call.precision.scalar_dtype
    try:
        given = None if isinstance(values, Array) else np.asarray(values)
    except ValueError:
        given = None
    if given is None or not np.can_cast(given.dtype, dtype, "same_kind"):
        raise TypeError(f"{call.routine.name}: {name} must be numbers on the host that convert to {dtype}")
    if broadcast(given.shape, stack) != stack:
        raise ValueError(f"{call.routine.name}: {name} of shape {given.shape} does not broadcast to the stack {stack}")
    scalars = narrowed(call.routine.name, name, given, call.precision)
    if call.is_empty and name == "alpha":
        scalars[...] = 0
    return np.broadcast_to(scalars, stack).tobytes()


def gemm_batched(
    a: Array, b: Array, c: Array, alpha: Scalars = 1, beta: Scalars = 0, *, conj_a: bool = False, conj_b: bool = False
) -> Array:
    """gemm on each matrix of the stack c. alpha and beta may differ among them."""
    call = Call(_STRIDED_GEMM, a, b, c)
    if (
        isinstance(alpha, _NUMBERS)
        and isinstance(beta, _NUMBERS)
        and conj_a is conj_b is False
        and _run_as_they_lie(call, alpha, beta)
    ):
        return c

    stack = _stack(call, c, 2)
    order, result = call.matrix("c")
    (trans_a, left), (trans_b, right) = call.factor("a", order, conj_a), call.factor("b", order, conj_b)
    if not c.size:
        return c
    form = order, trans_a, trans_b, *call.sizes
    arrays = call.arrays
    stride_a, stride_b, stride_c = [_spacing(it.shape, it.strides, c.dtype.itemsize, stack) for it in arrays.values()]
    if None not in (stride_a, stride_b, stride_c) and isinstance(alpha, _NUMBERS) and isinstance(beta, _NUMBERS):
        product = call.scalar("alpha", alpha), *left, stride_a, *right, stride_b
        return call.run(c, *form, *product, call.scalar("beta", beta), *result, stride_c, prod(stack))

    call.function = _LISTED_GEMM.functions[c.dtype]
    factors = *_listed(arrays["a"], 2, stack, left), *_listed(arrays["b"], 2, stack, right)
    alphas, betas = _each(call, "alpha", alpha, stack), _each(call, "beta", beta, stack)
    return call.run(c, *form, alphas, *factors, betas, *_listed(arrays["c"], 2, stack, result), prod(stack))


def axpy_batched(x: Array, y: Array, alpha: Scalars = 1) -> Array:
    """axpy on each vector of the stack y. alpha may differ among them."""
    call = Call(_LISTED_AXPY, x, y)
    stack = _stack(call, y, 1)
    if not y.size:
        return y
    source, target = call.vector("x"), call.vector("y")
    vectors = *_listed(call.arrays["x"], 1, stack, source), *_listed(call.arrays["y"], 1, stack, target)
    return call.run(y, *call.sizes, _each(call, "alpha", alpha, stack), *vectors, prod(stack))
