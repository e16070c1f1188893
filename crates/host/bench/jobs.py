"""Times NumPy's and SciPy's jobs alone and under `clblas run`, against our goals: jobs.py CLBLAS SIZE"""

import os
import re
import statistics
import subprocess
import sys
import time
from typing import NamedTuple


class Job(NamedTuple):
    """`a` is square, `spd` positive definite, `tall` has half as many columns, and `half` half the order."""

    statement: str
    goal: float
    is_judged_inside: bool = False


JOBS = {
    "a @ b, float64": Job("a @ spd", 10),
    "a @ b, float32": Job("floats @ other_floats", 10),
    "solve": Job("np.linalg.solve(a, b)", 5, True),
    "inv": Job("np.linalg.inv(a)", 5, True),
    "cholesky": Job("np.linalg.cholesky(spd)", 5, True),
    "lu_factor": Job("scipy.linalg.lu_factor(a)", 5, True),
    "solve_triangular": Job("scipy.linalg.solve_triangular(spd, a)", 5, True),
    "qr": Job("np.linalg.qr(tall)", 5, True),
    "lstsq": Job("np.linalg.lstsq(tall, b, rcond=None)", 5),
    "eigh": Job("np.linalg.eigh(spd[:half, :half])", 5),
    "svd": Job("np.linalg.svd(a[:half, :half])", 5),
}
# The host does the first calls while the device opens, builds its kernels and races.
CALLS_ALONE, CALLS_WITH_US = 3, 21
PROGRAM = """
import statistics, timeit, numpy as np, scipy.linalg
n = {size}
a = np.random.default_rng(1).random((n, n)) - 0.5
spd, b, half = a + a.T + n * np.eye(n), a[0], n // 2
tall, floats, other_floats = a[:, :half].copy(), a.astype("f"), spd.astype("f")
print(statistics.median(timeit.repeat(lambda: {statement}, number=1, repeat={calls})[-3:]))
"""
ROW = re.compile(r"^(\w+) +(\d+) +\S+ +\S+ +([\d.]+)  (.*)$", re.MULTILINE)


def measure(clblas: str, program: str, offload: str) -> tuple[float, float]:
    """The seconds of a warm job, and the mean of those inside its calls: on the device, if any ran there."""
    command = [clblas, "run", "--report", "--", sys.executable, "-c", program]
    settings = os.environ | {"CLBLAS_HOST_OFFLOAD": offload}
    result = subprocess.run(command, env=settings, capture_output=True, text=True, check=True)
    rows = sorted(ROW.findall(result.stderr), key=lambda row: (row[3] == "device", int(row[1])))
    return float(result.stdout), sum({name: float(seconds) / int(calls) for name, calls, seconds, _ in rows}.values())


def one_product(launcher: list[str], size: int) -> float:
    """The seconds of a whole program that makes one product, with no kernel in any cache."""
    program = f"import numpy as np; a = np.ones(({size}, {size})); a @ (a + 1)"
    settings = os.environ | {"CLBLAS_CACHE_PATH": "", "CUDA_CACHE_DISABLE": "1", "POCL_KERNEL_CACHE": "0"}

    def once() -> float:
        start = time.perf_counter()
        subprocess.run([*launcher, sys.executable, "-c", program], env=settings, check=True)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(5))


def report(name: str, alone: float, ours: float, goal: float) -> bool:
    is_met = round(alone / ours, 1) >= goal
    print(f"{name:<34}{alone:9.3f}{ours:10.3f}{alone / ours:8.1f}{goal:6g}{'' if is_met else '  MISSED'}", flush=True)
    return is_met


def main(clblas: str, size: int) -> int:
    print(f"{f'job of order {size}':<34}{'alone, s':>9}{'with us':>10}{'ratio':>8}{'goal':>6}")
    met = []
    for name, job in JOBS.items():
        alone, ours = (
            measure(clblas, PROGRAM.format(size=size, statement=job.statement, calls=calls), offload)[
                job.is_judged_inside
            ]
            for calls, offload in ((CALLS_ALONE, "never"), (CALLS_WITH_US, "auto"))
        )
        met.append(report(name + ", inside LAPACK" * job.is_judged_inside, alone, ours, job.goal))
    met.append(report("one product, empty caches", one_product([], size), one_product([clblas, "run", "--"], size), 1))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])) if len(sys.argv) == 3 else __doc__)
