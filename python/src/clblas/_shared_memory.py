"""Arrays in shared virtual memory. The library takes buffers, which OpenCL can lay over it without a copy."""

from collections.abc import Iterable, Sequence
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from ._layout import view
from ._library import turn

# A buffer does not keep its memory from being freed, so we do, until the events have ended.
_in_use: list[tuple[list[cl.Event], object]] = []


def is_shared(array: Array) -> bool:
    return array.base_data is not None and not isinstance(array.base_data, cl.MemoryObjectHolder)


def in_buffers(arrays: Sequence[Array]) -> Sequence[Array]:
    """The arrays, with views in buffers in the place of those in shared memory."""
    buffers: dict[int, cl.Buffer] = {}
    found = list(arrays)
    for i, array in enumerate(arrays):
        if is_shared(array):
            memory: Any = array.base_data
            if memory.svm_ptr not in buffers:
                buffers[memory.svm_ptr] = memory.as_buffer(array.context)
            found[i] = view(array, array.shape, array.strides)
            found[i].base_data = buffers[memory.svm_ptr]
    return found


def keep_until_done(arrays: Iterable[Array]) -> None:
    """For arrays that a command has just been enqueued on. It also lets go of earlier ones that are done."""
    with turn:
        _in_use.extend((array.events[:], array.base_data) for array in arrays if is_shared(array))
        while _in_use and all(event.command_execution_status <= 0 for event in _in_use[0][0]):
            del _in_use[0]
