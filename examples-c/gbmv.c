// y = A x for a tridiagonal matrix. Each row of band storage holds its KL + KU + 1 elements.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const size_t N = 4, KL = 1, KU = 1;
    const float band[4][3] = {{0, 2, -1}, {-3, 2, -1}, {-3, 2, -1}, {-3, 2, 0}};
    const float values[] = {1, 2, 4, 8};
    cl_mem A = UPLOAD(band), x = UPLOAD(values), y = new_buffer(NULL, sizeof values);

    // With beta = 0, y need not be initialised.
    check(clblasSgbmv(clblasRowMajor, clblasNoTrans, N, N, KL, KU, 1, A, 0, KL + KU + 1, x, 0, 1, 0,
                      y, 0, 1, 1, &queue, 0, NULL, NULL));
    show("y", y, 1, N);
    //> y = 0 -3 -6 4

    finish();
}
