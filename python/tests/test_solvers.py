"""clblas.linalg against NumPy and SciPy, on seeded shapes, stacks, layouts and types."""

import itertools

import numpy as np
import pyopencl as cl
import pytest
import scipy.linalg
from device import LAYOUTS, wide

import clblas
from clblas import linalg

STACKS = [(), (), (), (1,), (3,), (2, 3), (0,)]
# With orders on both sides of those at which the solvers change their method.
ORDERS = [0, 1, 2, 3, 5, 8, 17, 33, 40]
every_type = pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


class Case:
    """One draw. Its operands are checked to be unchanged at the end."""

    def __init__(self, device, dtype):
        self.device, self.dtype, self.placed = device, np.dtype(dtype), []
        self.real_dtype = np.finfo(dtype).dtype
        self.stack, self.m, self.n = self.pick(STACKS), self.pick(ORDERS), self.pick(ORDERS)

    def pick(self, choices):
        return choices[self.device.random.integers(len(choices))]

    def numbers(self, *shape):
        return self.device.numbers(shape, self.dtype)

    def matrix(self, m, n, rank=None):
        """With singular values between 1 and 2, and zeros beyond the rank."""
        u, s, vh = np.linalg.svd(wide(self.numbers(*self.stack, m, n)), full_matrices=False)
        s = self.device.random.uniform(1, 2, s.shape) * (np.arange(min(m, n)) < (m if rank is None else rank))
        return ((u * s[..., None, :]) @ vh).astype(self.dtype)

    def definite(self):
        a = wide(self.matrix(self.n, self.n))
        return ((a @ adjoint(a) + adjoint(a @ adjoint(a))) / 2).astype(self.dtype)

    def right_side(self, rows):
        stack = self.pick([self.stack, (), (2, *self.stack), (2, *[1] * len(self.stack))])
        return self.numbers(*self.pick([(rows,), (*stack, rows, self.pick([0, 1, 4, 4]))]))

    def put(self, values, only=None):
        """With NaN in the triangle that must not be read."""
        if only:
            mask = np.tri(values.shape[-1], dtype=bool)
            values = np.where(mask if only == "lower" else mask.T, values, np.nan).astype(values.dtype)
        self.placed.append(self.device.place(values, self.pick(list(LAYOUTS))))
        return self.placed[-1].array

    def agrees(self, got, expected, dtype=None):
        """Gives the result, on the host and in double precision."""
        if isinstance(got, clblas.Array):
            assert got.dtype == (dtype or self.dtype)
            got = got.get()
        assert got.shape == np.shape(expected)
        allowed = 16 * max(self.m, self.n, 4) * np.finfo(self.dtype).eps * max(1, np.abs(expected).max(initial=0))
        np.testing.assert_allclose(got, expected, rtol=0, atol=allowed, equal_nan=False)
        return wide(got)

    def orthonormal(self, q, shape):
        assert (q.shape, q.dtype) == (shape, self.dtype)
        q = wide(q.get())
        self.agrees(adjoint(q) @ q, np.broadcast_to(np.eye(shape[-1]), (*shape[:-2], shape[-1], shape[-1])))
        return q


def cases(device, dtype, count=30):
    for _ in range(count):
        case = Case(device, dtype)
        yield case
        for placed in case.placed:
            placed.assert_unchanged()


@every_type
def test_solve_and_inv(device, dtype):
    for case in cases(device, dtype):
        a, b, wait = case.matrix(case.n, case.n), case.right_side(case.n), case.pick([False, True])
        case.agrees(linalg.solve(case.put(a), case.put(b), wait=wait), np.linalg.solve(wide(a), b))
        case.agrees(linalg.inv(case.put(a), wait=wait), np.linalg.inv(wide(a)))


@every_type
def test_determinants(device, dtype):
    for case in cases(device, dtype):
        a = case.matrix(case.n, case.n)
        got, expected = linalg.slogdet(case.put(a)), np.linalg.slogdet(wide(a))
        case.agrees(got.sign, expected.sign)
        case.agrees(got.logabsdet, expected.logabsdet, case.real_dtype)
        case.agrees(linalg.det(case.put(a)), np.linalg.det(wide(a)))


