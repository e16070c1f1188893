"""The operators of results, with operands in every layout on either side, against NumPy's."""

import itertools
import operator
import subprocess
import sys

import numpy as np
import pyopencl.array as cl_array
import pytest
from device import LAYOUTS, assert_close
from pyopencl import clmath

import clblas

ARITHMETIC = ["add", "sub", "mul", "truediv", "pow"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
# A view of a square result, and the same of the host's array.
VIEWS = [lambda it: it, lambda it: it.T, lambda it: it[::-1]]


def small_numbers(device, dtype=np.float32):
    values = device.random.integers(1, 4, (4, 4)).astype(dtype)
    return values + 1j * values[::-1] if values.dtype.kind == "c" else values


def result(device, values):
    return clblas.matmul(device.place(np.eye(len(values), dtype=values.dtype)).array, device.place(values).array)


def partners(device, values):
    """pyopencl's own arrays: in both orders, and in layouts that it cannot compute with."""
    yield from (cl_array.to_device(device.queue, np.array(values, order=order)) for order in "CF")
    yield from (device.place(values, layout).array for layout in LAYOUTS)


def test_a_residual_is_zero(device):
    values = small_numbers(device)
    identity, b = (cl_array.to_device(device.queue, it) for it in (np.eye(4, dtype=np.float32), values))
    assert not (clblas.solve_triangular(identity.T, b) - b).get().any()
    assert not (clblas.matmul(identity, b.T) - b.T).get().any()


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
def test_binary_operator(device, name):
    apply, ours, theirs = getattr(operator, name), small_numbers(device), small_numbers(device)
    for view in VIEWS:
        x = view(result(device, ours))
        number = clblas.sum(device.place(np.ones(2, np.float32)).array)
        numbers = [(2, 2), (number, np.float32(2))]
        for y, host in [*((it, theirs) for it in partners(device, theirs)), *numbers]:
            for got, expected in (apply(x, y), apply(view(ours), host)), (apply(y, x), apply(host, view(ours))):
                assert isinstance(got, clblas.Array)
                np.testing.assert_allclose(got.get(), expected, rtol=1e-5)


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "iand", "ior", "ixor"])
def test_masks(device, name):
    apply, ours, theirs = getattr(operator, name), small_numbers(device), (small_numbers(device) > 1).astype(np.int8)
    for view, y in itertools.product(VIEWS, partners(device, theirs)):
        expected = apply(view(ours > 1).astype(np.int8), theirs)
        np.testing.assert_array_equal(apply(view(result(device, ours) > 1), y).get(), expected)
        if not name.startswith("i"):
            np.testing.assert_array_equal(apply(y, view(result(device, ours) > 1)).get(), expected)


@pytest.mark.parametrize("name", ["iadd", "isub", "imul", "itruediv"])
def test_in_place_operator(device, name):
    apply, ours, theirs = getattr(operator, name), small_numbers(device), small_numbers(device)
    for view, y in itertools.product(VIEWS, [2, *partners(device, theirs)]):
        whole, expected = result(device, ours), ours.copy()
        x = view(whole)
        assert apply(x, y) is x
        apply(view(expected), y if isinstance(y, int) else theirs)
        assert_close(whole.get(), expected)
    for layout in LAYOUTS:
        wrapped = device.place(theirs, layout)
        apply(clblas.asarray(wrapped.array), result(device, ours))
        assert_close(wrapped.read(), apply(theirs.copy(), ours))


@pytest.mark.parametrize(
    "statement",
    ["x -= x.T", "x[1:] += x[:-1]", "x /= x[0, 1]", "x[:, 1:] *= x[:, :-1]", "x[1:] = x[:-1]", "x[...] = x.T"],
)
def test_an_operand_may_overlap_what_is_written(device, statement):
    values = small_numbers(device) + 1
    x = result(device, values)
    for array in x, values:
        exec(statement, {"x": array})
    assert_close(x.get(), values)


