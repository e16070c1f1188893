"""Checks of what arrays hold. Each waits for the device."""

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._layout import view
from ._level1 import asum, scal
from ._relayout import copied


def check_diagonal(function: str, queue: cl.CommandQueue, a: Array) -> None:
    """Raises if a triangular matrix, or any of a stack, is singular."""
    diagonals = view(a, a.shape[:-1], (*a.strides[:-2], a.strides[-2] + a.strides[-1]))
    zeros = np.argwhere(copied(queue, diagonals, a.dtype).get() == 0)
    if len(zeros):
        *matrix, i = zeros[0]
        raise np.linalg.LinAlgError(f"{function}: singular matrix: a[{', '.join(map(str, [*matrix, i, i]))}] is 0")


def check_is_finite(function: str, queue: cl.CommandQueue, **arrays: Array) -> None:
    for name, array in arrays.items():
        elements = view(copied(queue, array, array.dtype), (array.size,), (array.dtype.itemsize,))
        # Zero times a finite number is zero, and times any other NaN. So this sum cannot overflow.
        if asum(scal(elements, 0)).get() != 0:
            raise ValueError(f"{function}: {name} must not contain infinities or NaN")
