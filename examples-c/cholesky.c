// A blocked Cholesky factorisation, A = L L^T, and a solve with it. The host factors each small
// diagonal block; the device does the rest, in place, through offsets into one buffer.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/example.h"

enum { N = 1000, BLOCK = 64 };

// The lower triangle of a row-major block becomes its factor. Fails unless it is positive definite.
static int factor_block(size_t n, float block[BLOCK][BLOCK]) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            float rest = block[i][j];
            for (size_t k = 0; k < j; k++) rest -= block[i][k] * block[j][k];
            if (i == j && !(rest > 0)) return 0;
            block[i][j] = i == j ? sqrtf(rest) : rest / block[j][j];
        }
    return 1;
}

// The same for an n x n matrix on the device.
static int factor(cl_command_queue queue, size_t n, cl_mem A) {
    float block[BLOCK][BLOCK];
    for (size_t k = 0; k < n; k += BLOCK) {
        size_t width = n - k < BLOCK ? n - k : BLOCK, below = n - k - width;
        size_t diagonal = k * n + k, panel = diagonal + width * n, trailing = panel + width;

        check(clblasReadSubMatrix(clblasRowMajor, sizeof(float), A, 0, n, n, n, k, k, block, 0,
                                  BLOCK, BLOCK, BLOCK, 0, 0, width, width, queue, 0, NULL));
        if (!factor_block(width, block)) return 0;
        check(clblasWriteSubMatrix(clblasRowMajor, sizeof(float), block, 0, BLOCK, BLOCK, BLOCK, 0,
                                   0, A, 0, n, n, n, k, k, width, width, queue, 0, NULL));
        if (below == 0) break;

        // panel = panel diagonal^-T, then trailing -= panel panel^T.
        check(clblasStrsm(clblasRowMajor, clblasRight, clblasLower, clblasTrans, clblasNonUnit,
                          below, width, 1, A, diagonal, n, A, panel, n, 1, &queue, 0, NULL, NULL));
        check(clblasSsyrk(clblasRowMajor, clblasLower, clblasNoTrans, below, width, -1, A, panel, n,
                          1, A, trailing, n, 1, &queue, 0, NULL, NULL));
    }
    return 1;
}

int main(void) {
    cl_command_queue queue = start();

    // A covariance matrix, and the right-hand side for which x(i) = cos(i).
    static float matrix[N][N], vector[N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            matrix[i][j] = exp(-abs(i - j) / 100.0) + (i == j);
            vector[i] += matrix[i][j] * cos(j);
        }
    cl_mem A = UPLOAD(matrix), x = UPLOAD(vector);

    if (!factor(queue, N, A)) {
        fputs("The matrix is not positive definite.\n", stderr);
        return EXIT_FAILURE;
    }
    check(clblasStrsv(clblasRowMajor, clblasLower, clblasNoTrans, clblasNonUnit, N, A, 0, N, x, 0,
                      1, 1, &queue, 0, NULL, NULL));
    check(clblasStrsv(clblasRowMajor, clblasLower, clblasTrans, clblasNonUnit, N, A, 0, N, x, 0, 1,
                      1, &queue, 0, NULL, NULL));
    check(clblasReadVector(N, sizeof(float), x, 0, vector, 0, queue, 0, NULL));

    int right = 0;
    for (int i = 0; i < N; i++) right += fabs(vector[i] - cos(i)) < 1e-3;
    printf("%d of %d unknowns are right to 0.001\n", right, N);
    //> 1000 of 1000 unknowns are right to 0.001

    finish();
}
