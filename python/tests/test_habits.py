"""What a user of NumPy expects of an array, against NumPy."""

import importlib.metadata
import inspect
import itertools
import operator
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from device import LAYOUTS, TYPES, assert_close, wide

import clblas


def ours(device, values, layout="rows"):
    return clblas.asarray(device.place(values, layout).array)


def assert_same(got, expected):
    assert isinstance(got, clblas.Array)
    np.testing.assert_array_equal(got.get(), expected, strict=True)


def test_the_product_operator(device):
    a, b = device.new((4, 4)), device.new((4, 4), layout="columns")
    x, y, expected = clblas.asarray(a.array), clblas.asarray(b.array), wide(a.values) @ b.values
    for product in x @ y, x @ b.array, a.array @ y, x.dot(y), (y.T @ x.mT).T:
        assert_close(product.get(), expected)
    assert_close((x @ y @ x[0]).get(), expected @ a.values[0])
    x @= y
    assert_close(a.read(), expected)
    assert not hasattr(cl_array.Array, "__matmul__")
    with pytest.raises(TypeError, match=r"must be a pyopencl array, not numpy\.ndarray"):
        a.values @ y


@pytest.mark.parametrize(("source", "target"), list(itertools.product(TYPES.values(), repeat=2)))
def test_astype_rounds_as_numpy_does(device, source, target):
    # Ties, a tie only after a first rounding, the ends of the halves' range, and what lies beyond.
    edges = [
        1 + 2**-11,
        1 + 3 * 2**-11,
        1 + 2**-11 + 2**-40,
        65519,
        65520,
        2**-24,
        2**-25,
        3e-6,
        -0.0,
        np.inf,
        np.nan,
        1,
    ]
    with warnings.catch_warnings(action="ignore"):
        values = np.vstack([edges, device.numbers((2, 12), source)]).astype(source)
        for layout in LAYOUTS:
            assert_same(ours(device, values, layout).astype(target), values.astype(target))


def test_astype_warns_when_it_drops_imaginary_parts(device):
    with pytest.warns(np.exceptions.ComplexWarning):
        ours(device, np.ones(2, np.complex64)).astype(np.float32)


def test_any_slice_is_read_copied_and_reshaped(device):
    record = np.dtype([("x", "u1"), ("y", "<u2")])
    bounds, steps = [None, -5, -2, 0, 1, 3, 7], [None, 1, 2, -1, -3]

    def entry():
        pick = device.random.choice
        return [slice(pick(bounds), pick(bounds), pick(steps)), slice(None), -1, None][pick(4, p=[0.7, 0.1, 0.1, 0.1])]

    for dtype in np.float16, np.float32, np.complex128, np.int8, record:
        values = np.arange(120).reshape(4, 5, 6).astype(dtype)
        whole = clblas.asarray(values, device.queue)
        for _ in range(40):
            subscript = (entry(), entry(), entry(), ...)
            part, expected = whole[subscript], values[subscript]
            for got in part, part.copy():
                assert_same(got, expected)
            np.testing.assert_array_equal(np.asarray(part), expected, strict=True)
            for order in "CF":
                assert_same(part.ravel(order), expected.ravel(order))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow", "lt", "iadd", "imul"])
def test_operators_broadcast(device, name, dtype):
    apply = getattr(operator, name)
    pairs = [((3, 4), (4,)), ((3, 4), (3, 1)), ((2, 3, 4), (3, 4)), ((3, 4), ()), ((3, 1), (4,)), ((0, 4), (4,))]
    for shapes, order in itertools.product(pairs, "CF"):
        x, y = (np.array(device.random.integers(1, 5, shape), dtype, order=order) for shape in shapes)
        for left, right in (x, y), (y, x):
            arrays = [clblas.asarray(cl_array.to_device(device.queue, it)) for it in (left, right)]
            if name[0] == "i" and np.broadcast_shapes(*shapes) != left.shape:
                with pytest.raises(ValueError, match="does not broadcast"):
                    apply(*arrays)
                continue
            got, expected = apply(*arrays).get(), apply(left.copy(), right)
            assert got.dtype == (np.int8 if name == "lt" else dtype)
            np.testing.assert_allclose(got, expected, rtol=1e-6)


