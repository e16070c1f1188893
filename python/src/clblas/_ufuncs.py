"""NumPy's functions of elements, such as np.exp(x) and np.maximum(x, 0), computed on the device."""

from __future__ import annotations

from typing import Any

import numpy as np
from pyopencl import clmath

from . import _arithmetic, _array, _products
from ._operators import elementwise

_METHODS = {"negative": "__neg__", "positive": "__pos__", "absolute": "__abs__", "invert": "__invert__"}
_OF_ANY_NUMBERS = "exp", "log", "sin", "cos", "tanh"
# pyopencl's complex square root takes the wrong side of the cut for an imaginary part of -0.
_OF_REALS = "sqrt", "expm1", "log1p", "log2", "log10", "tan", "sinh", "cosh"
_FUNCTIONS = {name: elementwise(getattr(clmath, name)) for name in (*_OF_ANY_NUMBERS, *_OF_REALS)}


def apply(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name, x = ufunc.__name__, inputs[0]
    if method == "__call__" and not options:
        # NumPy's scalars come to an operator this way.
        if ufunc in _arithmetic.UFUNCS:
            return _arithmetic.apply(ufunc, *inputs)
        if name == "matmul":
            return _products.matmul(*inputs)
        if name == "conjugate":
            return x.conj() if x.dtype.kind == "c" else x.copy()
        if name in _METHODS:
            return getattr(x, _METHODS[name])()
        if name in _FUNCTIONS:
            return _function(name, x)
    raise TypeError(f"np.{name} cannot be used in this way on an array on the device; .get() brings it to the host")


def _function(name: str, x: _array.Array) -> Any:
    if x.dtype.kind == "c" and name in _OF_REALS:
        raise TypeError(f"np.{name} takes only real numbers on the device, not {x.dtype}")
    dtype = np.promote_types(x.dtype, np.float16)
    return _FUNCTIONS[name](x if x.dtype == dtype else x.astype(dtype))
