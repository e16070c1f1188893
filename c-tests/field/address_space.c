// A process that may map little more memory.
#include <sys/resource.h>
#include <unistd.h>

#include "harness/test.h"

enum { MEGABYTE = 1 << 20 };

static void leave_address_space(rlim_t bytes) {
    struct rlimit limit;
    size_t pages;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%zu", &pages) == 1 && fclose(statm) == 0 && getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = bytes == RLIM_INFINITY ? limit.rlim_max : pages * sysconf(_SC_PAGESIZE) + bytes;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

// A CPU's workspace is the process's own memory. The kernels are built first, because a compiler needs more.
TEST(a_product_with_30_megabytes_of_address_space_left) {
    enum { LENGTH = 3500 };
    static float elements[LENGTH * LENGTH];
    Device *device = default_device();
    cl_device_type type;
    CHECK_OK(clGetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    for (size_t i = 0; i < COUNT(elements); i++) elements[i] = 1;
    cl_mem a = BUFFER_OF(elements), c = BUFFER_OF(elements);
    // One product too small for packed panels, and one large enough.
    for (size_t side = 15; side < LENGTH; side *= 100)
        CHECK_OK(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, side, side, 300, 1, a, 0, LENGTH, a, 0,
                             LENGTH, 0, c, 0, LENGTH, ON(device)));
    CHECK_OK(clFinish(device->queue));

    if (type & CL_DEVICE_TYPE_CPU) leave_address_space(30 * MEGABYTE);
    CHECK_OK(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, LENGTH, LENGTH, LENGTH, 1, a, 0, LENGTH, a, 0,
                         LENGTH, 0, c, 0, LENGTH, ON(device)));
    read_buffer(device, c, 0, sizeof elements, elements);
    leave_address_space(RLIM_INFINITY);
    for (size_t i = 0; i < COUNT(elements); i++) CHECK_EQUAL(elements[i], LENGTH);
    RELEASE_BUFFERS(a, c);
}
