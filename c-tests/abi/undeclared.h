// Functions that clBLAS exports but no header declares.
#include <clBLAS.h>

clblasStatus clblasFillMatrixAsync(clblasOrder order, size_t element_size, cl_mem A, size_t offA,
                                   size_t ldA, size_t nrA, size_t ncA, const void *pattern,
                                   cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event);
cl_ulong clblasAddScratchImage(cl_context context, size_t width, size_t height, clblasStatus *status);
clblasStatus clblasRemoveScratchImage(cl_ulong image);
clblasStatus clblasSelectImplementation(int choice);
