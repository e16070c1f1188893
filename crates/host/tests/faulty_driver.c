// Preloaded, this makes the OpenCL function that FAIL names fail for good after AFTER calls, or with CRASH
// end the process. It also ends the process if buffers take more than MOST_BYTES, never finishes mapping STALL_BYTES,
// and leaves a floating-point flag raised, as compilers do.
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <fenv.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))

static int fails(const char *function) {
    static atomic_int calls;
    feraiseexcept(FE_DIVBYZERO);
    int is_due = getenv("FAIL") && !strcmp(getenv("FAIL"), function) && calls++ >= atoi(getenv("AFTER"));
    if (is_due && getenv("CRASH")) abort();
    return is_due;
}

#define FAULTY(name, parameters, arguments) \
    cl_int name parameters { return fails(#name) ? CL_OUT_OF_RESOURCES : REAL(name) arguments; }
#define WAITING cl_uint count, const cl_event *list, cl_event *event

FAULTY(clBuildProgram,
       (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
        void (*notify)(cl_program, void *), void *data),
       (program, count, devices, options, notify, data))
FAULTY(clEnqueueNDRangeKernel,
       (cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset, const size_t *global,
        const size_t *local, WAITING),
       (queue, kernel, rank, offset, global, local, count, list, event))
FAULTY(clEnqueueWriteBuffer,
       (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *from, WAITING),
       (queue, buffer, blocks, offset, size, from, count, list, event))
FAULTY(clEnqueueReadBuffer,
       (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *to, WAITING),
       (queue, buffer, blocks, offset, size, to, count, list, event))
FAULTY(clWaitForEvents, (cl_uint count, const cl_event *list), (count, list))

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    static atomic_size_t bytes;
    if (getenv("MOST_BYTES") && (bytes += size) > (size_t)atol(getenv("MOST_BYTES"))) abort();
    if (!fails("clCreateBuffer")) return REAL(clCreateBuffer)(context, flags, size, host, status);
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                         size_t size, WAITING, cl_int *status) {
    while (getenv("STALL_BYTES") && size == (size_t)atol(getenv("STALL_BYTES"))) {
        fputs("the driver has stalled\n", stderr);
        pause();
    }
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, count, list, event, status);
}
