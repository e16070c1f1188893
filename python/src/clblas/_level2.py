"""Routines on a matrix and vectors. Band and packed matrices are stored as in SciPy and LAPACK."""

from __future__ import annotations

from pyopencl.array import Array

from ._arguments import Real, Scalar, Trans, choose, whole_number
from ._call import Call
from ._help import explained
from ._library import COLUMN_MAJOR, CONJ_TRANS, LOWER, NO_TRANS, NON_UNIT, TRANS, UNIT, UPPER
from ._routine import Routine

_GEMV = Routine("gemv", "[HSDCZ]gemv", "order trans m n scalar a[m,n] x[n] scalar y[m]", writes="y")
_GBMV = Routine("gbmv", "[HSDCZ]gbmv", "order trans m n kl ku scalar ab[w,c] x[i] scalar y[j]", writes="y")

_DENSE_PRODUCT = "order uplo n scalar a[n,n] x[n] scalar y[n]"
_BAND_PRODUCT = "order uplo n k scalar ab[w,n] x[n] scalar y[n]"
_PACKED_PRODUCT = "order uplo n scalar ap[p]:tight x[n] scalar y[n]"
_SYMV = Routine("symv", "[HSD]symv", _DENSE_PRODUCT, writes="y")
_HEMV = Routine("hemv", "[HSD]symv [CZ]hemv", _DENSE_PRODUCT, writes="y")
_SBMV = Routine("sbmv", "[HSD]sbmv", _BAND_PRODUCT, writes="y")
_HBMV = Routine("hbmv", "[HSD]sbmv [CZ]hbmv", _BAND_PRODUCT, writes="y")
_SPMV = Routine("spmv", "[HSD]spmv", _PACKED_PRODUCT, writes="y")
_HPMV = Routine("hpmv", "[HSD]spmv [CZ]hpmv", _PACKED_PRODUCT, writes="y")

_TRMV = Routine("trmv", "[HSDCZ]trmv", "order uplo trans diag n a[n,n] x[n] scratch", writes="x")
_TRSV = Routine("trsv", "[SDCZ]trsv", "order uplo trans diag n a[n,n] x[n]", writes="x")
_TBMV = Routine("tbmv", "[HSDCZ]tbmv", "order uplo trans diag n k ab[w,n] x[n] scratch", writes="x")
_TBSV = Routine("tbsv", "[SDCZ]tbsv", "order uplo trans diag n k ab[w,n] x[n]", writes="x")
_TPMV = Routine("tpmv", "[HSDCZ]tpmv", "order uplo trans diag n ap[p]:tight x[n] scratch", writes="x")
_TPSV = Routine("tpsv", "[SDCZ]tpsv", "order uplo trans diag n ap[p]:tight x[n]", writes="x")

_OUTER = "order m n scalar x[m] y[n] a[m,n]"
_GER = Routine("ger", "[HSD]ger", _OUTER, writes="a")
_GERU = Routine("geru", "[HSD]ger [CZ]geru", _OUTER, writes="a")
_GERC = Routine("gerc", "[HSD]ger [CZ]gerc", _OUTER, writes="a")
_SYR = Routine("syr", "[HSD]syr", "order uplo n real x[n] a[n,n]", writes="a")
_HER = Routine("her", "[HSD]syr [CZ]her", "order uplo n real x[n] a[n,n]", writes="a")
_SPR = Routine("spr", "[HSD]spr", "order uplo n real x[n] ap[p]:tight", writes="ap")
_HPR = Routine("hpr", "[HSD]spr [CZ]hpr", "order uplo n real x[n] ap[p]:tight", writes="ap")
_SYR2 = Routine("syr2", "[HSD]syr2", "order uplo n scalar x[n] y[n] a[n,n]", writes="a")
_HER2 = Routine("her2", "[HSD]syr2 [CZ]her2", "order uplo n scalar x[n] y[n] a[n,n]", writes="a")
_SPR2 = Routine("spr2", "[HSD]spr2", "order uplo n scalar x[n] y[n] ap[p]:tight", writes="ap")
_HPR2 = Routine("hpr2", "[HSD]spr2 [CZ]hpr2", "order uplo n scalar x[n] y[n] ap[p]:tight", writes="ap")

_TRANSPOSITIONS = {"N": NO_TRANS, "T": TRANS, "C": CONJ_TRANS}


