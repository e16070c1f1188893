// One triangle of A A^T, then of A B^T + B A^T. The other triangle stays as it was.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[2][3] = {{1, 0, 0}, {0, 1, 0}};
    cl_mem A = UPLOAD(a), B = UPLOAD(b), C = numbered_matrix(2, 2);

    check(clblasSsyrk(clblasRowMajor, clblasLower, clblasNoTrans, 2, 3, 1, A, 0, 3, 0, C, 0, 2, 1,
                      &queue, 0, NULL, NULL));
    show("C", C, 2, 2);
    //> C = 14 12
    //>     32 77

    check(clblasSsyr2k(clblasRowMajor, clblasLower, clblasNoTrans, 2, 3, 1, A, 0, 3, B, 0, 3, 0, C,
                       0, 2, 1, &queue, 0, NULL, NULL));
    show("C", C, 2, 2);
    //> C = 2 12
    //>     6 10

    finish();
}
