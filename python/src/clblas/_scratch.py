"""Memory for the package's own temporary arrays. On a GPU a new buffer takes longer than a small call does."""

import warnings
from functools import lru_cache
from typing import Any

import pyopencl as cl
from pyopencl.tools import DeferredAllocator, MemoryPool

from ._library import turn

_LARGEST_BYTES = 16 << 20
_MOST_BYTES = 64 << 20


@lru_cache(maxsize=4)
def _pool(queue: cl.CommandQueue) -> MemoryPool | None:
    """A buffer comes back while its commands are still enqueued, so only the order of the same queue protects it."""
    if queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
        return None
    # pyopencl advises an allocator that migrates each buffer, which crashes NVIDIA's driver behind a user's event.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return MemoryPool(DeferredAllocator(queue.context))


def spare_buffer(queue: cl.CommandQueue, size: int) -> Any:
    """One for an array on this queue, or None if that needs its own."""
    with turn:
        if not 0 < size <= _LARGEST_BYTES or (pool := _pool(queue)) is None:
            return None
        if pool.managed_bytes > _MOST_BYTES:
            pool.free_held()
        return pool.allocate(size)


forget_pools = _pool.cache_clear
