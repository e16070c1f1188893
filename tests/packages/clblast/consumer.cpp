// Prints the dot product of (1, 2, 3) with itself.
#include <clblast.h>
#include <clblast_half.h>

#include <cstdio>

int main() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = nullptr;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

    half values[] = {FloatToHalf(1), FloatToHalf(2), FloatToHalf(3), 0};
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
    if (clblast::Dot<half>(3, x, 3, x, 0, 1, x, 0, 1, &queue) != clblast::StatusCode::kSuccess) return 1;
    clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
    std::printf("%g\n", HalfToFloat(values[3]));
}