@pytest.mark.parametrize(
    "expression",
    ["-x", "abs(x)", "x.real", "x.imag", "x.conj()", "x.copy()", "x.astype(np.complex128)", "x * np.complex128(2j)"],
)
@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_one_operand(device, dtype, expression):
    values = small_numbers(device, dtype)
    for view in VIEWS:
        got, expected = (eval(expression, {"x": view(it), "np": np}) for it in (result(device, values), values))
        np.testing.assert_allclose(got.get(), expected, rtol=1e-6)


def test_mul_add(device):
    ours, theirs = small_numbers(device), small_numbers(device)
    for view, y in itertools.product(VIEWS, partners(device, theirs)):
        assert_close(view(result(device, ours)).mul_add(2, y, 3).get(), 2 * view(ours) + 3 * theirs)


@pytest.mark.parametrize("dtype", [np.float16, np.complex128])
def test_get_fills_a_host_array_of_either_order(device, dtype):
    values = small_numbers(device, dtype)
    for view, order in itertools.product(VIEWS, "CF"):
        x, host, later = view(result(device, values)), *(np.zeros_like(values, order=order) for _ in range(2))
        x.get_async(ary=later)[1].wait()
        for got in x.get(), x.get(ary=host), host, later:
            np.testing.assert_array_equal(got, view(values))


def test_every_function_with_a_new_result_gives_our_type(device):
    a, x = device.new((4, 4)).array, device.new((4,)).array
    results = clblas.dot(a, x), clblas.norm(a, axis=0, keepdims=True), clblas.solve_triangular(a, a), clblas.iamax(x)
    assert all(type(it) is clblas.Array for it in results)


def in_order(device, values, order):
    return cl_array.to_device(device.queue, np.array(values, order=order))


# What pyopencl alone decides, with a result x and a plain b, and the same in NumPy.
BY_PLACE = {
    "isub": (lambda x, b: operator.isub(b, x), lambda x, b: b - x),
    "imul": (lambda x, b: operator.imul(b, x), np.multiply),
    "dot": (cl_array.dot, np.vdot),
    "vdot": (lambda x, b: cl_array.vdot(b, x), np.vdot),
    "maximum": (cl_array.maximum, np.maximum),
    "minimum": (lambda x, b: cl_array.minimum(b, x), np.minimum),
    "if_positive": (lambda x, b: cl_array.if_positive(b - 1, x, b), lambda x, b: np.where(b > 1, x, b)),
    "fmod": (clmath.fmod, np.fmod),
}


@pytest.mark.parametrize("name", BY_PLACE)
@pytest.mark.parametrize(("order", "other"), ["CF", "FC"])
def test_pyopencl_pairs_a_solution_rightly_or_refuses(device, name, order, other):
    (apply, reference), ours, theirs = BY_PLACE[name], small_numbers(device), small_numbers(device)
    for order_of_b in "CF":
        identity = in_order(device, np.eye(4, dtype=np.float32), order)
        x = clblas.solve_triangular(identity, in_order(device, ours, order_of_b))
        assert_close(apply(x, in_order(device, theirs, order)).get(), reference(ours, theirs))
        b = in_order(device, theirs, other)
        with pytest.raises(ValueError, match="pair the wrong elements"):
            apply(x, b)
        assert_close(b.get(), theirs)


# Of an array in Fortran order, pyopencl leaves these in that order and says that they are in C's.
MISLABELLED = ["b.astype(np.float32)", "abs(z)", "z.real", "z.imag", "b > 1", "2 * z.real.copy()", "used(z.real)"]
PAIRINGS = ["x = x - m", "x = m * x", "x -= m", "x = x > m", "x[...] = m", "x = x.T + m.T", "x = x[::2] + m[::2]"]
PAIRINGS += ["x = np.maximum(m, x)"]