@every_type
def test_a_determinant_leaves_the_range_only_at_the_end(device, dtype):
    large = np.finfo(dtype).max ** 0.75
    diagonals = [[large, large, -1 / large, 1 / large], [large, large, 1, -1], [large, large, 0, 1], [1, 1, 1, 1]]
    a = device.place(np.array([np.diag(it) for it in diagonals], dtype)).array
    np.testing.assert_allclose(linalg.det(a), [-1, -np.inf, 0, 1], rtol=1e-6)
    sign, logarithm = linalg.slogdet(a)
    np.testing.assert_array_equal(sign, [-1, -1, 0, 1])
    np.testing.assert_allclose(logarithm[1:], [2 * np.log(large), -np.inf, 0], rtol=1e-6)


@every_type
def test_lu_factors_are_scipys(device, dtype):
    for case in cases(device, dtype):
        a = case.matrix(case.m, case.n)
        lu, piv = (it.get() for it in linalg.lu_factor(case.put(a)))
        assert (lu.shape, piv.shape, piv.dtype) == (a.shape, (*case.stack, min(case.m, case.n)), np.int32)
        for i in np.ndindex(case.stack) if a.size else ():
            expected, exchanges = scipy.linalg.lu_factor(wide(a[i]))
            np.testing.assert_array_equal(piv[i], exchanges)
            case.agrees(lu[i], expected)


@every_type
def test_lu_solve(device, dtype):
    for case in cases(device, dtype):
        a, b, trans = case.matrix(case.n, case.n), case.right_side(case.n), case.pick([0, 1, 2])
        lu, piv = linalg.lu_factor(case.put(a))
        expected = np.linalg.solve(wide([a, a.swapaxes(-1, -2), adjoint(a)][trans]), b)
        for factors in (lu, piv), (case.put(lu.get()), case.put(piv.get().astype(np.int64))):
            case.agrees(linalg.lu_solve(factors, case.put(b), trans), expected)


@every_type
def test_cholesky(device, dtype):
    for case in cases(device, dtype):
        a, b, lower = case.definite(), case.right_side(case.n), case.pick([False, True])
        triangle = case.put(a, only="lower" if lower else "upper")
        case.agrees(linalg.cholesky(triangle, upper=not lower), np.linalg.cholesky(wide(a), upper=not lower))
        c, flag = linalg.cho_factor(triangle, lower)
        assert flag is lower
        for factor in c, case.put(c.get()):
            case.agrees(linalg.cho_solve((factor, lower), case.put(b)), np.linalg.solve(wide(a), b))


@every_type
def test_triangular_stacks(device, dtype):
    for case in cases(device, dtype):
        lower, trans = case.pick([False, True]), case.pick([0, 1, 2])
        a, b = np.linalg.cholesky(case.definite(), upper=not lower), case.right_side(case.n)
        x = linalg.solve_triangular(case.put(a, only="lower" if lower else "upper"), case.put(b), trans, lower)
        case.agrees(x, np.linalg.solve(wide([a, a.swapaxes(-1, -2), adjoint(a)][trans]), b))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["cho", "lu"])
def test_factors_and_solutions_may_overwrite(device, name, layout):
    case = Case(device, np.complex64)
    case.stack, case.n = (2,), 5
    a, b = device.place(case.definite(), layout), device.new((2, 5, 3), np.complex64, layout)
    factors = getattr(linalg, f"{name}_factor")(a.array, overwrite_a=True)
    x = getattr(linalg, f"{name}_solve")(factors, b.array, overwrite_b=True)
    np.testing.assert_array_equal(a.read(), factors[0])
    case.agrees(b.read(), case.agrees(x, np.linalg.solve(wide(a.values), b.values)))


