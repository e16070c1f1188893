"""Copies between any layouts and types. pyopencl's own take only contiguous arrays, and no float16."""

from typing import Any, Literal

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._kernels import check_is_in_its_buffer, is_number, launch
from ._layout import broadcast_to, empty, is_dense, view
from ._library import turn
from ._order import prerequisites, record
from ._shared_memory import is_shared

# The steps of a row and of a column, whose sum is negative outside the triangle.
_TRIANGLES = {"lower": (1, -1), "upper": (-1, 1)}


def relayout(
    queue: cl.CommandQueue,
    source: Array,
    target: Array,
    conjugate: bool = False,
    triangle: Literal["lower", "upper"] | None = None,
) -> Array:
    """Copies `source`, or one triangle of each of its matrices, to `target`, to whose shape it is broadcast."""
    if not target.size:
        return target
    source = broadcast_to(source, target.shape)
    conjugate = conjugate and source.dtype.kind == "c"
    if not conjugate and not triangle and _are_alike(source, target):
        _copy_bytes(queue, source, target)
    elif is_number(source.dtype) and is_number(target.dtype):
        marks = (0,) * (target.ndim - 2) + _TRIANGLES[triangle] if triangle else None
        launch(queue, "relayout", source, target, marks, np.int32(conjugate))
    elif source.dtype == target.dtype:
        relayout(queue, _as_bytes(source), _as_bytes(target))
    else:
        raise TypeError(f"an array of {source.dtype} cannot be converted to {target.dtype}")
    return target


def _are_alike(a: Array, b: Array) -> bool:
    has_same_bytes = a.dtype == b.dtype and a.strides == b.strides and is_dense(b.shape, b.strides, b.dtype.itemsize)
    return has_same_bytes and not (is_shared(a) or is_shared(b))


def _copy_bytes(queue: cl.CommandQueue, source: Array, target: Array) -> None:
    check_is_in_its_buffer(source)
    check_is_in_its_buffer(target)
    buffers: Any = target.base_data, source.base_data
    places: Any = {"src_offset": source.offset, "dst_offset": target.offset, "byte_count": target.nbytes}
    with turn:
        awaited, unordered = prerequisites(queue, (source, target))
        event = cl.enqueue_copy(queue, *buffers, **places, wait_for=[*awaited.values()])
        record(event, queue, (source, target), awaited, unordered)


def _as_bytes(array: Array) -> Array:
    return view(array, (*array.shape, array.dtype.itemsize), (*array.strides, 1), dtype=np.dtype(np.uint8))


def read(array: Array) -> np.ndarray[Any, Any]:
    """`get` in half the time, for a scratch array in C order that only its own queue has written."""
    host = np.empty(array.shape, array.dtype)
    if array.size:
        buffer: Any = array.base_data
        assert array.queue
        cl.enqueue_copy(array.queue, host, buffer, wait_for=array.events[:])
    return host


def constant(queue: cl.CommandQueue, number: np.ndarray[Any, Any]) -> Array:
    """An array of shape () to read. Making it enqueues nothing."""
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=number)
    return Array(None, (), number.dtype, "C", None, buffer, 0, (), None, None, True, 1, queue.context, queue)


def fill(queue: cl.CommandQueue, target: Array, value: Any) -> Array:
    return relayout(queue, constant(queue, np.array(value).astype(target.dtype).reshape(())), target)


def copied(queue: cl.CommandQueue, array: Array, dtype: np.dtype[Any]) -> Array:
    """A copy in C order, for our own use."""
    return relayout(queue, array, empty(array, array.shape, dtype, Array, scratch=True, queue=queue))


def converted(queue: cl.CommandQueue, array: Array, dtype: np.dtype[Any]) -> Array:
    """The array itself if it has this type, or else a copy that has."""
    return array if array.dtype == dtype else copied(queue, array, dtype)
