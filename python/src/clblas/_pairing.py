"""Refusing to pair one of our arrays with a plain one where the wrong elements could meet.

pyopencl's functions, and the in-place operators of its own arrays, pair elements by their place in memory, and
offer an operand no way to take over. They do ask each for its flags, and the partners are then in a calling frame.
"""

from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np
from pyopencl import array as plain

# The functions of pyopencl.array that launch a kernel over several arrays, and their variables that hold those.
_LAUNCHERS = {"kernel_runner": ("out", "args"), "dot": ("a", "b"), "vdot": ("a", "b")}
# A launcher calls a kernel, which calls its generated invoker, which asks.
_DEPTH = 3
_Plain: Any = plain.Array


def check_partners(array: plain.Array, asker: FrameType) -> None:
    if (order := _order(array)) is None:
        return
    for partner in _partners(asker):
        if partner.shape == array.shape and _order(partner) not in (order, None) and not _hides_its_order(partner):
            raise ValueError(
                "pyopencl would pair the wrong elements of an array in C order and one in Fortran order; "
                "for an operator, wrap the left one in clblas.asarray, or else copy one into the other's order"
            )


def check_mask(array: plain.Array, partner: plain.Array) -> None:
    if _hides_its_order(partner) and partner.shape == array.shape and _order(array) == "F":
        raise ValueError(
            "a plain mask does not tell its order, so it cannot be paired with an array in Fortran order; "
            "compare with clblas.asarray(b) in the place of b, or wrap the mask if it is in C order"
        )


def _hides_its_order(array: plain.Array) -> bool:
    """pyopencl gives a comparison its operand's order, but always calls that C order."""
    return array.dtype == np.int8 and _order(array) == "C"


def _order(array: plain.Array) -> str | None:
    """None if it has both orders or neither."""
    flags = _Plain.flags.__get__(array)
    return None if flags.c_contiguous == flags.f_contiguous else "C" if flags.c_contiguous else "F"


def _partners(frame: FrameType | None) -> Iterator[plain.Array]:
    for _ in range(_DEPTH):
        if frame is None:
            return
        if frame.f_globals is vars(plain) and (names := _LAUNCHERS.get(frame.f_code.co_name)):
            for value in map(frame.f_locals.get, names):
                yield from (it for it in (value if type(value) is tuple else [value]) if isinstance(it, plain.Array))
            return
        frame = frame.f_back
