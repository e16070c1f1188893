// C = B A, with the Hermitian matrix A = [2, 1+i; 1-i, 3] on the right.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex zero = floatComplex(0, 0), one = floatComplex(1, 0);
    const FloatComplex upper[] = {floatComplex(2, 0), floatComplex(1, 1), zero, floatComplex(3, 0)};
    const FloatComplex row[] = {one, floatComplex(0, 1)};
    cl_mem C = new_buffer(NULL, sizeof row);

    check(clblasChemm(clblasRowMajor, clblasRight, clblasUpper, 1, 2, one, UPLOAD(upper), 0, 2,
                      UPLOAD(row), 0, 2, zero, C, 0, 2, 1, &queue, 0, NULL, NULL));
    show_complex("C", C, 1, 2);
    //> C = 3+1i 1+4i

    finish();
}
