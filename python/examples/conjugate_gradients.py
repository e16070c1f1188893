"""Solves a symmetric positive definite system by conjugate gradients: Gaussian-process regression of a noisy sine."""

import numpy as np
import pyopencl as cl
from pyopencl.array import Array, to_device, zeros_like

import clblas


def conjugate_gradients(a: Array, b: Array, tolerance: float) -> tuple[Array, int]:
    """x with |b - a x| <= tolerance |b|, and the number of steps. Only scalars come back to the host."""
    x, image = zeros_like(b), zeros_like(b)
    residual, direction = b.copy(), b.copy()
    squared = clblas.dot(residual, residual).get().item()
    goal = tolerance**2 * squared
    for step in range(10 * b.size):
        if squared <= goal:
            return x, step
        clblas.symv(a, direction, image)
        length = squared / clblas.dot(direction, image).get().item()
        clblas.axpy(direction, x, length)
        clblas.axpy(image, residual, -length)
        previous, squared = squared, clblas.dot(residual, residual).get().item()
        clblas.axpby(residual, direction, beta=squared / previous)
    raise ArithmeticError("no convergence: the matrix may not be positive definite")


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    points, noise = np.linspace(0, 10, 2000, dtype=np.float32), 0.5
    samples = (np.sin(points) + np.random.default_rng(0).normal(0, noise, points.size)).astype(np.float32)
    covariance = np.exp(-(np.subtract.outer(points, points) ** 2) / 2)
    system = covariance + noise**2 * np.eye(points.size, dtype=np.float32)

    weights, steps = conjugate_gradients(to_device(queue, system), to_device(queue, samples), tolerance=1e-4)
    fit = clblas.matmul(to_device(queue, covariance), weights).get()

    print(f"{steps} steps on {queue.device.name}")
    print(f"relative residual: {np.linalg.norm(system @ weights.get() - samples) / np.linalg.norm(samples):.1e}")
    before, after = np.std(samples - np.sin(points)), np.std(fit - np.sin(points))
    print(f"distance from the sine: {before:.3f} before, {after:.3f} after")


if __name__ == "__main__":
    main()
