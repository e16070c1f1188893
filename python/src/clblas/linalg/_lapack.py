"""The library's solvers. Each is bound in its batched form, to which one matrix is a batch of one."""

from math import prod
from typing import Any

from pyopencl.array import Array

from .._call import Call
from .._routine import Routine
from .._stacks import space_evenly, spacing

_INFO, _PIVOTS, _TAU = "info[]:each:int", "piv[k]:tight:strided:int", "tau[k]:tight:strided"


def _batched(name: str, parameters: str, writes: str, functions: str = "") -> Routine:
    names = " ".join(f"{it}StridedBatched" for it in (functions or f"[SDCZ]{name}").split())
    return Routine(name, names, f"order {parameters} count", writes)


POTRF = _batched("potrf", f"uplo n a[n,n]:strided {_INFO}", writes="a info")
POTRS = _batched("potrs", "uplo n nrhs a[n,n]:strided b[n,nrhs]:strided", writes="b")
GETRF = _batched("getrf", f"m n a[m,n]:strided {_PIVOTS} {_INFO}", writes="a piv info")
GETRS = _batched("getrs", f"trans k nrhs a[k,k]:strided {_PIVOTS} b[k,nrhs]:strided", writes="b")
GEQRF = _batched("geqrf", f"m n a[m,n]:strided {_TAU}", writes="a tau")
ORGQR = _batched("orgqr", f"m n k a[m,n]:strided {_TAU}", writes="a", functions="[SD]orgqr [CZ]ungqr")
SYEVD = _batched(
    "syevd", f"job uplo n a[n,n]:strided w[n]:tight:strided:real {_INFO}", "a w info", functions="[SD]syevd [CZ]heevd"
)
GESVD = _batched(
    "gesvd",
    f"job job m n a[m,n]:strided s[k]:tight:strided:real u[p,q]:strided vh[r,t]:strided {_INFO}",
    writes="a s u vh info",
)
GELSD = Routine(
    "gelsd",
    "[SDCZ]gelsd",
    "order m n nrhs a[m,n] b[l,nrhs] s[k]:tight:real real rank[]:int info[]:int",
    writes="a b s rank info",
)


def run(routine: Routine, *arrays: Array, **flags: Any) -> None:
    """The arrays are in the order of the routine's parameters, and the flags go by their words there."""
    call, output = Call(routine, *arrays), arrays[routine.first_output]
    if call.is_empty:
        return
    stack = output.shape[:-2]
    space_evenly(call, stack)
    order, _ = call.matrix(routine.outputs[0])
    given = {"order": order, "count": prod(stack), **flags}
    sizes, operands = iter(call.sizes), iter(routine.operands)
    arguments: list[Any] = []
    for word in routine.words:
        if "[" in word:
            name, axes, tags = next(operands)
            arguments += call.matrix_in(name, order) if len(axes) == 2 else call.tight(name)
            arguments += [spacing(call, name, stack)] if "strided" in tags else []
        else:
            arguments.append(given[word] if word in given else next(sizes))
    call.run(output, *arguments)
