"""Triangular systems."""

from __future__ import annotations

from typing import Literal

import numpy as np
from pyopencl.array import Array as PlainArray

from .._arguments import choose
from .._array import Array
from .._batched import trsm_batched
from .._help import explained
from .._layout import diagonals, matrices_transposed, with_axes
from .._level2 import trsv
from .._level3 import trsm
from .._library import CONJ_TRANS, NO_TRANS
from .._operands import new
from .._relayout import copied, read, relayout
from ._problem import TRANSPOSITIONS, Problem


def _check_diagonal(problem: Problem, a: PlainArray) -> None:
    diagonal = read(copied(problem.queue, diagonals(a), a.dtype))
    if not diagonal.all():
        *matrix, i = np.argwhere(diagonal == 0)[0]
        place = ", ".join(map(str, [*matrix, i, i]))
        raise np.linalg.LinAlgError(f"solve_triangular: singular matrix: a[{place}] is 0")


@explained()
def solve_triangular(
    a: PlainArray,
    b: PlainArray,
    trans: Literal[0, 1, 2, "N", "T", "C"] = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = False,
    *,
    wait: bool = True,
) -> Array:
    """scipy.linalg.solve_triangular: x with a x = b. Its matrices are stored by columns if those of a are.

    a: A triangular matrix or a stack of them.
    b: An array of shape (n) or (..., n, k). The two stacks are broadcast.
    trans: 0 or "N" to solve with a, 1 or "T" with its transpose, or 2 or "C" with its adjoint.
    wait: Whether to wait for the device, and raise LinAlgError for a zero on the diagonal. If not, the call only
        enqueues, and such a matrix gives infinities or NaN.
    """
    problem = Problem("solve_triangular", True, a=a, b=b)
    flag = choose("solve_triangular", "trans", trans, TRANSPOSITIONS)
    lower, unit_diagonal = problem.switch("lower", lower), problem.switch("unit_diagonal", unit_diagonal)
    overwrite_b, wait = problem.switch("overwrite_b", overwrite_b), problem.switch("wait", wait)
    shape = problem.solution_shape(b)
    problem.check_finite(check_finite)
    a = problem.converted(a)
    if wait and not unit_diagonal and 0 not in shape:
        _check_diagonal(problem, a)
    x = b
    if not (overwrite_b and problem.can_write(b, shape)):
        # Programs that pair elements by their place in memory rely on x having the order of a.
        by_columns = b.ndim > 1 and a.strides[-2] < a.strides[-1]
        x = relayout(problem.queue, b, new(problem.queue, b, shape, problem.dtype, by_columns))
    if flag != NO_TRANS:
        a, lower = matrices_transposed(a), not lower
    solve = trsm_batched if a.ndim > 2 or b.ndim > 2 else trsv if b.ndim == 1 else trsm
    right = with_axes(x, x.ndim) if b.ndim == 1 and a.ndim > 2 else x
    solve(a, right, lower=lower, unit_diagonal=unit_diagonal, conj_a=flag == CONJ_TRANS)
    return x  # type: ignore[return-value]
