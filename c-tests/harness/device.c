#include "harness/device.h"

enum { MAX_PLATFORMS = 16 };

static bool find_devices(cl_device_type type, cl_uint wanted, cl_device_id *devices) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_uint found = 0;
        clGetDeviceIDs(platforms[i], type, wanted, devices, &found);
        if (found >= wanted) return true;
    }
    return false;
}

static void open_devices(cl_uint count, Device *devices) {
    cl_device_id ids[count];
    CHECK_THAT(find_devices(CL_DEVICE_TYPE_GPU, count, ids) ||
                   find_devices(CL_DEVICE_TYPE_ALL, count, ids),
               "no OpenCL platform has %u device(s)", count);
    cl_int status;
    cl_context context = clCreateContext(NULL, count, ids, NULL, NULL, &status);
    CHECK_OK(status);
    for (cl_uint i = 0; i < count; i++) {
        if (i > 0) CHECK_OK(clRetainContext(context));
        devices[i] = (Device){.id = ids[i], .context = context};
        devices[i].queue = new_queue(&devices[i], 0);
    }
}

Device open_device(void) {
    Device device;
    open_devices(1, &device);
    return device;
}

void open_device_pair(Device pair[2]) {
    setenv("POCL_DEVICES", "pthread pthread", 0);
    open_devices(2, pair);
}

void close_device(Device *device) {
    CHECK_OK(clFinish(device->queue));
    CHECK_OK(clReleaseCommandQueue(device->queue));
    CHECK_OK(clReleaseContext(device->context));
    *device = (Device){0};
}

static Device shared;

Device *default_device(void) {
    if (!shared.context) shared = open_device();
    return &shared;
}

void close_default_device(void) {
    if (shared.context) close_device(&shared);
}

cl_command_queue new_queue(const Device *device, cl_command_queue_properties properties) {
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, properties, &status);
    CHECK_OK(status);
    return queue;
}

cl_mem new_buffer(const Device *device, size_t bytes, const void *data) {
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(device->context, flags, bytes, (void *)data, &status);
    CHECK_OK(status);
    return buffer;
}

cl_mem new_image(const Device *device) {
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 64};
    cl_int status;
    cl_mem image = clCreateImage(device->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    CHECK_OK(status);
    return image;
}

void read_buffer(const Device *device, cl_mem buffer, size_t offset, size_t bytes, void *data) {
    CHECK_OK(
        clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, offset, bytes, data, 0, NULL, NULL));
}

void write_buffer(const Device *device, cl_mem buffer, size_t offset, size_t bytes,
                  const void *data) {
    CHECK_OK(
        clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, offset, bytes, data, 0, NULL, NULL));
}

void release_buffers(const cl_mem *buffers, size_t count) {
    for (size_t i = 0; i < count; i++) CHECK_OK(clReleaseMemObject(buffers[i]));
}

cl_event new_gate(const Device *device) {
    cl_int status;
    cl_event gate = clCreateUserEvent(device->context, &status);
    CHECK_OK(status);
    return gate;
}

void open_gate(cl_event gate) {
    CHECK_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_OK(clReleaseEvent(gate));
}

cl_int event_status(cl_event event) {
    cl_int status;
    CHECK_OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

void wait_and_release(cl_event event) {
    CHECK_OK(clWaitForEvents(1, &event));
    CHECK_OK(clReleaseEvent(event));
}

void configure(const char *name, const char *value) {
    clblasTeardown();
    setenv(name, value, 1);
    CHECK_OK(clblasSetup());
}
