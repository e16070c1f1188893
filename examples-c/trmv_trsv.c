// Multiplies a vector by a triangular matrix in place, then solves to get it back.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float lower[3][3] = {{2, 0, 0}, {1, 4, 0}, {3, -1, 1}};
    const float values[] = {1, 2, 3};
    cl_mem A = UPLOAD(lower), x = UPLOAD(values);
    cl_mem scratch = new_buffer(NULL, sizeof values);  // as long as x, gaps included

    check(clblasStrmv(clblasRowMajor, clblasLower, clblasNoTrans, clblasNonUnit, 3, A, 0, 3, x, 0,
                      1, scratch, 1, &queue, 0, NULL, NULL));
    show("A x", x, 1, 3);
    //> A x = 2 9 4

    check(clblasStrsv(clblasRowMajor, clblasLower, clblasNoTrans, clblasNonUnit, 3, A, 0, 3, x, 0,
                      1, 1, &queue, 0, NULL, NULL));
    show("x", x, 1, 3);
    //> x = 1 2 3

    finish();
}
