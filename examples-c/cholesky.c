// Factors a covariance matrix once, A = L L^T, and then solves with it. Nothing returns to the host
// in between.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/example.h"

enum { N = 1000 };

int main(void) {
    cl_command_queue queue = start();

    // The right-hand side is the one for which x(i) = cos(i).
    static float matrix[N][N], vector[N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            matrix[i][j] = exp(-abs(i - j) / 100.0) + (i == j);
            vector[i] += matrix[i][j] * cos(j);
        }
    cl_mem A = UPLOAD(matrix), x = UPLOAD(vector), info = new_buffer(NULL, sizeof(cl_int));

    check(clblasSpotrf(clblasRowMajor, clblasLower, N, A, 0, N, info, 0, 1, &queue, 0, NULL, NULL));
    check(clblasSpotrs(clblasRowMajor, clblasLower, N, 1, A, 0, N, x, 0, 1, 1, &queue, 0, NULL,
                       NULL));
    check_info(info);
    check(clblasReadVector(N, sizeof(float), x, 0, vector, 0, queue, 0, NULL));

    int right = 0;
    for (int i = 0; i < N; i++) right += fabs(vector[i] - cos(i)) < 1e-3;
    printf("%d of %d unknowns are right to 0.001\n", right, N);
    //> 1000 of 1000 unknowns are right to 0.001

    finish();
}
