"""Every BLAS routine, in every precision, with every flag and every layout, against a formula in NumPy."""

import inspect
import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from device import LAYOUTS, TYPES, assert_close, wide
from scipy.linalg import blas

import clblas
from clblas._arguments import Real

M, N, K, KL, KU = 5, 4, 3, 2, 1
PACKED = N * (N + 1) // 2
FLAGS = {"side": ("left", "right"), "trans": "NTC"}


def conj(a, wanted):
    return a.conj() if wanted else a


def turned(a, o):
    return {"N": conj(a, getattr(o, "conj_a", False)), "T": a.T, "C": a.conj().T}[getattr(o, "trans", "N")]


def in_triangle(n, lower):
    return np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T


def unband(ab, rows, above):
    a = np.zeros((rows, ab.shape[1]), ab.dtype)
    for i, j in np.ndindex(a.shape):
        if 0 <= above + i - j < len(ab):
            a[i, j] = ab[above + i - j, j]
    return a


def stored(o):
    """The triangle that any storage holds, with zeros in the other."""
    if hasattr(o, "ab"):
        return unband(o.ab, N, 0 if o.lower else len(o.ab) - 1)
    if hasattr(o, "ap"):
        a = np.zeros((N, N), o.ap.dtype)
        a.T[in_triangle(N, not o.lower)] = o.ap
        return a
    return o.a * in_triangle(len(o.a), o.lower)


def symmetric(o):
    a = stored(o)
    return a + a.T - np.diag(a.diagonal())


def hermitian(o):
    a = stored(o)
    return a + a.conj().T - np.diag(a.diagonal().real)


def triangular(o):
    a = stored(o)
    if o.unit_diagonal:
        np.fill_diagonal(a, 1)
    return turned(a, o)


def sided(o, a):
    return o.alpha * (a @ o.b if o.side == "left" else o.b @ a)


def triangle_of(o, new, old, real_diagonal=False):
    if real_diagonal:
        np.fill_diagonal(new, new.diagonal().real)
    return np.where(in_triangle(len(old), o.lower), new, old)


def updated(o, change, real_diagonal=False):
    if hasattr(o, "a"):
        return {"a": triangle_of(o, o.a + change, o.a, real_diagonal)}
    return {"ap": triangle_of(o, stored(o) + change, change, real_diagonal).T[in_triangle(N, not o.lower)]}


def plus_adjoint(a):
    return a + a.conj().T


def magnitudes(x):
    return abs(x.real) + abs(x.imag)


def signed(x):
    return magnitudes(x) if np.iscomplexobj(x) else x


def stacked(scalars, rank):
    return np.reshape(scalars, np.shape(scalars) + (1,) * rank)


X, XY = {"x": (N,)}, {"x": (N,), "y": (N,)}
DENSE, BAND, PACK = {"a": (N, N)}, {"ab": (3, N)}, {"ap": (PACKED,)}
STORAGES = {
    "sy": DENSE,
    "he": DENSE,
    "tr": DENSE,
    "sb": BAND,
    "hb": BAND,
    "tb": BAND,
    "sp": PACK,
    "hp": PACK,
    "tp": PACK,
}
OUTER = {"x": (M,), "y": (N,), "a": (M, N)}
RANK_K, RANK_2K = {"a": (N, K), "c": (N, N)}, {"a": (N, K), "b": (N, K), "c": (N, N)}


def square_on_its_side(o):
    return {"a": (M, M) if o.side == "left" else (N, N), "b": (M, N), "c": (M, N)}


def band_product(o):
    return {"ab": (KL + KU + 1, N), "x": (N if o.trans == "N" else M,), "y": (M if o.trans == "N" else N,)}


