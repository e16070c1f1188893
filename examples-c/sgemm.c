// C = alpha A B + beta C, on blocks inside larger row-major matrices.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const size_t M = 3, N = 2, K = 4;
    const size_t lda = 5, ldb = 3, ldc = 3;
    cl_mem A = numbered_matrix(4, lda);
    cl_mem B = numbered_matrix(5, ldb);
    cl_mem C = numbered_matrix(4, ldc);

    // Each block starts at row 1, column 1.
    const size_t offA = lda + 1, offB = ldb + 1, offC = ldc + 1;

    // The call only enqueues work. Its event completes when the result is there.
    cl_event done;
    check(clblasSgemm(clblasRowMajor, clblasNoTrans, clblasNoTrans, M, N, K, 10, A, offA, lda, B,
                      offB, ldb, 20, C, offC, ldc, 1, &queue, 0, NULL, &done));
    check(clWaitForEvents(1, &done));
    check(clReleaseEvent(done));

    show_block("C", C, offC, ldc, M, N);
    //> C = 35720 36680
    //>     50720 52080
    //>     65720 67480

    finish();
}
