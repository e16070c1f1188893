"""NumPy's functions of elements, such as np.exp(x) and np.maximum(x, 0), computed on the device by pyopencl's."""

from __future__ import annotations

from typing import Any

import numpy as np
from pyopencl import array as plain
from pyopencl import clmath

from . import _array
from ._operators import check_plain_operands, elementwise

# NumPy's scalars come to an operator this way. Of each, the method of the left operand and that of the right.
_METHODS = {
    "add": "__add__ __radd__", "subtract": "__sub__ __rsub__", "multiply": "__mul__ __rmul__",
    "divide": "__truediv__ __rtruediv__", "power": "__pow__ __rpow__", "matmul": "__matmul__ __rmatmul__",
    "bitwise_and": "__and__ __rand__", "bitwise_or": "__or__ __ror__", "bitwise_xor": "__xor__ __rxor__",
    "equal": "__eq__ __eq__", "not_equal": "__ne__ __ne__", "less": "__lt__ __gt__", "greater": "__gt__ __lt__",
    "less_equal": "__le__ __ge__", "greater_equal": "__ge__ __le__",
    "negative": "__neg__", "absolute": "__abs__", "conjugate": "conj",
}  # fmt: skip
_OF_ANY_NUMBERS = {it: elementwise(getattr(clmath, it)) for it in ("exp", "log", "sqrt", "sin", "cos", "tanh")}
_OF_REALS = {
    **{it: elementwise(getattr(clmath, it)) for it in ("expm1", "log1p", "log2", "log10", "tan", "sinh", "cosh")},
    **{it: elementwise(getattr(plain, it), spreads_all=True) for it in ("maximum", "minimum")},
}


def apply(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = ufunc.__name__
    if method != "__call__" or options or not any(name in it for it in (_METHODS, _OF_ANY_NUMBERS, _OF_REALS)):
        raise TypeError(f"np.{name} cannot be used in this way on an array on the device; .get() brings it to the host")
    if name in _METHODS:
        side = 0 if isinstance(inputs[0], _array.Array) else 1
        return getattr(inputs[side], _METHODS[name].split()[side])(*inputs[:side], *inputs[side + 1 :])

    dtype = np.result_type(*(getattr(it, "dtype", it) for it in inputs))
    if dtype.kind == "c" and name in _OF_REALS:
        raise TypeError(f"np.{name} takes only real numbers on the device, not {dtype}")
    dtype = np.promote_types(dtype, np.float16) if ufunc.nin == 1 else dtype
    # pyopencl wants one type throughout, and an array first. The functions of two operands are symmetric.
    arrays = [it for it in inputs if isinstance(it, plain.Array)]
    check_plain_operands(next(it for it in arrays if isinstance(it, _array.Array)), *arrays)
    operands = [_array.asarray(it) if it.dtype == dtype else _array.asarray(it).astype(dtype) for it in arrays]
    numbers = [dtype.type(it) for it in inputs if not isinstance(it, plain.Array)]
    return (_OF_ANY_NUMBERS | _OF_REALS)[name](*operands, *numbers)
