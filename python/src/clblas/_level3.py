"""Routines on matrices."""

from __future__ import annotations

from typing import Any

from pyopencl.array import Array

from ._arguments import Real, Scalar, Side, choose
from ._call import Call, Place, widens
from ._help import explained
from ._library import CONJ_NO_TRANS, CONJ_TRANS, LEFT, LOWER, NO_TRANS, NON_UNIT, RIGHT, TRANS, UNIT, UPPER
from ._routine import Routine
from ._stacks import product_form

_GEMM = Routine("gemm", "[HSDCZ]gemm", "order trans trans m n k scalar a[m,k] b[k,n] scalar c[m,n]", writes="c")
_WIDENING_GEMM = Routine(
    "gemm", "[H]Sgemm", "order trans trans m n k scalar a[m,k] b[k,n] scalar c[m,n]:single", writes="c"
)
_GEMMT = Routine("gemmt", "[SDCZ]gemmt", "order uplo trans trans n k scalar a[n,k] b[k,n] scalar c[n,n]", writes="c")

_SIDED_PRODUCT = "order side uplo m n scalar a[k,k] b[m,n] scalar c[m,n]"
_SYMM = Routine("symm", "[HSDCZ]symm", _SIDED_PRODUCT, writes="c")
_HEMM = Routine("hemm", "[HSD]symm [CZ]hemm", _SIDED_PRODUCT, writes="c")
_TRMM = Routine("trmm", "[HSDCZ]trmm", "order side uplo trans diag m n scalar a[k,k] b[m,n]", writes="b")
_TRSM = Routine("trsm", "[SDCZ]trsm", "order side uplo trans diag m n scalar a[k,k] b[m,n]", writes="b")

_SYRK = Routine("syrk", "[HSDCZ]syrk", "order uplo trans n k scalar a[n,k] scalar c[n,n]", writes="c")
_HERK = Routine("herk", "[HSD]syrk [CZ]herk", "order uplo trans n k real a[n,k] real c[n,n]", writes="c")
_SYR2K = Routine("syr2k", "[HSDCZ]syr2k", "order uplo trans n k scalar a[n,k] b[n,k] scalar c[n,n]", writes="c")
_HER2K = Routine("her2k", "[HSD]syr2k [CZ]her2k", "order uplo trans n k scalar a[n,k] b[n,k] real c[n,n]", writes="c")

_OMATCOPY = Routine("omatcopy", "[HSDCZ]omatcopy", "order trans m n scalar a[m,n] b[m,n]", writes="b")
_KRON = Routine("kron", "[SDCZ]kron", "order m n k l scalar a[m,n] b[k,l] c[mk,nl]", writes="c")

_SIDES = {"left": LEFT, "right": RIGHT}


def _run_as_they_lie(call: Call, alpha: Scalar, beta: Scalar) -> bool:
    """The short way, which most products can take."""
    operands: Any = call.arrays.values()
    a, b, c = operands
    itemsize = c.dtype.itemsize
    form = product_form(itemsize, a.shape, a.strides, b.shape, b.strides, c.shape, c.strides)
    if form is None or (a.offset | b.offset | c.offset) % itemsize:
        return False
    order, _, trans_a, lda, _, trans_b, ldb, _, _, ldc, _ = form
    call.run(
        c, order, trans_a, trans_b, *call.sizes, call.scalar("alpha", alpha),
        a.base_data.int_ptr, a.offset // itemsize, lda, b.base_data.int_ptr, b.offset // itemsize, ldb,
        call.scalar("beta", beta), c.base_data.int_ptr, c.offset // itemsize, ldc,
    )  # fmt: skip
    return True


@explained(_GEMM)
def gemm(
    a: Array, b: Array, c: Array, alpha: Scalar = 1, beta: Scalar = 0, *, conj_a: bool = False, conj_b: bool = False
) -> Array:
    """c = alpha a b + beta c. If a and b are float16, c may be float32."""
    call = Call(_WIDENING_GEMM if widens(a, c) else _GEMM, a, b, c)
    if conj_a is conj_b is False and call.routine is _GEMM and _run_as_they_lie(call, alpha, beta):
        return c
    order, result = call.matrix("c")
    (trans_a, left), (trans_b, right) = call.factor("a", order, conj_a), call.factor("b", order, conj_b)
    product = call.scalar("alpha", alpha), *left, *right
    return call.run(c, order, trans_a, trans_b, *call.sizes, *product, call.scalar("beta", beta), *result)


