"""Routines on vectors."""

from __future__ import annotations

from pyopencl.array import Array

from . import _array
from ._arguments import Real, Scalar, is_complex
from ._call import Call, Place, not_an_array
from ._layout import empty
from ._routine import Routine

_SWAP = Routine("swap", "[HSDCZ]swap", "n x[n] y[n]", writes="x y")
_SCAL = Routine("scal", "[HSDCZ]scal", "n scalar x[n]", writes="x")
_REAL_SCAL = Routine("scal", "[HSD]scal [C]sscal [Z]dscal", "n real x[n]", writes="x")
_COPY = Routine("copy", "[HSDCZ]copy", "n x[n] y[n]", writes="y")
_AXPY = Routine("axpy", "[HSDCZ]axpy", "n scalar x[n] y[n]", writes="y")
_AXPBY = Routine("axpby", "[SDCZ]axpby", "n scalar x[n] scalar y[n]", writes="y")
_HAD = Routine("had", "[HSDCZ]had", "n scalar x[n] y[n] scalar z[n]", writes="z")
_ROT = Routine("rot", "[SD]rot [C]srot [Z]drot", "n x[n] y[n] real real", writes="x y")
_ROTM = Routine("rotm", "[SD]rotm", "n x[n] y[n] param[5]:tight", writes="x y")
_ROTG = Routine("rotg", "[SDCZ]rotg", "a[] b[] c[]:real s[]", writes="a b c s")
_ROTMG = Routine("rotmg", "[SD]rotmg", "d1[] d2[] x1[] y1[] param[5]:tight", writes="param d1 d2 x1")
_DOTU = Routine("dotu", "[HSD]dot [CZ]dotu", "n out[] x[n] y[n] scratch", writes="out")
_DOTC = Routine("dotc", "[HSD]dot [CZ]dotc", "n out[] x[n] y[n] scratch", writes="out")
_NRM2 = Routine("nrm2", "[HSD]nrm2 S[c]nrm2 D[z]nrm2", "n out[]:real x[n] scratch", writes="out")
_ASUM = Routine("asum", "[HSD]asum S[c]asum D[z]asum", "n out[]:real x[n] scratch", writes="out")
_SUM = Routine("sum", "[HSDCZ]sum", "n out[] x[n]", writes="out")
_IAMAX, _IAMIN, _IMAX, _IMIN = _EXTREMES = [
    Routine(name, "i[HSDCZ]extreme", "extreme first n out[]:index x[n]", writes="out")
    for name in ("iamax", "iamin", "imax", "imin")  # In the order of clblasExtreme.
]


def _upwards(place: Place) -> Place:
    """For routines that ignore a vector with a negative increment, and to which its direction is all one."""
    return place[0], place[1], abs(place[2])


def _result(routine: Routine, x: Array, out: Array | None) -> Array:
    if out is not None:
        return out
    if not isinstance(x, Array):
        raise not_an_array(routine.name, "x", x)
    return empty(x, (), routine.operands[0].dtype(routine.function_for("x", x.dtype).precision), _array.Array)


def swap(x: Array, y: Array) -> None:
    """Exchanges x and y."""
    call = Call(_SWAP, x, y)
    call.run(x, *call.sizes, *call.vector("x"), *call.vector("y"))


def scal(x: Array, alpha: Scalar) -> Array:
    """x = alpha x."""
    call = Call(_SCAL if is_complex(alpha) else _REAL_SCAL, x)
    factor = call.scalar("alpha", alpha) if call.routine is _SCAL else call.real("alpha", alpha)
    return call.run(x, *call.sizes, factor, *_upwards(call.vector("x")))


def copy(x: Array, y: Array) -> Array:
    """y = x."""
    call = Call(_COPY, x, y)
    return call.run(y, *call.sizes, *call.vector("x"), *call.vector("y"))


def axpy(x: Array, y: Array, alpha: Scalar = 1) -> Array:
    """y = alpha x + y."""
    call = Call(_AXPY, x, y)
    return call.run(y, *call.sizes, call.scalar("alpha", alpha), *call.vector("x"), *call.vector("y"))


