// A = alpha x y^T + A.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float x[] = {1, 2}, y[] = {1, 2, 3};
    cl_mem A = numbered_matrix(2, 3);

    check(clblasSger(clblasRowMajor, 2, 3, 100, UPLOAD(x), 0, 1, UPLOAD(y), 0, 1, A, 0, 3, 1,
                     &queue, 0, NULL, NULL));
    show("A", A, 2, 3);
    //> A = 111 212 313
    //>     221 422 623

    finish();
}
