// C = A B, where only the lower triangle of the symmetric A is stored.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float lower[2][2] = {{1, 0}, {2, 3}};
    cl_mem A = UPLOAD(lower), B = numbered_matrix(2, 3), C = new_buffer(NULL, sizeof(float[2][3]));

    check(clblasSsymm(clblasRowMajor, clblasLeft, clblasLower, 2, 3, 1, A, 0, 2, B, 0, 3, 0, C, 0,
                      3, 1, &queue, 0, NULL, NULL));
    show("C", C, 2, 3);
    //> C = 53 56 59
    //>     85 90 95

    finish();
}
