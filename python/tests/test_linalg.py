"""matmul, dot, norm and solve_triangular against their namesakes."""

import itertools

import numpy as np
import pytest
import scipy.linalg
from device import LAYOUTS, TYPES, assert_close, wide
from pyopencl.array import Array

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


@pytest.mark.parametrize("dtype", TYPES.values())
def test_a_stack_may_be_solved_in_place_by_its_own_matrices(device, dtype):
    values = np.multiply.outer([2, 4, 6], np.eye(3)).astype(dtype)
    for matrices in 0, 2, slice(None, None, -1):
        stack = device.place(values)
        x = clblas.solve_triangular(stack.array[matrices], stack.array, overwrite_b=True)
        # Halves are solved in single precision, and so not in place.
        assert_close(x.get() if dtype is np.float16 else stack.read(), np.linalg.inv(wide(values[matrices])) @ values)


def test_a_broadcast_right_side_is_not_overwritten(device):
    a, b = device.place(np.multiply.outer([2, 4], np.eye(3)).astype(np.float32)), device.new((3, 3))
    twice = Array(
        device.queue,
        (2, 3, 3),
        np.float32,
        data=b.array.base_data,
        offset=b.array.offset,
        strides=(0, *b.array.strides),
    )
    assert_close(
        clblas.solve_triangular(a.array, twice, overwrite_b=True).get(), np.stack([b.values / 2, b.values / 4])
    )
    b.assert_unchanged()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_solutions_have_the_order_of_a(device, layout):
    a = device.place(device.numbers((2, 5, 5)) / 4 + np.eye(5, dtype=np.float32))
    b = device.new((5, 3), layout=layout)
    x = clblas.solve_triangular(a.array.transpose((0, 2, 1)), b.array)
    assert x.transpose((0, 2, 1)).flags.c_contiguous
    assert clblas.solve_triangular(a.array, b.array).flags.c_contiguous
    assert_close(x.get(), np.linalg.inv(np.triu(wide(a.values).transpose(0, 2, 1))) @ b.values)


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_singular_matrix_is_refused(device, dtype, layout):
    values = np.tile(np.eye(4, dtype=dtype), (3, 1, 1))
    values[1, 2, 2] = -0.0
    a, b = device.place(values, layout), device.new((4, 2), dtype)
    for matrices, right, place in (a.array, b.array, "1, 2, 2"), (a.array[1], b.array[:, 0], "2, 2"):
        with pytest.raises(scipy.linalg.LinAlgError, match=rf"singular matrix: a\[{place}\] is 0"):
            clblas.solve_triangular(matrices, right, overwrite_b=True, check_finite=False)
    b.assert_unchanged()
    assert_close(clblas.solve_triangular(a.array[1], b.array, unit_diagonal=True).get(), b.values)
    assert not np.isfinite(clblas.solve_triangular(a.array[1], b.array, wait=False).get()).all()


@pytest.mark.parametrize("dtype", TYPES.values())
def test_check_finite(device, dtype):
    large = np.finfo(dtype).max / 2
    clean = {"a": np.eye(4, dtype=dtype), "b": np.full((4, 3), large, dtype)}
    x = clblas.solve_triangular(*(device.place(it).array for it in clean.values()), 0, False, False, False, True)
    np.testing.assert_array_equal(x.get(), clean["b"])
    for name, bad in itertools.product("ab", [np.inf, np.nan]):
        values = {key: it.copy() for key, it in clean.items()}
        values[name][1, 2] = bad
        with pytest.raises(ValueError, match=f"{name} must not contain infinities or NaN"):
            clblas.solve_triangular(*(device.place(it, "spaced").array for it in values.values()), check_finite=True)


@pytest.mark.parametrize("axis", [[0, 1], np.array([0, 1]), range(2), (np.int8(0), np.array(1))], ids=repr)
def test_axes_in_any_sequence(device, axis):
    x = device.new((2, 3, 4))
    assert_close(clblas.norm(x.array, axis=axis).get(), np.linalg.norm(wide(x.values), axis=(0, 1)))
