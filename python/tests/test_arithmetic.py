"""The values and types that operators give, against NumPy's: mixed types, the ends of the range, and masks."""

import itertools

import numpy as np
import pyopencl as cl
import pytest

import clblas

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

COMPARISONS = [np.less, np.less_equal, np.equal, np.not_equal, np.greater_equal, np.greater]


def edges(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array([0, 1, 2, 3, limits.max - 1, limits.max, limits.min, limits.min // 2**60], dtype)
    limits = np.finfo(dtype)
    return np.array([0, -0.0, 1, 2, -3, 0.5, 49, limits.max, limits.tiny, np.inf, -np.inf, np.nan], dtype)


def both(device, values):
    return values, clblas.asarray(device.place(values, "reversed").array)


@pytest.mark.parametrize("dtype", [np.dtype(it) for it in ("f2", "f4", "f8", "i8", "u1")], ids=str)
def test_every_pair_of_edge_values(device, dtype):
    host, x = both(device, edges(dtype))
    exact = [np.add, np.subtract, np.multiply, np.maximum, np.minimum, *COMPARISONS]
    for ufunc in exact + [np.bitwise_and, np.bitwise_or, np.bitwise_xor] * (dtype.kind != "f"):
        np.testing.assert_array_equal(np.asarray(ufunc(x[:, None], x)), ufunc(host[:, None], host), strict=True)
    assert (-x).get()[:-1].tobytes() == (-host)[:-1].tobytes()
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        for ufunc in np.divide, np.power:
            np.testing.assert_allclose(ufunc(x[:, None], x), ufunc(host[:, None], host), 16 * limits.eps, limits.tiny)
    else:
        np.testing.assert_array_equal(np.asarray(x[:, None] ** x[:6]), host[:, None] ** host[:6], strict=True)
        np.testing.assert_array_equal(np.asarray(~x), ~host, strict=True)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_complex_numbers(device, dtype):
    limits = np.finfo(dtype)
    host, z = both(device, np.array([1, -2, 0.5, 3j, 1 + 2j, 1 - 1j, -3 + 0.25j], dtype))
    for ufunc in np.add, np.subtract, np.multiply, np.divide, np.power, *COMPARISONS:
        np.testing.assert_allclose(ufunc(z[:, None], z), ufunc(host[:, None], host), 64 * limits.eps)
    for scale in limits.max / 8, limits.tiny * 8:
        np.testing.assert_allclose(z * scale / (z[4] * scale), host / host[4], 8 * limits.eps)
    np.testing.assert_array_equal((0 * z[0]) ** z[:3:2], [0, 0])
    np.testing.assert_array_equal(-(z + np.inf), -(host + np.inf))


def operands():
    return {
        "x": np.float32([-1, 2, 3, 49]),
        "i": np.int64([0, 1, 2, 3]),
        "u": np.uint8([0, 1, 200, 255]),
        "b": np.array([True, False, True, False]),
        "m": np.float32([[1, 0, 0], [0, -2, 0]]),
    }


def run(device, statement):
    """The names after the statement, in NumPy and on the device."""
    ours = {name: clblas.asarray(it, device.queue) for name, it in operands().items()}
    for names in operands(), ours:
        exec(statement, {"np": np}, names)
        yield {name: np.asarray(it) for name, it in names.items()}


@pytest.mark.parametrize(
    "statement",
    [
        # A number or an array of another type.
        *("y = x - np.uint8(3)", "y = i < 2.5", "y = u < 300", "y = u > -1", "y = x + np.float64(0)", "y = i / 1"),
        *("x -= b", "x -= u", "y = u - u[::-1]", "y = b + b[::-1]", "y = ~b", "x *= i", "y = x == np.nan"),
        # What is written, and what is not.
        *("y = x[:2]; y **= 2", "y = +x; y += 1", "y = np.conjugate(x); y += 1", "y = m[:0, :1].squeeze()"),
        *("y = x[i - 3]", "y = x[::-1][i[::2]]", "x[i[:2] - 2] = x[:2].copy()"),
        # Masks.
        *("y = x * ~(x > 0)", "y = (~((x > 0) & (x < 9))).sum()", "y = (x > 0) * 1000", "y = ~(x > 0)[::2].copy()"),
        *("y = x > 0; y *= x < 9; y = ~y", "y = ~(m.T > 0).ravel()", "y = (x > 0) & b"),
        *("x[x > 2] = 0", "x[b] = x[1]", "m[m.T[0] > 0] = np.nan", "m.T[m.T == 0] = 5"),
        *("y = m.any(axis=0)", "y = np.all(m[:, :2] < 1, axis=1)", "y = np.any(m)", "y = m[:0].all()"),
    ],
)
def test_a_statement_does_what_it_does_in_numpy(device, statement):
    expected, got = run(device, statement)
    for name, value in expected.items():
        np.testing.assert_array_equal(got[name], value, strict=True)


def test_a_divisor_need_not_have_a_reciprocal(device):
    x = clblas.asarray(np.float32([2**-130, 2**-128]), device.queue)
    if device.queue.device.single_fp_config & cl.device_fp_config.DENORM:
        np.testing.assert_allclose(x / 2**-130, [1, 4], rtol=1e-6)
    np.testing.assert_allclose((x + 3e38) / 3e38, [1, 1], rtol=3e-7)


def test_masks_are_counted_as_in_pyopencl(device):
    x = clblas.asarray(np.float32([-1, 0, 5]), device.queue)
    assert np.asarray((x > 0) - (x < 0)).tolist() == [-1, 0, 1]
    count = x > -1
    count += x > 0
    assert np.asarray(count).tolist() == [0, 1, 2]
    assert cl.array.if_positive(x > 0, x, -x).get().tolist() == [1, 0, 5]


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        *itertools.product(["i += 0.5", "i /= 2", "x += 1j", "x & x", "x + 'a'", "-b", "m.any(0)"], [TypeError]),
        *itertools.product(["x[x > 0]", "x[b]", "x[True]", "x[x > 0] = x", "m[b] = 0"], [IndexError]),
        ("i ** -1", ValueError),
        ("u += 300", OverflowError),
    ],
)
def test_a_refusal_changes_nothing(device, statement, error):
    names = {name: clblas.asarray(it, device.queue) for name, it in operands().items()}
    with pytest.raises(error):
        exec(statement, {}, names)
    for name, value in operands().items():
        np.testing.assert_array_equal(names[name], value)


@pytest.mark.parametrize("statement", ["x -= 2", "x = x <= 2", "x = x * 2"])
def test_another_queue_waits_for_an_operator(device, statement):
    gate, other = cl.UserEvent(device.queue.context), cl.CommandQueue(device.queue.context)
    names, expected = {"x": clblas.asarray(operands()["x"], device.queue)}, operands()
    cl.enqueue_barrier(device.queue, wait_for=[gate])
    try:
        for it in names, expected:
            exec(statement, {}, it)
        is_held_back = any(event.command_execution_status > 0 for event in names["x"].events)
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert is_held_back
    np.testing.assert_array_equal(names["x"].get(other), expected["x"])
