/* A libclBLAS with saxpy and the plainest case of sgemm, which have the fault named in the variable FAULT. */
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

int clblasSgemm(int order, int trans_a, int trans_b, size_t m, size_t n, size_t k, float alpha, cl_mem a_buffer,
                size_t offa, size_t lda, cl_mem b_buffer, size_t offb, size_t ldb, float beta, cl_mem c_buffer,
                size_t offc, size_t ldc, cl_uint queue_count, cl_command_queue *queues)
{
    enum { COLUMN_MAJOR = 1 };
    if (order != COLUMN_MAJOR || trans_a || trans_b || offa || offb || offc || queue_count != 1)
        return CL_INVALID_VALUE;
    float *a = map(queues[0], a_buffer), *b = map(queues[0], b_buffer), *c = map(queues[0], c_buffer);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < m; i++) {
            float sum = 0;
            for (size_t p = 0; p < k; p++)
                sum += a[i + p * lda] * b[p + j * ldb];
            c[i + j * ldc] = alpha * sum + beta * c[i + j * ldc];
        }
    if (has_fault("value"))
        c[m / 2 + n / 3 * ldc] += 1e-3f;
    clEnqueueUnmapMemObject(queues[0], a_buffer, a, 0, NULL, NULL);
    clEnqueueUnmapMemObject(queues[0], b_buffer, b, 0, NULL, NULL);
    return clEnqueueUnmapMemObject(queues[0], c_buffer, c, 0, NULL, NULL);
}