def _triangle(call: Call, a: Array, n: int) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
    """The order, the sizes and the place of a triangle, in the storage that the routine has for it."""
    if "a" in call.arrays:
        order, place = call.matrix("a")
        return order, call.sizes, place
    if "ap" in call.arrays:
        call.expect("ap", a, (n * (n + 1) // 2,))
        return COLUMN_MAJOR, call.sizes, call.tight("ap")
    if not a.shape[0]:
        raise ValueError(f"{call.routine.name}: ab needs a row for the diagonal, but has the shape {a.shape}")
    return COLUMN_MAJOR, (*call.sizes, a.shape[0] - 1), call.matrix_in("ab", COLUMN_MAJOR)


@explained(_GEMV)
def gemv(a: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, conj_a: bool = False) -> Array:
    """y = alpha a x + beta y."""
    call = Call(_GEMV, a, x, y)
    order, matrix = call.matrix("a")
    m, n = call.sizes
    form = (1 - order, CONJ_TRANS, n, m) if call.switch("conj_a", conj_a) else (order, NO_TRANS, m, n)
    return call.run(
        y, *form, call.scalar("alpha", alpha), *matrix, *call.vector("x"), call.scalar("beta", beta), *call.vector("y")
    )


@explained(_GBMV)
def gbmv(
    ab: Array, x: Array, y: Array, kl: int, ku: int, alpha: Scalar = 1, beta: Scalar = 0, *, trans: Trans = "N"
) -> Array:
    """y = alpha a x + beta y, for a band matrix a of shape (m, n).

    x: A vector of n elements, or of m if a is transposed.
    y: A vector of m elements, or of n if a is transposed. It is written.
    kl: The number of diagonals below the main one.
    ku: The number of diagonals above it.
    """
    call = Call(_GBMV, ab, x, y)
    flag = choose("gbmv", "trans", trans, _TRANSPOSITIONS)
    m, n = (y.size, x.size) if flag == NO_TRANS else (x.size, y.size)
    kl, ku = whole_number("gbmv", "kl", kl), whole_number("gbmv", "ku", ku)
    if kl < 0 or ku < 0:
        raise ValueError(f"gbmv: kl and ku cannot be negative, but are {kl} and {ku}")
    call.expect("ab", ab, (kl + ku + 1, n))
    product = call.scalar("alpha", alpha), *call.matrix_in("ab", COLUMN_MAJOR), *call.vector("x")
    return call.run(
        y, COLUMN_MAJOR, flag, m or 1, n or 1, kl, ku, *product, call.scalar("beta", beta), *call.vector("y")
    )


def _product(routine: Routine, a: Array, x: Array, y: Array, alpha: Scalar, beta: Scalar, lower: bool) -> Array:
    call = Call(routine, a, x, y)
    order, sizes, matrix = _triangle(call, a, x.size)
    product = call.scalar("alpha", alpha), *matrix, *call.vector("x")
    return call.run(y, order, call.triangle(lower), *sizes, *product, call.scalar("beta", beta), *call.vector("y"))


@explained(_SYMV)
def symv(a: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a symmetric a."""
    return _product(_SYMV, a, x, y, alpha, beta, lower)


@explained(_HEMV)
def hemv(a: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a Hermitian a."""
    return _product(_HEMV, a, x, y, alpha, beta, lower)


@explained(_SBMV)
def sbmv(ab: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a symmetric a in band storage."""
    return _product(_SBMV, ab, x, y, alpha, beta, lower)


@explained(_HBMV)
def hbmv(ab: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a Hermitian a in band storage."""
    return _product(_HBMV, ab, x, y, alpha, beta, lower)


@explained(_SPMV)
def spmv(ap: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a symmetric a in packed storage."""
    return _product(_SPMV, ap, x, y, alpha, beta, lower)


@explained(_HPMV)
def hpmv(ap: Array, x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 0, *, lower: bool = False) -> Array:
    """y = alpha a x + beta y, for a Hermitian a in packed storage."""
    return _product(_HPMV, ap, x, y, alpha, beta, lower)


def _triangular(
    routine: Routine, a: Array, x: Array, lower: bool, unit_diagonal: bool, trans: Trans = "N", conjugate: bool = False
) -> Array:
    call = Call(routine, a, x)
    flag = choose(routine.name, "trans", trans, _TRANSPOSITIONS)
    order, sizes, matrix = _triangle(call, a, x.size)
    lower, unit_diagonal = call.switch("lower", lower), call.switch("unit_diagonal", unit_diagonal)
    if call.switch("conj_a", conjugate):
        # conj(a) is the adjoint of the same elements read in the other order.
        order, lower, flag = 1 - order, not lower, CONJ_TRANS
    flags = order, LOWER if lower else UPPER, flag, UNIT if unit_diagonal else NON_UNIT
    return call.run(x, *flags, *sizes, *matrix, *call.vector("x"))


@explained(_TRMV)
def trmv(a: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, conj_a: bool = False) -> Array:
    """x = a x, for a triangular a."""
    return _triangular(_TRMV, a, x, lower, unit_diagonal, conjugate=conj_a)


@explained(_TRSV)
def trsv(a: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, conj_a: bool = False) -> Array:
    """x = inverse(a) x, for a triangular a."""
    return _triangular(_TRSV, a, x, lower, unit_diagonal, conjugate=conj_a)


@explained(_TBMV)
def tbmv(ab: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, trans: Trans = "N") -> Array:
    """x = a x, for a triangular a in band storage."""
    return _triangular(_TBMV, ab, x, lower, unit_diagonal, trans)


@explained(_TBSV)
def tbsv(ab: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, trans: Trans = "N") -> Array:
    """x = inverse(a) x, for a triangular a in band storage."""
    return _triangular(_TBSV, ab, x, lower, unit_diagonal, trans)


@explained(_TPMV)
def tpmv(ap: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, trans: Trans = "N") -> Array:
    """x = a x, for a triangular a in packed storage."""
    return _triangular(_TPMV, ap, x, lower, unit_diagonal, trans)


@explained(_TPSV)
def tpsv(ap: Array, x: Array, *, lower: bool = False, unit_diagonal: bool = False, trans: Trans = "N") -> Array:
    """x = inverse(a) x, for a triangular a in packed storage."""
    return _triangular(_TPSV, ap, x, lower, unit_diagonal, trans)


def _outer(routine: Routine, x: Array, y: Array, a: Array, alpha: Scalar) -> Array:
    call = Call(routine, x, y, a)
    order, matrix = call.matrix("a")
    return call.run(a, order, *call.sizes, call.scalar("alpha", alpha), *call.vector("x"), *call.vector("y"), *matrix)


@explained(_GER)
def ger(x: Array, y: Array, a: Array, alpha: Real = 1) -> Array:
    """a += alpha x y^T, in real numbers."""
    return _outer(_GER, x, y, a, alpha)


@explained(_GERU)
def geru(x: Array, y: Array, a: Array, alpha: Scalar = 1) -> Array:
    """a += alpha x y^T."""
    return _outer(_GERU, x, y, a, alpha)


@explained(_GERC)
def gerc(x: Array, y: Array, a: Array, alpha: Scalar = 1) -> Array:
    """a += alpha x y^H."""
    return _outer(_GERC, x, y, a, alpha)


def _rank_1(routine: Routine, x: Array, a: Array, alpha: Real, lower: bool) -> Array:
    call = Call(routine, x, a)
    order, sizes, matrix = _triangle(call, a, x.size)
    return call.run(a, order, call.triangle(lower), *sizes, call.real("alpha", alpha), *call.vector("x"), *matrix)


@explained(_SYR)
def syr(x: Array, a: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x x^T, in one triangle."""
    return _rank_1(_SYR, x, a, alpha, lower)


@explained(_HER)
def her(x: Array, a: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x x^H, in one triangle."""
    return _rank_1(_HER, x, a, alpha, lower)


@explained(_SPR)
def spr(x: Array, ap: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x x^T, in packed storage."""
    return _rank_1(_SPR, x, ap, alpha, lower)


@explained(_HPR)
def hpr(x: Array, ap: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x x^H, in packed storage."""
    return _rank_1(_HPR, x, ap, alpha, lower)


def _rank_2(routine: Routine, x: Array, y: Array, a: Array, alpha: Scalar, lower: bool) -> Array:
    call = Call(routine, x, y, a)
    order, sizes, matrix = _triangle(call, a, x.size)
    vectors = *call.vector("x"), *call.vector("y")
    return call.run(a, order, call.triangle(lower), *sizes, call.scalar("alpha", alpha), *vectors, *matrix)


@explained(_SYR2)
def syr2(x: Array, y: Array, a: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x y^T + alpha y x^T, in one triangle."""
    return _rank_2(_SYR2, x, y, a, alpha, lower)


@explained(_HER2)
def her2(x: Array, y: Array, a: Array, alpha: Scalar = 1, *, lower: bool = False) -> Array:
    """a += alpha x y^H + conj(alpha) y x^H, in one triangle."""
    return _rank_2(_HER2, x, y, a, alpha, lower)


@explained(_SPR2)
def spr2(x: Array, y: Array, ap: Array, alpha: Real = 1, *, lower: bool = False) -> Array:
    """a += alpha x y^T + alpha y x^T, in packed storage."""
    return _rank_2(_SPR2, x, y, ap, alpha, lower)


@explained(_HPR2)
def hpr2(x: Array, y: Array, ap: Array, alpha: Scalar = 1, *, lower: bool = False) -> Array:
    """a += alpha x y^H + conj(alpha) y x^H, in packed storage."""
    return _rank_2(_HPR2, x, y, ap, alpha, lower)
