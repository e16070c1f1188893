"""Sums and norms along axes, and how many commands a stack takes."""

import itertools

import numpy as np
import pytest
from device import LAYOUTS, TYPES, assert_close, wide

import clblas
from clblas import _call, _kernels, _relayout

AXES = [None, 0, 1, -1, (0, 2), (2, 1), ()]


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize("shape", [(2, 3, 4), (3, 301, 2), (2, 2, 301), (2, 301, 19), (2, 0, 3)])
def test_sum(device, shape, dtype):
    for axis, layout in itertools.product(AXES, LAYOUTS):
        # Sums of these are exact, until one is rounded to a half.
        x, keepdims = device.place(np.round(100 * device.numbers(shape, dtype)), layout), layout == "spaced"
        expected = wide(x.values).sum(axis, keepdims=keepdims)
        got = clblas.asarray(x.array).sum(axis, keepdims=keepdims)
        np.testing.assert_array_equal(got.get(), expected.astype(dtype), strict=True)
        out = device.new(expected.shape, dtype, layout)
        assert clblas.sum(x.array, out.array, axis=axis, keepdims=keepdims) is out.array
        np.testing.assert_array_equal(out.read(), expected.astype(dtype))


@pytest.mark.parametrize(("dtype", "value"), [("?", 1), ("i1", -100), ("u4", 2**32 - 1), ("i8", 2**53 + 1)])
def test_sums_of_integers_are_exact(device, dtype, value):
    x = device.place(np.full((300, 9), value, dtype))
    for axis in None, 0:
        np.testing.assert_array_equal(clblas.sum(x.array, axis=axis).get(), x.values.sum(axis), strict=True)


def test_long_sums_keep_their_digits(device):
    for dtype, value in (np.float32, 0.1), (np.float16, 0.01):
        x = device.place(np.full((2, 1_000_000), value, dtype))
        tolerance = max(1e-5, np.finfo(dtype).eps)
        np.testing.assert_allclose(clblas.sum(x.array, axis=1), wide(x.values).sum(1), tolerance)
        np.testing.assert_allclose(clblas.norm(x.array, axis=1), np.linalg.norm(wide(x.values), axis=1), tolerance)


@pytest.mark.parametrize("dtype", TYPES.values())
def test_norms_of_every_order(device, dtype):
    vectors = itertools.product([None, 2, 1, np.inf, -np.inf], [0, 1, -1])
    matrices = itertools.product(["fro", 1, -1, np.inf, -np.inf], [(0, 1), (2, 0)])
    for (order, axis), layout in zip([*vectors, *matrices], itertools.cycle(LAYOUTS)):
        x = device.new((3, 260, 11), dtype, layout)
        got = clblas.norm(x.array, order, axis, keepdims=layout == "rows").get()
        assert got.dtype == np.finfo(dtype).dtype
        assert_close(got, np.linalg.norm(wide(x.values), order, axis, keepdims=layout == "rows"))


@pytest.mark.parametrize("order", [0, 3, -1, 0.5])
def test_other_powers(device, order):
    x = device.place(np.float32([[1, -2, 3], [4, 0, 0.5]]))
    with np.errstate(divide="ignore"):
        assert_close(clblas.norm(x.array, order, 1).get(), np.linalg.norm(x.values, order, 1))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64])
def test_a_norm_leaves_the_range_only_if_it_must(device, dtype):
    limits = np.finfo(dtype)
    scales = np.ldexp(1.0, np.arange(limits.minexp - limits.nmant, limits.maxexp - 3))
    x = device.place(np.outer(scales, [3, 4j if dtype is np.complex64 else 4]).astype(dtype))
    np.testing.assert_allclose(clblas.norm(x.array, axis=1), 5 * scales, rtol=2 * limits.eps)
    columns = device.place(x.values, "columns")
    np.testing.assert_allclose(clblas.norm(columns.array, axis=1), 5 * scales, rtol=2 * limits.eps)
    odd = device.place(np.array([[np.inf, 1], [1, np.nan], [np.nan, np.inf], [0, 0]], dtype))
    for order in 2, 1, np.inf:
        np.testing.assert_array_equal(clblas.norm(odd.array, order, 1), [np.inf, np.nan, np.nan, 0])


@pytest.mark.parametrize(
    ("call", "most"),
    [
        ("solve_triangular(a, a)", 3),
        ("solve_triangular(a, a[0, 0], 'T')", 3),
        ("norm(a, axis=-1)", 1),
        ("norm(a, axis=0)", 2),
        ("sum(a, axis=(1, 2))", 1),
        ("linalg.solve(a, a)", 4),
        ("linalg.slogdet(a)", 3),
    ],
)
def test_a_stack_takes_a_few_commands(device, monkeypatch, call, most):
    commands = []
    for module in _call, _kernels, _relayout:
        monkeypatch.setattr(module, "record", lambda *it, record=module.record: commands.append(record(*it)))
    a = clblas.asarray(device.numbers((5000, 8, 8)) + 4 * np.eye(8, dtype=np.float32), device.queue)
    eval(call, vars(clblas) | {"a": a})
    assert 0 < len(commands) <= most
