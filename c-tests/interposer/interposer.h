// Sits between the library and the OpenCL driver: the suite defines the OpenCL functions itself,
// so the dynamic linker binds the library to these, which forward to the real ones.
#ifndef INTERPOSER_H
#define INTERPOSER_H

#include "harness/check.h"

typedef enum { CONTEXTS, DEVICES, QUEUES, BUFFERS, PROGRAMS, KERNELS, EVENTS, KIND_COUNT } Kind;

// What has passed through, from the library and the test alike.
typedef struct {
    _Atomic long references[KIND_COUNT];  // created or retained, and not yet released
    _Atomic long commands, launches, flushes, buffers_made;
    _Atomic int64_t work_items;
    _Atomic long programs_from_source, programs_from_binary, builds;
    _Atomic int64_t buffer_bytes, peak_buffer_bytes;  // until the driver frees them
    _Atomic long broken_limits;                       // launches and buffers beyond the disguise
} Ledger;
extern Ledger ledger;

void check_nothing_is_alive(void);

// Makes the n-th OpenCL call from this thread fail, counting from 1 and leaving out releases.
void fail_nth_call(long n);

// Cancels that, and names the function that failed, or gives NULL if there were fewer calls.
const char *stop_failing(void);

enum { AMD = 0x1002, NVIDIA = 0x10DE, INTEL = 0x8086 };

// A device to pose as. Zero means "as the real one". Limits are both reported and enforced.
typedef struct {
    bool is_gpu, is_hopper, lacks_doubles, knows_only_opencl_1_2;
    bool is_untested;  // A driver of a version that the library has never met.
    const char *platform, *profile, *extensions;  // The last come on top of the real ones.
    const char *name;
    cl_uint vendor_id, compute_units, megahertz;
    cl_uint compute_capability;  // Of an NVIDIA GPU, as in 86. Hopper has a flag of its own.
    bool has_byte_dots;          // By the Khronos extension.
    bool has_text_binaries;      // Like NVIDIA's, they name their target, and the library can edit them.
    size_t group_size, kernel_group_size, item_sizes[3];
    cl_ulong local_bytes, largest_buffer, memory_bytes;

    // Faults that the device does not announce.
    bool refuses_buffers, refuses_sources, refuses_binaries, skips_launches;
    size_t most_work_items;
    int64_t most_buffer_bytes;  // All buffers together.
    size_t size_of_every_buffer;  // Only reported, so it needs `skips_launches`.
    const char *(*source_prologue)(const char *source);
    void (*on_build)(const char *source, const char *options);
    cl_int (*on_launch)(const char *source, size_t group_size);
    void (*on_buffer_argument)(cl_kernel kernel, cl_uint index, cl_mem buffer);
    void (*after_launch)(cl_command_queue queue, cl_kernel kernel, const char *source);
    void (*on_new_queue)(cl_command_queue queue);
    void (*on_event_query)(void);
} Disguise;
extern Disguise disguise;

// A `source_prologue`. Without its assembly a kernel builds anywhere, though it must not run.
const char *drop_assembly(const char *source);

// Also restarts the library, which then asks about the device again.
void pose_as(Disguise device);

#endif
