// The functions through which the device poses as another.
#include <CL/cl_ext.h>

#include "interposer/forward.h"

Disguise disguise;

const char *drop_assembly(const char *source) {
    if (!strstr(source, "__asm__")) return NULL;
    return "enum { NOTHING };\n#define NOTHING(...)\n#define __asm__ NOTHING\n#define volatile(...)\n";
}

void pose_as(Disguise device) {
    clblasTeardown();
    disguise = device;
    CHECK_OK(clblasSetup());
}

static cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *needed) {
    if (value && room < size) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, size);
    if (needed) *needed = size;
    return CL_SUCCESS;
}

#define ANSWER(type, number) return answer(&(type){number}, sizeof(type), room, value, needed)
#define ANSWER_TEXT(text) return answer(text, strlen(text) + 1, room, value, needed)

static cl_int answer_extensions(cl_device_id device, size_t room, void *value, size_t *needed) {
    char names[8192], *doubles;
    CHECK_OK(REAL(clGetDeviceInfo)(device, CL_DEVICE_EXTENSIONS, sizeof names / 2, names, NULL));
    if (disguise.lacks_doubles && (doubles = strstr(names, "cl_khr_fp64")))
        memset(doubles, ' ', strlen("cl_khr_fp64"));
    if (disguise.is_hopper || disguise.compute_capability)
        strcat(names, " cl_nv_device_attribute_query cl_nv_compiler_options");
    if (disguise.has_byte_dots) strcat(names, " cl_khr_integer_dot_product");
    if (disguise.extensions) strcat(strcat(names, " "), disguise.extensions);
    ANSWER_TEXT(names);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_uint name, size_t room, void *value, size_t *needed) {
    if (name == CL_MEM_SIZE && disguise.size_of_every_buffer) ANSWER(size_t, disguise.size_of_every_buffer);
    return FORWARD(clGetMemObjectInfo, buffer, name, room, value, needed);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint name, size_t room, void *value, size_t *needed) {
    const Disguise *as = &disguise;
    cl_int fault = injected_fault(__func__);
    if (fault) return fault;

    if (name == CL_DEVICE_EXTENSIONS) return answer_extensions(device, room, value, needed);
    if (name == CL_DEVICE_TYPE && (as->is_gpu || as->is_hopper)) ANSWER(cl_ulong, CL_DEVICE_TYPE_GPU);
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && as->lacks_doubles) ANSWER(cl_ulong, 0);
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && as->group_size) ANSWER(size_t, as->group_size);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && as->item_sizes[0])
        return answer(as->item_sizes, sizeof as->item_sizes, room, value, needed);
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && as->local_bytes) ANSWER(cl_ulong, as->local_bytes);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && as->largest_buffer) ANSWER(cl_ulong, as->largest_buffer);
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && as->memory_bytes) ANSWER(cl_ulong, as->memory_bytes);
    if (name == CL_DEVICE_VENDOR_ID && as->vendor_id) ANSWER(cl_uint, as->vendor_id);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && as->compute_units) ANSWER(cl_uint, as->compute_units);
    if (name == CL_DEVICE_MAX_CLOCK_FREQUENCY && as->megahertz) ANSWER(cl_uint, as->megahertz);
    if (name == CL_DEVICE_PROFILE && as->profile) ANSWER_TEXT(as->profile);
    if (name == CL_DRIVER_VERSION && as->is_untested) ANSWER_TEXT("99.0");
    if (name == CL_DEVICE_NAME && as->name) ANSWER_TEXT(as->name);
    if (name == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR && as->has_byte_dots)
        return answer((cl_bool[6]){1, 1, 1, 1, 1, 1}, sizeof(cl_bool[6]), room, value, needed);
    if (as->is_hopper || as->vendor_id == NVIDIA) {
        cl_uint capability = as->compute_capability ?: 90;
        if (name == CL_DEVICE_VENDOR_ID) ANSWER(cl_uint, NVIDIA);
        if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) ANSWER(cl_uint, capability / 10);
        if (name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) ANSWER(cl_uint, capability % 10);
    }
    // With the processor's own vendor, it would get the shapes of Intel's GPUs on some hosts and not on others.
    if (name == CL_DEVICE_VENDOR_ID && as->is_gpu) ANSWER(cl_uint, 0);
    if (as->knows_only_opencl_1_2) {
        if (name == CL_DEVICE_VERSION) ANSWER_TEXT("OpenCL 1.2 PoCL in disguise");
        if (name == CL_DEVICE_OPENCL_C_VERSION) ANSWER_TEXT("OpenCL C 1.2 ");
        if (name > CL_DEVICE_PRINTF_BUFFER_SIZE && name < 0x2000) return CL_INVALID_VALUE;
    }
    return REAL(clGetDeviceInfo)(device, name, room, value, needed);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t room, void *value, size_t *needed) {
    if (name == CL_PLATFORM_NAME && disguise.platform) ANSWER_TEXT(disguise.platform);
    return FORWARD(clGetPlatformInfo, platform, name, room, value, needed);
}

static size_t kernel_group_limit(void) { return disguise.kernel_group_size ?: disguise.group_size; }

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint name, size_t room,
                                void *value, size_t *needed) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE && kernel_group_limit()) ANSWER(size_t, kernel_group_limit());
    return FORWARD(clGetKernelWorkGroupInfo, kernel, device, name, room, value, needed);
}

static cl_int if_beyond(size_t wanted, size_t limit, cl_int status) {
    if (limit == 0 || wanted <= limit) return CL_SUCCESS;
    ledger.broken_limits++;
    return status;
}