# The precisions, the shapes, and the new value of each output.
ROUTINES = {
    "swap": ("HSDCZ", XY, lambda o: {"x": o.y, "y": o.x}),
    "scal": ("HSDCZ", X, lambda o: {"x": o.alpha * o.x}),
    "copy": ("HSDCZ", XY, lambda o: {"y": o.x}),
    "axpy": ("HSDCZ", XY, lambda o: {"y": o.alpha * o.x + o.y}),
    "axpby": ("SDCZ", XY, lambda o: {"y": o.alpha * o.x + o.beta * o.y}),
    "had": ("HSDCZ", XY | {"z": (N,)}, lambda o: {"z": o.alpha * o.x * o.y + o.beta * o.z}),
    "rot": ("SDCZ", XY, lambda o: {"x": o.c * o.x + o.s * o.y, "y": o.c * o.y - o.s * o.x}),
    "dotu": ("HSDCZ", XY | {"out": ()}, lambda o: {"out": o.x @ o.y}),
    "dotc": ("HSDCZ", XY | {"out": ()}, lambda o: {"out": np.vdot(o.x, o.y)}),
    "sum": ("HSDCZ", X | {"out": ()}, lambda o: {"out": o.x.sum()}),
    "nrm2": ("HSDCZ", X | {"out": ()}, lambda o: {"out": np.linalg.norm(o.x)}),
    "asum": ("HSDCZ", X | {"out": ()}, lambda o: {"out": magnitudes(o.x).sum()}),
    "gemv": (
        "HSDCZ",
        {"a": (M, N), "x": (N,), "y": (M,)},
        lambda o: {"y": o.alpha * turned(o.a, o) @ o.x + o.beta * o.y},
    ),
    "gbmv": ("HSDCZ", band_product, lambda o: {"y": o.alpha * turned(unband(o.ab, M, KU), o) @ o.x + o.beta * o.y}),
    "ger": ("HSD", OUTER, lambda o: {"a": o.a + o.alpha * np.outer(o.x, o.y)}),
    "geru": ("HSDCZ", OUTER, lambda o: {"a": o.a + o.alpha * np.outer(o.x, o.y)}),
    "gerc": ("HSDCZ", OUTER, lambda o: {"a": o.a + o.alpha * np.outer(o.x, o.y.conj())}),
    "gemm": (
        "HSDCZ",
        {"a": (M, K), "b": (K, N), "c": (M, N)},
        lambda o: {"c": o.alpha * conj(o.a, o.conj_a) @ conj(o.b, o.conj_b) + o.beta * o.c},
    ),
    "gemmt": (
        "SDCZ",
        {"a": (N, K), "b": (K, N), "c": (N, N)},
        lambda o: {"c": triangle_of(o, o.alpha * conj(o.a, o.conj_a) @ conj(o.b, o.conj_b) + o.beta * o.c, o.c)},
    ),
    "symm": ("HSDCZ", square_on_its_side, lambda o: {"c": sided(o, symmetric(o)) + o.beta * o.c}),
    "hemm": ("HSDCZ", square_on_its_side, lambda o: {"c": sided(o, hermitian(o)) + o.beta * o.c}),
    "trmm": ("HSDCZ", square_on_its_side, lambda o: {"b": sided(o, triangular(o))}),
    "trsm": ("SDCZ", square_on_its_side, lambda o: {"b": sided(o, np.linalg.inv(triangular(o)))}),
    "syrk": ("HSDCZ", RANK_K, lambda o: {"c": triangle_of(o, o.alpha * o.a @ o.a.T + o.beta * o.c, o.c)}),
    "herk": (
        "HSDCZ",
        RANK_K,
        lambda o: {"c": triangle_of(o, o.alpha * conj(o.a @ o.a.conj().T, o.conj_a) + o.beta * o.c, o.c, True)},
    ),
    "syr2k": (
        "HSDCZ",
        RANK_2K,
        lambda o: {"c": triangle_of(o, o.alpha * (o.a @ o.b.T + o.b @ o.a.T) + o.beta * o.c, o.c)},
    ),
    "her2k": (
        "HSDCZ",
        RANK_2K,
        lambda o: {
            "c": triangle_of(o, plus_adjoint(o.alpha * conj(o.a @ o.b.conj().T, o.conj_ab)) + o.beta * o.c, o.c, True)
        },
    ),
    "omatcopy": ("HSDCZ", {"a": (M, N), "b": (M, N)}, lambda o: {"b": o.alpha * turned(o.a, o)}),
    "kron": ("SDCZ", {"a": (2, 3), "b": (M, N), "c": (2 * M, 3 * N)}, lambda o: {"c": o.alpha * np.kron(o.a, o.b)}),
    "gemm_batched": (
        "HSDCZ",
        {"a": (2, M, K), "b": (K, N), "c": (2, M, N)},
        lambda o: {"c": o.alpha * conj(o.a, o.conj_a) @ conj(o.b, o.conj_b) + o.beta * o.c},
    ),
    "gemv_batched": (
        "SDCZ",
        {"a": (2, 1, M, N), "x": (3, N), "y": (2, 3, M)},
        lambda o: {"y": o.alpha * (conj(o.a, o.conj_a) @ o.x[..., None])[..., 0] + o.beta * o.y},
    ),
    "trsm_batched": (
        "SDCZ",
        lambda o: square_on_its_side(o) | {"b": (2, M, N)},
        lambda o: {"b": sided(o, np.linalg.inv(triangular(o)))},
    ),
    "axpy_batched": ("HSDCZ", {"x": (3, N), "y": (2, 3, N)}, lambda o: {"y": o.alpha * o.x + o.y}),
}
for kind, a in STORAGES.items():
    rank = kind + "r"
    if kind[0] == "t":
        ROUTINES[kind + "mv"] = "HSDCZ", a | X, lambda o: {"x": triangular(o) @ o.x}
        ROUTINES[kind + "sv"] = "SDCZ", a | X, lambda o: {"x": np.linalg.solve(triangular(o), o.x)}
        continue
    precisions = "HSDCZ" if kind[0] == "h" else "HSD"
    ROUTINES[kind + "mv"] = precisions, a | XY, lambda o: {"y": o.alpha * hermitian(o) @ o.x + o.beta * o.y}
    if a is not BAND:
        ROUTINES[rank] = precisions, a | X, lambda o: updated(o, o.alpha * np.outer(o.x, o.x.conj()), True)
        ROUTINES[rank + "2"] = (
            precisions,
            a | XY,
            lambda o: updated(o, plus_adjoint(o.alpha * np.outer(o.x, o.y.conj())), True),
        )

