"""The shared library: its functions, flags, precisions and errors."""

import ctypes
import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

ROW_MAJOR, COLUMN_MAJOR = 0, 1
NO_TRANS, TRANS, CONJ_TRANS, CONJ_NO_TRANS = 0, 1, 2, 3
UPPER, LOWER = 0, 1
UNIT, NON_UNIT = 0, 1
LEFT, RIGHT = 0, 1
NO_VECTORS, THIN_VECTORS, ALL_VECTORS = 0, 1, 2
NO_SCRATCH = ctypes.c_size_t(-1).value

try:
    library = ctypes.CDLL(str(Path(__file__).with_name("lib") / "libclBLAS.so.2"))
except OSError as error:
    raise ImportError(f"clblas cannot load its library, which needs the system's OpenCL loader: {error}") from error

library.clblasStatusString.restype = library.clblasLastErrorMessage.restype = ctypes.c_char_p
library.clblasReleaseResources.restype = None
library.clblasSetup()

# Held from reading the events of a command's arrays to replacing them. That covers every build too, which matters
# because Intel's CPU runtime may hang in two at once.
turn = threading.RLock()


class Error(RuntimeError):
    """The library or the driver refused a call. `status` is the clblasStatus."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[0])


def last_error(status: int) -> Error:
    return Error(f"{library.clblasLastErrorMessage().decode()} ({library.clblasStatusString(status).decode()})", status)


def version() -> str:
    parts = [ctypes.c_uint() for _ in range(3)]
    library.clblasGetVersion(*map(ctypes.byref, parts))
    return ".".join(str(part.value) for part in parts)


class FloatComplex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))


class DoubleComplex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


class Precision(NamedTuple):
    dtype: np.dtype[Any]
    real_dtype: np.dtype[Any]
    scalar_dtype: np.dtype[Any]
    scalar_type: Any
    real_type: Any
    # Between these magnitudes a scalar keeps all its digits.
    least: float
    most: float
    is_complex: bool
    # The scalars 0 and 1, which most calls have, ready for C.
    usual_scalars: tuple[object, object]


def _precision(elements: str, scalars: str, scalar_type: Any, real_type: Any) -> Precision:
    dtype, limits = np.dtype(elements), np.finfo(scalars)
    least, most, usual = float(limits.tiny), float(limits.max), (scalar_type(0), scalar_type(1))
    types = dtype, np.finfo(dtype).dtype, np.dtype(scalars), scalar_type, real_type
    return Precision(*types, least, most, dtype.kind == "c", usual)


PRECISIONS = {
    "H": _precision("float16", "float32", ctypes.c_float, ctypes.c_float),
    "S": _precision("float32", "float32", ctypes.c_float, ctypes.c_float),
    "D": _precision("float64", "float64", ctypes.c_double, ctypes.c_double),
    "C": _precision("complex64", "complex64", FloatComplex, ctypes.c_float),
    "Z": _precision("complex128", "complex128", DoubleComplex, ctypes.c_double),
}
PRECISION_OF = {precision.dtype: precision for precision in PRECISIONS.values()}
