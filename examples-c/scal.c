// x = alpha x, with a complex alpha and with a real one.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex values[] = {floatComplex(1, 2), floatComplex(3, -4)};
    cl_mem x = UPLOAD(values);

    check(clblasCscal(2, floatComplex(0, 1), x, 0, 1, 1, &queue, 0, NULL, NULL));
    show_complex("x", x, 1, 2);
    //> x = -2+1i 4+3i

    check(clblasCsscal(2, 10, x, 0, 1, 1, &queue, 0, NULL, NULL));
    show_complex("x", x, 1, 2);
    //> x = -20+10i 40+30i

    finish();
}
