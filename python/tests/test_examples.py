import re
import runpy
from pathlib import Path

import numpy as np
from pyopencl.array import to_device

PYTHON = Path(__file__).parents[1]


def test_conjugate_gradients_agree_with_a_direct_solve(device):
    solve = runpy.run_path(PYTHON / "examples/conjugate_gradients.py")["conjugate_gradients"]
    factor, b = device.numbers((60, 60), np.float64), device.numbers((60,), np.float64)
    a = factor @ factor.T + np.eye(60)
    x, _ = solve(to_device(device.queue, a), to_device(device.queue, b), 1e-12)
    np.testing.assert_allclose(x.get(), np.linalg.solve(a, b), atol=1e-10)


def test_the_regression_finds_the_sine(capsys):
    runpy.run_path(PYTHON / "examples/conjugate_gradients.py", run_name="__main__")
    residual, before, after = map(
        float, re.findall(r"\d\.\d+(?:e-\d+)?(?= before| after|\ndistance)", capsys.readouterr().out)
    )
    assert residual < 1e-3
    assert after < before / 5
