"""Giving a command its place among all else that touches its arrays. The caller holds `turn` throughout.

An array's events are not enough. pyopencl's `set` does not wait for them, and its reads and the user's own kernels
leave none. Those rely on the order of the array's queue, so a command keeps to that order too.
"""

from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import Any

import pyopencl as cl
from pyopencl import NannyEvent
from pyopencl.array import Array

_PROPERTIES = cl.command_queue_info.PROPERTIES
_OUT_OF_ORDER = int(cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)

_DOWNLOAD = cl.command_type.READ_BUFFER
_FROM_THE_HOST = cl.command_type.WRITE_BUFFER, cl.command_type.FILL_BUFFER

# By their handles.
Events = dict[int, cl.Event]


class _Retirement:
    """Events that no array lists any more, kept until some time after they have ended.

    pyopencl gives the driver the bare handles of an array's events, and lets other threads run meanwhile.
    """

    SECONDS = 0.25

    def __init__(self) -> None:
        self.events: Events = {}
        self.ended: list[cl.Event] = []
        self.next_sweep = 0.0

    def sweep(self) -> None:
        events, self.events, self.ended = self.events, {}, []
        for handle, event in events.items():
            if event.command_execution_status > 0:
                self.events[handle] = event
            else:
                self.ended.append(event)
        self.next_sweep = monotonic() + self.SECONDS


_retired = _Retirement()


def prerequisites(queue: cl.CommandQueue, arrays: Iterable[Array]) -> tuple[Events, list[cl.CommandQueue]]:
    """The events that a command on `queue` waits for, and the queues whose order it does not keep by itself."""
    awaited = {}
    properties: Any = queue.get_info(_PROPERTIES)
    unordered = [queue] if properties & _OUT_OF_ORDER else []
    for array in arrays:
        for event in array.events[:]:
            # A transfer's own event would keep its host array alive.
            awaited[event.int_ptr] = cl.Event.from_int_ptr(event.int_ptr) if type(event) is NannyEvent else event
        if (own := array.queue) is not queue and own is not None and own != queue and own not in unordered:
            unordered.append(own)
    for other in unordered:
        marker = cl.enqueue_marker(other)
        awaited[marker.int_ptr] = marker
        other.flush()
    return awaited, unordered


def record(
    event: cl.Event, queue: cl.CommandQueue, arrays: Iterable[Array], awaited: Events, unordered: list[cl.CommandQueue]
) -> None:
    """Puts the command's event in the place of those that it waited for, and makes the queues wait for it.

    Array.add_event would block once an array has a dozen.
    """
    _retired.events |= awaited
    for array in arrays:
        events = array.events
        listed = events[:]
        # A buffer that came from the host remembers our last command, for `is_uploaded`.
        buffer: Any = array.base_data
        if not listed:
            events.append(event)
        elif len(listed) == 1 and listed[0] is getattr(buffer, "_clblas_last_use", None):
            buffer._clblas_last_use = event
            events[:1] = (event,)
        elif len(listed) == 1 and type(listed[0]) is not NannyEvent and listed[0].int_ptr in awaited:
            events[:1] = (event,)
        else:
            # The events that tell this are about to go.
            if is_uploaded(array):
                buffer._clblas_last_use = event
            _replace(events, event, awaited)
    if unordered:
        queue.flush()
        for other in unordered:
            barrier = cl.enqueue_barrier(other, wait_for=[event])
            _retired.events[barrier.int_ptr] = barrier
    if monotonic() > _retired.next_sweep:
        _retired.sweep()


def is_uploaded(array: Array) -> bool:
    """Whether it is known that the elements came from the host, and that only we have written them since."""
    ours = getattr(array.base_data, "_clblas_last_use", None)
    writes = [event for event in array.events[:] if event.command_type != _DOWNLOAD]
    return bool(writes) and all(event is ours or event.command_type in _FROM_THE_HOST for event in writes)


def _replace(events: list[cl.Event], event: cl.Event, awaited: Events) -> None:
    """One at a time, since another thread may be changing the list. Dropping an unfinished transfer would block."""
    listed = events[:]
    if event not in listed:
        events.append(event)
    for earlier in listed:
        if earlier.int_ptr in awaited and not (type(earlier) is NannyEvent and earlier.command_execution_status > 0):
            with suppress(ValueError):
                events.remove(earlier)