@pytest.mark.parametrize(
    "expression",
    [
        "-h",
        "abs(h)",
        "2 * h + 0.5",
        "1 - h",
        "h * np.float16(3)",
        "h + f",
        "f * h",
        "h * (h > 0)",
        "h.imag",
        "h.conj()",
    ],
)
def test_halves_have_arithmetic(device, expression):
    values = {"h": device.numbers((3, 4), np.float16), "f": device.numbers((3, 4))}
    got = eval(expression, {"np": np} | {name: ours(device, it, "columns") for name, it in values.items()})
    assert_same(got, eval(expression, {"np": np} | values))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(
    "expression",
    [
        *(f"np.{name}(x)" for name in ("exp", "log", "sqrt", "tanh", "log1p", "abs", "sum")),
        *("np.maximum(x, 1)", "np.minimum(1.25, x)", "np.maximum(x[0], x)", "np.maximum(x > 1, x - 1)"),
        *("np.float16(2) - x", "np.float32(1) < x", "x / np.array(2, 'f2')", "np.matmul(x, x.T)"),
    ],
)
def test_numpys_functions_stay_on_the_device(device, expression, dtype):
    values = device.numbers((3, 4), dtype) / 2 + 1
    got, expected = (eval(expression, {"np": np, "x": it}) for it in (ours(device, values, "spaced"), values))
    assert isinstance(got, clblas.Array)
    assert got.dtype == (np.int8 if "<" in expression else expected.dtype)
    np.testing.assert_allclose(got, expected, rtol=4 * np.finfo(dtype).eps)


@pytest.mark.parametrize("statement", ["x + h", "h + x", "x += h", "h += x", "np.maximum(x, h)", "np.arctan(x)"])
def test_no_operator_moves_an_array_unasked(device, statement):
    with pytest.raises(TypeError, match="host"):
        exec(statement, {"np": np, "x": ours(device, np.ones(2, np.float32)), "h": np.ones(2, np.float32)})


def test_a_complex_square_root_is_refused(device):
    with pytest.raises(TypeError, match="only real numbers"):
        np.sqrt(ours(device, np.complex64([complex(-4, -0.0)])))


def test_a_half_equals_the_number_that_it_was_made_of(device):
    assert ours(device, np.float16([0.1])) == 0.1


@pytest.mark.parametrize("dtype", [np.float16, np.complex64])
@pytest.mark.parametrize(
    "statement", ["x[1:] = x[0]", "x[:, ::2] = 7", "x[...] = [1, 2, 3, 4]", "x.fill(-2)", "x[3:1] = 9"]
)
def test_assignments_broadcast(device, statement, dtype):
    placed = device.new((4, 4), dtype, "columns")
    expected = placed.values.copy()
    for x in expected, clblas.asarray(placed.array):
        exec(statement, {"x": x})
    np.testing.assert_array_equal(placed.read(), expected)


def test_diagonals_and_transposed_stacks(device):
    values = device.numbers((3, 4, 5))
    x = ours(device, values, "reversed")
    assert_same(x.mT, values.mT)
    for arguments in (), (1, -2, -1), (-2, 2, 0), (9,):
        assert_same(x.diagonal(*arguments), values.diagonal(*arguments))


def test_one_element_is_a_number(device):
    x = ours(device, np.float32([2.5, 0]))
    assert (float(x[0]), int(x[0]), complex(x[0]), x[:1].item(), bool(x[1])) == (2.5, 2, 2.5, 2.5, False)
    assert f"{x[0]:.2f} {x}" == "2.50 [2.5 0. ]"
    with pytest.raises(ValueError, match="is not one number"):
        bool(x)


def test_an_array_comes_from_the_host_in_any_form(device):
    values = device.numbers((4, 6))
    for host in values[::-1, ::2], values.astype(">f4"), values[0, 0], [[1, 2]]:
        np.testing.assert_array_equal(clblas.asarray(host, device.queue), host)


@pytest.mark.parametrize(
    ("left", "right", "common"),
    [("i1", "f2", "f2"), ("f4", "?", "f4"), ("i4", "f4", "f8"), ("c8", "u2", "c8"), ("i8", "i4", "f8")],
)
def test_integers_are_promoted(device, left, right, common):
    a, b = (device.place(device.random.integers(0, 4, (3, 3)).astype(it), "spaced") for it in (left, right))
    assert_same(clblas.matmul(a.array, b.array), (a.values @ b.values).astype(common))


def test_integers_are_inputs_of_blas(device):
    counts, y = device.place(np.int32([3, -4])).array, device.place(np.float32([1, 1]))
    clblas.axpy(counts, y.array, 2)
    assert y.read().tolist() == [7, -7]
    assert_same(clblas.dotu(counts, y.array), np.float32(49))
    for norm in clblas.nrm2, clblas.norm:
        assert_same(norm(counts), np.float64(5))


ELEMENTWISE = {
    "swap": lambda x, y, z: (y, x, z),
    "scal": lambda x, y, z: (2 * x, y, z),
    "copy": lambda x, y, z: (x, x, z),
    "axpy": lambda x, y, z: (x, 2 * x + y, z),
    "axpby": lambda x, y, z: (x, 2 * x + y, z),
    "had": lambda x, y, z: (x, y, 2 * x * y),
    "rot": lambda x, y, z: (2 * x + y, 2 * y - x, z),
}


