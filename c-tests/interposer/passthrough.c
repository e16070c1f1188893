// The functions that are only counted and made to fail.
#include "interposer/forward.h"

#define QUERY(function, type)                                                                \
    cl_int function(type object, cl_uint name, size_t room, void *value, size_t *needed) {   \
        return FORWARD(function, object, name, room, value, needed);                         \
    }
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetEventProfilingInfo, cl_event)

cl_int clGetEventInfo(cl_event event, cl_uint name, size_t room, void *value, size_t *needed) {
    if (disguise.on_event_query) disguise.on_event_query();
    return FORWARD(clGetEventInfo, event, name, room, value, needed);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint name, size_t room,
                             void *value, size_t *needed) {
    return FORWARD(clGetProgramBuildInfo, program, device, name, room, value, needed);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
    return CREATE(CONTEXTS, clCreateContext, 0, properties, count, devices, notify, data);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status) {
    cl_command_queue queue = CREATE(QUEUES, clCreateCommandQueue, 0, context, device, properties);
    if (queue && disguise.on_new_queue) disguise.on_new_queue(queue);
    return queue;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *status) {
    return CREATE(BUFFERS, clCreateSubBuffer, 0, parent, flags, type, region);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *data, cl_int *status) {
    return CREATE(BUFFERS, clCreateImage, 0, context, flags, format, shape, data);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    return CREATE(KERNELS, clCreateKernel, 0, program, name);
}

cl_event clCreateUserEvent(cl_context context, cl_int *status) {
    return CREATE(EVENTS, clCreateUserEvent, 0, context);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    cl_kernel_arg_address_qualifier space = 0;
    if (disguise.on_buffer_argument)
        CHECK_OK(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) disguise.on_buffer_argument(kernel, index, *(const cl_mem *)value);
    return FORWARD(clSetKernelArg, kernel, index, size, value);
}

cl_int clSetEventCallback(cl_event event, cl_int when, void (*notify)(cl_event, cl_int, void *),
                          void *data) {
    return FORWARD(clSetEventCallback, event, when, notify, data);
}

cl_int clFlush(cl_command_queue queue) {
    ledger.flushes++;
    return FORWARD(clFlush, queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    return FORWARD(clWaitForEvents, count, events);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, COMMAND_PARAMETERS) {
    return ENQUEUE(clEnqueueMarkerWithWaitList, queue);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, COMMAND_PARAMETERS) {
    return ENQUEUE(clEnqueueBarrierWithWaitList, queue);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, COMMAND_PARAMETERS) {
    return ENQUEUE(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, COMMAND_PARAMETERS) {
    return ENQUEUE(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size);
}

#define RECTANGLE_PARAMETERS                                                                    \
    const size_t *origin1, const size_t *origin2, const size_t *region, size_t row1, size_t slice1, \
        size_t row2, size_t slice2
#define RECTANGLE origin1, origin2, region, row1, slice1, row2, slice2

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLE_PARAMETERS,
                               COMMAND_PARAMETERS) {
    return ENQUEUE(clEnqueueCopyBufferRect, queue, from, to, RECTANGLE);
}

#define TRANSFERS(whole, rectangle, Host)                                                     \
    cl_int whole(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,      \
                 size_t size, Host host, COMMAND_PARAMETERS) {                                \
        return ENQUEUE(whole, queue, buffer, blocking, offset, size, host);                   \
    }                                                                                         \
    cl_int rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,                 \
                     RECTANGLE_PARAMETERS, Host host, COMMAND_PARAMETERS) {                   \
        return ENQUEUE(rectangle, queue, buffer, blocking, RECTANGLE, host);                  \
    }
TRANSFERS(clEnqueueReadBuffer, clEnqueueReadBufferRect, void *)
TRANSFERS(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, const void *)