EXTREMES = {
    "iamax": lambda x: magnitudes(x).argmax(),
    "iamin": lambda x: magnitudes(x).argmin(),
    "imax": lambda x: signed(x).argmax(),
    "imin": lambda x: signed(x).argmin(),
}


def test_every_public_name_is_tested():
    elsewhere = {"Array", "Error", "asarray", "matmul", "dot", "norm", "solve_triangular", "rotg", "rotm", "rotmg"}
    elsewhere |= {"linalg", "release_resources"}
    assert set(clblas.__all__) == {*ROUTINES, *EXTREMES, *elsewhere}


def options_of(name, dtype):
    """Each choice of the routine's flags, with its numbers."""
    parameters = inspect.signature(getattr(clblas, name), eval_str=True).parameters
    numbers = {"alpha": 0.5 - 0.25j, "beta": -0.75 + 0.5j, "c": 0.6, "s": 0.8, "kl": KL, "ku": KU}
    given = {
        key: value.real if parameters[key].annotation is Real or np.dtype(dtype).kind == "f" else value
        for key, value in numbers.items()
        if key in parameters and (key != "c" or name == "rot")
    }
    flags = [key for key, it in parameters.items() if it.kind is it.KEYWORD_ONLY and name != "sum"]
    for choice in itertools.product(*(FLAGS.get(flag, (False, True)) for flag in flags)):
        yield given | dict(zip(flags, choice, strict=True))


