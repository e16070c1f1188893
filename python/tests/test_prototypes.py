"""The prototypes that follow from the routines' descriptions are those of the headers."""

import ctypes
import gc
import re
from pathlib import Path

from clblas._library import DoubleComplex, FloatComplex
from clblas._routine import Routine

INCLUDE = Path(__file__).parents[2] / "include"
TYPES = {
    "size_t": ctypes.c_size_t,
    "int": ctypes.c_int,
    "cl_uint": ctypes.c_uint,
    "cl_mem": ctypes.c_void_p,
    "cl_half": ctypes.c_uint16,
    "cl_float": ctypes.c_float,
    "cl_double": ctypes.c_double,
    "FloatComplex": FloatComplex,
    "DoubleComplex": DoubleComplex,
}


def c_type(parameter):
    if "*" in parameter:
        return ctypes.POINTER(ctypes.c_void_p) if parameter.endswith("*events") else ctypes.c_char_p
    name = parameter.split()[0]
    return ctypes.c_int if name.startswith("clblas") else TYPES[name]


def test_every_routine_of_the_headers_is_bound_with_its_prototype():
    headers = "".join((INCLUDE / f"clBLAS{part}.h").read_text() for part in ("", "-ext", "-solvers"))
    declared = {
        name: [c_type(parameter) for parameter in parameters.split(",")]
        for name, parameters in re.findall(
            r"^clblasStatus (\w+)\(([^)]*numCommandQueues[^)]*)\)", headers, re.MULTILINE
        )
        # i?extreme stands for the four searches, and convolutions are not BLAS.
        if not re.fullmatch(r"clblas(i.a?m(ax|in)|.(im2col|col2im|convgemm))", name)
    }
    # Half precision is bound in the form that does not round its scalars.
    declared = {name: types for name, types in declared.items() if name + "FloatScalars" not in declared}
    # linalg takes the solvers in their batched forms, and makes of those what the others would give.
    solvers = re.findall(r"^clblasStatus (\w+)", (INCLUDE / "clBLAS-solvers.h").read_text(), re.MULTILINE)
    declared = {name: it for name, it in declared.items() if name not in solvers or name.endswith(("Batched", "gelsd"))}
    routines = [thing for thing in gc.get_objects() if type(thing) is Routine]
    pointers = [function.pointer for routine in routines for function in routine.functions.values()]
    assert {pointer.__name__ for pointer in pointers} == set(declared)
    for pointer in pointers:
        assert [getattr(it, "c_type", it) for it in pointer.argtypes] == declared[pointer.__name__], pointer.__name__
