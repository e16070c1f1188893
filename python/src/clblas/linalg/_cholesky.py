"""Positive definite matrices."""

from __future__ import annotations

from pyopencl.array import Array as PlainArray

from .._array import Array
from .._help import explained
from .._library import LOWER, UPPER
from ._lapack import POTRF, POTRS, run
from ._problem import Problem, pair


def _factorise(problem: Problem, c: Array, lower: bool, wait: bool) -> Array:
    info = problem.info()
    run(POTRF, c, info, uplo=LOWER if lower else UPPER)
    problem.report(info, wait, "{matrix} is not positive definite, as its leading block of order {info} shows", (c, 2))
    return c


@explained()
def cholesky(a: PlainArray, *, upper: bool = False, wait: bool = True) -> Array:
    """numpy.linalg.cholesky: the lower triangle l with a = l l^H.

    a: A Hermitian positive definite matrix or a stack of them. Only the result's triangle of it is read.
    upper: Whether to give the upper triangle u with a = u^H u.
    """
    problem = Problem("cholesky", True, a=a)
    upper, wait = problem.switch("upper", upper), problem.switch("wait", wait)
    return _factorise(problem, problem.triangle(a, "upper" if upper else "lower"), not upper, wait)


@explained()
def cho_factor(
    a: PlainArray, lower: bool = False, overwrite_a: bool = False, check_finite: bool = False, *, wait: bool = True
) -> tuple[Array, bool]:
    """scipy.linalg.cho_factor: (c, lower) for cho_solve. One triangle of c is the Cholesky factor, and the other a's.

    a: A Hermitian positive definite matrix or a stack of them.
    """
    problem = Problem("cho_factor", True, a=a)
    lower, wait = problem.switch("lower", lower), problem.switch("wait", wait)
    problem.check_finite(check_finite)
    return _factorise(problem, problem.to_write(a, problem.switch("overwrite_a", overwrite_a)), lower, wait), lower


@explained()
def cho_solve(
    c_and_lower: tuple[PlainArray, bool], b: PlainArray, overwrite_b: bool = False, check_finite: bool = False
) -> Array:
    """scipy.linalg.cho_solve: x with a x = b.

    c_and_lower: What cho_factor gave for a. A result of cholesky goes with True.
    b: An array of shape (n) or (..., n, k). The two stacks are broadcast.
    """
    c, lower = pair("cho_solve", "c_and_lower", c_and_lower)
    problem = Problem("cho_solve", True, c=c, b=b)
    lower = problem.switch("lower", lower)
    problem.check_finite(check_finite)
    x, columns = problem.right_side(b, overwrite_b)
    run(POTRS, problem.converted(c), columns, uplo=LOWER if lower else UPPER)
    return x
