// Multiplies a matrix by a triangular one in place, then solves to get it back.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float upper[2][2] = {{2, 1}, {0, 4}};
    cl_mem A = UPLOAD(upper), B = numbered_matrix(2, 3);

    check(clblasStrmm(clblasRowMajor, clblasLeft, clblasUpper, clblasNoTrans, clblasNonUnit, 2, 3,
                      1, A, 0, 2, B, 0, 3, 1, &queue, 0, NULL, NULL));
    show("A B", B, 2, 3);
    //> A B = 43 46 49
    //>       84 88 92

    check(clblasStrsm(clblasRowMajor, clblasLeft, clblasUpper, clblasNoTrans, clblasNonUnit, 2, 3,
                      1, A, 0, 2, B, 0, 3, 1, &queue, 0, NULL, NULL));
    show("B", B, 2, 3);
    //> B = 11 12 13
    //>     21 22 23

    finish();
}