@pytest.mark.parametrize(("name", "letter"), [(name, letter) for name in ROUTINES for letter in ROUTINES[name][0]])
def test_routine(device, name, letter):
    _, shapes_of, formula = ROUTINES[name]
    function, dtype = getattr(clblas, name), TYPES[letter]
    for options in options_of(name, dtype):
        shapes = shapes_of(SimpleNamespace(**options)) if callable(shapes_of) else shapes_of
        values = {
            key: device.numbers(shapes[key], dtype) for key in shapes if key in inspect.signature(function).parameters
        }
        if name in ("nrm2", "asum"):
            values["out"] = values["out"].real.copy()
        if name[2:4] in ("sv", "sm"):
            # No diagonal element is near zero.
            triangle = next(iter(values))
            values[triangle] = values[triangle] / 4 + 1
        expected = formula(SimpleNamespace(**options, **{key: wide(value) for key, value in values.items()}))

        # One complex precision takes every mixture of layouts, and the others each layout once.
        mixtures = itertools.product(LAYOUTS, repeat=len(values))
        if letter != "C" and ROUTINES[name][0] + letter != "HSDS":
            mixtures = (np.roll(list(LAYOUTS), turn) for turn in range(len(LAYOUTS)))
        inputs = {(key, it): device.place(values[key], it) for key in values if key not in expected for it in LAYOUTS}
        for layouts in mixtures:
            chosen = zip(values, layouts, strict=False)
            placed = {key: inputs.get((key, it)) or device.place(values[key], it) for key, it in chosen}
            result = function(**{key: operand.array for key, operand in placed.items()}, **options)
            assert result is (placed[next(iter(expected))].array if len(expected) == 1 else None)
            for key in expected:
                assert_close(placed[key].read(), expected[key])
        for operand in inputs.values():
            operand.assert_unchanged()


@pytest.mark.parametrize("dtype", TYPES.values())
@pytest.mark.parametrize("name", EXTREMES)
def test_extremes_count_from_zero_and_take_the_first(device, name, dtype):
    values = np.tile(device.numbers((9,), dtype), 2)
    for layout in LAYOUTS:
        x, out = device.place(values, layout), device.place(np.uint32(99))
        getattr(clblas, name)(x.array, out.array)
        assert out.read() == getattr(clblas, name)(x.array).get() == EXTREMES[name](wide(values))


@pytest.mark.parametrize("letter", "SDCZ")
def test_rotg_zeroes_the_second_number(device, letter):
    a, b, s = (device.new((), TYPES[letter]) for _ in range(3))
    c = device.place(a.values.real)
    clblas.rotg(a.array, b.array, c.array, s.array)
    rotation = np.array([[c.read(), s.read()], [-s.read().conj(), c.read()]])
    assert_close(rotation @ [a.values, b.values], [a.read(), 0])
    assert_close(rotation @ rotation.conj().T, np.eye(2))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_modified_rotation_is_scipys(device, dtype, layout):
    numbers = 2, 3, 0.5, 0.25
    param = device.place(np.zeros(5, dtype), layout)
    clblas.rotmg(*(device.place(dtype(number)).array for number in numbers), param.array)
    assert_close(param.read(), blas.drotmg(*numbers))
    x, y = device.new((N,), dtype, layout), device.new((N,), dtype)
    clblas.rotm(x.array, y.array, param.array)
    assert_close(np.stack([x.read(), y.read()]), blas.drotm(wide(x.values), wide(y.values), blas.drotmg(*numbers)))


@pytest.mark.parametrize("dtype", TYPES.values())
def test_each_item_of_a_batch_has_its_own_scalars(device, dtype):
    alpha, beta = device.numbers((2, 3), dtype), [0, 1, -2]
    a, b, c = device.new((3, M, K), dtype), device.new((2, 1, K, N), dtype), device.new((2, 3, M, N), dtype)
    clblas.gemm_batched(a.array, b.array, c.array, alpha, beta)
    assert_close(c.read(), stacked(alpha, 2) * (wide(a.values) @ b.values) + stacked(beta, 2) * c.values)
    x, y = device.new((N,), dtype), device.new((2, 3, N), dtype)
    clblas.axpy_batched(x.array, y.array, alpha)
    assert_close(y.read(), stacked(alpha, 1) * wide(x.values) + y.values)


def test_a_real_factor_keeps_an_infinity_in_its_part(device):
    x = device.place(np.array([complex(np.inf, 1)], np.complex64))
    clblas.scal(x.array, 2)
    assert x.read() == complex(np.inf, 2)


def test_an_empty_sum_is_zero(device):
    nothing, none = device.new((N, 0)).array, device.new((0,)).array
    y, c = device.new((N,)), device.new((N, N))
    clblas.gemv(nothing, none, y.array, beta=2)
    assert_close(y.read(), 2 * y.values)
    clblas.syrk(nothing, c.array, beta=2)
    assert_close(c.read(), c.values + np.triu(c.values))
    assert clblas.nrm2(none).get() == clblas.dotc(none, none).get() == 0
    assert clblas.scal(none, 2) is none