@pytest.mark.parametrize("making", MISLABELLED)
def test_an_array_that_pyopencl_mislabelled_is_refused(device, making):
    values = small_numbers(device)
    theirs = {"b": small_numbers(device, np.float64), "z": small_numbers(device, np.complex64)}
    identity = in_order(device, np.eye(4, dtype=np.float32), "F")

    def used(array):
        """It comes to a routine, and to the host, before it is paired."""
        clblas.norm(array if isinstance(array, cl_array.Array) else identity), repr(array)
        return array

    def run(statement, x, operands):
        names = {"x": x, "np": np, "used": used, "cl_array": cl_array, **operands}
        exec(f"m = {making}; {statement}", names)
        return names["x"]

    plain = {name: in_order(device, it, "F") for name, it in theirs.items()}
    wrapped = {name: clblas.asarray(it) for name, it in plain.items()}
    for statement in PAIRINGS:
        x = clblas.solve_triangular(identity, in_order(device, values, "F"))
        with pytest.raises(ValueError, match="may have mislabelled"):
            run(statement, x, plain)
        np.testing.assert_array_equal(x.get(), values)
        np.testing.assert_allclose(run(statement, x, wrapped).get(), run(statement, values.copy(), theirs), atol=1e-6)
    for statement in (
        "m += x",
        "cl_array.dot(x, m)",
        "cl_array.maximum(x, m * x[0, 0])",
        "cl_array.if_positive(m, x, x)",
    ):
        with pytest.raises(ValueError, match="pair the wrong elements"):
            run(statement, x, plain)


@pytest.mark.parametrize(
    "statements", ["b += f", "b.finish(); b += f", "b += f; b.finish()", "b += f; b[0].set(b[0].get())"]
)
def test_an_array_from_the_host_is_trusted_until_pyopencl_writes_it(device, statements):
    values = small_numbers(device)
    x, b = result(device, values).T, in_order(device, 0 * values, "C")
    for use in b.get, lambda: clblas.matmul(b, b), b.get, lambda: clblas.norm(b[0]), lambda: b.set(0 * values):
        use()
        np.testing.assert_array_equal((x + b).get(), values.T)
    clblas.norm(b[0])
    exec(statements, {"b": b, "f": in_order(device, values, "F")})
    for _ in range(2):
        with pytest.raises(ValueError, match="may have mislabelled"):
            x + b
        clblas.norm(b[0])


def test_orders_are_checked_without_assertions():
    program = """if True:
        import clblas, numpy as np, pyopencl as cl
        queue = cl.CommandQueue(cl.create_some_context(interactive=False))
        b = cl.array.to_device(queue, np.float32([[1, 2], [3, 4]]))
        x = clblas.asarray(b).copy()
        b += x
        print(b.get().tolist())
        b += x.T"""
    done = subprocess.run([sys.executable, "-O", "-c", program], capture_output=True, text=True, timeout=600)
    assert done.stdout == "[[2.0, 4.0], [6.0, 8.0]]\n"
    assert "pair the wrong elements" in done.stderr


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "statement",
    ["x.set(h)", "x.set(h, async_=True)", "x[...] = h", "x[...] = h.astype(np.int32)", "x[...] = 7", "x.fill(7)"],
)
def test_any_layout_is_written_from_the_host(device, layout, statement):
    values = np.arange(64, dtype=np.float32).reshape(8, 8)
    for host in values[:4, :4].copy(), values[:4, :4].copy("F"), values[::2, ::-2]:
        gapped, dense = device.new((4, 4), layout=layout), [view(result(device, 0 * host)) for view in VIEWS]
        for x in clblas.asarray(gapped.array), *dense:
            exec(statement, {"x": x, "h": host, "np": np})
        for got in gapped.read(), *(it.get() for it in dense):
            np.testing.assert_array_equal(got, 7 if "7" in statement else host)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_inherited_methods_look_at_strides(device, layout):
    placed = device.place(np.triu(device.numbers((4, 4))), layout)
    x, values = clblas.asarray(placed.array), placed.values
    assert_close(x.reverse().get(), values[::-1, ::-1])
    assert_close(cl_array.zeros_like(x).get(), 0 * values)
    assert (x[1:, 0].any().get(), x[:, 3].all().get()) == (0, 1)
    mapped = x.map_to_host()
    assert_close(mapped, values)
    assert np.abs(mapped.strides) @ np.subtract(mapped.shape, 1) < mapped.base.nbytes


def test_a_view_of_another_item_size_needs_a_contiguous_axis(device):
    values = small_numbers(device, np.complex64)
    x = result(device, values)
    assert_close(x[::2].view(np.float32).get(), values[::2].view(np.float32))
    with pytest.raises(ValueError, match="contiguous axis"):
        x[:, ::2].view(np.float32)
