"""The type of results: a pyopencl array whose operators look at strides.

pyopencl's own pair elements by their place in memory, and so subtract a transpose as if it were not one.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import array as plain

from ._layout import empty, extent, transposed, view
from ._overlap import overlap, overlaps_itself
from ._pairing import check_partners, check_strides_are_true
from ._relayout import relayout

Method = Callable[..., Any]
_Plain: Any = plain.Array


def asarray(array: plain.Array) -> "Array":
    """A pyopencl array as a clblas.Array, with the same elements and events. Nothing is copied."""
    if isinstance(array, Array):
        return array
    if not isinstance(array, plain.Array):
        kind = f"{type(array).__module__}.{type(array).__name__}"
        raise TypeError(f"asarray: array must be a pyopencl array, not {kind}")
    return Array(
        array.queue or array.context, array.shape, array.dtype, "C", array.allocator,
        array.base_data, array.offset, array.strides, array.events,
    )  # fmt: skip


def _queue(array: plain.Array, chosen: cl.CommandQueue | None = None) -> cl.CommandQueue:
    if (queue := chosen or array.queue) is None:
        raise ValueError("the array has no queue; use with_queue")
    return queue


def _gathered(array: plain.Array, queue: cl.CommandQueue) -> plain.Array:
    """A copy in C order."""
    copy = empty(array, array.shape, array.dtype, Array, scratch=True)
    copy.allocator = array.allocator
    return relayout(queue, array, copy)


def _in_c_order(operand: Any, queue: cl.CommandQueue | None) -> Any:
    if isinstance(operand, plain.Array) and not operand.flags.c_contiguous:
        return _gathered(operand, _queue(operand, queue))
    return operand


def _turned(operand: Any) -> Any:
    return transposed(operand) if isinstance(operand, plain.Array) else operand


def _all_in_fortran_order(*operands: Any) -> bool:
    flags = [operand.flags for operand in operands if isinstance(operand, plain.Array)]
    return all(it.f_contiguous for it in flags) and not all(it.c_contiguous for it in flags)


def _check_plain_operands(array: plain.Array, *others: Any) -> None:
    for other in others:
        if isinstance(other, plain.Array) and not isinstance(other, Array):
            check_strides_are_true(array, other)


def _elementwise(method: Method) -> Method:
    """pyopencl's method, on operands in one order. The result is in Fortran order if they all are, or else in C's."""

    def aligned(self: plain.Array, *others: Any, **options: Any) -> Any:
        operands = self, *others, *options.values()
        _check_plain_operands(*operands)
        queue = options.get("queue") or self.queue
        is_turned = _all_in_fortran_order(*operands)
        prepared = _turned if is_turned else lambda operand: _in_c_order(operand, queue)
        result = method(*map(prepared, (self, *others)), **{name: prepared(it) for name, it in options.items()})
        return _turned(result) if is_turned else result

    aligned.__doc__ = method.__doc__
    return aligned


def _reflected(forward: Method, with_a_number: Method) -> Method:
    """Python asks a subclass on the right before it asks pyopencl's array on the left."""
    forward, with_a_number = _elementwise(forward), _elementwise(with_a_number)

    def reflected(self: plain.Array, left: Any) -> Any:
        _check_plain_operands(self, left)
        return forward(asarray(left), self) if isinstance(left, plain.Array) else with_a_number(self, left)

    return reflected


def _in_place(method: Method) -> Method:
    def update(self: plain.Array, other: Any) -> Any:
        queue = _queue(self)
        _check_writable(self)
        _check_plain_operands(self, other)
        if isinstance(other, plain.Array) and _may_overlap(self, other):
            other = _gathered(other, queue)
        target, other = (transposed(self), _turned(other)) if _all_in_fortran_order(self) else (self, other)
        dense = _in_c_order(target, queue)
        if method(dense, _in_c_order(other, queue)) is NotImplemented:
            return NotImplemented
        if dense is not target:
            relayout(queue, dense, target)
        return self

    return update


