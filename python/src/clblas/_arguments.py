"""The arguments that are not arrays: flags, counts and scalars. Each error names the routine and the argument."""

import math
import numbers
from collections.abc import Mapping
from operator import index
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array

from ._library import Precision

Real = float | np.floating[Any] | np.integer[Any] | NDArray[np.floating[Any] | np.integer[Any]]
Scalar = complex | np.number[Any] | NDArray[np.number[Any]]
Side = Literal["left", "right"]
Trans = Literal["N", "T", "C"]
T = TypeVar("T")

# What a scalar may lose on its way to the device: a few roundings in single precision.
_TOLERANCE = 2.0**-21


def choose(routine: str, name: str, value: object, choices: Mapping[Any, T]) -> T:
    try:
        return choices[value]
    except (KeyError, TypeError):
        raise ValueError(f"{routine}: {name} must be one of {', '.join(map(repr, choices))}, not {value!r}") from None


def switch(routine: str, name: str, value: object) -> bool:
    """True or False, or SciPy's 1 or 0. Anything else has a truth too, but "U" and "False" do not mean it."""
    if value is False or value is True:
        return value
    value = _unwrapped(value)
    if isinstance(value, (int, np.integer, np.bool_)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{routine}: {name} must be True or False, not {_described(value)}")


def whole_number(routine: str, name: str, value: Any) -> int:
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{routine}: {name} must be an integer, not {_described(value)}") from None


def is_complex(value: object) -> bool:
    return type(value) is not float and isinstance(_unwrapped(value), (complex, np.complexfloating))


def number(routine: str, name: str, value: Any, precision: Precision, may_be_complex: bool) -> Any:
    """The value as Python's own float or complex, once it is known to fit the precision's scalars."""
    value = _unwrapped(value)
    if not isinstance(
        value, (complex if may_be_complex else float, numbers.Complex if may_be_complex else numbers.Real, np.bool_)
    ):
        kind = "number" if may_be_complex else "real number"
        advice = "; its .get() brings it there" if isinstance(value, Array) else ""
        raise TypeError(f"{routine}: {name} must be a {kind} on the host, not {type(value).__name__}{advice}")
    try:
        plain: Any = complex(value) if may_be_complex else float(value)  # type: ignore[arg-type, unused-ignore]
    except OverflowError:
        raise ValueError(f"{routine}: {name} is too large for {precision.scalar_dtype}") from None
    if not precision.least < math.hypot(plain.real, plain.imag) < precision.most and plain:
        narrowed(routine, name, np.asarray(plain), precision)
    return plain


def narrowed(routine: str, name: str, values: NDArray[Any], precision: Precision) -> NDArray[Any]:
    """The values in the type of the precision's scalars. None may overflow, or lose digits by being tiny."""
    with np.errstate(all="ignore"):
        narrow = values.astype(precision.scalar_dtype)
        wide = values.astype(np.complex128 if precision.is_complex else np.float64)
        lost = np.isfinite(wide) & ~(np.abs(narrow.astype(wide.dtype) - wide) <= _TOLERANCE * np.abs(wide))
    if lost.any():
        raise ValueError(f"{routine}: {name} = {values[lost][0]} does not fit {precision.scalar_dtype}")
    return narrow


def _unwrapped(value: Any) -> Any:
    """The number in a NumPy array of shape (), which is what .get() gives for a scalar result."""
    return value[()] if isinstance(value, np.ndarray) and not value.shape else value


def _described(value: object) -> str:
    return "an array" if isinstance(value, (Array, np.ndarray)) else repr(value)
