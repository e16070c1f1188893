// Differences and running sums, through a bidiagonal matrix whose unit diagonal is never read.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float band[4][2] = {{0, 0}, {-1, 0}, {-1, 0}, {-1, 0}};
    const float squares[] = {1, 4, 9, 16};
    cl_mem A = UPLOAD(band), x = UPLOAD(squares), scratch = new_buffer(NULL, sizeof squares);

    check(clblasStbmv(clblasRowMajor, clblasLower, clblasNoTrans, clblasUnit, 4, 1, A, 0, 2, x, 0,
                      1, scratch, 1, &queue, 0, NULL, NULL));
    show("differences", x, 1, 4);
    //> differences = 1 3 5 7

    check(clblasStbsv(clblasRowMajor, clblasLower, clblasNoTrans, clblasUnit, 4, 1, A, 0, 2, x, 0,
                      1, 1, &queue, 0, NULL, NULL));
    show("sums", x, 1, 4);
    //> sums = 1 4 9 16

    finish();
}
