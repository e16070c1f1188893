"""matmul, dot, norm and solve_triangular against their namesakes."""

import itertools

import numpy as np
import pytest
import scipy.linalg
from device import LAYOUTS, TYPES, assert_close, wide

import clblas

PRODUCTS = [
    ((4,), (4,)),
    ((5, 4), (4,)),
    ((4,), (4, 3)),
    ((5, 4), (4, 3)),
    ((1, 4), (4, 1)),
    ((5, 1), (1, 3)),
    ((2, 5, 4), (4,)),
    ((4,), (2, 4, 3)),
    ((2, 5, 4), (4, 3)),
    ((5, 4), (2, 4, 3)),
    ((2, 5, 4), (2, 4, 3)),
    ((2, 1, 5, 4), (3, 4, 2)),
    ((2, 3, 5, 4), (2, 3, 4, 2)),
    ((0,), (0,)),
    ((5, 0), (0,)),
    ((5, 0), (0, 3)),
    ((0, 4), (4, 3)),
    ((2, 5, 0), (2, 0, 3)),
    ((0, 5, 4), (4, 3)),
]
SCALINGS = [((), ()), ((), (4,)), ((5, 4), ()), ((), (2, 5, 4))]


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize(
    ("name", "shapes"), [*itertools.product(["matmul", "dot"], PRODUCTS), *(("dot", s) for s in SCALINGS)], ids=str
)
def test_product(device, name, shapes, dtype):
    for left, right, result in zip(LAYOUTS, np.roll(list(LAYOUTS), 1), reversed(LAYOUTS), strict=True):
        a, b = device.new(shapes[0], dtype, left), device.new(shapes[1], dtype, right)
        expected = getattr(np, name)(wide(a.values), b.values)
        new = getattr(clblas, name)(a.array, b.array)
        assert new.dtype == dtype
        assert_close(new.get(), expected)
        out = device.place(np.full(np.shape(expected), np.nan, dtype), result)
        assert getattr(clblas, name)(a.array, b.array, out=out.array) is out.array
        assert_close(out.read(), expected)
        a.assert_unchanged()
        b.assert_unchanged()


@pytest.mark.parametrize(("left", "right"), list(itertools.combinations(TYPES.values(), 2)))
def test_types_are_promoted(device, left, right):
    a, b = device.new((5, 4), left), device.new((4, 3), right)
    product = clblas.matmul(a.array, b.array).get()
    assert product.dtype == (a.values @ b.values).dtype
    assert_close(product, wide(a.values) @ b.values)


def test_a_product_of_many_tiles(device):
    a, b = (device.place(device.random.integers(-3, 4, shape).astype(np.float32)) for shape in ((301, 257), (190, 257)))
    np.testing.assert_array_equal(clblas.matmul(a.array, b.array.T).get(), a.values @ b.values.T)


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize("shape", [(5,), (5, 3)])
def test_solve_triangular(device, dtype, shape):
    choices = itertools.product([0, 1, 2, "N", "T", "C"], [False, True], [False, True], LAYOUTS)
    for trans, lower, unit_diagonal, layout in choices:
        a, b = (
            device.place(device.numbers((5, 5), dtype) / 4 + np.eye(5, dtype=dtype), layout),
            device.new(shape, dtype),
        )
        x = clblas.solve_triangular(a.array, b.array, trans, lower, unit_diagonal).get()
        assert x.dtype == scipy.linalg.solve_triangular(a.values, b.values).dtype
        assert_close(x, scipy.linalg.solve_triangular(wide(a.values), b.values, trans, lower, unit_diagonal))
        b.assert_unchanged()


def test_solve_triangular_in_place_and_on_stacks(device):
    a, b = device.place(device.numbers((2, 5, 5)) / 4 + np.eye(5, dtype=np.float32)), device.new((5, 3))
    expected = np.linalg.inv(np.triu(wide(a.values))) @ b.values
    assert_close(clblas.solve_triangular(a.array, b.array, overwrite_b=True).get(), expected)
    assert_close(clblas.solve_triangular(a.array, b.array[:, 1]).get(), expected[..., 1])
    assert clblas.solve_triangular(a.array[1], b.array, overwrite_b=True) is b.array
    assert_close(b.read(), expected[1])


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((), {}),
        ((0,), {}),
        ((0, 3), {"axis": 0}),
        ((7,), {"ord": 2}),
        ((7,), {"keepdims": True}),
        ((5, 4), {"ord": "fro"}),
        ((5, 4), {"axis": 0}),
        ((2, 3, 4), {}),
        ((2, 3, 4), {"axis": -1, "keepdims": True}),
        ((2, 3, 4), {"axis": (2, 0), "keepdims": True}),
    ],
    ids=str,
)
def test_norm(device, dtype, shape, options):
    for layout in LAYOUTS:
        x = device.new(shape, dtype, layout)
        result = clblas.norm(x.array, **options).get()
        assert result.dtype == x.values.real.dtype
        assert_close(result, np.linalg.norm(wide(x.values), **options))


def test_an_empty_system(device):
    assert clblas.solve_triangular(device.new((0, 0)).array, device.new((0, 3)).array).shape == (0, 3)


def test_the_1_norm(device):
    x = device.new((5, 4), layout="reversed")
    assert_close(clblas.norm(x.array, 1, axis=1).get(), np.linalg.norm(wide(x.values), 1, axis=1))
