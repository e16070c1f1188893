#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16, MAX_BUFFERS = 16 };

static cl_context context;
static cl_command_queue queue;
static cl_mem buffers[MAX_BUFFERS];
static size_t buffer_count;

void check(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s %s\n", clblasStatusString((clblasStatus)status),
                clblasLastErrorMessage());
        exit(EXIT_FAILURE);
    }
}

void check_info(cl_mem info) {
    cl_int value;
    check(clblasReadVector(1, sizeof value, info, 0, &value, 0, queue, 0, NULL));
    if (value != 0) {
        fprintf(stderr, "The solver has no result for this matrix: info is %d.\n", value);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id first_device(cl_device_type type) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS) return device;
    }
    return NULL;
}

cl_command_queue start(void) {
    cl_device_id device = first_device(CL_DEVICE_TYPE_GPU);
    if (!device) device = first_device(CL_DEVICE_TYPE_ALL);
    if (!device) {
        fputs("No OpenCL device was found. `clblas info` says what to install.\n", stderr);
        exit(EXIT_FAILURE);
    }
    cl_int status;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    check(clblasSetup());
    return queue;
}

void finish(void) {
    clblasTeardown();
    while (buffer_count > 0) check(clReleaseMemObject(buffers[--buffer_count]));
    check(clReleaseCommandQueue(queue));
    check(clReleaseContext(context));
}

cl_mem new_buffer(const void *data, size_t bytes) {
    if (buffer_count == MAX_BUFFERS) check(CL_OUT_OF_RESOURCES);
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(context, flags, bytes, (void *)data, &status);
    check(status);
    return buffers[buffer_count++] = buffer;
}

cl_mem numbered_matrix(size_t rows, size_t columns) {
    float matrix[rows][columns];
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) matrix[i][j] = 10 * (i + 1) + (j + 1);
    return UPLOAD(matrix);
}

// Devices differ in the last bits and in the sign of zero; four decimals hide both.
static double float_at(cl_mem buffer, size_t index) {
    float value;
    check(clblasReadVector(1, sizeof value, buffer, index, &value, 0, queue, 0, NULL));
    return round(value * 1e4) / 1e4 + 0.0;
}

static void print(const char *label, cl_mem buffer, size_t offset, size_t ld, size_t rows,
                  size_t columns, int is_complex) {
    int indent = printf("%s =", label);
    for (size_t i = 0; i < rows; i++) {
        printf("%*s", i > 0 ? indent : 0, "");
        for (size_t j = 0; j < columns; j++) {
            size_t at = offset + i * ld + j;
            if (is_complex)
                printf(" %g%+gi", float_at(buffer, 2 * at), float_at(buffer, 2 * at + 1));
            else
                printf(" %g", float_at(buffer, at));
        }
        putchar('\n');
    }
}

void show(const char *label, cl_mem buffer, size_t rows, size_t columns) {
    print(label, buffer, 0, columns, rows, columns, 0);
}

void show_complex(const char *label, cl_mem buffer, size_t rows, size_t columns) {
    print(label, buffer, 0, columns, rows, columns, 1);
}

void show_block(const char *label, cl_mem buffer, size_t offset, size_t ld, size_t rows,
                size_t columns) {
    print(label, buffer, offset, ld, rows, columns, 0);
}
