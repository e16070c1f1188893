// Finds a modified Givens rotation and applies it, without a trip to the host.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float values[2][2] = {{4, 8}, {2, 6}};
    const float d1_d2_x1_y1[] = {1, 1, values[0][0], values[1][0]}, zeros[5] = {0};
    cl_mem A = UPLOAD(values), scalars = UPLOAD(d1_d2_x1_y1), param = UPLOAD(zeros);

    // Flag 0 means that h11 and h22 are 1; they are not stored.
    check(clblasSrotmg(scalars, 0, scalars, 1, scalars, 2, scalars, 3, param, 0, 1, &queue, 0,
                       NULL, NULL));
    show("flag, h11, h21, h12, h22", param, 1, 5);
    //> flag, h11, h21, h12, h22 = 0 0 -0.5 0.5 0

    check(clblasSrotm(2, A, 0, 1, A, 2, 1, param, 0, 1, &queue, 0, NULL, NULL));
    show("A", A, 2, 2);
    //> A = 5 11
    //>     0 2

    finish();
}