def _reduction(method: Method) -> Method:
    """pyopencl's `any` and `all` read from the start of the buffer, wherever the array starts."""

    def reduce(self: plain.Array, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> Any:
        if self.flags.forc and not self.offset:
            return method(self, queue, wait_for)
        if wait_for:
            cl.enqueue_barrier(_queue(self, queue), wait_for=wait_for)
        return method(_gathered(self, _queue(self, queue)), queue)

    return reduce


def _may_overlap(a: plain.Array, b: plain.Array) -> bool:
    return all(isinstance(it.base_data, cl.MemoryObjectHolder) for it in (a, b)) and overlap(a, b)


def _assigns_plainly(target: plain.Array, value: Any) -> bool:
    if target.strides != value.strides or not target.flags.forc:
        return False
    return bool(target.dtype == value.dtype) if isinstance(value, np.ndarray) else not _may_overlap(target, value)


def _check_writable(array: plain.Array) -> None:
    if overlaps_itself(array.shape, array.strides, array.dtype.itemsize):
        raise ValueError(f"the array is written, so its elements cannot overlap, but has the strides {array.strides}")


class Array(plain.Array):
    """A pyopencl array whose operators, conversions and transfers are right for any strides of any operand."""

    __add__, __radd__ = _elementwise(_Plain.__add__), _reflected(_Plain.__add__, _Plain.__radd__)
    __sub__, __rsub__ = _elementwise(_Plain.__sub__), _reflected(_Plain.__sub__, _Plain.__rsub__)
    __mul__, __rmul__ = _elementwise(_Plain.__mul__), _reflected(_Plain.__mul__, _Plain.__rmul__)
    __pow__, __rpow__ = _elementwise(_Plain.__pow__), _reflected(_Plain.__pow__, _Plain.__rpow__)
    __and__, __rand__ = _elementwise(_Plain.__and__), _reflected(_Plain.__and__, _Plain.__rand__)
    __or__, __ror__ = _elementwise(_Plain.__or__), _reflected(_Plain.__or__, _Plain.__ror__)
    __xor__, __rxor__ = _elementwise(_Plain.__xor__), _reflected(_Plain.__xor__, _Plain.__rxor__)
    __truediv__ = _elementwise(_Plain.__truediv__)
    __rtruediv__ = _reflected(_Plain.__truediv__, _Plain.__rtruediv__)

    __iadd__, __isub__ = _in_place(_Plain.__iadd__), _in_place(_Plain.__isub__)
    __imul__, __itruediv__ = _in_place(_Plain.__imul__), _in_place(_Plain.__itruediv__)
    __iand__, __ior__ = _in_place(_Plain.__iand__), _in_place(_Plain.__ior__)
    __ixor__ = _in_place(_Plain.__ixor__)

    __eq__, __ne__ = _elementwise(_Plain.__eq__), _elementwise(_Plain.__ne__)
    __lt__, __le__ = _elementwise(_Plain.__lt__), _elementwise(_Plain.__le__)
    __gt__, __ge__ = _elementwise(_Plain.__gt__), _elementwise(_Plain.__ge__)

    __neg__, __abs__ = _elementwise(_Plain.__neg__), _elementwise(_Plain.__abs__)
    __invert__ = _elementwise(_Plain.__invert__)
    astype, copy = _elementwise(_Plain.astype), _elementwise(_Plain.copy)
    mul_add, reverse = _elementwise(_Plain.mul_add), _elementwise(_Plain.reverse)
    any, all = _reduction(_Plain.any), _reduction(_Plain.all)

    @property
    def flags(self) -> Any:
        if len(self.shape) > 1:
            check_partners(self, sys._getframe(1))
        return _Plain.flags.__get__(self)

    def _new_like_me(self, dtype: Any = None, queue: cl.CommandQueue | None = None) -> Any:
        """pyopencl's takes C order for another type, and keeps strides for which the new buffer is too small."""
        if self.flags.forc and (dtype is None or dtype == self.dtype):
            return _Plain._new_like_me(self, dtype, queue)
        by_columns = _all_in_fortran_order(self)
        like = transposed(self) if by_columns else self
        new = empty(like, like.shape, self.dtype if dtype is None else np.dtype(dtype), type(self))
        new.queue = queue or self.queue
        return transposed(new) if by_columns else new

    @property
    def real(self) -> Any:
        return _elementwise(_Plain.real.__get__)(self) if self.dtype.kind == "c" else self

    @property
    def imag(self) -> Any:
        return _elementwise(_Plain.imag.__get__)(self)

    def conj(self) -> Any:
        return _elementwise(_Plain.conj)(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def _laid_out_like(self, host: np.ndarray[Any, Any] | None, queue: cl.CommandQueue | None) -> plain.Array:
        """Itself or a copy, whose bytes are those that the host array should get."""
        if host is None or host.shape != self.shape:
            return self if self.flags.forc else _gathered(self, _queue(self, queue))
        if host.flags.c_contiguous:
            return _in_c_order(self, queue)  # type: ignore[no-any-return]
        return transposed(_in_c_order(transposed(self), queue))

    def get(self, queue: cl.CommandQueue | None = None, ary: Any = None, **options: Any) -> Any:
        return _Plain.get(self._laid_out_like(ary, queue), queue, ary, **options)

    def get_async(self, queue: cl.CommandQueue | None = None, ary: Any = None) -> Any:
        return _Plain.get_async(self._laid_out_like(ary, queue), queue, ary)

    def set(self, ary: Any, queue: cl.CommandQueue | None = None, *rest: Any, **options: Any) -> None:
        """As pyopencl's, but for any two layouts, and after the array's events, on whichever queue they are."""
        is_alike = ary.shape == self.shape and self.size > 0
        if is_alike and not self.flags.forc:
            _check_writable(self)
            dense = empty(self, self.shape, self.dtype, Array, scratch=True)
            dense.set(ary, queue, *rest, **options)
            relayout(_queue(self, queue), dense, self)
            return
        if events := self.events.copy():
            cl.enqueue_barrier(_queue(self, queue), wait_for=events)
        if is_alike:
            ary = np.asarray(ary, order="C" if self.flags.c_contiguous else "F")
        elif self.size and not self.flags.forc:
            raise ValueError(f"an array with gaps, of shape {self.shape}, cannot be set from one of shape {ary.shape}")
        super().set(ary, queue, *rest, **options)

    def fill(self, value: Any, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> Any:
        if self.flags.forc:
            return super().fill(value, queue, wait_for)
        queue = _queue(self, queue)
        number = empty(self, (), self.dtype, Array, scratch=True).fill(value, queue, wait_for)
        relayout(queue, view(number, self.shape, (0,) * self.ndim), self)
        return self

    def setitem(self, subscript: Any, value: Any, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> None:
        if isinstance(value, (plain.Array, np.ndarray)) and not isinstance(subscript, plain.Array):
            target = self[subscript]
            if target.shape == value.shape and target.size and not _assigns_plainly(target, value):
                queue = _queue(self, queue)
                _check_writable(target)
                _check_plain_operands(target, value)
                if wait_for:
                    cl.enqueue_barrier(queue, wait_for=wait_for)
                if isinstance(value, np.ndarray):
                    target.set(value.astype(target.dtype, copy=False), queue)
                    return
                source = asarray(value).with_queue(queue)
                if source.dtype != target.dtype:
                    source = source.astype(target.dtype)
                relayout(queue, _gathered(source, queue) if _may_overlap(target, source) else source, target)
                return
        super().setitem(subscript, value, queue, wait_for)

    def view(self, dtype: Any = None) -> Any:
        is_resized = dtype is not None and np.dtype(dtype).itemsize != self.dtype.itemsize
        if is_resized and not self.flags.forc and min(self.strides, key=abs) != self.dtype.itemsize:
            raise ValueError(f"a view of another item size needs a contiguous axis, not the strides {self.strides}")
        return _Plain.view(self, dtype)

    def map_to_host(
        self, queue: cl.CommandQueue | None = None, flags: Any = None, is_blocking: bool = True, wait_for: Any = None
    ) -> Any:
        if self.flags.forc or not self.size:
            return _Plain.map_to_host(self, queue, flags, is_blocking, wait_for)
        # pyopencl would map as many bytes as the elements have, and leave out those that the gaps push further on.
        (first, end), itemsize = extent(self), self.dtype.itemsize
        whole = view(self, ((end - first) // itemsize,), (itemsize,), first)
        mapped = _Plain.map_to_host(whole, queue, flags, is_blocking, wait_for)
        host = np.ndarray(self.shape, self.dtype, mapped if is_blocking else mapped[0], -first, self.strides)
        return host if is_blocking else (host, mapped[1])