static void on_buffer_freed(cl_mem buffer, void *size) {
    (void)buffer;
    ledger.buffer_bytes -= (size_t)size;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *status) {
    bool is_full = disguise.most_buffer_bytes && ledger.buffer_bytes + (int64_t)size > disguise.most_buffer_bytes;
    cl_int refusal = disguise.refuses_buffers || is_full
                         ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                         : if_beyond(size, disguise.largest_buffer, CL_INVALID_BUFFER_SIZE);
    cl_mem buffer = CREATE(BUFFERS, clCreateBuffer, refusal, context, flags, size, data);
    if (!buffer) return NULL;
    CHECK_OK(clSetMemObjectDestructorCallback(buffer, on_buffer_freed, (void *)size));
    ledger.buffers_made++;
    int64_t bytes = ledger.buffer_bytes += size;
    if (bytes > ledger.peak_buffer_bytes) ledger.peak_buffer_bytes = bytes;
    return buffer;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **parts,
                                     const size_t *lengths, cl_int *status) {
    CHECK(count == 1);
    char *source = strndup(parts[0], lengths && lengths[0] ? lengths[0] : SIZE_MAX);
    const char *texts[] = {disguise.source_prologue ? disguise.source_prologue(source) : NULL, source};
    cl_uint skipped = !texts[0];
    cl_int refusal = disguise.refuses_sources ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    cl_program program =
        CREATE(PROGRAMS, clCreateProgramWithSource, refusal, context, 2 - skipped, texts + skipped, NULL);
    free(source);
    if (program) ledger.programs_from_source++;
    return program;
}

static char *source_of(cl_program program) {
    size_t size;
    CHECK_OK(REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size));
    char *source = allocate(size, 1);
    CHECK_OK(REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, size, source, NULL));
    return source;
}

// A binary that is text is the program's source behind a comment. The context must have one device.
cl_int clGetProgramInfo(cl_program program, cl_uint name, size_t room, void *value, size_t *needed) {
    if (!disguise.has_text_binaries || (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES))
        return FORWARD(clGetProgramInfo, program, name, room, value, needed);
    char *source = source_of(program), *text;
    int length = asprintf(&text, "// .target sm_90\n%s", source);
    CHECK(length >= 0);
    if (name == CL_PROGRAM_BINARIES) memcpy(*(char **)value, text, length);
    free(source), free(text);
    if (name == CL_PROGRAM_BINARY_SIZES) ANSWER(size_t, length);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status) {
    cl_int refusal = disguise.refuses_binaries ? CL_INVALID_BINARY : CL_SUCCESS;
    cl_program program =
        disguise.has_text_binaries
            ? CREATE(PROGRAMS, clCreateProgramWithSource, refusal, context, 1, (const char **)binaries, lengths)
            : CREATE(PROGRAMS, clCreateProgramWithBinary, refusal, context, count, devices, lengths, binaries, statuses);
    if (program) ledger.programs_from_binary++;
    return program;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    const char *standard = options ? strstr(options, "-cl-std=CL") : NULL;
    CHECK_THAT(!disguise.knows_only_opencl_1_2 || !standard || strstr(standard, "=CL1."),
               "this driver crashes on the options %s", options);
    if (disguise.on_build) {
        char *source = source_of(program);
        disguise.on_build(source, options ?: "");
        free(source);
    }
    ledger.builds++;

    // The real driver may not know NVIDIA's options, or Intel's.
    char *known;
    CHECK(asprintf(&known, "%s%s", options ?: "", disguise.on_buffer_argument ? " -cl-kernel-arg-info" : "") >= 0);
    for (char *option; disguise.is_hopper && (option = strstr(known, "-cl-nv-"));)
        memset(option, ' ', strcspn(option, " "));
    for (char *option; disguise.vendor_id == INTEL && (option = strstr(known, "-cl-intel-"));)
        memset(option, ' ', strcspn(option, " "));
    cl_int status = FORWARD(clBuildProgram, program, count, devices, known, notify, data);
    free(known);
    return status;
}

static char *source_behind(cl_kernel kernel) {
    cl_program program;
    CHECK_OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    return source_of(program);
}

static cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t *group) {
    size_t items = 1;
    for (cl_uint i = 0; group && i < dimensions; i++) {
        items *= group[i];
        if (if_beyond(group[i], disguise.item_sizes[i], true)) return CL_INVALID_WORK_ITEM_SIZE;
    }
    if (if_beyond(items, kernel_group_limit(), true)) return CL_INVALID_WORK_GROUP_SIZE;
    if (disguise.local_bytes) {
        cl_ulong bytes;
        CHECK_OK(REAL(clGetKernelWorkGroupInfo)(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes,
                                                &bytes, NULL));
        if (if_beyond(bytes, disguise.local_bytes, true)) return CL_OUT_OF_RESOURCES;
    }
    if (!disguise.on_launch) return CL_SUCCESS;
    char *source = source_behind(kernel);
    cl_int verdict = disguise.on_launch(source, items);
    free(source);
    return verdict;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *group,
                              COMMAND_PARAMETERS) {
    cl_int refusal = check_launch(kernel, dimensions, group);
    if (refusal) return refusal;
    if (disguise.most_work_items && global[0] > disguise.most_work_items) return CL_INVALID_GLOBAL_WORK_SIZE;
    ledger.launches++;
    ledger.work_items += global[0];
    if (disguise.skips_launches) return ENQUEUE(clEnqueueMarkerWithWaitList, queue);
    cl_int status = ENQUEUE(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, group);
    if (status == CL_SUCCESS && disguise.after_launch) {
        char *source = source_behind(kernel);
        disguise.after_launch(queue, kernel, source);
        free(source);
    }
    return status;
}
