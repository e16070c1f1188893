"""Launching the package's own kernels, which do the work on arrays that is not BLAS's. See kernels/walk.cl."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._layout import extent
from ._library import PRECISION_OF, turn
from ._order import prerequisites, record
from ._routine import Shape
from ._shared_memory import in_buffers, keep_until_done

_FLOATS = {2: "half", 4: "float", 8: "double"}
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long"}
_GROUP_MULTIPLE = 256


def is_number(dtype: np.dtype[Any]) -> bool:
    """Whether the kernels know the type."""
    return dtype in PRECISION_OF or (dtype.kind in "biu" and dtype.isnative)


def real_size(dtype: np.dtype[Any]) -> int:
    return dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize


def _options(side: str, dtype: np.dtype[Any], device: cl.Device) -> list[str]:
    is_integer = dtype.kind in "biu"
    name = ("" if dtype.kind == "i" else "u") + _INTEGERS[dtype.itemsize] if is_integer else _FLOATS[real_size(dtype)]
    if name == "double" and not device.double_fp_config:
        raise TypeError(f"{device.name} cannot compute in {dtype}; convert integers with astype(np.float32)")
    kinds = {"HALF": name == "half", "COMPLEX": dtype.kind == "c", "INTEGER": is_integer, "BOOL": dtype.kind == "b"}
    return [f"-D{side}={name}", *(f"-D{side}_IS_{kind}={holds:d}" for kind, holds in kinds.items())]


@lru_cache(maxsize=128)
def _kernel(
    context: cl.Context, device: cl.Device, name: str, source: np.dtype[Any], target: np.dtype[Any], *scalars: Any
) -> tuple[cl.Kernel, int]:
    """With its one size of group, because PoCL compiles a kernel anew for each."""
    text = "".join((Path(__file__).with_name("kernels") / f"{file}.cl").read_text() for file in ("walk", name))
    options = _options("SOURCE", source, device) + _options("TARGET", target, device)
    with warnings.catch_warnings():
        # NVIDIA's and Intel's compilers write to the log of every build.
        warnings.simplefilter("ignore", cl.CompilerWarning)
        kernel = cl.Kernel(cl.Program(context, text).build(options, [device]), name)
    kernel.set_scalar_arg_dtypes([None, np.int64, None, np.int64, None, np.int32, np.int64, *scalars])
    limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
    return kernel, min(_GROUP_MULTIPLE, 1 << limit.bit_length() - 1)


@lru_cache(maxsize=256)
def _axes(context: cl.Context, shape: Shape, *steps: Shape) -> tuple[cl.Buffer, int]:
    """The kernel's table, with the shortest steps first, and with axes joined where one step walks both."""
    axes: list[list[int]] = []
    for length, *own in sorted(zip(shape, *steps, strict=True), key=lambda axis: abs(axis[1]) + abs(axis[2])):
        if axes and own == [axes[-1][0] * step for step in axes[-1][1:]]:
            axes[-1][0] *= length
        elif length > 1:
            axes.append([length, *own])
    table = np.array(axes or [[1, 0, 0, 0]], np.int64)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    return cl.Buffer(context, flags, hostbuf=table), len(table)


def forget_kernels() -> None:
    _kernel.cache_clear()
    _axes.cache_clear()


@lru_cache(maxsize=256)
def _in_reals(strides: Shape, dtype: np.dtype[Any]) -> Shape | None:
    unit = real_size(dtype)
    return None if any(stride % unit for stride in strides) else tuple(stride // unit for stride in strides)


def check_is_in_its_buffer(array: Array) -> None:
    memory: Any = array.base_data
    (start, end), offset, room = extent(array), array.offset, memory.size
    is_aligned = not offset % real_size(array.dtype) and _in_reals(array.strides, array.dtype) is not None
    if offset + start < 0 or offset + end > room or not is_aligned:
        raise ValueError(
            f"an array of shape {array.shape}, strides {array.strides} and offset {array.offset} "
            f"is misaligned or leaves its buffer of {room} bytes"
        )


def launch(
    queue: cl.CommandQueue, name: str, source: Array, target: Array, marks: Shape | None = None, *arguments: Any
) -> None:
    """One work-item for each element of the two arrays, which have one shape.

    The further arguments are NumPy's scalars, None, or arrays, of which the kernel gets the whole buffers.
    """
    if not target.size:
        return
    check_is_in_its_buffer(source)
    check_is_in_its_buffer(target)
    given = [source, target, *(it for it in arguments if isinstance(it, Array))]
    arrays = in_buffers(given)
    places = [(it.base_data, it.offset // real_size(it.dtype)) for it in arrays[:2]]
    steps = [_in_reals(it.strides, it.dtype) for it in (source, target)]
    further = iter(arrays[2:])
    arguments = tuple(next(further).base_data if isinstance(it, Array) else it for it in arguments)
    scalars: list[Any] = [type(it) if isinstance(it, np.generic) else None for it in arguments]
    count = target.size
    with turn:
        kernel, group = _kernel(queue.context, queue.device, name, source.dtype, target.dtype, *scalars)
        table = _axes(queue.context, target.shape, *steps, marks or (0,) * target.ndim)
        awaited, unordered = prerequisites(queue, arrays)
        walk: Any = *places[0], *places[1], *table, count
        event = kernel(queue, (-(-count // group) * group,), (group,), *walk, *arguments, wait_for=[*awaited.values()])
        record(event, queue, arrays, awaited, unordered)
        keep_until_done(given)
