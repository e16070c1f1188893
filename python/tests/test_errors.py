"""A bad call says what is wrong in the caller's terms, and changes nothing."""

import pickle
import re

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest

import clblas

BAD_CALLS = [
    ("matmul(wide, wide)", ValueError, "matmul: a (3, 4) and b (3, 4) do not multiply: 4 columns against 3 rows"),
    ("matmul(one, x)", ValueError, "must each have an axis"),
    ("matmul(stack, stack[:2])", ValueError, "the stacks of a (3, 4, 4) and b (2, 4, 4) do not broadcast"),
    ("matmul(a, a, out=wide)", ValueError, "matmul: out must have the shape (4, 4), not (3, 4)"),
    ("matmul(a, doubles, out=b)", TypeError, "out is float32, but the product of float32 and float64 is float64"),
    ("matmul(a, np.eye(4))", TypeError, "matmul: b must be a pyopencl array, not numpy.ndarray"),
    ("matmul(integers.view('S4'), x)", TypeError, "matmul: a is |S4, but must hold integers or be one of float16"),
    ("matmul(pairs, pairs, dtype=np.float32)", TypeError, "complex64 and complex64 cannot have the dtype float32"),
    ("matmul(a, foreign)", ValueError, "matmul: b is in another context"),
    ("dot(x, wide)", ValueError, "dot: a (4,) and b (3, 4) do not multiply"),
    ("norm(a, 3)", ValueError, "norm: matrices have no norm of order 3"),
    ("norm(x, 'fro')", ValueError, "norm: vectors have no norm of order 'fro'"),
    ("norm(stack, 1)", ValueError, "norm: axis must be one or two different axes of the shape (3, 4, 4)"),
    ("sum(a, x, axis=(0, 1))", ValueError, "sum: out must have the shape (), not (4,)"),
    ("sum(a, 0)", TypeError, "sum: out must be a pyopencl array"),
    ("axpy(wide, a)", ValueError, "axpy: the shapes must be the same, but are x (3, 4), y (4, 4)"),
    ("linalg.inv(wide)", np.linalg.LinAlgError, "inv: a must have a shape (..., n, n), not (3, 4)"),
    ("linalg.svd(x)", np.linalg.LinAlgError, "svd: a must have a shape (..., m, n), not (4,)"),
    ("linalg.solve(a, wide)", ValueError, "solve: the shapes are (4, 4) and (3, 4), but b must be (4) or (..., 4, k)"),
    ("linalg.solve(stack, stack[:2])", ValueError, "in a stack that fits"),
    ("linalg.cholesky(np.eye(4))", TypeError, "cholesky: a must be a pyopencl array, not numpy.ndarray"),
    ("linalg.cho_factor(a, 'L', True)", TypeError, "cho_factor: lower must be True or False"),
    ("linalg.cho_solve(a, x)", TypeError, "c_and_lower must be the pair that cho_factor gives"),
    ("linalg.lu_solve((a, x), b, overwrite_b=True)", TypeError, "lu_solve: piv must hold integers, not float32"),
    ("linalg.lu_solve((a, integers[1:]), b)", ValueError, "lu_solve: piv must have the shape (4,), not (3,)"),
    ("linalg.qr(a, 'full')", ValueError, "qr: mode must be one of 'reduced', 'complete', 'r', 'raw', not 'full'"),
    ("linalg.eigh(a, True)", ValueError, "eigh: UPLO must be one of 'L', 'U'"),
    ("linalg.pinv(a, [1, 2])", ValueError, "pinv: rcond of shape (2,) does not broadcast to the stack ()"),
    ("linalg.lstsq(a, x, '0')", TypeError, "lstsq: rcond must be a real number on the host"),
    ("norm(a, axis=2)", ValueError, "norm: axis must name different axes of the shape (4, 4), not 2"),
    ("solve_triangular(wide, x, overwrite_b=True)", ValueError, "a must have a shape (..., n, n), not (3, 4)"),
    ("solve_triangular(a, x, 3)", ValueError, "trans must be one of 0, 1, 2, 'N', 'T', 'C', not 3"),
    ("gemm(a, wide, b)", ValueError, "must be a (m, k), b (k, n), c (m, n), but are a (4, 4), b (3, 4), c (4, 4)"),
    ("gemm(a, x, b)", ValueError, "but are a (4, 4), b (4,), c (4, 4)"),
    ("gemm(a, doubles, b)", TypeError, "gemm: b is float64, but must be float32 when a is float32"),
    ("gemm(a, a, b, alpha=1j)", TypeError, "gemm: alpha must be a real number on the host, not complex"),
    ("gemm(a, a, b, beta=one)", TypeError, "gemm: beta must be a real number on the host, not Array"),
    ("gemm(a[:2], a[:, :2], b[::2, ::2], beta='1')", TypeError, "not str"),
    ("gemm_batched(stack, a, b)", ValueError, "the stack of a, (3,), does not broadcast to the output's, ()"),
    ("gemm_batched(a, b, stack, [1, 2])", ValueError, "alpha of shape (2,) does not broadcast to the stack (3,)"),
    ("axpy_batched(x, a, 1j)", TypeError, "alpha must be numbers on the host that convert to float32"),
    ("trsm(a, wide)", ValueError, "trsm: a must have the shape (3, 3), not (4, 4)"),
    ("trsm(a, b, side='L')", ValueError, "trsm: side must be one of 'left', 'right', not 'L'"),
    ("axpby(halves, halves)", TypeError, "axpby: x is float16, but must be one of float32, float64, complex64"),
    ("scal(halves, 1e39)", ValueError, "scal: alpha = 1e+39 does not fit float32"),
    ("axpy(a[0], x, 1e-44)", ValueError, "axpy: alpha = 1e-44 does not fit float32"),
    ("scal(doubles[0], 10**400)", ValueError, "scal: alpha is too large for float64"),
    ("scal(pairs, 1e-50j)", ValueError, "scal: alpha = 1e-50j does not fit complex64"),
    ("rot(x, a[0], 1, 1e-50)", ValueError, "rot: s = 1e-50 does not fit float32"),
    ("gemm_batched(a, b, stack, 1, [1, 1e39, 1])", ValueError, "beta = 1e+39 does not fit float32"),
    ("axpy_batched(x, a, [1, [2, 3]])", TypeError, "alpha must be numbers on the host"),
    ("axpy_batched(x, a, [one] * 4)", TypeError, "alpha must be numbers on the host"),
    ("axpy(a[0], x, one)", TypeError, "not Array; its .get() brings it there"),
    ("axpy(a[0], x, np.ones(2))", TypeError, "axpy: alpha must be a real number on the host, not ndarray"),
    ("gbmv(wide, x, a[0], 1.0, 1)", TypeError, "gbmv: kl must be an integer, not 1.0"),
    ("norm(a, axis='0')", TypeError, "norm: an axis must be an integer, not '0'"),
    ("norm(a, axis=[0, 0])", ValueError, "axis must name different axes"),
    ("asarray(np.eye(4))", TypeError, "asarray: array must be a pyopencl array, not numpy.ndarray"),
    ("omatcopy(a, respaced(b, 8, 4))", ValueError, "omatcopy: b is written, so its elements cannot overlap"),
    ("matmul(a, b, out=respaced(b, 4, 4))", ValueError, "c is written, so its elements cannot overlap"),
    ("gemm_batched(a, b, respaced(stack, 32, 16, 4))", ValueError, "c is written, so its elements cannot overlap"),
    ("axpy_batched(x, respaced(b, 8, 4))", ValueError, "y is written, so its elements cannot overlap"),
    ("spr(x, a[0])", ValueError, "spr: ap must have the shape (10,), not (4,)"),
    ("gbmv(wide, x, a[0], 1, 2)", ValueError, "gbmv: ab must have the shape (4, 4), not (3, 4)"),
    ("gbmv(wide, x, a[0], -1, 3)", ValueError, "kl and ku cannot be negative"),
    ("kron(a, a, b)", ValueError, "kron: c must have the shape (16, 16), not (4, 4)"),
    ("iamax(x[:0])", ValueError, "iamax: x is empty"),
    ("iamax(x, one)", TypeError, "iamax: out is float32, but must be uint32"),
    ("scal(integers, 2)", TypeError, "scal: x is int32"),
    ("swap(x[1:], x[:-1])", ValueError, "swap: x and y overlap"),
    ("copy(a[0], respaced(x, 0))", ValueError, "copy: y is written, so its elements cannot overlap"),
    ("copy(a[0], respaced(x, 5))", ValueError, "is misaligned or leaves its buffer"),
    ("copy(a[0], respaced(x, 400))", clblas.Error, "but the buffer has 28"),
    ("scal(x.with_queue(None), 2)", ValueError, "scal: no array has a queue"),
]


