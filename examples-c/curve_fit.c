// Fits a cubic to samples of a sine by least squares. gels works on the tall matrix itself, and so
// keeps the digits that the normal equations would lose.
#include <math.h>
#include <stdio.h>

#include "support/example.h"

enum { SAMPLES = 2001, TERMS = 4 };

int main(void) {
    cl_command_queue queue = start();
    static float powers[SAMPLES][TERMS], values[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        double t = 2.0 * i / (SAMPLES - 1);
        for (int j = 0; j < TERMS; j++) powers[i][j] = pow(t, j);
        values[i] = sin(t);
    }
    cl_mem A = UPLOAD(powers), b = UPLOAD(values), info = new_buffer(NULL, sizeof(cl_int));

    // The first rows of b become the coefficients.
    check(clblasSgels(clblasRowMajor, clblasNoTrans, SAMPLES, TERMS, 1, A, 0, TERMS, b, 0, 1, info,
                      0, 1, &queue, 0, NULL, NULL));
    check_info(info);
    float c[TERMS];
    check(clblasReadVector(TERMS, sizeof(float), b, 0, c, 0, queue, 0, NULL));
    printf("sin t is near %.3f %+.3f t %+.3f t^2 %+.3f t^3\n", c[0], c[1], c[2], c[3]);
    //> sin t is near -0.007 +1.067 t -0.136 t^2 -0.085 t^3

    finish();
}
