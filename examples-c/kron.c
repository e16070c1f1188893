// Builds the two-qubit gate H (x) S with the Kronecker product and applies it to the state |01>.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const FloatComplex zero = floatComplex(0, 0), one = floatComplex(1, 0), i = floatComplex(0, 1);
    const FloatComplex hadamard[] = {one, one, one, floatComplex(-1, 0)};
    const FloatComplex hadamard_scale = floatComplex(0.70710678f, 0);
    const FloatComplex phase[] = {one, zero, zero, i};
    const FloatComplex state[] = {zero, one, zero, zero};
    cl_mem gate = new_buffer(NULL, sizeof(FloatComplex[4][4]));
    cl_mem result = new_buffer(NULL, sizeof state);

    check(clblasCkron(clblasRowMajor, 2, 2, 2, 2, hadamard_scale, UPLOAD(hadamard), 0, 2,
                      UPLOAD(phase), 0, 2, gate, 0, 4, 1, &queue, 0, NULL, NULL));
    show_complex("gate", gate, 4, 4);
    //> gate = 0.7071+0i 0+0i 0.7071+0i 0+0i
    //>        0+0i 0+0.7071i 0+0i 0+0.7071i
    //>        0.7071+0i 0+0i -0.7071+0i 0+0i
    //>        0+0i 0+0.7071i 0+0i 0-0.7071i

    check(clblasCgemv(clblasRowMajor, clblasNoTrans, 4, 4, one, gate, 0, 4, UPLOAD(state), 0, 1,
                      zero, result, 0, 1, 1, &queue, 0, NULL, NULL));
    show_complex("state", result, 1, 4);
    //> state = 0+0i 0+0.7071i 0+0i 0+0.7071i

    finish();
}
