"""Solutions of least norm for any shape and rank, by the singular value decomposition."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pyopencl.array import Array as PlainArray

from .._arguments import Real, number, switch
from .._array import Array, asarray
from .._help import explained
from .._layout import broadcast, broadcast_to, with_axes
from .._library import PRECISIONS, THIN_VECTORS
from .._operands import new
from .._reduction import Norm, reduce
from ._lapack import GELSD, run
from ._problem import INTEGER, Problem
from ._spectra import NOT_CONVERGED, SVDResult, decompose


def _noise(problem: Problem) -> float:
    """Singular values below this share of the largest may be rounding errors. NumPy's 1e-15 is about 5 of those."""
    return max(problem.m, problem.n, 5) * float(np.finfo(problem.dtype).eps)


def _inverse_factors(problem: Problem, parts: SVDResult, shares: Any) -> tuple[Array, Array, Array]:
    """The two factors of the pseudo-inverse, and which singular values count."""
    u, s, vh = parts
    is_kept = s > s[..., :1] * shares
    kept = is_kept.astype(s.dtype)
    # Where a value is dropped this divides 0 by about 1. A NaN stays, and so does a value whose reciprocal overflows.
    scaled = vh * kept[..., None] / (s + (1 - kept))[..., None]
    return scaled.conj().mT, u.conj().mT, is_kept


@explained()
def pinv(
    a: PlainArray,
    rcond: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = None,
    wait: bool = True,
) -> Array:
    """numpy.linalg.pinv: the pseudo-inverse.

    a: A matrix of shape (m, n) or a stack of them.
    rcond: Singular values up to this share of the largest count as 0. It is a number on the host, or numbers that
        broadcast to the stack. By default it is max(m, n, 5) times the precision.
    rtol: Another name for rcond.
    """
    hermitian = switch("pinv", "hermitian", hermitian)
    problem = Problem("pinv", hermitian, a=a)
    wait = problem.switch("wait", wait)
    if rcond is not None and rtol is not None:
        raise ValueError("pinv: rcond and rtol cannot both be given")
    given = np.asarray(next((it for it in (rcond, rtol) if it is not None), _noise(problem)))
    if given.dtype.kind not in "iuf":
        raise TypeError(f"pinv: rcond must be real numbers on the host, not {given.dtype}")
    if broadcast(given.shape, problem.stack) != problem.stack:
        raise ValueError(f"pinv: rcond of shape {given.shape} does not broadcast to the stack {problem.stack}")
    if not a.size:
        return problem.new(problem.n, problem.m)
    given = given.astype(problem.real_dtype)
    shares = asarray(given[..., None], problem.queue) if given.shape else given[()]
    left, right, _ = _inverse_factors(problem, decompose(problem, a, THIN_VECTORS, hermitian, wait), shares)
    return left @ right


def _solve_one(problem: Problem, a: PlainArray, b: PlainArray, share: float, wait: bool) -> tuple[Array, Array, Array]:
    m, n, count = problem.m, problem.n, b.shape[-1]
    sides = problem.zeros(max(m, n), count or 1, scratch=True)
    sides[:m, :count] = asarray(b)
    s, rank, info = problem.new(min(m, n), dtype=problem.real_dtype), problem.new(dtype=INTEGER), problem.info()
    run(GELSD, problem.to_write(a, scratch=True), sides, s, rank, info, real=share)
    problem.report(info, wait, NOT_CONVERGED, (sides, 2), (s, 1))
    return problem.to_write(sides[:n, :count]), rank, s


def _solve_stack(
    problem: Problem, a: PlainArray, b: PlainArray, share: float, wait: bool
) -> tuple[Array, Array, Array]:
    parts = decompose(problem, a, THIN_VECTORS, False, wait)
    left, right, is_kept = _inverse_factors(problem, parts, problem.real_dtype.type(share))
    return left @ (right @ b), is_kept.sum(-1).astype(INTEGER), parts.S


@explained()
def lstsq(
    a: PlainArray, b: PlainArray, rcond: Real | None = None, *, wait: bool = True
) -> tuple[Array, Array, Array, Array]:
    """numpy.linalg.lstsq: (x, residuals, rank, s), where x is the shortest of those that make |b - a x| least.

    The residuals are the squares of that norm for each column, and s holds the singular values. As in NumPy, the
    residuals are empty unless m > n and the rank is n. For a stack, or without a wait, m > n is enough.

    a: A matrix of shape (m, n) or a stack of them.
    b: An array of shape (m) or (..., m, k). The two stacks are broadcast.
    rcond: Singular values up to this share of the largest count as 0. By default it is max(m, n, 5) times the
        precision, and if it is negative, the precision.
    """
    problem = Problem("lstsq", False, a=a, b=b)
    wait, shape = problem.switch("wait", wait), problem.solution_shape(b)
    share = _noise(problem) if rcond is None else number("lstsq", "rcond", rcond, PRECISIONS["D"], False)
    share = float(np.finfo(problem.dtype).eps) if share < 0 else share
    columns = problem.converted(with_axes(b, 1) if b.ndim == 1 else b)
    is_single = a.ndim == columns.ndim == 2
    x, rank, s = (_solve_one if is_single and a.size else _solve_stack)(problem, a, columns, share, wait)

    stack = x.shape[:-2]
    if problem.m > problem.n and not (is_single and wait and int(rank) < problem.n):
        misfit = problem.to_write(broadcast_to(columns, stack + columns.shape[-2:]), scratch=True)
        misfit -= asarray(a, problem.queue) @ x
        residuals = new(problem.queue, x, stack + x.shape[-1:], problem.real_dtype)
        reduce(problem.queue, misfit, [len(stack)], Norm.EUCLIDEAN, residuals)
        residuals *= residuals
    else:
        residuals = new(problem.queue, x, (*stack, 0), problem.real_dtype)
    return x.reshape(shape), residuals, rank, s
