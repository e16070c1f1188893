"""The shared library: its functions, flags, precisions and errors."""

import ctypes
import struct
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

ROW_MAJOR, COLUMN_MAJOR = 0, 1
NO_TRANS, TRANS, CONJ_TRANS, CONJ_NO_TRANS = 0, 1, 2, 3
UPPER, LOWER = 0, 1
UNIT, NON_UNIT = 0, 1
LEFT, RIGHT = 0, 1
NO_SCRATCH = ctypes.c_size_t(-1).value

try:
    library = ctypes.CDLL(str(Path(__file__).with_name("libclBLAS.so.2")))
except OSError as error:
    raise ImportError(f"clblas cannot load its library, which needs the system's OpenCL loader: {error}") from error

library.clblasStatusString.restype = library.clblasLastErrorMessage.restype = ctypes.c_char_p
library.clblasSetup()

# Held in the library and in our own kernel's build, because Intel's CPU runtime may hang in two builds at once.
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


class FloatComplex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))


class DoubleComplex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


def half_bits(value: float) -> int:
    bits: int = struct.unpack("H", struct.pack("e", value))[0]
    return bits


class Precision(NamedTuple):
    dtype: np.dtype[Any]
    real_dtype: np.dtype[Any]
    scalar_type: Any
    real_type: Any
    from_real: Callable[[Any], object]
    is_complex: bool = False


_HALF, _SINGLE, _DOUBLE = np.dtype("float16"), np.dtype("float32"), np.dtype("float64")

PRECISIONS = {
    "H": Precision(_HALF, _HALF, ctypes.c_uint16, ctypes.c_uint16, half_bits),
    "S": Precision(_SINGLE, _SINGLE, ctypes.c_float, ctypes.c_float, float),
    "D": Precision(_DOUBLE, _DOUBLE, ctypes.c_double, ctypes.c_double, float),
    "C": Precision(np.dtype("complex64"), _SINGLE, FloatComplex, ctypes.c_float, float, is_complex=True),
    "Z": Precision(np.dtype("complex128"), _DOUBLE, DoubleComplex, ctypes.c_double, float, is_complex=True),
}
PRECISION_OF = {precision.dtype: precision for precision in PRECISIONS.values()}