@explained(_GEMMT)
def gemmt(
    a: Array,
    b: Array,
    c: Array,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    *,
    lower: bool = False,
    conj_a: bool = False,
    conj_b: bool = False,
) -> Array:
    """c = alpha a b + beta c, in one triangle."""
    call = Call(_GEMMT, a, b, c)
    order, result = call.matrix("c")
    (trans_a, left), (trans_b, right) = call.factor("a", order, conj_a), call.factor("b", order, conj_b)
    flags = order, call.triangle(lower), trans_a, trans_b
    return call.run(
        c, *flags, *call.sizes, call.scalar("alpha", alpha), *left, *right, call.scalar("beta", beta), *result
    )


def _side(call: Call, side: Side, a: Array, b: Array) -> int:
    flag = choose(call.routine.name, "side", side, _SIDES)
    length = b.shape[-2 if flag == LEFT else -1]
    call.expect("a", a, (*a.shape[:-2], length, length))
    return flag


def _uplo(call: Call, lower: bool, trans: int) -> int:
    """A triangle that lies in the other order is the other triangle to BLAS."""
    return LOWER if call.switch("lower", lower) == (trans == NO_TRANS) else UPPER


def _sided_product(
    routine: Routine, a: Array, b: Array, c: Array, alpha: Scalar, beta: Scalar, side: Side, lower: bool
) -> Array:
    call = Call(routine, a, b, c)
    side_flag = _side(call, side, a, b)
    order, result = call.matrix("c")
    if routine is _HEMM and call.precision.is_complex:
        trans, square = NO_TRANS, call.matrix_in("a", order)
    else:
        trans, square = call.factor("a", order)
    product = call.scalar("alpha", alpha), *square, *call.matrix_in("b", order)
    return call.run(
        c, order, side_flag, _uplo(call, lower, trans), *call.sizes, *product, call.scalar("beta", beta), *result
    )


@explained(_SYMM)
def symm(
    a: Array, b: Array, c: Array, alpha: Scalar = 1, beta: Scalar = 0, *, side: Side = "left", lower: bool = False
) -> Array:
    """c = alpha a b + beta c, or with b a if a is on the right, for a symmetric a."""
    return _sided_product(_SYMM, a, b, c, alpha, beta, side, lower)


@explained(_HEMM)
def hemm(
    a: Array, b: Array, c: Array, alpha: Scalar = 1, beta: Scalar = 0, *, side: Side = "left", lower: bool = False
) -> Array:
    """c = alpha a b + beta c, or with b a if a is on the right, for a Hermitian a."""
    return _sided_product(_HEMM, a, b, c, alpha, beta, side, lower)


def triangular_form(
    call: Call, a: Array, b: Array, alpha: Scalar, side: Side, lower: bool, unit_diagonal: bool, conj_a: bool
) -> tuple[tuple[object, ...], Place, Place]:
    """The arguments up to alpha, and the places of a and b."""
    side_flag = _side(call, side, a, b)
    order, result = call.matrix("b")
    trans, triangle = call.factor("a", order, conj_a)
    diagonal = UNIT if call.switch("unit_diagonal", unit_diagonal) else NON_UNIT
    flags = order, side_flag, _uplo(call, lower, trans), trans, diagonal
    return (*flags, *call.sizes, call.scalar("alpha", alpha)), triangle, result


@explained(_TRMM)
def trmm(
    a: Array,
    b: Array,
    alpha: Scalar = 1,
    *,
    side: Side = "left",
    lower: bool = False,
    unit_diagonal: bool = False,
    conj_a: bool = False,
) -> Array:
    """b = alpha a b, or alpha b a if a is on the right, for a triangular a."""
    call = Call(_TRMM, a, b)
    form, triangle, result = triangular_form(call, a, b, alpha, side, lower, unit_diagonal, conj_a)
    return call.run(b, *form, *triangle, *result)


