"""Completing docstrings, so that help() explains every argument and each explanation is written once."""

import re
from collections.abc import Callable
from textwrap import fill
from typing import Any, TypeVar

from ._routine import Routine

Function = TypeVar("Function", bound=Callable[..., Any])

_SHARED = {
    "alpha": "A number on the host.",
    "beta": "A number on the host. If it is 0, the output's old values are not read.",
    "ab": "A band, stored as in SciPy: ab[ku + i - j, j] is a[i, j], where ku diagonals lie above the main one.",
    "ap": "A triangle of order n, packed column by column into a vector of n (n + 1) / 2 elements.",
    "out": "An array for the result, with exactly its shape and type. By default a new one is made.",
    "lower": "Whether the lower triangle of the matrix is used, and not the upper. The other is left alone.",
    "unit_diagonal": "Whether the diagonal is taken to hold ones, and is not read.",
    "side": '"left" or "right": the side on which a stands.',
    "trans": '"N" for the matrix as it is, "T" for its transpose, or "C" for its adjoint.',
    "conj_a": "Whether a is conjugated. For its adjoint, pass a.T too.",
    "conj_b": "Whether b is conjugated. For its adjoint, pass b.T too.",
    "conj_ab": "Whether a and b are conjugated.",
    "axis": "An axis, or a sequence of axes. By default all are taken.",
    "keepdims": "Whether those axes stay in the result, with the length 1.",
    "hermitian": "Whether a is Hermitian. Only its lower triangle is then read.",
    "overwrite_a": "Whether the result may take the place of a, which saves a copy.",
    "overwrite_b": "Whether the result may take the place of b, which saves a copy.",
    "check_finite": "Whether to wait for the device, and raise ValueError if an operand has an infinity or NaN.",
    "wait": "Whether to wait for the device, so that LinAlgError can be raised. If not, the call only enqueues, and "
    "the results for a matrix that fails are NaN.",
}


def explained(routine: Routine | None = None) -> Callable[[Function], Function]:
    """The docstring's own lines of the form "name: text" come first, then the shared ones, then the routine's."""

    def explain(function: Function) -> Function:
        if function.__doc__ is None:
            return function
        summary, *own = re.split(r"\n *(\w+): ", function.__doc__)
        texts = (_operands(routine) if routine else {}) | _SHARED | dict(zip(own[::2], own[1::2], strict=True))
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        lines = [fill(" ".join(f"{name}: {texts[name]}".split()), 116, subsequent_indent="    ") for name in names]
        types = f"\n\nThe arrays have one of the types {', '.join(map(str, routine.functions))}." if routine else ""
        function.__doc__ = re.sub(r"\n +", "\n", summary).strip() + "\n\n" + "\n".join(lines) + types
        return function

    return explain


def _operands(routine: Routine) -> dict[str, str]:
    texts = {}
    for operand in routine.operands:
        axes = ", ".join(("...",) * operand.is_stack + operand.axes)
        shape = "any shape, which all the operands share" if axes == "*" else f"shape ({axes})"
        texts[operand.name] = f"An array of {shape}." + " It is written." * (operand.name in routine.outputs)
    return texts
