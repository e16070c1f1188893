"""The leading singular triplets of a large matrix, from its products with a few random vectors."""

import numpy as np
import pyopencl as cl

import clblas
from clblas import Array, linalg


def randomised_svd(a: Array, probes: Array, rank: int, passes: int = 2) -> tuple[Array, Array, Array]:
    """The probes are random columns, a few more than the rank. Nothing here waits for the device."""
    basis = linalg.qr(a @ probes).Q
    for _ in range(passes):
        basis = linalg.qr(a @ linalg.qr(a.T @ basis).Q).Q
    u, s, vh = linalg.svd(basis.T @ a, full_matrices=False, wait=False)
    return basis @ u[:, :rank], s[:rank], vh[:rank]


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    random, rank = np.random.default_rng(0), 10

    def normal(*shape: int) -> Array:
        return clblas.asarray(random.standard_normal(shape, np.float32), queue)

    noise = 0.01 * normal(1000, 400)
    a = normal(1000, rank) @ normal(rank, 400) + noise

    u, s, vh = randomised_svd(a, normal(400, rank + 6), rank)

    print(f"share of noise: {float(linalg.norm(noise) / linalg.norm(a)):.4f}")
    print(f"share left by rank {rank}: {float(linalg.norm(a - (u * s) @ vh) / linalg.norm(a)):.4f}")


if __name__ == "__main__":
    main()
