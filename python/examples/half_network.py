"""Trains a small network to tell the inside of a circle from the outside, in mixed precision.

Every product has factors of float16, and sums in float32. The weights are kept in float32, so small steps add up.
"""

from typing import NamedTuple

import numpy as np
import pyopencl as cl

import clblas
from clblas import Array


class Layer(NamedTuple):
    weights: Array
    bias: Array


def apply(layer: Layer, inputs: Array) -> Array:
    return clblas.asarray(clblas.matmul(inputs, layer.weights.astype(np.float16), dtype=np.float32) + layer.bias)


def forward(first: Layer, second: Layer, x: Array) -> tuple[Array, Array]:
    """The hidden units, and the probability of the inside."""
    hidden = clblas.asarray(np.tanh(apply(first, x))).astype(np.float16)
    return hidden, 1 / (1 + np.exp(-apply(second, hidden)))


def descend(layer: Layer, inputs: Array, errors: Array, rate: float) -> None:
    step = -rate / len(inputs)
    clblas.gemm(inputs.T, errors, layer.weights, alpha=step, beta=1)
    clblas.axpy(errors.astype(np.float32).sum(axis=0), layer.bias, step)


def train(first: Layer, second: Layer, x: Array, labels: Array, steps: int, rate: float = 1) -> None:
    """Gradient descent on the cross-entropy. Nothing here waits for the device."""
    for _ in range(steps):
        hidden, probability = forward(first, second, x)
        errors = (probability - labels).astype(np.float16)
        hidden_errors = (errors @ second.weights.T.astype(np.float16)) * (1 - hidden * hidden)
        descend(second, hidden, errors, rate)
        descend(first, x, hidden_errors, rate)


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    random = np.random.default_rng(0)

    def normal(*shape: int) -> Array:
        return clblas.asarray(random.standard_normal(shape, np.float32), queue)

    x = normal(512, 2).astype(np.float16)
    labels = clblas.norm(x, axis=1, keepdims=True) < 1.2
    first, second = Layer(normal(2, 16), normal(16)), Layer(normal(16, 1) / 4, normal(1))

    def accuracy() -> float:
        return int(((forward(first, second, x)[1] > 0.5) == labels).sum()) / len(x)

    print(f"accuracy before: {accuracy():.3f}")
    train(first, second, x, labels, steps=150)
    print(f"accuracy after: {accuracy():.3f}")


if __name__ == "__main__":
    main()
