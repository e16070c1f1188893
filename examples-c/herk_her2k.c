// C = A^H A, then C += A^H B + B^H A. Both scalars of herk are real, as is beta of her2k.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex one = floatComplex(1, 0);
    const FloatComplex a[] = {floatComplex(1, 1), floatComplex(2, 0)}, b[] = {one, one};
    const float zeros[2][2][2] = {{{0}}};
    cl_mem A = UPLOAD(a), B = UPLOAD(b), C = UPLOAD(zeros);

    check(clblasCherk(clblasRowMajor, clblasUpper, clblasConjTrans, 2, 1, 1, A, 0, 2, 0, C, 0, 2, 1,
                      &queue, 0, NULL, NULL));
    check(clblasCher2k(clblasRowMajor, clblasUpper, clblasConjTrans, 2, 1, one, A, 0, 2, B, 0, 2, 1,
                       C, 0, 2, 1, &queue, 0, NULL, NULL));
    show_complex("C", C, 2, 2);
    //> C = 4+0i 5-3i
    //>     0+0i 8+0i

    finish();
}
