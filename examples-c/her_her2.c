// Hermitian updates. her takes a real alpha, her2 a complex one.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex x_values[] = {floatComplex(1, 0), floatComplex(0, 2)};
    const FloatComplex y_values[] = {floatComplex(1, 1), floatComplex(3, 0)};
    const float zeros[2][2][2] = {{{0}}};
    cl_mem x = UPLOAD(x_values), y = UPLOAD(y_values), A = UPLOAD(zeros);

    // A += x x^H
    check(clblasCher(clblasRowMajor, clblasUpper, 2, 1, x, 0, 1, A, 0, 2, 1, &queue, 0, NULL,
                     NULL));
    // A += x y^H + y x^H
    check(clblasCher2(clblasRowMajor, clblasUpper, 2, floatComplex(1, 0), x, 0, 1, y, 0, 1, A, 0, 2,
                      1, &queue, 0, NULL, NULL));
    show_complex("A", A, 2, 2);
    //> A = 3+0i 5-4i
    //>     0+0i 4+0i

    finish();
}
