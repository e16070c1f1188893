// Symmetric updates of rank 1 and 2 on a packed lower triangle: A(0,0), A(1,0), A(1,1).
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float x_then_y[] = {1, 2, 3, 1}, identity[] = {1, 0, 1};
    cl_mem v = UPLOAD(x_then_y), A = UPLOAD(identity);

    check(clblasSspr(clblasRowMajor, clblasLower, 2, 1, v, 0, 1, A, 0, 1, &queue, 0, NULL, NULL));
    show("A + x x^T", A, 1, 3);
    //> A + x x^T = 2 2 5

    check(clblasSspr2(clblasRowMajor, clblasLower, 2, 1, v, 0, 1, v, 2, 1, A, 0, 1, &queue, 0, NULL,
                      NULL));
    show("that + x y^T + y x^T", A, 1, 3);
    //> that + x y^T + y x^T = 8 9 9

    finish();
}
