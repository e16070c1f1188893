// y = alpha x + y, as one step of elimination between two rows of the same matrix.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float values[2][3] = {{2, 1, 5}, {6, 7, 8}};
    cl_mem A = UPLOAD(values);

    check(clblasSaxpy(3, -3, A, 0, 1, A, 3, 1, 1, &queue, 0, NULL, NULL));
    show("A", A, 2, 3);
    //> A = 2 1 5
    //>     0 4 -7

    finish();
}
