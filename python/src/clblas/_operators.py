"""pyopencl's functions of elements, made to respect strides, to broadcast and to take float16.

They pair elements by their place in memory, so each operand is first brought into one order and shape. All threads
share their kernels, whose arguments are set one by one, so they run in `turn`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import array as plain

from . import _array
from ._layout import broadcast, empty, transposed
from ._library import turn
from ._pairing import check_strides_are_true
from ._relayout import relayout
from ._routine import Shape

Method = Callable[..., Any]
_HALF, _SINGLE = np.dtype(np.float16), np.dtype(np.float32)
_NUMBERS = plain.Array, np.ndarray, np.generic, int, float


def queue_of(array: plain.Array, chosen: cl.CommandQueue | None = None) -> cl.CommandQueue:
    if chosen is not None and not isinstance(chosen, cl.CommandQueue):
        raise TypeError(f"queue must be a pyopencl CommandQueue, not {chosen!r}; pass other arguments by name")
    if (queue := chosen or array.queue) is None:
        raise ValueError("the array has no queue; use with_queue")
    return queue


def gathered(
    array: plain.Array, queue: cl.CommandQueue, shape: Shape | None = None, dtype: np.dtype[Any] | None = None
) -> _array.Array:
    """A copy in C order, which need not outlive the call."""
    copy = empty(array, array.shape if shape is None else shape, dtype or array.dtype, _array.Array, scratch=True)
    copy.allocator = array.allocator
    relayout(queue, array, copy)
    return copy


def are_in_fortran_order(arrays: Iterable[plain.Array]) -> bool:
    flags = [array.flags for array in arrays]
    return all(it.f_contiguous for it in flags) and not all(it.c_contiguous for it in flags)


def check_plain_operands(array: plain.Array, *others: Any) -> None:
    for other in others:
        if isinstance(other, plain.Array) and not isinstance(other, _array.Array):
            check_strides_are_true(array, other)


def common_shape(arrays: list[plain.Array]) -> Shape:
    shapes = [array.shape for array in arrays]
    if (shape := broadcast(*shapes)) is None:
        raise ValueError(f"the shapes {' and '.join(map(str, shapes))} do not broadcast")
    return shape


def on_the_host(operand: Any) -> Any:
    """The number in a NumPy array of shape (). Any other operand is left as it is."""
    if not isinstance(operand, np.ndarray):
        return operand
    if operand.shape:
        raise TypeError("one operand is on the host; clblas.asarray(operand, queue) brings it to the device")
    return operand[()]


def _prepared(operand: Any, queue: cl.CommandQueue | None, shape: Shape, is_turned: bool) -> Any:
    """As pyopencl needs it: in C order, of the whole shape or of none, and not in half precision."""
    operand = on_the_host(operand)
    if not isinstance(operand, plain.Array):
        return np.float32(operand) if isinstance(operand, np.float16) else operand
    if not operand.shape:
        shape = ()
    elif is_turned:
        operand, shape = transposed(operand[(None,) * (len(shape) - operand.ndim)]), shape[::-1]
    if operand.shape == shape and operand.flags.c_contiguous and operand.dtype != _HALF:
        return operand
    return gathered(operand, queue_of(operand, queue), shape, _SINGLE if operand.dtype == _HALF else operand.dtype)


def _gives_halves(operands: Iterable[Any]) -> bool:
    numbers = [getattr(it, "dtype", it) for it in operands if isinstance(it, _NUMBERS)]
    return any(isinstance(it, np.dtype) and it == _HALF for it in numbers) and np.result_type(*numbers) == _HALF


def elementwise(method: Method) -> Method:
    """The result is in Fortran order if all the operands of its shape are, or else in C's."""

    def aligned(self: plain.Array, *others: Any, **options: Any) -> Any:
        operands = self, *others, *options.values()
        check_plain_operands(*operands)
        arrays = [it for it in operands if isinstance(it, plain.Array)]
        shape = common_shape(arrays)
        is_turned = are_in_fortran_order(it for it in arrays if it.shape == shape)
        queue = options.get("queue") or self.queue
        form = queue, shape, is_turned
        with turn:
            result = method(
                *(_prepared(it, *form) for it in (self, *others)),
                **{name: _prepared(it, *form) for name, it in options.items()},
            )
        # A plain operand can have lent the result its type.
        result = _array.asarray(result)
        if result.dtype == _SINGLE and _gives_halves(operands):
            result = result.astype(_HALF)
        return transposed(result) if is_turned else result

    aligned.__doc__ = method.__doc__
    return aligned
