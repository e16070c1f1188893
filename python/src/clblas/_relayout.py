"""Copies for what BLAS cannot express. pyopencl's own take only contiguous arrays, and no float16."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._layout import empty, extent
from ._library import PRECISION_OF, turn
from ._order import prerequisites, record

_REALS = {2: "half", 4: "float", 8: "double"}
_BITS = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}
_GROUP_MULTIPLE = 256


def _real_size(dtype: np.dtype[Any]) -> int:
    return dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize


def _c_name(dtype: np.dtype[Any]) -> str:
    """Of the type's parts. Other types than BLAS's are only ever copied as they are."""
    if dtype in PRECISION_OF:
        return _REALS[_real_size(dtype)]
    if dtype.itemsize not in _BITS:
        raise TypeError(f"an array of {dtype} cannot be copied into another layout")
    return _BITS[dtype.itemsize]


@lru_cache(maxsize=64)
def _kernel(context: cl.Context, source: np.dtype[Any], target: np.dtype[Any]) -> cl.Kernel:
    options = []
    for side, dtype in ("SOURCE", source), ("TARGET", target):
        options += [
            f"-D{side}={_c_name(dtype)}",
            f"-D{side}_IS_HALF={dtype == np.float16:d}",
            f"-D{side}_IS_COMPLEX={dtype.kind == 'c':d}",
        ]
    program = cl.Program(context, Path(__file__).with_name("relayout.cl").read_text())
    return cl.Kernel(program.build(options), "relayout")


def _in_reals(array: Array) -> tuple[int, list[int]]:
    """The offset and the strides in real numbers, once it is sure that the kernel stays within the buffer."""
    unit = _real_size(array.dtype)
    if not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise TypeError("an array in shared virtual memory cannot be copied into another layout")
    start, end = (array.offset + it for it in extent(array))
    if start < 0 or end > array.base_data.size or any(step % unit for step in (array.offset, *array.strides)):
        raise ValueError(
            f"an array of shape {array.shape}, strides {array.strides} and offset {array.offset} "
            f"is misaligned or leaves its buffer of {array.base_data.size} bytes"
        )
    return array.offset // unit, [stride // unit for stride in array.strides]


def relayout(queue: cl.CommandQueue, source: Array, target: Array, conjugate: bool = False) -> Array:
    """Copies `source` to `target`, which has the same shape and a precision that is no lower."""
    if not source.size:
        return target
    (start, source_strides), (end, target_strides) = _in_reals(source), _in_reals(target)
    axes = sorted(zip(source.shape, source_strides, target_strides, strict=True), key=lambda axis: abs(axis[2]))
    table = np.array(axes or [(1, 0, 0)], np.int64)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    arguments: tuple[Any, ...] = (
        *(source.base_data, np.int64(start), target.base_data, np.int64(end)),
        *(
            cl.Buffer(queue.context, flags, hostbuf=table),
            np.int32(len(table)),
            np.int64(source.size),
            np.int32(conjugate),
        ),
    )
    items = -(-source.size // _GROUP_MULTIPLE) * _GROUP_MULTIPLE
    with turn:
        kernel = _kernel(queue.context, source.dtype, target.dtype)
        # One size of group, because PoCL compiles a kernel anew for each.
        limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device)
        group = min(_GROUP_MULTIPLE, 1 << limit.bit_length() - 1)
        awaited, unordered = prerequisites(queue, (source, target))
        event = kernel(queue, (items,), (group,), *arguments, wait_for=[*awaited.values()])
        record(event, queue, (source, target), awaited, unordered)
    return target


def copied(queue: cl.CommandQueue, array: Array, dtype: np.dtype[Any]) -> Array:
    """A copy in C order, for use on this queue."""
    copy = empty(array, array.shape, dtype, Array, scratch=True)
    copy.queue = queue
    return relayout(queue, array, copy)


def converted(queue: cl.CommandQueue, array: Array, dtype: np.dtype[Any]) -> Array:
    """The array itself if it has this type, or else a copy that has."""
    return array if array.dtype == dtype else copied(queue, array, dtype)
