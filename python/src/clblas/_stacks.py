"""How the items of a stack lie in memory, and what a strided routine needs of that."""

from functools import lru_cache
from math import prod

from pyopencl.array import Array

from ._call import Call, leading_dimension
from ._layout import broadcast, broadcast_strides, broadcast_to, common_stride
from ._library import COLUMN_MAJOR, NO_TRANS, ROW_MAJOR, TRANS
from ._overlap import overlaps_itself
from ._routine import Shape


@lru_cache(maxsize=256)
def _needs_copy(shape: Shape, strides: Shape, itemsize: int, item_rank: int, is_output: bool) -> bool:
    """Whether items start within an element, or those of an output overlap, which the copy will refuse."""
    steps = [stride for length, stride in zip(shape[:-item_rank], strides, strict=False) if length > 1]
    return any(step % itemsize for step in steps) or (is_output and overlaps_itself(shape, strides, itemsize))


def output_stack(call: Call, output: Array, output_rank: int) -> Shape:
    """The output's stack, once every operand's is known to fit it."""
    stack = output.shape[:-output_rank]
    for name, axes, _ in call.routine.operands:
        array, item_rank = call.arrays[name], len(axes)
        if own := array.shape[:-item_rank]:
            if own != stack and broadcast(own, stack) != stack and output.size:
                problem = f"the stack of {name}, {own}, does not broadcast to the output's, {stack}"
                raise ValueError(f"{call.routine.name}: {problem}")
            if _needs_copy(array.shape, array.strides, array.dtype.itemsize, item_rank, name in call.routine.outputs):
                call.copy(name)
    return stack


@lru_cache(maxsize=256)
def _spacing(shape: Shape, strides: Shape, itemsize: int, stack: Shape, item_rank: int = 2) -> int | None:
    """The elements between a stack's items, if they are evenly spaced upwards."""
    stride = common_stride(stack, broadcast_strides(shape, strides, item_rank, stack))
    return None if stride is None or stride < 0 else stride // itemsize


def spacing(call: Call, name: str, stack: Shape) -> int | None:
    array, item_rank = call.arrays[name], len(call.routine.operands[call.routine.names.index(name)].axes)
    return _spacing(array.shape, array.strides, array.dtype.itemsize, stack, item_rank)


def space_evenly(call: Call, stack: Shape) -> None:
    """Copies the operands whose items no one stride walks, for a routine that has no form with lists."""
    for name, axes, _ in call.routine.operands:
        if spacing(call, name, stack) is None and 0 not in stack:
            array = call.arrays[name]
            call.arrays[name] = broadcast_to(array, stack + array.shape[array.ndim - len(axes) :])
            call.copy(name)


@lru_cache(maxsize=256)
def product_form(itemsize: int, *shapes_and_strides: Shape) -> Shape | None:
    """For evenly spaced stacks a, b and c that need no copy: the order, the count, and of each its flag and steps."""
    layouts = list(zip(shapes_and_strides[::2], shapes_and_strides[1::2], strict=True))
    stack = layouts[2][0][:-2]
    order = ROW_MAJOR if leading_dimension(*layouts[2], itemsize, ROW_MAJOR) else COLUMN_MAJOR
    form = [order, prod(stack)]
    for place, (shape, strides) in enumerate(layouts):
        if broadcast(shape[:-2], stack) != stack or _needs_copy(shape, strides, itemsize, 2, place == 2):
            return None
        straight, turned = (leading_dimension(shape, strides, itemsize, it) for it in (order, 1 - order))
        spacing = _spacing(shape, strides, itemsize, stack)
        if spacing is None or not (straight or turned):
            return None
        form += NO_TRANS if straight else TRANS, straight or turned, spacing
    return tuple(form)
