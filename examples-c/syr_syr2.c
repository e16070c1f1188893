// Symmetric updates of rank 1 and 2. The other triangle stays as it was.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float x_values[] = {1, 2}, y_values[] = {3, 1};
    cl_mem x = UPLOAD(x_values), y = UPLOAD(y_values), A = numbered_matrix(2, 2);

    // A += 100 x x^T
    check(clblasSsyr(clblasRowMajor, clblasUpper, 2, 100, x, 0, 1, A, 0, 2, 1, &queue, 0, NULL,
                     NULL));
    // A += 1000 (x y^T + y x^T)
    check(clblasSsyr2(clblasRowMajor, clblasUpper, 2, 1000, x, 0, 1, y, 0, 1, A, 0, 2, 1, &queue, 0,
                      NULL, NULL));
    show("A", A, 2, 2);
    //> A = 6111 7212
    //>     21 4422

    finish();
}
