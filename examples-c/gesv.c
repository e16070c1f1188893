// Solves a general system, and then inverts its matrix from the LU factors that the solve left.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float matrix[3][3] = {{2, 1, -1}, {-3, -1, 2}, {-2, 1, 2}}, sides[3] = {8, -11, -3};
    cl_mem A = UPLOAD(matrix), x = UPLOAD(sides);
    cl_mem pivots = new_buffer(NULL, 3 * sizeof(cl_int)), info = new_buffer(NULL, sizeof(cl_int));

    check(clblasSgesv(clblasRowMajor, 3, 1, A, 0, 3, pivots, 0, x, 0, 1, info, 0, 1, &queue, 0,
                      NULL, NULL));
    check_info(info);
    show("x", x, 1, 3);
    //> x = 2 3 -1

    check(clblasSgetri(clblasRowMajor, 3, A, 0, 3, pivots, 0, info, 0, 1, &queue, 0, NULL, NULL));
    check_info(info);
    show("inverse", A, 3, 3);
    //> inverse = 4 3 -1
    //>           -2 -2 1
    //>           5 4 -1

    finish();
}
