// Contexts, queues, buffers and events, made without ceremony.
#ifndef DEVICE_H
#define DEVICE_H

#include "harness/check.h"

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} Device;

// The five queue and event arguments of a plain call.
#define ON(device) 1, &(device)->queue, 0, NULL, NULL

// A new context and queue on the first GPU, or else on the first device.
Device open_device(void);
void close_device(Device *device);

// One context with a queue on each of two devices.
void open_device_pair(Device pair[2]);

// Opened at first use, and closed when the test ends.
Device *default_device(void);
void close_default_device(void);

cl_command_queue new_queue(const Device *device, cl_command_queue_properties properties);

// `data` may be NULL.
cl_mem new_buffer(const Device *device, size_t bytes, const void *data);
#define BUFFER_OF(array) new_buffer(default_device(), sizeof(array), array)
cl_mem new_image(const Device *device);
void read_buffer(const Device *device, cl_mem buffer, size_t offset, size_t bytes, void *data);
void write_buffer(const Device *device, cl_mem buffer, size_t offset, size_t bytes,
                  const void *data);

#define RELEASE_BUFFERS(...) \
    release_buffers((cl_mem[]){__VA_ARGS__}, COUNT(((cl_mem[]){__VA_ARGS__})))
void release_buffers(const cl_mem *buffers, size_t count);

// A gate is a user event that holds work back. Opening it also releases it.
cl_event new_gate(const Device *device);
void open_gate(cl_event gate);

cl_int event_status(cl_event event);
void wait_and_release(cl_event event);

// Changes one of the library's settings. They are read again after a Teardown.
void configure(const char *name, const char *value);

#endif
