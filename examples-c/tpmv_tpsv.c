// Solves with the transpose of a packed triangle, then multiplies to check the solution.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float columns[] = {2, /**/ 1, 4, /**/ 3, -1, 1};  // of an upper triangle
    const float b[] = {2, 9, 4};
    cl_mem A = UPLOAD(columns), x = UPLOAD(b), scratch = new_buffer(NULL, sizeof b);

    check(clblasStpsv(clblasColumnMajor, clblasUpper, clblasTrans, clblasNonUnit, 3, A, 0, x, 0, 1,
                      1, &queue, 0, NULL, NULL));
    show("x", x, 1, 3);
    //> x = 1 2 3

    check(clblasStpmv(clblasColumnMajor, clblasUpper, clblasTrans, clblasNonUnit, 3, A, 0, x, 0, 1,
                      scratch, 1, &queue, 0, NULL, NULL));
    show("b", x, 1, 3);
    //> b = 2 9 4

    finish();
}
