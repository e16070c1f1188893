"""Flags, scalars and empty sums, in every routine that has them."""

import inspect
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from device import TYPES, wide
from test_routines import ROUTINES, options_of

import clblas


def parameters(name):
    return inspect.signature(getattr(clblas, name), eval_str=True).parameters


def values_for(device, name, dtype, options):
    shapes = ROUTINES[name][1]
    shapes = shapes(SimpleNamespace(**options)) if callable(shapes) else shapes
    return {key: device.numbers(shapes[key], dtype) for key in shapes if key in parameters(name)}


def outputs(device, name, values, options):
    placed = {key: device.place(value) for key, value in values.items()}
    getattr(clblas, name)(**{key: operand.array for key, operand in placed.items()}, **options)
    return {key: operand.read() for key, operand in placed.items()}


def formula(name, values, options):
    return ROUTINES[name][2](SimpleNamespace(**options, **{key: wide(value) for key, value in values.items()}))


FUNCTIONS = [name for name in clblas.__all__ if inspect.isfunction(getattr(clblas, name))]
SWITCHES = [(name, key) for name in FUNCTIONS for key, it in parameters(name).items() if it.annotation is bool]
SCALED = [name for name in ROUTINES if "alpha" in parameters(name)]


@pytest.mark.parametrize(("name", "flag"), SWITCHES)
def test_a_flag_is_true_or_false(device, name, flag):
    for letter in set("SC") & set(ROUTINES[name][0]) if name in ROUTINES else "S":
        if name in ROUTINES and name != "sum":
            options = next(options_of(name, TYPES[letter]))
            values = values_for(device, name, TYPES[letter], options)
        else:
            options, values = {}, {key: device.numbers((3, 3)) for key in "abx" if key in parameters(name)}
        placed = {key: device.place(value) for key, value in values.items()}
        for junk in "U", "False", "", None, 2, 1.0, [False], np.ones(2):
            with pytest.raises(TypeError, match=f"{name}: {flag} must be True or False"):
                getattr(clblas, name)(**{key: it.array for key, it in placed.items()}, **options | {flag: junk})
        for operand in placed.values():
            operand.assert_unchanged()
        for typed in 0, 1, np.False_, np.True_, np.int64(1):
            np.testing.assert_equal(
                *(outputs(device, name, values, options | {flag: it}) for it in (typed, bool(typed)))
            )


@pytest.mark.parametrize("name", SCALED)
def test_scalars_as_people_have_them(device, name):
    for letter in ROUTINES[name][0]:
        options = next(options_of(name, TYPES[letter]))
        values = values_for(device, name, TYPES[letter], options)
        expected = outputs(device, name, values, options)
        for wrap in np.array, lambda it: np.array(it)[()]:
            scalars = {key: wrap(options[key]) for key in ("alpha", "beta") if key in options}
            np.testing.assert_equal(outputs(device, name, values, options | scalars), expected)


def test_a_scalar_result_can_be_a_scalar(device):
    x, y = device.place(np.array([1, 2], np.float32)), device.place(np.zeros(2, np.float32))
    for alpha in clblas.dot(x.array, x.array).get(), Fraction(1, 2), np.True_, np.float32(1e-45):
        clblas.axpy(x.array, y.array, alpha)
    np.testing.assert_array_equal(y.read(), [6.5, 13])


@pytest.mark.parametrize("name", [name for name in SCALED if "H" in ROUTINES[name][0]])
@pytest.mark.parametrize(("alpha", "size"), [(2e-8, 3e4), (2e5, 1e-3), (1 + 0.99 * 2**-11, 1)])
def test_halves_take_their_scalars_unrounded(device, name, alpha, size):
    options = next(options_of(name, np.float16)) | {"alpha": alpha}
    options |= {"beta": 0} if "beta" in options else {}
    values = {key: abs(it) * np.float16(size) for key, it in values_for(device, name, np.float16, options).items()}
    (output,) = formula(name, values, options)
    if len(values) > 1 and name != "trmm":
        values[output][...] = 0
    exact = formula(name, values, options)[output]
    allowed = 0.501 * np.spacing(exact.astype(np.float16))
    assert (abs(outputs(device, name, values, options)[output] - exact) <= allowed).all()


@pytest.mark.parametrize("name", [name for name in SCALED if "H" in ROUTINES[name][0] and "beta" in parameters(name)])
def test_a_tiny_beta_is_not_flushed(device, name):
    options = next(options_of(name, np.float16)) | {"alpha": 0, "beta": 2.0**-26}
    values = {key: np.full_like(it, 2.0**15) for key, it in values_for(device, name, np.float16, options).items()}
    ((output, exact),) = formula(name, values, options).items()
    np.testing.assert_array_equal(outputs(device, name, values, options)[output], exact)


def test_the_mean_of_millions_of_halves(device):
    ones, c = device.place(np.ones(5_000_000, np.float16)), device.new((2, 1, 1), np.float16)
    row, column = ones.array[None, :], ones.array[:, None]
    clblas.gemm(row, column, c.array[0], alpha=2e-7)
    assert c.read()[0] == 1
    clblas.gemm_batched(row, column, c.array, alpha=[2e-7, 4e-7])
    assert c.read().ravel().tolist() == [1, 2]


EMPTY_SUMS = {
    "gemv": ({"a": (4, 0), "x": (0,), "y": (4,)}, {}),
    "gbmv": ({"ab": (4, 0), "x": (0,), "y": (4,)}, {"trans": "N"}),
    "gbmv T": ({"ab": (4, 4), "x": (0,), "y": (4,)}, {"trans": "T"}),
    "gbmv C": ({"ab": (4, 4), "x": (0,), "y": (4,)}, {"trans": "C"}),
    "gemv_batched": ({"a": (2, 4, 0), "x": (0,), "y": (2, 4)}, {}),
    "gemm": ({"a": (4, 0), "b": (0, 3), "c": (4, 3)}, {}),
    "gemmt": ({"a": (4, 0), "b": (0, 4), "c": (4, 4)}, {}),
    "gemm_batched": ({"a": (2, 4, 0), "b": (0, 3), "c": (2, 4, 3)}, {}),
    "gemm_batched listed": ({"a": (2, 4, 0), "b": (0, 3), "c": (2, 4, 3)}, {"beta": [2, 2]}),
    **{name: ({"a": (4, 0), "c": (4, 4)}, {}) for name in ("syrk", "herk")},
    **{name: ({"a": (4, 0), "b": (4, 0), "c": (4, 4)}, {}) for name in ("syr2k", "her2k")},
}


@pytest.mark.parametrize("case", EMPTY_SUMS)
@pytest.mark.parametrize("alpha", [1, np.inf, np.nan])
def test_an_empty_sum_leaves_beta_times_the_output(device, case, alpha):
    name, (shapes, chosen) = case.split()[0], EMPTY_SUMS[case]
    *inputs, output = shapes
    for letter in ROUTINES[name][0]:
        dtype = TYPES[letter]
        options = next(options_of(name, dtype)) | {"alpha": alpha, "beta": 2} | chosen
        old = device.numbers(shapes[output]).astype(dtype)
        values = {key: np.full(shapes[key], np.nan, dtype) for key in inputs} | {output: old}
        expected = old + np.triu(old) if "lower" in options else 2 * old
        np.testing.assert_array_equal(outputs(device, name, values, options)[output], expected)
