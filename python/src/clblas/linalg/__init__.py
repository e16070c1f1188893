"""numpy.linalg and scipy.linalg on the device, for single matrices and for stacks of them.

The functions compute in float32, float64, complex64 or complex128. float16 is taken as float32, and integers as
NumPy promotes them. Those that can fail wait for the device to raise LinAlgError, unless they are given wait=False.
"""

from numpy.linalg import LinAlgError

from .._products import matmul
from ._cholesky import cho_factor, cho_solve, cholesky
from ._least_squares import lstsq, pinv
from ._lu import det, inv, lu_factor, lu_solve, slogdet, solve
from ._norm import norm
from ._qr import qr
from ._spectra import eigh, eigvalsh, svd, svdvals
from ._triangular import solve_triangular

__all__ = [
    "LinAlgError", "cho_factor", "cho_solve", "cholesky", "det", "eigh", "eigvalsh", "inv", "lstsq", "lu_factor",
    "lu_solve", "matmul", "norm", "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd", "svdvals",
]  # fmt: skip
