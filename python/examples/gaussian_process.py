"""Gaussian-process regression of a noisy sine. The samples go to the device, and only the printed figures come back."""

import numpy as np
import pyopencl as cl

import clblas
from clblas import Array, linalg


def covariance(x: Array, y: Array) -> Array:
    return clblas.asarray(np.exp(-0.5 * (x[:, None] - y) ** 2))


def regression(x: Array, y: Array, noise: float, targets: Array) -> tuple[Array, Array, Array]:
    """The mean and the variance at the targets, and the logarithm of the samples' likelihood."""
    system = covariance(x, x)
    diagonal = system.diagonal()
    diagonal += noise**2
    factor = linalg.cholesky(system, wait=False)
    weights = linalg.cho_solve((factor, True), y)

    between = covariance(x, targets)
    explained = linalg.solve_triangular(factor, between, lower=True, wait=False)
    variance = 1 - linalg.norm(explained, axis=0) ** 2

    half_log_determinant = np.log(factor.diagonal()).sum()
    likelihood = -0.5 * (y @ weights) - half_log_determinant - 0.5 * y.size * float(np.log(2 * np.pi))
    return weights @ between, variance, likelihood


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    random, noise = np.random.default_rng(0), 0.3
    points = random.uniform(0, 10, 500).astype(np.float32)
    samples = (np.sin(points) + random.normal(0, noise, points.size)).astype(np.float32)
    x, y = clblas.asarray(points, queue), clblas.asarray(samples, queue)
    targets = clblas.asarray(np.linspace(0, 10, 100, dtype=np.float32), queue)

    mean, variance, likelihood = regression(x, y, noise, targets)

    print(f"distance from the sine: {float(linalg.norm(mean - np.sin(targets))) / targets.size**0.5:.3f}")
    print(f"predicted distance: {(float(variance.sum()) / targets.size) ** 0.5:.3f}")
    print(f"log likelihood: {float(likelihood):.1f}")


if __name__ == "__main__":
    main()