def axpby(x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 1) -> Array:
    """y = alpha x + beta y."""
    call = Call(_AXPBY, x, y)
    return call.run(
        y, *call.sizes, call.scalar("alpha", alpha), *call.vector("x"), call.scalar("beta", beta), *call.vector("y")
    )


def had(x: Array, y: Array, z: Array, alpha: Scalar = 1, beta: Scalar = 0) -> Array:
    """z = alpha x y + beta z, element by element."""
    call = Call(_HAD, x, y, z)
    factors = *call.vector("x"), *call.vector("y")
    return call.run(z, *call.sizes, call.scalar("alpha", alpha), *factors, call.scalar("beta", beta), *call.vector("z"))


def rot(x: Array, y: Array, c: Real, s: Real) -> None:
    """x, y = c x + s y, c y - s x."""
    call = Call(_ROT, x, y)
    call.run(x, *call.sizes, *call.vector("x"), *call.vector("y"), call.real("c", c), call.real("s", s))


def rotm(x: Array, y: Array, param: Array) -> None:
    """Applies the modified rotation that rotmg left in param."""
    call = Call(_ROTM, x, y, param)
    call.run(x, *call.sizes, *call.vector("x"), *call.vector("y"), *call.tight("param"))


def rotg(a: Array, b: Array, c: Array, s: Array) -> None:
    """Finds the rotation (c, s) that turns (a, b) into (r, 0), and leaves r in a. All have the shape (); c is real."""
    call = Call(_ROTG, a, b, c, s)
    call.run(a, *call.tight("a"), *call.tight("b"), *call.tight("c"), *call.tight("s"))


def rotmg(d1: Array, d2: Array, x1: Array, y1: Array, param: Array) -> Array:
    """Finds the modified rotation that zeroes y1, and updates d1, d2 and x1. All but param have the shape ()."""
    call = Call(_ROTMG, d1, d2, x1, y1, param)
    return call.run(
        param, *call.tight("d1"), *call.tight("d2"), *call.tight("x1"), *call.tight("y1"), *call.tight("param")
    )


def _dot(routine: Routine, x: Array, y: Array, out: Array | None) -> Array:
    out = _result(routine, x, out)
    call = Call(routine, out, x, y)
    return call.run(out, *call.sizes, *call.tight("out"), *call.vector("x"), *call.vector("y"))


def dotu(x: Array, y: Array, out: Array | None = None) -> Array:
    """The sum of x y."""
    return _dot(_DOTU, x, y, out)


def dotc(x: Array, y: Array, out: Array | None = None) -> Array:
    """The sum of conj(x) y."""
    return _dot(_DOTC, x, y, out)


def _reduce(routine: Routine, x: Array, out: Array | None) -> Array:
    out = _result(routine, x, out)
    call = Call(routine, out, x)
    return call.run(out, *call.sizes, *call.tight("out"), *_upwards(call.vector("x")))


def nrm2(x: Array, out: Array | None = None) -> Array:
    """The Euclidean norm of x."""
    return _reduce(_NRM2, x, out)


def asum(x: Array, out: Array | None = None) -> Array:
    """The sum of |re| + |im|."""
    return _reduce(_ASUM, x, out)


def sum(x: Array, out: Array | None = None) -> Array:
    """The sum of x."""
    return _reduce(_SUM, x, out)


def _find(routine: Routine, x: Array, out: Array | None) -> Array:
    out = _result(routine, x, out)
    call = Call(routine, out, x)
    if not x.size:
        raise ValueError(f"{routine.name}: x is empty")
    if x.strides[0] < 0:
        call.copy("x")
    return call.run(out, _EXTREMES.index(routine), 0, *call.sizes, *call.tight("out"), *call.vector("x"))


def iamax(x: Array, out: Array | None = None) -> Array:
    """The index, from 0, of the first element with the largest |re| + |im|."""
    return _find(_IAMAX, x, out)


def iamin(x: Array, out: Array | None = None) -> Array:
    """The index, from 0, of the first element with the smallest |re| + |im|."""
    return _find(_IAMIN, x, out)


def imax(x: Array, out: Array | None = None) -> Array:
    """As iamax, but real numbers are compared with their signs."""
    return _find(_IMAX, x, out)


def imin(x: Array, out: Array | None = None) -> Array:
    """As iamin, but real numbers are compared with their signs."""
    return _find(_IMIN, x, out)
