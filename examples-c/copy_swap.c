// copy and swap. A negative increment runs through a vector backwards.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float values[] = {1, 2, 3, 4};
    cl_mem x = UPLOAD(values), y = new_buffer(NULL, sizeof values);

    check(clblasScopy(4, x, 0, 1, y, 0, -1, 1, &queue, 0, NULL, NULL));
    show("y", y, 1, 4);
    //> y = 4 3 2 1

    // Exchange every second element.
    check(clblasSswap(2, x, 0, 2, y, 0, 2, 1, &queue, 0, NULL, NULL));
    show("x", x, 1, 4);
    //> x = 4 2 2 4
    show("y", y, 1, 4);
    //> y = 1 3 3 1

    finish();
}
