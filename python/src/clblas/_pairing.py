"""Refusing to pair one of our arrays with a plain one where the wrong elements could meet.

pyopencl pairs elements by their place in memory. When it converts an array in Fortran order, as astype, abs and the
comparisons do, it keeps the elements in that order and calls it C's. So the strides of a plain array that a kernel
has written may be false, and nothing in the array shows it.
"""

from collections.abc import Iterator
from types import FrameType

from pyopencl import array as plain

from ._order import is_uploaded

# The functions of pyopencl.array that launch a kernel over several arrays, and their variables that hold those.
_LAUNCHERS = {"kernel_runner": ("out", "args"), "dot": ("a", "b"), "vdot": ("a", "b")}
# A launcher calls a kernel, which calls its generated invoker, which asks.
_DEPTH = 3


def check_strides_are_true(array: plain.Array, partner: plain.Array) -> None:
    """For our operators, which pair by strides. Where the orders agree, false strides do no harm."""
    if _orders_differ(array, partner) and not is_uploaded(partner):
        raise ValueError(
            "the arrays have different orders, and pyopencl may have mislabelled the plain one: it does so in astype, "
            "abs, real, imag and comparisons of an array b in Fortran order. Write clblas.asarray(b) in the place of "
            "b there, or wrap the plain operand in clblas.asarray if it comes from none of those"
        )


def check_partners(array: plain.Array, asker: FrameType) -> None:
    """For pyopencl's functions and in-place operators, which offer an operand no way to take over.

    They do ask each for its flags, and the partners are then in a calling frame.
    """
    if any(_orders_differ(array, partner) for partner in _partners(asker)):
        raise ValueError(
            "pyopencl would pair the wrong elements of arrays in different orders; for an operator, wrap the left one "
            "in clblas.asarray, or else copy one into the other's order. Make a mask of clblas.asarray(b), not of b"
        )


def _orders_differ(a: plain.Array, b: plain.Array) -> bool:
    if a.shape != b.shape or not a.size:
        return False
    axes = [
        (abs(i), abs(j)) for length, i, j in zip(a.shape, a.strides, b.strides, strict=True) if length > 1 and i * j
    ]
    return sorted(axes) != sorted(axes, key=lambda strides: strides[::-1])


def _partners(frame: FrameType | None) -> Iterator[plain.Array]:
    for _ in range(_DEPTH):
        if frame is None:
            return
        if frame.f_globals is vars(plain) and (names := _LAUNCHERS.get(frame.f_code.co_name)):
            for value in map(frame.f_locals.get, names):
                yield from (it for it in (value if type(value) is tuple else [value]) if isinstance(it, plain.Array))
            return
        frame = frame.f_back
