"""Products of float16 that give float32."""

import itertools

import numpy as np
import pytest
from device import LAYOUTS, wide
from test_linalg import PRODUCTS

import clblas


def large_halves(device, shape, layout="rows"):
    """Their products overflow a half, and the sums of those are exact in a float."""
    return device.place(device.random.integers(300, 900, shape).astype(np.float16), layout)


@pytest.mark.parametrize("shapes", PRODUCTS, ids=str)
def test_matmul_gives_floats_on_request(device, shapes):
    for left, right, result in zip(LAYOUTS, np.roll(list(LAYOUTS), 1), reversed(LAYOUTS), strict=True):
        a, b = large_halves(device, shapes[0], left), large_halves(device, shapes[1], right)
        expected = np.array(wide(a.values) @ b.values, np.float32)
        np.testing.assert_array_equal(clblas.matmul(a.array, b.array, dtype=np.float32).get(), expected, strict=True)
        out = device.place(np.full_like(expected, np.nan), result)
        clblas.matmul(a.array, b.array, out.array)
        np.testing.assert_array_equal(out.read(), expected)


def test_the_factors_are_not_converted(device, copies):
    a = large_halves(device, (3, 4, 4)).array
    for left, right in (a, a), (a[0], a[1].T), (a[0], a[1, 0]):
        clblas.matmul(left, right, dtype=np.float32)
    assert not copies


def test_gemm_adds_to_floats(device):
    for layout, alpha in itertools.product(LAYOUTS, [0.5, np.array([0.5, 2])]):
        a, b = large_halves(device, (2, 5, 4)), large_halves(device, (4, 3), "columns")
        c = device.place(np.full((2, 5, 3), 0.5, np.float32), layout)
        clblas.gemm_batched(a.array, b.array, c.array, alpha, beta=2)
        clblas.gemm(a.array[0], b.array, c.array[0], -0.5, beta=1)
        expected = np.reshape(alpha, (-1, 1, 1)) * (wide(a.values) @ b.values) + 1
        expected[0] = 1
        np.testing.assert_array_equal(c.read(), expected)