@explained(_TRSM)
def trsm(
    a: Array,
    b: Array,
    alpha: Scalar = 1,
    *,
    side: Side = "left",
    lower: bool = False,
    unit_diagonal: bool = False,
    conj_a: bool = False,
) -> Array:
    """b = alpha inverse(a) b, or alpha b inverse(a) if a is on the right, for a triangular a."""
    call = Call(_TRSM, a, b)
    form, triangle, result = triangular_form(call, a, b, alpha, side, lower, unit_diagonal, conj_a)
    return call.run(b, *form, *triangle, *result)


def _update(call: Call, c: Array, alpha: object, beta: object, lower: bool, conjugate: bool = False) -> Array:
    """The updates of rank k and 2k, whose factors share one flag."""
    order, result = call.matrix("c")
    conjugate = conjugate and call.precision.is_complex
    if call.routine in (_HERK, _HER2K) and call.precision.is_complex and not conjugate:
        trans, factors = NO_TRANS, list(call.matrix_in("a", order))
    else:
        trans, place = call.factor("a", order, conjugate)
        factors = list(place)
    if "b" in call.arrays:
        factors += call.matrix_in("b", order, conjugate) if trans == NO_TRANS else call.matrix_in("b", 1 - order)
    return call.run(c, order, call.triangle(lower), trans, *call.sizes, alpha, *factors, beta, *result)


@explained(_SYRK)
def syrk(a: Array, c: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """c = alpha a a^T + beta c, in one triangle."""
    call = Call(_SYRK, a, c)
    return _update(call, c, call.scalar("alpha", alpha), call.scalar("beta", beta), lower)


@explained(_HERK)
def herk(a: Array, c: Array, alpha: Real = 1, beta: Real = 0, *, lower: bool = False, conj_a: bool = False) -> Array:
    """c = alpha a a^H + beta c, in one triangle."""
    call = Call(_HERK, a, c)
    return _update(call, c, call.real("alpha", alpha), call.real("beta", beta), lower, call.switch("conj_a", conj_a))


@explained(_SYR2K)
def syr2k(a: Array, b: Array, c: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """c = alpha a b^T + alpha b a^T + beta c, in one triangle."""
    call = Call(_SYR2K, a, b, c)
    return _update(call, c, call.scalar("alpha", alpha), call.scalar("beta", beta), lower)


@explained(_HER2K)
def her2k(
    a: Array, b: Array, c: Array, alpha: Scalar = 1, beta: Real = 0, *, lower: bool = False, conj_ab: bool = False
) -> Array:
    """c = alpha a b^H + conj(alpha) b a^H + beta c, in one triangle."""
    call = Call(_HER2K, a, b, c)
    return _update(
        call, c, call.scalar("alpha", alpha), call.real("beta", beta), lower, call.switch("conj_ab", conj_ab)
    )


@explained(_OMATCOPY)
def omatcopy(a: Array, b: Array, alpha: Scalar = 1, *, conj_a: bool = False) -> Array:
    """b = alpha a."""
    call = Call(_OMATCOPY, a, b)
    order, result = call.matrix("b")
    trans, source = call.factor("a", order)
    sizes = call.sizes if trans == NO_TRANS else call.sizes[::-1]
    if call.switch("conj_a", conj_a):
        trans = CONJ_TRANS if trans == TRANS else CONJ_NO_TRANS
    return call.run(b, order, trans, *sizes, call.scalar("alpha", alpha), *source, *result)


@explained(_KRON)
def kron(a: Array, b: Array, c: Array, alpha: Scalar = 1) -> Array:
    """c = alpha times the Kronecker product of a and b.

    c: An array of shape (m k, n l). It is written.
    """
    call = Call(_KRON, a, b, c)
    call.expect("c", c, (a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]))
    order, result = call.matrix("c")
    factors = *call.matrix_in("a", order), *call.matrix_in("b", order)
    return call.run(c, order, *call.sizes, call.scalar("alpha", alpha), *factors, *result)
