/* A libclBLAS with one routine, saxpy, that has the fault named in the variable FAULT. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int clblasGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch)
{
    *major = 1;
    *minor = 2;
    *patch = 3;
    return 0;
}

int clblasSetup(void)
{
    return 0;
}

static int has_fault(const char *name)
{
    return strcmp(getenv("FAULT"), name) == 0;
}

static float *map(cl_command_queue queue, cl_mem buffer)
{
    size_t bytes = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
}

static size_t position(size_t n, size_t offset, int increment, size_t index)
{
    return offset + (size_t)abs(increment) * (increment < 0 ? n - 1 - index : index);
}

int clblasSaxpy(size_t n, float alpha, cl_mem x_buffer, size_t offx, int incx, cl_mem y_buffer, size_t offy,
                int incy, cl_uint queue_count, cl_command_queue *queues)
{
    static int calls;
    if (has_fault("status") || queue_count != 1)
        return CL_OUT_OF_RESOURCES;
    float *x = map(queues[0], x_buffer), *y = map(queues[0], y_buffer);
    if (alpha != 0 || has_fault("reads"))
        for (size_t i = 0; i < n; i++)
            y[position(n, offy, incy, i)] += alpha * x[position(n, offx, incx, i)];
    if (has_fault("value"))
        y[offy] += 1e-3f;
    if (has_fault("overrun"))
        y[offy + (size_t)abs(incy) * (n - 1) + 1] = 0;
    if (has_fault("input"))
        x[offx] = 0;
    if (has_fault("jitter") && calls++ % 2)
        y[offy] = nextafterf(y[offy], 0);
    clEnqueueUnmapMemObject(queues[0], x_buffer, x, 0, NULL, NULL);
    return clEnqueueUnmapMemObject(queues[0], y_buffer, y, 0, NULL, NULL);
}
