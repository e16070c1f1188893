/* Prints the dot product of (1, 2, 3) with itself. */
#include <clblast_c.h>
#include <clblast_half.h>
#include <stdio.h>

int main(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    half values[] = {FloatToHalf(1), FloatToHalf(2), FloatToHalf(3), 0};
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    if (CLBlastHdot(3, x, 3, x, 0, 1, x, 0, 1, &queue, NULL) != CLBlastSuccess) return 1;
    clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    printf("%g\n", HalfToFloat(values[3]));
    return 0;
}
