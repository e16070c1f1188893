"""Routines on vectors. They take arrays of any shape as the vectors of their elements."""

from __future__ import annotations

import numpy as np
from pyopencl.array import Array

from . import _array
from ._arguments import Real, Scalar, is_complex
from ._call import Call, Place, not_an_array
from ._help import explained
from ._layout import empty
from ._routine import Routine

_SWAP = Routine("swap", "[HSDCZ]swap", "n x[*] y[*]", writes="x y")
_SCAL = Routine("scal", "[HSDCZ]scal", "n scalar x[*]", writes="x")
_REAL_SCAL = Routine("scal", "[HSD]scal [C]sscal [Z]dscal", "n real x[*]", writes="x")
_COPY = Routine("copy", "[HSDCZ]copy", "n x[*] y[*]", writes="y")
_AXPY = Routine("axpy", "[HSDCZ]axpy", "n scalar x[*] y[*]", writes="y")
_AXPBY = Routine("axpby", "[SDCZ]axpby", "n scalar x[*] scalar y[*]", writes="y")
_HAD = Routine("had", "[HSDCZ]had", "n scalar x[*] y[*] scalar z[*]", writes="z")
_ROT = Routine("rot", "[SD]rot [C]srot [Z]drot", "n x[*] y[*] real real", writes="x y")
_ROTM = Routine("rotm", "[SD]rotm", "n x[*] y[*] param[5]:tight", writes="x y")
_ROTG = Routine("rotg", "[SDCZ]rotg", "a[] b[] c[]:real s[]", writes="a b c s")
_ROTMG = Routine("rotmg", "[SD]rotmg", "d1[] d2[] x1[] y1[] param[5]:tight", writes="param d1 d2 x1")
_DOTU = Routine("dotu", "[HSD]dot [CZ]dotu", "n out[] x[*] y[*] scratch", writes="out")
_DOTC = Routine("dotc", "[HSD]dot [CZ]dotc", "n out[] x[*] y[*] scratch", writes="out")
_NRM2 = Routine("nrm2", "[HSD]nrm2 S[c]nrm2 D[z]nrm2", "n out[]:real x[*] scratch", writes="out")
_ASUM = Routine("asum", "[HSD]asum S[c]asum D[z]asum", "n out[]:real x[*] scratch", writes="out")
_SUM = Routine("sum", "[HSDCZ]sum", "n out[] x[*]", writes="out")
_IAMAX, _IAMIN, _IMAX, _IMIN = _EXTREMES = [
    Routine(name, "i[HSDCZ]extreme", "extreme first n out[]:index x[*]", writes="out")
    for name in ("iamax", "iamin", "imax", "imin")  # In the order of clblasExtreme.
]


def _upwards(place: Place) -> Place:
    """For routines that ignore a vector with a negative increment, and to which its direction is all one."""
    return place[0], place[1], abs(place[2])


def _result(routine: Routine, x: Array, out: Array | None, y: Array | None = None) -> Array:
    if out is not None:
        return out
    if not isinstance(x, Array):
        raise not_an_array(routine.name, "x", x)
    dtype = x.dtype
    if dtype.kind in "biu":
        dtype = y.dtype if isinstance(y, Array) and y.dtype in routine.functions else np.dtype(np.float64)
    return empty(x, (), routine.result_type(dtype), _array.Array)


@explained(_SWAP)
def swap(x: Array, y: Array) -> None:
    """Exchanges x and y."""
    call = Call(_SWAP, x, y)
    first, second = call.elements()
    call.run(x, *call.sizes, *first, *second)


@explained(_SCAL)
def scal(x: Array, alpha: Scalar) -> Array:
    """x = alpha x."""
    call = Call(_SCAL if is_complex(alpha) else _REAL_SCAL, x)
    factor = call.scalar("alpha", alpha) if call.routine is _SCAL else call.real("alpha", alpha)
    return call.run(x, *call.sizes, factor, *_upwards(*call.elements()))


@explained(_COPY)
def copy(x: Array, y: Array) -> Array:
    """y = x."""
    call = Call(_COPY, x, y)
    source, target = call.elements()
    return call.run(y, *call.sizes, *source, *target)


@explained(_AXPY)
def axpy(x: Array, y: Array, alpha: Scalar = 1) -> Array:
    """y = alpha x + y."""
    call = Call(_AXPY, x, y)
    source, target = call.elements()
    return call.run(y, *call.sizes, call.scalar("alpha", alpha), *source, *target)


@explained(_AXPBY)
def axpby(x: Array, y: Array, alpha: Scalar = 1, beta: Scalar = 1) -> Array:
    """y = alpha x + beta y."""
    call = Call(_AXPBY, x, y)
    source, target = call.elements()
    return call.run(y, *call.sizes, call.scalar("alpha", alpha), *source, call.scalar("beta", beta), *target)


