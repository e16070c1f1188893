"""Eigenvalues of Hermitian matrices, and singular values."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, overload

from pyopencl.array import Array as PlainArray

from .._arguments import choose, switch
from .._array import Array
from .._help import explained
from .._layout import diagonals, matrices_transposed
from .._library import ALL_VECTORS, LOWER, NO_VECTORS, THIN_VECTORS, UPPER
from .._relayout import fill, relayout
from ._lapack import GESVD, SYEVD, run
from ._problem import Problem

NOT_CONVERGED = "did not converge for {matrix}, which may contain infinities or NaN"
_TRIANGLES = {"L": LOWER, "U": UPPER, "l": LOWER, "u": UPPER}


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _eigenproblem(function: str, a: PlainArray, triangle: str, job: int, wait: bool) -> EighResult:
    problem = Problem(function, True, a=a)
    uplo, wait = choose(function, "UPLO", triangle, _TRIANGLES), problem.switch("wait", wait)
    vectors = problem.to_write(a, scratch=job == NO_VECTORS)
    values, info = problem.new(problem.n, dtype=problem.real_dtype), problem.info()
    run(SYEVD, vectors, values, info, job=job, uplo=uplo)
    problem.report(info, wait, NOT_CONVERGED, (values, 1), *[(vectors, 2)] * (job != NO_VECTORS))
    return EighResult(values, vectors)


@explained()
def eigh(a: PlainArray, UPLO: Literal["L", "U"] = "L", *, wait: bool = True) -> EighResult:
    """numpy.linalg.eigh: the eigenvalues in ascending order, and a matrix whose columns are their eigenvectors.

    a: A Hermitian matrix or a stack of them.
    UPLO: "L" to read only its lower triangle, or "U" for the upper.
    """
    return _eigenproblem("eigh", a, UPLO, ALL_VECTORS, wait)


@explained()
def eigvalsh(a: PlainArray, UPLO: Literal["L", "U"] = "L", *, wait: bool = True) -> Array:
    """numpy.linalg.eigvalsh: the eigenvalues in ascending order.

    a: A Hermitian matrix or a stack of them.
    UPLO: "L" to read only its lower triangle, or "U" for the upper.
    """
    return _eigenproblem("eigvalsh", a, UPLO, NO_VECTORS, wait).eigenvalues


def decompose(problem: Problem, a: PlainArray, job: int, hermitian: bool, wait: bool) -> SVDResult:
    """With NO_VECTORS, U and Vh mean nothing."""
    m, n, k = problem.m, problem.n, min(problem.m, problem.n)
    if hermitian:
        work = problem.new(m, n, scratch=True)
        relayout(problem.queue, matrices_transposed(a), work, conjugate=True)
        relayout(problem.queue, a, work, triangle="lower")
        if work.dtype.kind == "c":
            fill(problem.queue, diagonals(work.view(problem.real_dtype)[..., 1::2]), 0)
    else:
        work = problem.to_write(a, scratch=True)
    shapes = {NO_VECTORS: ((1, 1), (1, 1)), THIN_VECTORS: ((m, k), (k, n)), ALL_VECTORS: ((m, m), (n, n))}[job]
    u, vh = (problem.new(*it, scratch=job == NO_VECTORS) if k else problem.identity(*it) for it in shapes)
    s, info = problem.new(k, dtype=problem.real_dtype), problem.info()
    run(GESVD, work, s, u, vh, info, job=job)
    problem.report(info, wait, NOT_CONVERGED, (s, 1), *[(u, 2), (vh, 2)] * (job != NO_VECTORS))
    return SVDResult(u, s, vh)


@overload
def svd(
    a: PlainArray,
    full_matrices: bool = ...,
    compute_uv: Literal[True] = ...,
    hermitian: bool = ...,
    *,
    wait: bool = ...,
) -> SVDResult: ...
@overload
def svd(
    a: PlainArray, full_matrices: bool = ..., compute_uv: bool = ..., hermitian: bool = ..., *, wait: bool = ...
) -> Any: ...
@explained()
def svd(
    a: PlainArray, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False, *, wait: bool = True
) -> Any:
    """numpy.linalg.svd: (U, S, Vh) with a = U diag(S) Vh, where the singular values S are in descending order.

    a: A matrix of shape (m, n) or a stack of them.
    full_matrices: Whether U and Vh are square. If not, they hold only min(m, n) vectors.
    compute_uv: Whether to give U and Vh. If not, the result is S alone.
    """
    hermitian = switch("svd", "hermitian", hermitian)
    problem = Problem("svd", hermitian, a=a)
    job = ALL_VECTORS if problem.switch("full_matrices", full_matrices) else THIN_VECTORS
    job = job if problem.switch("compute_uv", compute_uv) else NO_VECTORS
    result = decompose(problem, a, job, hermitian, problem.switch("wait", wait))
    return result.S if job == NO_VECTORS else result


@explained()
def svdvals(x: PlainArray, *, wait: bool = True) -> Array:
    """numpy.linalg.svdvals: the singular values in descending order.

    x: A matrix or a stack of them.
    """
    problem = Problem("svdvals", False, x=x)
    return decompose(problem, x, NO_VECTORS, False, problem.switch("wait", wait)).S
