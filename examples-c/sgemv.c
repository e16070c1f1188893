// y = alpha A x + beta y, on a block of a row-major matrix and on parts of two vectors.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const size_t M = 3, N = 4, lda = 5;
    cl_mem A = numbered_matrix(4, lda);
    cl_mem x = numbered_matrix(5, 1);
    cl_mem y = numbered_matrix(4, 1);

    // The block starts at row 1, column 1, and both vectors at element 1.
    check(clblasSgemv(clblasRowMajor, clblasNoTrans, M, N, 10, A, lda + 1, lda, x, 1, 1, 20, y, 1,
                      1, 1, &queue, 0, NULL, NULL));
    show("y", y, 1, 4);
    //> y = 11 34760 49360 63960

    finish();
}