@explained(_HAD)
def had(x: Array, y: Array, z: Array, alpha: Scalar = 1, beta: Scalar = 0) -> Array:
    """z = alpha x y + beta z, element by element."""
    call = Call(_HAD, x, y, z)
    left, right, target = call.elements()
    return call.run(z, *call.sizes, call.scalar("alpha", alpha), *left, *right, call.scalar("beta", beta), *target)


@explained(_ROT)
def rot(x: Array, y: Array, c: Real, s: Real) -> None:
    """x, y = c x + s y, c y - s x.

    c: The cosine, a real number on the host.
    s: The sine, likewise.
    """
    call = Call(_ROT, x, y)
    first, second = call.elements()
    call.run(x, *call.sizes, *first, *second, call.real("c", c), call.real("s", s))


@explained(_ROTM)
def rotm(x: Array, y: Array, param: Array) -> None:
    """Applies the modified rotation that rotmg left in param."""
    call = Call(_ROTM, x, y, param)
    first, second = call.elements()
    call.run(x, *call.sizes, *first, *second, *call.tight("param"))


@explained(_ROTG)
def rotg(a: Array, b: Array, c: Array, s: Array) -> None:
    """Finds the rotation (c, s) that turns (a, b) into (r, 0). All four are arrays of shape ().

    a: The first number. It gets r.
    b: The second number. If it is real, it gets one from which c and s can be found again.
    c: It gets the cosine, and is real.
    s: It gets the sine.
    """
    call = Call(_ROTG, a, b, c, s)
    call.run(a, *call.tight("a"), *call.tight("b"), *call.tight("c"), *call.tight("s"))


@explained(_ROTMG)
def rotmg(d1: Array, d2: Array, x1: Array, y1: Array, param: Array) -> Array:
    """Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1). These have the shape ().

    d1: The first scale, which is updated.
    d2: The second scale, which is updated.
    x1: The first number, which is updated.
    y1: The second number.
    param: An array of shape (5), which gets the rotation.
    """
    call = Call(_ROTMG, d1, d2, x1, y1, param)
    return call.run(
        param, *call.tight("d1"), *call.tight("d2"), *call.tight("x1"), *call.tight("y1"), *call.tight("param")
    )


def _dot(routine: Routine, x: Array, y: Array, out: Array | None) -> Array:
    out = _result(routine, x, out, y)
    call = Call(routine, out, x, y)
    left, right = call.elements()
    return call.run(out, *call.sizes, *call.tight("out"), *left, *right)


@explained(_DOTU)
def dotu(x: Array, y: Array, out: Array | None = None) -> Array:
    """The sum of x y."""
    return _dot(_DOTU, x, y, out)


@explained(_DOTC)
def dotc(x: Array, y: Array, out: Array | None = None) -> Array:
    """The sum of conj(x) y."""
    return _dot(_DOTC, x, y, out)


def _reduce(routine: Routine, x: Array, out: Array | None) -> Array:
    out = _result(routine, x, out)
    call = Call(routine, out, x)
    return call.run(out, *call.sizes, *call.tight("out"), *_upwards(*call.elements()))


@explained(_NRM2)
def nrm2(x: Array, out: Array | None = None) -> Array:
    """The Euclidean norm of x."""
    return _reduce(_NRM2, x, out)


@explained(_ASUM)
def asum(x: Array, out: Array | None = None) -> Array:
    """The sum of |re| + |im|."""
    return _reduce(_ASUM, x, out)


def total(x: Array, out: Array | None) -> Array:
    return _reduce(_SUM, x, out)


def _find(routine: Routine, x: Array, out: Array | None) -> Array:
    out = _result(routine, x, out)
    call = Call(routine, out, x)
    if not x.size:
        raise ValueError(f"{routine.name}: x is empty")
    (place,) = call.elements(in_c_order=True)
    if place[2] < 0:
        call.copy("x")
    return call.run(out, _EXTREMES.index(routine), 0, *call.sizes, *call.tight("out"), *call.vector("x"))


@explained(_IAMAX)
def iamax(x: Array, out: Array | None = None) -> Array:
    """The index, from 0 and in C order, of the first element with the largest |re| + |im|."""
    return _find(_IAMAX, x, out)


@explained(_IAMIN)
def iamin(x: Array, out: Array | None = None) -> Array:
    """The index, from 0 and in C order, of the first element with the smallest |re| + |im|."""
    return _find(_IAMIN, x, out)


@explained(_IMAX)
def imax(x: Array, out: Array | None = None) -> Array:
    """As iamax, but real numbers are compared with their signs."""
    return _find(_IMAX, x, out)


@explained(_IMIN)
def imin(x: Array, out: Array | None = None) -> Array:
    """As iamin, but real numbers are compared with their signs."""
    return _find(_IMIN, x, out)