def respaced(x, *strides):
    return cl_array.Array(x.queue, x.shape, x.dtype, data=x.base_data, strides=strides)


@pytest.mark.parametrize(("call", "error", "message"), BAD_CALLS, ids=[row[0] for row in BAD_CALLS])
def test_bad_call(device, call, error, message):
    shapes = {"one": (), "x": (4,), "a": (4, 4), "b": (4, 4), "wide": (3, 4), "stack": (3, 4, 4)}
    placed = {name: device.new(shape) for name, shape in shapes.items()}
    placed["halves"], placed["doubles"] = device.new((4,), np.float16), device.new((4, 4), np.float64)
    placed["pairs"] = device.new((4,), np.complex64)
    placed["integers"] = device.place(np.arange(4, dtype=np.int32))
    names = {name: operand.array for name, operand in placed.items()} | {"np": np, "respaced": respaced}
    if "foreign" in call:
        other_context = cl.Context([device.queue.device])
        names["foreign"] = cl_array.empty(cl.CommandQueue(other_context), 4, np.float32)

    with pytest.raises(error, match=re.escape(message)):
        eval(call, vars(clblas) | names)
    for operand in placed.values():
        operand.assert_unchanged()


def test_an_error_has_the_status_and_survives_pickling(device):
    with pytest.raises(clblas.Error) as caught:
        clblas.scal(respaced(device.new((4,)).array, 400), 2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.status == -1008
    assert str(error).endswith("(clblasInsufficientMemVecX)")
