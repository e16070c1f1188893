"""What the functions from NumPy and SciPy share: their operands' queue and common type, and new results."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _array
from ._call import common_queue
from ._kernels import is_number
from ._layout import empty
from ._library import PRECISION_OF
from ._routine import Shape


def queue_of_numbers(function: str, **arrays: Array) -> cl.CommandQueue:
    """Checks their kinds and types, and gives the queue of the last."""
    queue = common_queue(function, arrays, next(reversed(arrays)))
    for name, array in arrays.items():
        if not is_number(array.dtype):
            types = ", ".join(map(str, PRECISION_OF))
            raise TypeError(f"{function}: {name} is {array.dtype}, but must hold integers or be one of {types}")
    return queue


def promoted(*arrays: Array) -> np.dtype[Any]:
    """NumPy's common type. BLAS has no integers, so those alone give float64."""
    dtype = np.result_type(*(array.dtype for array in arrays))
    return PRECISION_OF[dtype].dtype if dtype in PRECISION_OF else np.dtype(np.float64)


def new(
    queue: cl.CommandQueue,
    like: Array,
    shape: Shape,
    dtype: np.dtype[Any],
    by_columns: bool = False,
    scratch: bool = False,
) -> _array.Array:
    return empty(like, shape, dtype, _array.Array, by_columns, scratch, queue)
