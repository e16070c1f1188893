// y = A x for one symmetric matrix, from its upper triangle in full, band and packed storage.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float full[3][3] = {{1, 2, 0}, {0, 3, 4}, {0, 0, 5}};
    const float band[3][2] = {{1, 2}, {3, 4}, {5, 0}};
    const float packed[] = {1, 2, 0, 3, 4, 5};
    const float values[] = {1, 10, 100};
    cl_mem x = UPLOAD(values), y = new_buffer(NULL, sizeof values);

    check(clblasSsymv(clblasRowMajor, clblasUpper, 3, 1, UPLOAD(full), 0, 3, x, 0, 1, 0, y, 0, 1, 1,
                      &queue, 0, NULL, NULL));
    show("y", y, 1, 3);
    //> y = 21 432 540

    // beta = 1 adds the same product again.
    check(clblasSsbmv(clblasRowMajor, clblasUpper, 3, 1, 1, UPLOAD(band), 0, 2, x, 0, 1, 1, y, 0, 1,
                      1, &queue, 0, NULL, NULL));
    show("y", y, 1, 3);
    //> y = 42 864 1080

    check(clblasSspmv(clblasRowMajor, clblasUpper, 3, 1, UPLOAD(packed), 0, x, 0, 1, 1, y, 0, 1, 1,
                      &queue, 0, NULL, NULL));
    show("y", y, 1, 3);
    //> y = 63 1296 1620

    finish();
}
