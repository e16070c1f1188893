// Finds the Givens rotation that zeroes A(1,0), then applies it to both rows.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float values[2][2] = {{3, 5}, {4, 10}};
    cl_mem A = UPLOAD(values);

    // rotg overwrites a and b, so it gets a copy. All four scalars can share a buffer.
    float abcs[] = {values[0][0], values[1][0], 0, 0};
    cl_mem scalars = UPLOAD(abcs);
    check(clblasSrotg(scalars, 0, scalars, 1, scalars, 2, scalars, 3, 1, &queue, 0, NULL, NULL));
    show_block("c, s", scalars, 2, 2, 1, 2);
    //> c, s = 0.6 0.8

    // rot takes c and s from the host.
    check(clblasReadVector(4, sizeof(float), scalars, 0, abcs, 0, queue, 0, NULL));
    check(clblasSrot(2, A, 0, 1, A, 2, 1, abcs[2], abcs[3], 1, &queue, 0, NULL, NULL));
    show("A", A, 2, 2);
    //> A = 5 11
    //>     0 2

    finish();
}
