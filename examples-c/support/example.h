// The OpenCL set-up and printing that all examples share.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <clBLAS-ext.h>
#include <clBLAS-solvers.h>
#include <clBLAS.h>

// Opens a GPU, or any device if there is none, and calls clblasSetup.
cl_command_queue start(void);

// Calls clblasTeardown and releases the queue and every buffer made here.
void finish(void);

// Exits with a message unless the status is success.
void check(cl_int status);

// Waits for the queue, and exits with a message unless the solver that wrote `info` had a result.
void check_info(cl_mem info);

// A buffer that holds a copy of `data`, or is uninitialised if that is NULL.
cl_mem new_buffer(const void *data, size_t bytes);
#define UPLOAD(array) new_buffer(array, sizeof(array))

// A row-major matrix whose element (i, j) is 10(i+1) + (j+1).
cl_mem numbered_matrix(size_t rows, size_t columns);

// These wait for the queue, then print row-major single-precision data.
void show(const char *label, cl_mem buffer, size_t rows, size_t columns);
void show_complex(const char *label, cl_mem buffer, size_t rows, size_t columns);
void show_block(const char *label, cl_mem buffer, size_t offset, size_t ld, size_t rows,
                size_t columns);

#endif