@pytest.mark.parametrize("name", ELEMENTWISE)
@pytest.mark.parametrize("shape", [(), (3, 4), (2, 1, 3), (4, 0)])
def test_the_elementwise_routines_take_any_shape(device, name, shape):
    routine = getattr(clblas, name)
    for layouts in itertools.product(LAYOUTS, repeat=2):
        x, y, z = (device.new(shape, np.complex64, layout) for layout in (*layouts, "columns"))
        arguments = {"x": x.array, "y": y.array, "z": z.array, "alpha": 2, "c": 2, "s": 1}
        routine(**{key: it for key, it in arguments.items() if key in inspect.signature(routine).parameters})
        for placed, expected in zip((x, y, z), ELEMENTWISE[name](x.values, y.values, z.values), strict=True):
            assert_close(placed.read(), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_reductions_of_blas_take_matrices(device, layout):
    x, y = device.new((3, 4), layout=layout), device.new((3, 4), layout="columns")
    assert_close(clblas.dotc(x.array, y.array).get(), np.vdot(x.values, y.values))
    assert_close(clblas.asum(x.array).get(), abs(x.values).sum())
    assert clblas.iamax(x.array).get() == abs(x.values).argmax()


def test_dense_matrices_in_one_order_are_not_copied(device, copies):
    x, y = (cl_array.to_device(device.queue, np.ones((3, 4), np.float32)) for _ in range(2))
    clblas.axpy(x, y)
    clblas.axpy(x.T, y.T)
    assert not copies
    assert (y.get() == 3).all()


SHARED_MEMORY = {
    "bound": lambda queue: cl.tools.SVMAllocator(queue.context, queue=queue),
    "unbound": lambda queue: cl.tools.SVMAllocator(queue.context),
    "pool": lambda queue: cl.tools.SVMPool(cl.tools.SVMAllocator(queue.context, queue=queue)),
}


@pytest.mark.filterwarnings("ignore:Array has different queue")
@pytest.mark.parametrize("kind", SHARED_MEMORY)
def test_shared_virtual_memory(device, kind):
    allocator, values = SHARED_MEMORY[kind](device.queue), device.random.integers(-3, 4, (6, 6)).astype(np.float32)
    a, b = cl_array.to_device(device.queue, values, allocator), device.place(values).array
    product = clblas.matmul(a[1:], a.T)
    assert isinstance(product.base_data, cl.SVMPointer)
    assert_same(product, values[1:] @ values.T)
    assert_same(
        clblas.matmul(b[::2, ::2], a[::-2]).astype(np.float16).sum(0),
        np.float16(values[::2, ::2] @ values[::-2]).sum(0),
    )
    assert_close(clblas.linalg.solve(a, a).get(), np.eye(6))
    clblas.matmul(a, a, out=a)
    clblas.scal(a[::2, ::2], 0)
    expected = values @ values
    expected[::2, ::2] = 0
    np.testing.assert_array_equal(a.get(), expected)


@pytest.mark.filterwarnings("ignore:Array has different queue")
def test_shared_memory_outlives_the_calls_that_use_it(device):
    pool, gate = cl.tools.SVMPool(cl.tools.SVMAllocator(device.queue.context)), cl.UserEvent(device.queue.context)
    x, y = cl_array.to_device(device.queue, np.ones(4, np.float32), pool), device.new((4,))
    clblas.copy(x, y.array)
    y.array.add_event(gate)
    clblas.axpy(x, y.array)
    del x
    held = pool.active_blocks
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert (held, y.read().tolist()) == (1, [2, 2, 2, 2])
    clblas.release_resources()
    assert pool.active_blocks == 0


def test_releasing_resources_lets_go_of_the_context(device):
    context = cl.Context([device.queue.device])
    x = clblas.asarray(np.eye(40, dtype=np.float32), queue := cl.CommandQueue(context))

    def references():
        queue.finish()
        x.finish()
        return context.reference_count

    before = references()
    assert clblas.linalg.det(x @ x[::-1]).get() == 1
    used = references()
    clblas.release_resources()
    assert before <= references() < used
    assert clblas.linalg.det(x).get() == 1


def test_the_version_is_the_packages():
    assert clblas.__version__ == importlib.metadata.version("clblas")


@pytest.mark.parametrize("module", [clblas, clblas.linalg])
def test_help_explains_every_argument(module):
    for function in filter(inspect.isfunction, (getattr(module, name) for name in module.__all__)):
        for name in inspect.signature(function).parameters:
            assert f"\n{name}: " in inspect.getdoc(function), (function, name)