@every_type
def test_qr(device, dtype):
    for case in cases(device, dtype):
        a, mode = case.matrix(case.m, case.n), case.pick(["reduced", "reduced", "complete", "r", "raw"])
        got, expected = linalg.qr(case.put(a), mode), np.linalg.qr(wide(a), mode)
        # The reflectors are LAPACK's, so even the signs agree.
        for ours, theirs in [(got, expected)] if mode == "r" else zip(got, expected, strict=True):
            case.agrees(ours, theirs)


@every_type
def test_eigh(device, dtype):
    for case in cases(device, dtype):
        a, uplo = case.definite() - 2 * np.eye(case.n, dtype=dtype), case.pick("LU")
        triangle, expected = case.put(a, only="lower" if uplo == "L" else "upper"), np.linalg.eigvalsh(wide(a))
        case.agrees(linalg.eigvalsh(triangle, uplo), expected, case.real_dtype)
        got = linalg.eigh(triangle, uplo, wait=case.pick([False, True]))
        w, v = case.agrees(got.eigenvalues, expected, case.real_dtype), case.orthonormal(got.eigenvectors, a.shape)
        case.agrees((v * w[..., None, :]) @ adjoint(v), a)


@every_type
def test_svd(device, dtype):
    for case in cases(device, dtype):
        hermitian, full = case.pick([False, False, True]), case.pick([False, True])
        a = -case.definite() if hermitian else case.matrix(case.m, case.n, case.pick([None, 2]))
        placed, expected = case.put(a, only="lower" if hermitian else None), np.linalg.svd(wide(a), full)
        got = linalg.svd(placed, full, hermitian=hermitian, wait=case.pick([False, True]))
        s, k = case.agrees(got.S, expected.S, case.real_dtype), min(a.shape[-2:])
        u, vh = case.orthonormal(got.U, expected.U.shape), case.orthonormal(got.Vh.mT, expected.Vh.mT.shape).mT
        case.agrees((u[..., :k] * s[..., None, :]) @ vh[..., :k, :], a)
        case.agrees(linalg.svd(placed, compute_uv=False, hermitian=hermitian), s, case.real_dtype)
        case.agrees(linalg.svdvals(case.put(a)), s, case.real_dtype)


@every_type
def test_pinv(device, dtype):
    for case in cases(device, dtype):
        a = case.matrix(case.m, case.n, case.pick([None, 0, 2]))
        case.agrees(linalg.pinv(case.put(a)), np.linalg.pinv(wide(a), 1e-3))
        shares = device.random.uniform(0.4, 1, case.stack)
        case.agrees(linalg.pinv(case.put(a), rtol=shares), np.linalg.pinv(wide(a), shares))


@every_type
def test_lstsq(device, dtype):
    for case in cases(device, dtype):
        rank, rcond = case.pick([None, None, 0, 2]), case.pick([None, 0.75])
        a, b = case.matrix(case.m, case.n, rank), case.right_side(case.m)
        x, residuals, ranks, s = linalg.lstsq(case.put(a), case.put(b), rcond)
        columns = b[:, None] if b.ndim == 1 else b
        solution = np.linalg.pinv(wide(a), rcond or 1e-3) @ columns
        case.agrees(x, solution[..., 0] if b.ndim == 1 else solution)
        values = case.agrees(s, np.linalg.svdvals(wide(a)), case.real_dtype)
        case.agrees(ranks, (values > (rcond or 1e-3) * values[..., :1]).sum(-1), np.int32)
        if solution.ndim == 2:
            case.agrees(residuals, np.linalg.lstsq(wide(a), b, rcond or 1e-3)[1], case.real_dtype)
        else:
            squares = np.linalg.norm(columns - a @ solution, axis=-2) ** 2
            case.agrees(residuals, squares if case.m > case.n else squares[..., :0], case.real_dtype)


@pytest.mark.parametrize("order", ["nuc", 2, -2])
def test_norms_from_singular_values(device, order):
    x = device.new((4, 2, 3), layout="spaced")
    for options in {"axis": (2, 0)}, {"axis": (0, 1), "keepdims": True}:
        np.testing.assert_allclose(
            linalg.norm(x.array, order, **options), np.linalg.norm(x.values, order, **options), 1e-5
        )


