"""Routines on stacks of vectors or matrices. The stacks of the inputs are broadcast to that of the output."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array

from ._arguments import Scalar, Side, narrowed
from ._call import Call, Place, widens
from ._help import explained
from ._layout import broadcast, broadcast_strides
from ._level3 import triangular_form
from ._library import CONJ_TRANS, NO_TRANS
from ._relayout import converted
from ._routine import Routine, Shape
from ._stacks import output_stack, product_form, space_evenly, spacing

Scalars = Scalar | Sequence[Scalar] | NDArray[np.number[Any]]
_NUMBERS = (int, float, complex, np.number)

_STRIDED_GEMM = Routine(
    "gemm_batched",
    "[HSDCZ]gemmStridedBatched",
    "order trans trans m n k scalar a[m,k]:strided b[k,n]:strided scalar c[m,n]:strided count",
    writes="c",
)
_WIDENING_GEMM = Routine(
    "gemm_batched",
    "[H]SgemmStridedBatched",
    "order trans trans m n k scalar a[m,k]:strided b[k,n]:strided scalar c[m,n]:strided:single count",
    writes="c",
)
_LISTED_GEMM = Routine(
    "gemm_batched",
    "[HSDCZ]gemmBatched",
    "order trans trans m n k scalars a[m,k]:listed b[k,n]:listed scalars c[m,n]:listed count",
    writes="c",
)
_STRIDED_GEMV = Routine(
    "gemv_batched",
    "[SDCZ]gemvStridedBatched",
    "order trans m n scalar a[m,n]:strided x[n]:strided scalar y[m]:strided count",
    writes="y",
)
_STRIDED_TRSM = Routine(
    "trsm_batched",
    "[SDCZ]trsmStridedBatched",
    "order side uplo trans diag m n scalar a[k,k]:strided b[m,n]:strided count",
    writes="b",
)
_LISTED_AXPY = Routine("axpy_batched", "[HSDCZ]axpyBatched", "n scalars x[n]:listed y[n]:listed count", writes="y")


def _run_as_they_lie(call: Call, alpha: Scalar, beta: Scalar) -> bool:
    """The short way, which most stacks can take."""
    operands: Any = call.arrays.values()
    a, b, c = operands
    itemsize = c.dtype.itemsize
    form = product_form(itemsize, a.shape, a.strides, b.shape, b.strides, c.shape, c.strides)
    if form is None or (a.offset | b.offset | c.offset) % itemsize:
        return False
    order, count, trans_a, lda, stride_a, trans_b, ldb, stride_b, _, ldc, stride_c = form
    call.run(
        c, order, trans_a, trans_b, *call.sizes, call.scalar("alpha", alpha),
        a.base_data.int_ptr, a.offset // itemsize, lda, stride_a,
        b.base_data.int_ptr, b.offset // itemsize, ldb, stride_b, call.scalar("beta", beta),
        c.base_data.int_ptr, c.offset // itemsize, ldc, stride_c, count,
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


@explained(_STRIDED_GEMM)
def gemm_batched(
    a: Array, b: Array, c: Array, alpha: Scalars = 1, beta: Scalars = 0, *, conj_a: bool = False, conj_b: bool = False
) -> Array:
    """c = alpha a b + beta c, for each matrix of the stack c. If a and b are float16, c may be float32.

    alpha: A number on the host, or numbers that broadcast to the stack.
    beta: Likewise.
    """
    is_widening = widens(a, c)
    call = Call(_WIDENING_GEMM if is_widening else _STRIDED_GEMM, a, b, c)
    if (
        not is_widening
        and isinstance(alpha, _NUMBERS)
        and isinstance(beta, _NUMBERS)
        and conj_a is conj_b is False
        and _run_as_they_lie(call, alpha, beta)
    ):
        return c

    stack = output_stack(call, c, 2)
    if is_widening and not (isinstance(alpha, _NUMBERS) and isinstance(beta, _NUMBERS)):
        # No form for halves has scalars for each matrix and a result in floats.
        a, b = (converted(call.queue, it, c.dtype) for it in (a, b))
        return gemm_batched(a, b, c, alpha, beta, conj_a=conj_a, conj_b=conj_b)
    if is_widening:
        space_evenly(call, stack)
    order, result = call.matrix("c")
    (trans_a, left), (trans_b, right) = call.factor("a", order, conj_a), call.factor("b", order, conj_b)
    if not c.size:
        return c
    form = order, trans_a, trans_b, *call.sizes
    arrays = call.arrays
    stride_a, stride_b, stride_c = [spacing(call, name, stack) for name in arrays]
    if None not in (stride_a, stride_b, stride_c) and isinstance(alpha, _NUMBERS) and isinstance(beta, _NUMBERS):
        product = call.scalar("alpha", alpha), *left, stride_a, *right, stride_b
        return call.run(c, *form, *product, call.scalar("beta", beta), *result, stride_c, prod(stack))

    call.function = _LISTED_GEMM.functions[c.dtype]
    factors = *_listed(arrays["a"], 2, stack, left), *_listed(arrays["b"], 2, stack, right)
    alphas, betas = _each(call, "alpha", alpha, stack), _each(call, "beta", beta, stack)
    return call.run(c, *form, alphas, *factors, betas, *_listed(arrays["c"], 2, stack, result), prod(stack))


@explained(_LISTED_AXPY)
def axpy_batched(x: Array, y: Array, alpha: Scalars = 1) -> Array:
    """y = alpha x + y, for each vector of the stack y.

    alpha: A number on the host, or numbers that broadcast to the stack.
    """
    call = Call(_LISTED_AXPY, x, y)
    stack = output_stack(call, y, 1)
    if not y.size:
        return y
    source, target = call.vector("x"), call.vector("y")
    vectors = *_listed(call.arrays["x"], 1, stack, source), *_listed(call.arrays["y"], 1, stack, target)
    return call.run(y, *call.sizes, _each(call, "alpha", alpha, stack), *vectors, prod(stack))


@explained(_STRIDED_GEMV)
def gemv_batched(a: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, conj_a: bool = False) -> Array:
    """y = alpha a x + beta y, for each vector of the stack y."""
    call = Call(_STRIDED_GEMV, a, x, y)
    stack = output_stack(call, y, 1)
    if not y.size:
        return y
    space_evenly(call, stack)
    order, matrix = call.matrix("a")
    m, n = call.sizes
    form = (1 - order, CONJ_TRANS, n, m) if call.switch("conj_a", conj_a) else (order, NO_TRANS, m, n)
    factors = *matrix, spacing(call, "a", stack), *call.vector("x"), spacing(call, "x", stack)
    result = *call.vector("y"), spacing(call, "y", stack)
    return call.run(y, *form, call.scalar("alpha", alpha), *factors, call.scalar("beta", beta), *result, prod(stack))


@explained(_STRIDED_TRSM)
def trsm_batched(
    a: Array,
    b: Array,
    alpha: Scalar = 1,
    *,
    side: Side = "left",
    lower: bool = False,
    unit_diagonal: bool = False,
    conj_a: bool = False,
) -> Array:
    """b = alpha inverse(a) b, or alpha b inverse(a) if a is on the right, for each matrix of the stack b."""
    call = Call(_STRIDED_TRSM, a, b)
    stack = output_stack(call, b, 2)
    if not b.size:
        return b
    space_evenly(call, stack)
    form, triangle, result = triangular_form(call, a, b, alpha, side, lower, unit_diagonal, conj_a)
    return call.run(b, *form, *triangle, spacing(call, "a", stack), *result, spacing(call, "b", stack), prod(stack))
