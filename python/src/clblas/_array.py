"""The type of results: a pyopencl array with NumPy's habits."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike
from pyopencl import array as plain

from . import _products, _reduction, _ufuncs
from ._arithmetic import assign_where, negated, operators
from ._kernels import is_number
from ._layout import broadcast, diagonals, empty, extent, matrices_transposed, permuted, transposed, view, with_axes
from ._operators import are_in_fortran_order, check_plain_operands, elementwise, gathered, queue_of
from ._overlap import check_is_writable, overlap
from ._pairing import check_partners
from ._relayout import fill, relayout

_Plain: Any = plain.Array
_ComplexWarning: type[Warning] = getattr(np, "exceptions", np).ComplexWarning


def asarray(array: plain.Array | ArrayLike, queue: cl.CommandQueue | None = None) -> Array:
    """An array as a clblas.Array.

    array: A pyopencl array, whose elements and events the result shares. Or anything that NumPy makes an array of,
        which is copied to the device in C order.
    queue: The result's queue. An array on the host needs one.
    """
    if queue is not None and not isinstance(queue, cl.CommandQueue):
        raise TypeError(f"asarray: queue must be a pyopencl CommandQueue, not {queue!r}")
    if isinstance(array, plain.Array):
        array = array if queue is None else array.with_queue(queue)
        return array if isinstance(array, Array) else as_kind(array, Array)
    if queue is None:
        kind = f"{type(array).__module__}.{type(array).__name__}"
        raise TypeError(f"asarray: array must be a pyopencl array, not {kind}, unless a queue is given")
    host = np.asarray(array)
    if host.dtype.kind not in "biufcV":
        raise TypeError(f"asarray: array must hold numbers, not {host.dtype}")
    return asarray(plain.to_device(queue, np.asarray(host, host.dtype.newbyteorder("="), order="C")))


def as_kind(array: plain.Array, kind: type[Array]) -> Array:
    return view(array, array.shape, array.strides, kind=kind)  # type: ignore[return-value]


def is_mask(array: object) -> bool:
    """pyopencl's functions give a result the class of an operand, whatever its type of number."""
    return type(array) is Mask and array.dtype == np.int8


def _selects(subscript: object) -> bool:
    return is_mask(subscript) or (isinstance(subscript, plain.Array) and subscript.dtype == bool)


