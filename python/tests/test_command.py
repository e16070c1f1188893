"""The clblas command that the wheel brings."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import clblas

SCRIPT = Path(clblas.__file__).parents[1] / "bin/clblas"
MODULE = sys.executable, "-m", "clblas"


def output(*command, **settings):
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("command", [[SCRIPT], MODULE], ids=["script", "module"])
def test_it_is_the_tool(command):
    assert output(*command, "--version").split()[:2] == ["clblas", clblas.__version__]
    assert subprocess.run([*command, "run", "sh", "-c", "exit 7"]).returncode == 7


def test_verify():
    assert "All results are right" in output(SCRIPT, "verify", "--quick", "--one-pass", "saxpy")


def test_warm(tmp_path):
    output(SCRIPT, "warm", "saxpy", CLBLAS_CACHE_PATH=str(tmp_path))
    assert any(it.is_file() for it in tmp_path.rglob("*"))


def test_tune(tmp_path):
    printed = output(SCRIPT, "tune", "--seconds", "1", "--file", tmp_path / "tuning.toml", "saxpy")
    assert re.search(r"^map\.s +[1-9]", printed, re.MULTILINE), printed


def test_run_takes_numpys_product_to_the_device():
    program = "import numpy as np; a = np.ones((300, 300)); print((a @ a).sum())"
    settings = {"CLBLAS_HOST_OFFLOAD": "always"}
    printed = output(SCRIPT, "run", "--report", "--device", "cpu", sys.executable, "-c", program, **settings)
    assert "27000000.0" in printed
    assert re.search(r"^dgemm +1 .* device$", printed, re.MULTILINE), printed


def test_run_leaves_no_trace_of_python_in_the_program():
    program = "sh", "-c", "grep SigIgn /proc/self/status; env | grep -v '^LD_PRELOAD=' | sort"
    bare = "env", "-i", f"PYTHONPATH={os.environ.get('PYTHONPATH', '')}"
    assert output(*bare, SCRIPT, "run", *program) == output(*bare, *program)