@pytest.mark.parametrize(
    ("left", "right", "common"),
    [("f2", "f2", "f4"), ("i4", "i4", "f8"), ("i1", "f4", "f4"), ("f4", "i8", "f8"), ("f8", "c8", "c16")],
)
def test_types_are_promoted(device, left, right, common):
    a, b = device.place(np.array([[4, 1], [2, 3]], left)), device.place(np.array([6, 8], right))
    x = linalg.solve(a.array, b.array)
    assert x.dtype == common
    np.testing.assert_allclose(x, [1, 2], rtol=1e-6)


SINGULAR, INDEFINITE, NOT_FINITE = [[1, 2], [2, 4]], [[1, 2], [2, 1]], [[np.nan, 0], [0, 1]]
FAILURES = {
    "solve": (SINGULAR, r"singular matrix: pivot 2 of a\[1, 0\] is 0"),
    "inv": (SINGULAR, "singular matrix"),
    "cholesky": (INDEFINITE, r"a\[1, 0\] is not positive definite, as its leading block of order 2"),
    "cho_factor": (INDEFINITE, "not positive definite"),
    **dict.fromkeys(["eigh", "eigvalsh", "svd", "svdvals", "pinv", "lstsq"], (NOT_FINITE, "did not converge")),
}


@pytest.mark.parametrize(("name", "dtype"), list(itertools.product(FAILURES, [np.float32, np.complex64])))
def test_a_failure_raises_or_else_gives_nan(device, name, dtype):
    bad, message = FAILURES[name]
    a, b = device.place(np.array([[np.eye(2)], [bad], [np.eye(2)]], dtype)), device.new((2,), dtype)

    def results(matrices, **options):
        got = getattr(linalg, name)(matrices, *[b.array] * (name in ("solve", "lstsq")), **options)
        got = got if isinstance(got, tuple) else [got]
        return [it.get() for it in got if isinstance(it, clblas.Array) and it.dtype.kind != "i"]

    with pytest.raises(np.linalg.LinAlgError, match=f"{name}: .*{message}"):
        results(a.array)
    with pytest.raises(np.linalg.LinAlgError):
        results(a.array[1, 0])
    assert all(np.isnan(it).all() for it in results(a.array[1, 0], wait=False))
    for spoilt, whole in zip(results(a.array, wait=False), results(a.array[::2]), strict=True):
        assert np.isnan(spoilt[1]).all()
        np.testing.assert_array_equal(spoilt[::2], whole)
    a.assert_unchanged()


@pytest.mark.parametrize("name", ["solve", "solve_triangular", "lstsq"])
@pytest.mark.parametrize("stack", [(), (2,)])
def test_the_operands_may_have_any_queues(device, name, stack):
    rows = 4 if name == "lstsq" else 3
    a, b = device.place(np.broadcast_to(2 * np.eye(rows, 3, dtype=np.float32), (*stack, rows, 3))), device.new((rows,))
    context = device.queue.context
    unordered = cl.CommandQueue(context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    for first, second in itertools.permutations([None, device.queue, unordered], 2):
        got = getattr(linalg, name)(a.array.with_queue(first), b.array.with_queue(second))
        x = got[0] if name == "lstsq" else got
        np.testing.assert_allclose(x, np.broadcast_to(b.values[:3] / 2, x.shape), rtol=1e-6)


def test_a_singular_matrix_has_lu_factors_on_request(device):
    a = device.place(np.array(SINGULAR, np.float32))
    with pytest.raises(linalg.LinAlgError, match="pivot 2 of a is 0"):
        linalg.lu_factor(a.array)
    lu, piv = linalg.lu_factor(a.array, wait=False)
    assert (lu.get().tolist(), piv.get().tolist()) == ([[2, 4], [0.5, 0]], [1, 1])