class Array(plain.Array):
    """A pyopencl array with NumPy's habits.

    Its operators, conversions and transfers are right for any strides of any operand. They broadcast, and take
    float16. `a @ b` is clblas.matmul(a, b). clblas.asarray gives any array this type.
    """

    __add__, __radd__, __iadd__ = operators(np.add)
    __sub__, __rsub__, __isub__ = operators(np.subtract)
    __mul__, __rmul__, __imul__ = operators(np.multiply)
    __truediv__, __rtruediv__, __itruediv__ = operators(np.divide)
    __pow__, __rpow__, __ipow__ = operators(np.power)
    __xor__, __rxor__, __ixor__ = operators(np.bitwise_xor)
    __and__, __rand__, __iand__ = operators(np.bitwise_and)
    __or__, __ror__, __ior__ = operators(np.bitwise_or)

    __eq__, __ne__ = operators(np.equal)[0], operators(np.not_equal)[0]
    __lt__, __le__ = operators(np.less)[0], operators(np.less_equal)[0]
    __gt__, __ge__ = operators(np.greater)[0], operators(np.greater_equal)[0]

    __neg__, __abs__ = negated, elementwise(_Plain.__abs__)
    mul_add, reverse = elementwise(_Plain.mul_add), elementwise(_Plain.reverse)

    def __pos__(self) -> Any:
        return self.copy()

    def __invert__(self) -> Any:
        return self ^ ~np.zeros((), self.dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _ufuncs.apply(ufunc, method, inputs, options)

    def __matmul__(self, other: plain.Array) -> Array:
        return _products.matmul(self, other)  # type: ignore[return-value]

    def __rmatmul__(self, other: plain.Array) -> Array:
        return _products.matmul(other, self)  # type: ignore[return-value]

    def __imatmul__(self, other: plain.Array) -> Array:
        _products.matmul(self, other, out=self)
        return self

    def dot(self, other: plain.Array) -> Array:
        """clblas.dot of the two."""
        return _products.dot(self, other)  # type: ignore[return-value]

    def sum(
        self, axis: int | Sequence[int] | None = None, *, out: plain.Array | None = None, keepdims: bool = False
    ) -> Array:
        """clblas.sum of the array."""
        return _reduction.sum(self, out, axis=axis, keepdims=keepdims)  # type: ignore[return-value]

    def _count(self, queue: cl.CommandQueue | None, wait_for: Any, value: bool, **options: Any) -> Array:
        """pyopencl's `any` and `all` read from the start of the buffer, wherever the array starts."""
        truths = asarray(gathered(self, queue := self._after(queue, wait_for), dtype=np.dtype(bool)), queue)
        return (truths if value else ~truths).sum(**options)

    def any(self, queue: cl.CommandQueue | None = None, wait_for: Any = None, **options: Any) -> Any:
        """The options are `axis` and `keepdims`."""
        return self._count(queue, wait_for, True, **options) > 0

    def all(self, queue: cl.CommandQueue | None = None, wait_for: Any = None, **options: Any) -> Any:
        """The options are `axis` and `keepdims`."""
        return self._count(queue, wait_for, False, **options) == 0

    def _after(self, queue: cl.CommandQueue | None, wait_for: Any) -> cl.CommandQueue:
        """The queue to use, which now waits for the events."""
        queue = queue_of(self, queue)
        if wait_for:
            cl.enqueue_barrier(queue, wait_for=wait_for)
        return queue

    @property
    def flags(self) -> Any:
        if len(self.shape) > 1:
            check_partners(self, sys._getframe(1))
        return _Plain.flags.__get__(self)

    if not __debug__:
        # pyopencl asks for the flags in an assertion, which -O leaves out. It still has to ask for the offset.
        @property
        def offset(self) -> Any:
            check_partners(self, sys._getframe(1))
            return self._offset

        @offset.setter
        def offset(self, offset: int) -> None:
            self._offset = offset

    def _new_like_me(self, dtype: Any = None, queue: cl.CommandQueue | None = None) -> Any:
        """pyopencl's takes C order for another type, and keeps strides for which the new buffer is too small."""
        if self.flags.forc and (dtype is None or dtype == self.dtype):
            return _Plain._new_like_me(self, dtype, queue)
        by_columns = are_in_fortran_order([self])
        like = transposed(self) if by_columns else self
        new = empty(like, like.shape, self.dtype if dtype is None else np.dtype(dtype), type(self))
        new.queue = queue or self.queue
        return transposed(new) if by_columns else new

    def astype(self, dtype: DTypeLike, queue: cl.CommandQueue | None = None) -> Array:
        """A copy in another type of number, float16 too. Each element is rounded once, to the nearest."""
        dtype = np.dtype(dtype)
        if self.dtype.kind == "c" and dtype.kind in "fiu":
            warnings.warn("Casting complex values to real discards the imaginary part", _ComplexWarning, stacklevel=2)
        queue = queue_of(self, queue)
        return relayout(queue, self, self._new_like_me(dtype, queue))  # type: ignore[return-value]

    def copy(self, queue: Any = ...) -> Array:
        """A copy on the given queue, which may be None, or else on the array's."""
        queue = self.queue if queue is ... else queue
        copy = as_kind(self.astype(self.dtype, queue), type(self))
        copy.queue = queue
        return copy

    @property
    def real(self) -> Any:
        return elementwise(_Plain.real.__get__)(self) if self.dtype.kind == "c" else self

    @property
    def imag(self) -> Any:
        return elementwise(_Plain.imag.__get__)(self)

    def conj(self) -> Any:
        return relayout(queue_of(self), self, self._new_like_me(), conjugate=True) if self.dtype.kind == "c" else self

    conjugate = conj

    @property
    def mT(self) -> Array:
        """A view in which each matrix of the stack is transposed."""
        return matrices_transposed(self._as_matrices())  # type: ignore[return-value]

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
        """numpy.diagonal: a view, with the diagonal as its last axis. It can be written."""
        axes = _reduction.axes_of("diagonal", self._as_matrices().shape, (axis1, axis2))
        matrices = permuted(self, [i for i in range(self.ndim) if i not in axes] + axes)
        return diagonals(matrices[..., max(-offset, 0) :, max(offset, 0) :])  # type: ignore[return-value]

    def _as_matrices(self) -> Array:
        if self.ndim < 2:
            raise ValueError(f"an array of shape {self.shape} holds no matrices")
        return self

    def reshape(self, *shape: Any, order: Any = "C") -> Array:
        """numpy.reshape: a view if the strides allow one, or else a copy."""
        try:
            return _Plain.reshape(self, *shape, order=order)  # type: ignore[no-any-return]
        except ValueError:
            source = transposed(self) if order == "F" else self
            copy = relayout(queue_of(self), source, empty(source, source.shape, self.dtype, type(self)))
            return _Plain.reshape(transposed(copy) if order == "F" else copy, *shape, order=order)  # type: ignore[no-any-return]

    def squeeze(self) -> Any:
        """pyopencl's also drops empty axes."""
        return self[tuple(0 if length == 1 else slice(None) for length in self.shape)]

    def view(self, dtype: Any = None) -> Any:
        is_resized = dtype is not None and np.dtype(dtype).itemsize != self.dtype.itemsize
        if is_resized and not self.flags.forc and min(self.strides, key=abs) != self.dtype.itemsize:
            raise ValueError(f"a view of another item size needs a contiguous axis, not the strides {self.strides}")
        return _Plain.view(self, dtype)

    def __getitem__(self, subscript: Any) -> Array:
        if _selects(subscript):
            raise IndexError("a mask cannot select elements on the device; multiply by it, or use np.asarray of both")
        if isinstance(subscript, plain.Array):
            dense = self if self.flags.forc else self.copy()
            return _Plain.__getitem__(dense, self._from_the_start(subscript))  # type: ignore[no-any-return]
        found: Array = _Plain.__getitem__(self, subscript)
        # To pyopencl, a[3:1] has two elements.
        shape = np.broadcast_to(False, self.shape)[subscript].shape
        if len(shape) != found.ndim:
            raise IndexError("True and False are not indices on the device")
        return view(found, shape, found.strides) if 0 in shape else found  # type: ignore[return-value]

    def _from_the_start(self, indices: plain.Array) -> plain.Array:
        """pyopencl would take a negative index to lie before the array."""
        if indices.dtype.kind != "i":
            return indices
        given = asarray(indices, queue_of(self))
        return given + (given < 0) * np.int64(len(self))  # type: ignore[no-any-return]

    def setitem(self, subscript: Any, value: Any, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> None:
        is_masked = _selects(subscript)
        if isinstance(subscript, plain.Array) and not is_masked:
            super().setitem(self._from_the_start(subscript), value, queue, wait_for)
            return
        target, queue = self if is_masked else self[subscript], self._after(queue, wait_for)
        if isinstance(value, plain.Array):
            check_plain_operands(target, value)
        else:
            value = asarray(np.asarray(value).astype(target.dtype, copy=False), queue)
        if broadcast(value.shape, target.shape) != target.shape:
            raise ValueError(f"an array of shape {target.shape} cannot be assigned one of shape {value.shape}")
        if value.dtype.kind == "c" and target.dtype.kind != "c":
            raise TypeError(f"an array of {target.dtype} cannot be assigned one of {value.dtype}; take its .real")
        check_is_writable("the array", target)
        if not is_masked:
            relayout(queue, gathered(value, queue) if overlap(target, value) else value, target)
        elif subscript.shape != self.shape[: subscript.ndim] or value.size != 1:
            raise IndexError(f"a mask must fit the first axes of the shape {self.shape}, and be assigned one number")
        else:
            assign_where(queue, self, with_axes(subscript, subscript.ndim, self.ndim - subscript.ndim), value)

    def fill(self, value: Any, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> Any:
        if self.flags.forc and not is_number(self.dtype):
            return super().fill(value, queue, wait_for)
        return fill(self._after(queue, wait_for), self, value)

    def set(self, ary: Any, queue: cl.CommandQueue | None = None, *rest: Any, **options: Any) -> None:
        """As pyopencl's, but for any two layouts, and after the array's events, on whichever queue they are."""
        is_alike = ary.shape == self.shape and self.size > 0
        if is_alike and not self.flags.forc:
            check_is_writable("the array", self)
            dense = empty(self, self.shape, self.dtype, Array, scratch=True)
            dense.set(ary, queue, *rest, **options)
            relayout(queue_of(self, queue), dense, self)
            return
        if events := self.events.copy():
            self._after(queue, events)
        if is_alike:
            ary = np.asarray(ary, order="C" if self.flags.c_contiguous else "F")
        elif self.size and not self.flags.forc:
            raise ValueError(f"an array with gaps, of shape {self.shape}, cannot be set from one of shape {ary.shape}")
        super().set(ary, queue, *rest, **options)

    def _laid_out_like(self, host: np.ndarray[Any, Any] | None, queue: cl.CommandQueue | None) -> plain.Array:
        """Itself or a copy, whose bytes are those that the host array should get."""
        if host is None or host.shape != self.shape:
            return self if self.flags.forc and self.size else gathered(self, queue_of(self, queue))
        source = self if host.flags.c_contiguous else transposed(self)
        dense = source if source.flags.c_contiguous else gathered(source, queue_of(self, queue))
        return dense if source is self else transposed(dense)

    def get(self, queue: cl.CommandQueue | None = None, ary: Any = None, **options: Any) -> Any:
        return _Plain.get(self._laid_out_like(ary, queue), queue, ary, **options)

    def get_async(self, queue: cl.CommandQueue | None = None, ary: Any = None) -> Any:
        return _Plain.get_async(self._laid_out_like(ary, queue), queue, ary)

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

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        if copy is False:
            raise ValueError("an array on the device cannot come to the host without a copy")
        return np.asarray(self.get(), dtype)

    def item(self) -> Any:
        """The only element, as a Python number. It waits for the device, as float(), int() and complex() do."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.get().item()

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if specification else str(self)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())


class Mask(Array):
    """What a comparison gives. It holds int8, as pyopencl's functions need, and acts as NumPy's booleans do."""

    def _new_like_me(self, dtype: Any = None, queue: cl.CommandQueue | None = None) -> Any:
        return as_kind(self, Array)._new_like_me(dtype, queue)

    def __invert__(self) -> Any:
        return self == 0 if is_mask(self) else super().__invert__()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        return super().__array__(bool if dtype is None and is_mask(self) else dtype, copy)
