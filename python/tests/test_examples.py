import re
import runpy
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyopencl as cl
import pytest
from device import wide
from pyopencl.array import to_device
from scipy.stats import multivariate_normal

import clblas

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


@contextmanager
def on_the_device_alone():
    """Every transfer in pyopencl goes through one of these."""
    copy = cl.enqueue_copy

    def copy_between_buffers(queue, target, source, **options):
        assert isinstance(target, cl.MemoryObjectHolder) and isinstance(source, cl.MemoryObjectHolder)
        return copy(queue, target, source, **options)

    with patch.object(cl, "enqueue_copy", copy_between_buffers), patch.object(cl, "enqueue_map_buffer", None):
        yield


def figures(capsys, name, job):
    """What the example prints. Its job must make no trip to the host."""
    main = runpy.run_path(PYTHON / f"examples/{name}.py")["main"]
    main.__globals__[job] = on_the_device_alone()(main.__globals__[job])
    main()
    return [float(line.split(": ")[1]) for line in capsys.readouterr().out.splitlines()]


def test_a_trip_to_the_host_is_noticed(device):
    with on_the_device_alone(), pytest.raises(AssertionError):
        clblas.linalg.inv(device.new((2, 2)).array)


def test_the_gaussian_process(capsys, device):
    distance, predicted, _ = figures(capsys, "gaussian_process", "regression")
    assert predicted / 2 < distance < predicted * 2 < 0.15

    x, y, targets = (device.numbers((n,)) for n in (20, 20, 7))
    regression = runpy.run_path(PYTHON / "examples/gaussian_process.py")["regression"]
    arrays = [clblas.asarray(it, device.queue) for it in (x, y, targets)]
    mean, variance, likelihood = regression(*arrays[:2], 0.5, arrays[2])
    system, between = (np.exp(-0.5 * np.subtract.outer(wide(x), it) ** 2) for it in (x, targets))
    system += 0.25 * np.eye(20)
    np.testing.assert_allclose(mean, between.T @ np.linalg.solve(system, y), atol=1e-5)
    np.testing.assert_allclose(variance, 1 - np.diag(between.T @ np.linalg.solve(system, between)), atol=1e-5)
    np.testing.assert_allclose(likelihood, multivariate_normal(cov=system).logpdf(y), rtol=1e-5)


def test_the_randomised_svd_leaves_only_the_noise(capsys):
    noise, left = figures(capsys, "randomised_svd", "randomised_svd")
    assert 0.9 * noise < left <= noise


def test_the_network_learns(capsys):
    before, after = figures(capsys, "half_network", "train")
    assert before < 0.7 < 0.95 < after
