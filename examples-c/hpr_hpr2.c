// Builds x x^H in a packed upper triangle with hpr, and takes it away again with hpr2.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex values[] = {floatComplex(1, 1), floatComplex(0, 2)};
    const float zeros[3][2] = {{0}};
    cl_mem x = UPLOAD(values), A = UPLOAD(zeros);

    check(clblasChpr(clblasRowMajor, clblasUpper, 2, 1, x, 0, 1, A, 0, 1, &queue, 0, NULL, NULL));
    show_complex("A", A, 1, 3);
    //> A = 2+0i 2-2i 4+0i

    check(clblasChpr2(clblasRowMajor, clblasUpper, 2, floatComplex(-0.5f, 0), x, 0, 1, x, 0, 1, A,
                      0, 1, &queue, 0, NULL, NULL));
    show_complex("A", A, 1, 3);
    //> A = 0+0i 0+0i 0+0i

    finish();
}
