/* Preloaded, it gives the tuner a device whose speed is known. The clock moves only when a kernel is launched, and
   least for a shape with 2 rows in an item and a width of 2. The kernels still run. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

enum { FASTEST = 2, MILLISECONDS_PER_STEP = 10 };

static atomic_long milliseconds;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC) return NEXT(clock_gettime)(clock, time);
    long now = milliseconds;
    *time = (struct timespec){now / 1000, now % 1000 * 1000000};
    return 0;
}

static int steps_from_fastest(const char *options, const char *field)
{
    const char *found = strstr(options, field);
    if (!found) abort();
    return abs(atoi(found + strlen(field)) - FASTEST);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                              cl_event *event)
{
    cl_device_id device;
    cl_program program;
    char options[2000] = "";
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    int steps = steps_from_fastest(options, "-DITEM_ROWS=") + steps_from_fastest(options, "-DWIDTH=");
    milliseconds += MILLISECONDS_PER_STEP * (1 + steps);
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, wait_count, waits, event);
}
