// A dot product. Its result stays on the device, and it needs N elements of scratch.
#include "support/example.h"

int main(void) {
    cl_command_queue queue = start();
    const float x_values[] = {1, 2, 3}, y_values[] = {4, -5, 6};
    cl_mem x = UPLOAD(x_values), y = UPLOAD(y_values);
    cl_mem result = new_buffer(NULL, sizeof(float));
    cl_mem scratch = new_buffer(NULL, sizeof x_values);

    check(clblasSdot(3, result, 0, x, 0, 1, y, 0, 1, scratch, 1, &queue, 0, NULL, NULL));
    show("x.y", result, 1, 1);
    //> x.y = 12

    finish();
}
