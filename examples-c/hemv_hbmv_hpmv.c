// y = alpha A x for the Hermitian matrix [2, 1+i; 1-i, 3], in full, band and packed storage.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex zero = floatComplex(0, 0), one = floatComplex(1, 0), i = floatComplex(0, 1);
    const FloatComplex a00 = floatComplex(2, 0), a01 = floatComplex(1, 1), a11 = floatComplex(3, 0);
    const FloatComplex full[] = {a00, a01, zero, a11}, band[] = {a00, a01, a11, zero};
    const FloatComplex packed[] = {a00, a01, a11}, values[] = {one, i};
    cl_mem x = UPLOAD(values), y = new_buffer(NULL, sizeof values);

    check(clblasChemv(clblasRowMajor, clblasUpper, 2, one, UPLOAD(full), 0, 2, x, 0, 1, zero, y, 0,
                      1, 1, &queue, 0, NULL, NULL));
    show_complex("A x", y, 1, 2);
    //> A x = 1+1i 1+2i

    check(clblasChbmv(clblasRowMajor, clblasUpper, 2, 1, i, UPLOAD(band), 0, 2, x, 0, 1, zero, y, 0,
                      1, 1, &queue, 0, NULL, NULL));
    show_complex("i A x", y, 1, 2);
    //> i A x = -1+1i -2+1i

    check(clblasChpmv(clblasRowMajor, clblasUpper, 2, a00, UPLOAD(packed), 0, x, 0, 1, zero, y, 0,
                      1, 1, &queue, 0, NULL, NULL));
    show_complex("2 A x", y, 1, 2);
    //> 2 A x = 2+2i 2+4i

    finish();
}
