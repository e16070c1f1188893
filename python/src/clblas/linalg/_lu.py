"""General square matrices, by LU factorisation with row exchanges."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from pyopencl.array import Array as PlainArray

from .._arguments import choose
from .._array import Array, asarray
from .._call import common_queue
from .._help import explained
from .._kernels import launch, real_size
from .._layout import view
from .._library import NO_TRANS
from .._relayout import copied, fill
from ._lapack import GETRF, GETRS, run
from ._problem import INTEGER, TRANSPOSITIONS, Problem, pair

_SINGULAR = "singular matrix: pivot {info} of {matrix} is 0"


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def _factorise(problem: Problem, lu: Array) -> tuple[Array, Array]:
    """Gives the pivots, which count from 1, and `info`."""
    pivots, info = problem.new(min(problem.m, problem.n), dtype=INTEGER, scratch=True), problem.info()
    run(GETRF, lu, pivots, info)
    return pivots, info


def _solve(problem: Problem, a: PlainArray, columns: PlainArray, wait: bool) -> None:
    lu = problem.to_write(a, scratch=True)
    pivots, info = _factorise(problem, lu)
    run(GETRS, lu, pivots, columns, trans=NO_TRANS)
    problem.report(info, wait, _SINGULAR, (columns, 2))


@explained()
def solve(a: PlainArray, b: PlainArray, *, wait: bool = True) -> Array:
    """numpy.linalg.solve: x with a x = b.

    a: A square matrix or a stack of them.
    b: An array of shape (n) or (..., n, k). The two stacks are broadcast.
    """
    problem = Problem("solve", True, a=a, b=b)
    wait = problem.switch("wait", wait)
    x, columns = problem.right_side(b)
    _solve(problem, a, columns, wait)
    return x


@explained()
def inv(a: PlainArray, *, wait: bool = True) -> Array:
    """numpy.linalg.inv: the inverse.

    a: A square matrix or a stack of them.
    """
    problem = Problem("inv", True, a=a)
    wait = problem.switch("wait", wait)
    inverse = problem.identity(problem.n, problem.n)
    _solve(problem, a, inverse, wait)
    return inverse


def _determinants(problem: Problem, a: PlainArray, logarithms: Array | None) -> Array:
    result, n = problem.new(), problem.n
    if not n:
        fill(problem.queue, result, 1)
        if logarithms is not None:
            fill(problem.queue, logarithms, 0)
        return result
    lu = problem.to_write(a, scratch=True)
    pivots, _ = _factorise(problem, lu)
    corners = view(lu, problem.stack, lu.strides[:-2])
    marks = tuple(stride // INTEGER.itemsize for stride in pivots.strides[:-1])
    step = np.int64(sum(lu.strides[-2:]) // real_size(lu.dtype))
    launch(problem.queue, "determinants", corners, result, marks, np.int64(n), step, pivots, logarithms)
    return result


@explained()
def det(a: PlainArray) -> Array:
    """numpy.linalg.det: the determinant. It overflows or underflows only if the result does.

    a: A square matrix or a stack of them.
    """
    return _determinants(Problem("det", True, a=a), a, None)


@explained()
def slogdet(a: PlainArray) -> SlogdetResult:
    """numpy.linalg.slogdet: the determinant's sign and the logarithm of its magnitude. They are 0 and -inf if it is 0.

    a: A square matrix or a stack of them.
    """
    problem = Problem("slogdet", True, a=a)
    logarithms = problem.new(dtype=problem.real_dtype)
    return SlogdetResult(_determinants(problem, a, logarithms), logarithms)


@explained()
def lu_factor(
    a: PlainArray, overwrite_a: bool = False, check_finite: bool = False, *, wait: bool = True
) -> tuple[Array, Array]:
    """scipy.linalg.lu_factor: (lu, piv) for lu_solve. Row i was exchanged with row piv[i], counting from 0.

    a: A matrix or a stack of them.
    wait: Whether to wait for the device, and raise LinAlgError for a singular matrix. If not, the call only
        enqueues, and such a matrix gets its factors, with a zero on the diagonal.
    """
    problem = Problem("lu_factor", False, a=a)
    wait = problem.switch("wait", wait)
    problem.check_finite(check_finite)
    lu = problem.to_write(a, problem.switch("overwrite_a", overwrite_a))
    pivots, info = _factorise(problem, lu)
    problem.report(info, wait, _SINGULAR)
    return lu, pivots - np.int32(1) if pivots.size else pivots


@explained()
def lu_solve(
    lu_and_piv: tuple[PlainArray, PlainArray],
    b: PlainArray,
    trans: Literal[0, 1, 2, "N", "T", "C"] = 0,
    overwrite_b: bool = False,
    check_finite: bool = False,
) -> Array:
    """scipy.linalg.lu_solve: x with a x = b.

    lu_and_piv: What lu_factor gave for a.
    b: An array of shape (n) or (..., n, k). The two stacks are broadcast.
    trans: 0 or "N" to solve with a, 1 or "T" with its transpose, or 2 or "C" with its adjoint.
    """
    lu, piv = pair("lu_solve", "lu_and_piv", lu_and_piv)
    problem = Problem("lu_solve", True, lu=lu, b=b)
    flag = choose("lu_solve", "trans", trans, TRANSPOSITIONS)
    common_queue("lu_solve", {"piv": piv, "lu": lu, "b": b}, "b")
    if piv.dtype.kind not in "iu":
        raise TypeError(f"lu_solve: piv must hold integers, not {piv.dtype}")
    if piv.shape != lu.shape[:-1]:
        raise ValueError(f"lu_solve: piv must have the shape {lu.shape[:-1]}, not {piv.shape}")
    problem.check_finite(check_finite)
    x, columns = problem.right_side(b, overwrite_b)
    if x.size:
        pivots = asarray(copied(problem.queue, piv, INTEGER))
        pivots += np.int32(1)
        run(GETRS, problem.converted(lu), pivots, columns, trans=flag)
    return x
