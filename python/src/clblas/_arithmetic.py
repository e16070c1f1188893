"""Operators on two operands of any strides and types, with NumPy's broadcasting and promotion.

pyopencl's own will not do: they ignore strides, divide by multiplying, and cast a number to the array's type.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntFlag
from math import inf
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import array as plain

from . import _array
from ._kernels import check_is_in_its_buffer, launch, real_size
from ._layout import broadcast_to, transposed
from ._operands import new, queue_of_numbers
from ._operators import are_in_fortran_order, check_plain_operands, common_shape, on_the_host
from ._overlap import check_is_writable, overlap
from ._relayout import constant, converted, copied, relayout

Operator = Callable[..., Any]


class _Relation(IntFlag):
    LESS, EQUAL, GREATER, UNORDERED = 1, 2, 4, 8


_COMPARISONS: dict[Any, int] = {
    np.less: _Relation.LESS,
    np.less_equal: _Relation.LESS | _Relation.EQUAL,
    np.equal: _Relation.EQUAL,
    np.not_equal: _Relation.LESS | _Relation.GREATER | _Relation.UNORDERED,
    np.greater_equal: _Relation.GREATER | _Relation.EQUAL,
    np.greater: _Relation.GREATER,
}
_LOGICAL = np.bitwise_and, np.bitwise_or, np.bitwise_xor
_EXTREMES = np.maximum, np.minimum
_KEEP_MASKS = np.multiply, *_LOGICAL, *_EXTREMES
_BINARY = np.add, np.subtract, np.multiply, np.divide, np.power, *_LOGICAL, *_EXTREMES
_OPERATIONS: tuple[Any, ...] = *_BINARY, np.negative, np.putmask
UFUNCS = frozenset({*_BINARY, *_COMPARISONS})

_MASK = np.dtype(np.int8)
_NARROWED = {"d": np.dtype(np.float32), "D": np.dtype(np.complex64)}
_OPERANDS = plain.Array, np.number, np.bool_, int, float, complex


def _launch(queue: cl.CommandQueue, operation: Any, a: plain.Array, b: plain.Array, target: plain.Array) -> None:
    if not target.size:
        return
    check_is_in_its_buffer(b)
    a, b, unit = broadcast_to(a, target.shape), broadcast_to(b, target.shape), real_size(b.dtype)
    name = "comparisons" if operation in _COMPARISONS else "arithmetic"
    code = _COMPARISONS.get(operation) or _OPERATIONS.index(operation)
    marks = tuple(stride // unit for stride in b.strides)
    launch(queue, name, a, target, marks, b, np.int64(b.offset // unit), np.int32(code))


def _comparable(operand: Any, other: Any) -> Any:
    """An integer that the other's type cannot hold compares as an infinity does."""
    if type(operand) is int and other.dtype.kind in "biu":
        limits = np.iinfo(np.int64 if other.dtype.kind == "b" else other.dtype)
        if not limits.min <= operand <= limits.max:
            return np.float32(inf if operand > 0 else -inf)
    return operand


def _common_type(ufunc: np.ufunc, operands: tuple[Any, Any], device: cl.Device) -> np.dtype[Any]:
    """The one that NumPy computes in. Masks count as booleans, but two of them can be added and subtracted."""
    masks = [_array.is_mask(it) for it in operands]
    samples = [
        np.ones(1, bool if is_mask and not all(masks) else it.dtype) if isinstance(it, plain.Array) else it
        for it, is_mask in zip(operands, masks, strict=True)
    ]
    with np.errstate(all="ignore"):
        dtype: np.dtype[Any] = np.result_type(*samples) if ufunc in _COMPARISONS else ufunc(*samples).dtype
    if dtype.kind == "c" and ufunc in _EXTREMES:
        raise TypeError(f"np.{ufunc.__name__} takes only real numbers on the device, not {dtype}")
    return _NARROWED[dtype.char] if dtype.char in _NARROWED and not device.double_fp_config else dtype


def apply(ufunc: np.ufunc, a: Any, b: Any, in_place: bool = False) -> Any:
    """A new result is in Fortran order if all the operands of its shape are, or else in C's."""
    a, b = on_the_host(a), on_the_host(b)
    if not isinstance(a, _OPERANDS) or not isinstance(b, _OPERANDS):
        return NotImplemented
    if ufunc in _COMPARISONS:
        a, b = _comparable(a, b), _comparable(b, a)
    arrays = {name: it for name, it in (("the right operand", b), ("the left", a)) if isinstance(it, plain.Array)}
    queue, (*_, first) = queue_of_numbers(ufunc.__name__, **arrays), arrays.values()
    check_plain_operands(*((a, b) if isinstance(a, _array.Array) else (b, a)))
    shape, dtype = common_shape([*arrays.values()][::-1]), _common_type(ufunc, (a, b), queue.device)
    is_mask = ufunc in _COMPARISONS or (ufunc in _KEEP_MASKS and _array.is_mask(a) and _array.is_mask(b))
    if in_place:
        check_is_writable("the array", a)
        if shape != a.shape:
            raise ValueError(f"the shape {b.shape} does not broadcast to that of the output, {a.shape}")
        if not np.can_cast(dtype, a.dtype, "same_kind"):
            raise TypeError(f"{ufunc.__name__}: the result is {dtype}, which an array of {a.dtype} cannot hold")
    left, right = (
        converted(queue, it, dtype) if isinstance(it, plain.Array) else constant(queue, np.array(it, dtype))
        for it in (a, b)
    )
    if in_place:
        _launch(queue, ufunc, left, copied(queue, right, dtype) if overlap(left, right) else right, left)
        if _array.is_mask(a) and not is_mask and dtype.kind != "b":
            # It counts from now on.
            a.__class__ = _array.Array
        return a if left is a else relayout(queue, left, a)

    is_turned = are_in_fortran_order(it for it in arrays.values() if it.shape == shape)
    result = new(queue, first, shape[::-1] if is_turned else shape, _MASK if is_mask else dtype)
    target = transposed(result) if is_turned else result
    _launch(queue, ufunc, left, right, target)
    return _array.as_kind(target, _array.Mask) if is_mask else target


def operators(ufunc: np.ufunc) -> tuple[Operator, Operator, Operator]:
    """An operator, its reflection, and its form in place. Python asks a subclass on the right before a plain array."""
    return (
        lambda self, other: apply(ufunc, self, other),
        lambda self, other: apply(ufunc, other, self),
        lambda self, other: apply(ufunc, self, other, in_place=True),
    )


def negated(x: _array.Array) -> Any:
    if x.dtype.kind == "b":
        raise TypeError("booleans have no negative; ~ inverts them")
    queue, result = queue_of_numbers("negative", x=x), x._new_like_me()
    _launch(queue, np.negative, x, x, result)
    return result


def assign_where(queue: cl.CommandQueue, target: plain.Array, mask: plain.Array, value: plain.Array) -> None:
    """The value is one number, and the mask broadcasts to the target."""
    _launch(queue, np.putmask, copied(queue, value, target.dtype), copied(queue, mask, target.dtype), target)
