// Three measures of a vector. asum needs N elements of scratch; nrm2 and iamax need 2N.
#include <stdio.h>

#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float values[] = {3, -12, 4};
    cl_mem x = UPLOAD(values);
    cl_mem result = new_buffer(NULL, sizeof(float));
    cl_mem scratch = new_buffer(NULL, 2 * sizeof values);

    check(clblasSasum(3, result, 0, x, 0, 1, scratch, 1, &queue, 0, NULL, NULL));
    show("1-norm", result, 1, 1);
    //> 1-norm = 19

    check(clblasSnrm2(3, result, 0, x, 0, 1, scratch, 1, &queue, 0, NULL, NULL));
    show("2-norm", result, 1, 1);
    //> 2-norm = 13

    // The index is a cl_uint that counts from 1.
    cl_uint index;
    check(clblasiSamax(3, result, 0, x, 0, 1, scratch, 1, &queue, 0, NULL, NULL));
    check(clblasReadVector(1, sizeof index, result, 0, &index, 0, queue, 0, NULL));
    printf("largest magnitude at %u\n", index);
    //> largest magnitude at 2

    finish();
}
