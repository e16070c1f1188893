/* Preloaded, it rejects the first program that is built. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    static atomic_int builds;
    __typeof__(&clBuildProgram) next = dlsym(RTLD_NEXT, "clBuildProgram");
    return builds++ == 0 ? CL_BUILD_PROGRAM_FAILURE : next(program, count, devices, options, notify, data);
}
