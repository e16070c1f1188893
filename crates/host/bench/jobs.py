"""Times NumPy's and SciPy's jobs alone and under `clblas run`, against our goals.

jobs.py CLBLAS SIZE [JOB...]. The size is at least 1024. With no job named, all run.

The goals are for order 8000, and for a lone product of 8192. So the jobs' order is the size rounded down to thousands.
"""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from subprocess import PIPE, STDOUT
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
TIMED_CALLS = 3
# A job that takes the host this long is timed once.
LONG_SECONDS = 2
# The host does the first calls, while the device opens, builds its kernels and races.
MOST_CALLS_ON_HOST = 20
PROGRAM = """
import sys, timeit, numpy as np, scipy.linalg
n = int(sys.argv[1])
a = np.random.default_rng(1).random((n, n)) - 0.5
spd, b, half = a + a.T + n * np.eye(n), a[0], n // 2
tall, floats, other_floats = a[:, :half].copy(), a.astype("f"), spd.astype("f")
for statement in sys.stdin:
    print("job", timeit.timeit(statement, number=1, globals=globals()), flush=True)
"""
CALL = re.compile(r"clBLAS host: .* took ([\d.]+) s, (.*)")


class Run(NamedTuple):
    whole: float
    inside: float
    is_offloaded: bool


def run(program: subprocess.Popen[str], job: Job) -> Run:
    assert program.stdin and program.stdout
    print(job.statement, file=program.stdin, flush=True)
    lines: list[str] = []
    for line in program.stdout:
        if line.startswith("job "):
            calls = CALL.findall("".join(lines))
            places = {place for _, place in calls}
            return Run(float(line.split()[1]), sum(float(seconds) for seconds, _ in calls), places == {"device"})
        lines.append(line)
    sys.exit("".join(lines))


def measure(clblas: str, size: int, jobs: dict[str, Job], offload: str) -> Iterator[tuple[float, int]]:
    """For each job in one program: its median seconds, and how often it ran before those that were timed."""
    command = [clblas, "run", "--report", "--", sys.executable, "-c", PROGRAM, str(size)]
    settings = os.environ | {"CLBLAS_HOST_OFFLOAD": offload, "CLBLAS_LOG": "trace"}
    with subprocess.Popen(command, env=settings, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True) as program:
        for job in jobs.values():
            runs, untimed = [run(program, job)], 0
            while offload == "auto" and not runs[0].is_offloaded and untimed < MOST_CALLS_ON_HOST:
                runs, untimed = [run(program, job)], untimed + 1
            while len(runs) < TIMED_CALLS and (runs[0].is_offloaded or runs[0].whole < LONG_SECONDS):
                runs.append(run(program, job))
            yield statistics.median(it.inside if job.is_judged_inside else it.whole for it in runs), untimed
        program.communicate()


def one_product(clblas: str, size: int) -> tuple[float, float]:
    """The seconds of a whole program that makes one product, alone and with us, with no kernel in any cache."""
    program = f"import numpy as np; a = np.ones(({size}, {size})); a @ (a + 1)"
    settings = os.environ | {"CLBLAS_CACHE_PATH": "", "CUDA_CACHE_DISABLE": "1", "POCL_KERNEL_CACHE": "0"}

    def once(*launcher: str) -> float:
        start = time.perf_counter()
        subprocess.run([*launcher, sys.executable, "-c", program], env=settings, check=True)
        return time.perf_counter() - start

    # They take turns, so that a drift of the machine touches both alike.
    alone, ours = zip(*((once(), once(clblas, "run", "--")) for _ in range(TIMED_CALLS)), strict=True)
    return statistics.median(alone), statistics.median(ours)


def report(name: str, alone: float, ours: float, goal: float, untimed: int | str = "") -> bool:
    is_met = round(alone / ours, 1) >= goal
    verdict = "" if is_met else "  MISSED"
    print(f"{name:<34}{alone:9.3f}{ours:10.3f}{alone / ours:8.1f}{goal:6g}{untimed:>16}{verdict}", flush=True)
    return is_met


def main(clblas: str, size: int, names: list[str]) -> int:
    jobs = {name: JOBS[name] for name in names} or JOBS
    order = size // 1000 * 1000
    print(f"{f'job of order {order}':<34}{'alone, s':>9}{'with us':>10}{'ratio':>8}{'goal':>6}{'on host first':>16}")
    times_alone = [seconds for seconds, _ in measure(clblas, order, jobs, "never")]
    met = [
        report(name + ", inside LAPACK" * job.is_judged_inside, alone, ours, job.goal, untimed)
        for (name, job), alone, (ours, untimed) in zip(
            jobs.items(), times_alone, measure(clblas, order, jobs, "auto"), strict=True
        )
    ]
    met.append(report(f"one product of {size}, empty caches", *one_product(clblas, size), 1))
    return 0 if all(met) else 1


if __name__ == "__main__":
    is_understood = len(sys.argv) >= 3 and int(sys.argv[2]) >= 1024 and set(sys.argv[3:]) <= set(JOBS)
    sys.exit(main(sys.argv[1], int(sys.argv[2]), sys.argv[3:]) if is_understood else f"{__doc__}Jobs: {[*JOBS]}")
