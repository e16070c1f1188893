// A driver may refuse a kernel that keeps to all the limits that it reports. A simpler one then takes over.
#include "harness/test.h"

static void try_kernels(void) {
    static const struct { const char *name; size_t size; } calls[] = {
        {"Sdot", 40000}, {"Stpmv", 70}, {"Strsv", 300}, {"Sgemm", 9}, {"Strsm", 150}};
    for (size_t i = 0; i < COUNT(calls); i++)
        try_call(new_call(routine_named(calls[i].name), calls[i].size), default_device());
}

static const char *break_large_groups(const char *source) {
    (void)source;
    return "#if GROUP_SIZE > 16\n#error too many registers\n#endif\n";
}

TEST(a_shape_that_does_not_build_is_tried_only_once) {
    pose_as((Disguise){.is_gpu = true, .source_prologue = break_large_groups});
    try_kernels();
    long builds = ledger.builds;
    try_kernels();
    CHECK_EQUAL(ledger.builds, builds);
}

static size_t largest_group;

static cl_int refuse_large_groups(const char *source, size_t group_size) {
    (void)source;
    return group_size > 16 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int note_group(const char *source, size_t group_size) {
    (void)source;
    largest_group = group_size > largest_group ? group_size : largest_group;
    return CL_SUCCESS;
}

TEST(a_shape_that_does_not_launch_gets_another_chance_in_the_next_call) {
    pose_as((Disguise){.is_gpu = true, .on_launch = refuse_large_groups});
    try_kernels();
    disguise.on_launch = note_group;
    try_call(new_call(routine_named("Sdot"), 100), default_device());
    CHECK_EQUAL(largest_group, 256);
}

static cl_int refuse_large_solves(const char *source, size_t group_size) {
    return strstr(source, "KERNEL trsv") ? refuse_large_groups(source, group_size) : CL_SUCCESS;
}

TEST(a_solve_that_follows_other_launches_has_simpler_forms_too) {
    pose_as((Disguise){.is_gpu = true, .on_launch = refuse_large_solves});
    Call column = new_call(routine_named("Strsm"), 300);
    column.flags[SIDE] = clblasLeft, column.sizes[N] = 1;
    try_call(column, default_device());
    try_call(new_call(routine_named("Strsv"), 600), default_device());
}

static const char *break_combine(const char *source) {
    return strstr(source, "KERNEL combine") ? "#error no such kernel\n" : NULL;
}

TEST(a_product_does_without_a_kernel_that_only_some_plans_need) {
    pose_as((Disguise){.is_gpu = true, .source_prologue = break_combine, .compute_units = 64});
    try_call(plain_gemm("Sgemm", 20, 20, 9000), default_device());
}

static const char *break_assembly(const char *source) {
    (void)source;
    return "#if NVIDIA_ATOMICS || HAS_PTX || defined REGISTERS_LIMITED\n#error no such instruction\n#endif\n";
}

static void try_routines_with_ptx(void) {
    try_call(new_call(routine_named("Strsv"), 600), default_device());
    try_call(new_call(routine_named("Ssymv"), 1200), default_device());
    Call wide = new_call(routine_named("Sgemv"), 1);
    wide.sizes[M] = 19, wide.sizes[N] = 9001;
    try_call(wide, default_device());
}

TEST(inline_ptx_that_does_not_build_has_a_plain_form) {
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_hopper = true, .source_prologue = break_assembly});
    capture_stderr();
    try_routines_with_ptx();
    CHECK_CONTAINS(captured_stderr(), "no such instruction");
}

static void forbid_nvidia_options(const char *source, const char *options) {
    (void)source;
    CHECK_THAT(!strstr(options, "-cl-nv") && !strstr(options, "NVIDIA_ATOMICS=1") && !strstr(options, "HAS_PTX=1"),
               "built with %s", options);
}

TEST(inline_ptx_can_be_turned_off) {
    configure("CLBLAS_INLINE_PTX", "0");
    pose_as((Disguise){.is_hopper = true, .on_build = forbid_nvidia_options});
    try_routines_with_ptx();
}

TEST(an_nvidia_gpu_under_another_compiler_gets_no_ptx) {
    pose_as((Disguise){.is_gpu = true, .vendor_id = NVIDIA, .extensions = "cl_nv_device_attribute_query",
                       .on_build = forbid_nvidia_options});
    try_routines_with_ptx();
}

// Nothing runs, but the trace says which kernel was chosen, and with it the order of the sums.
// No proof can pass then, so this needs a driver that gets none.
static char *choice_for(size_t m, size_t n, size_t k) {
    Call call = plain_gemm("Sgemm", m, n, k);
    Device *device = default_device();
    call.queue_count = 1, call.queues = &device->queue;
    for (Slot slot = A; slot <= C; slot++) {
        call.operands[slot].ld = smallest_ld(&call, slot);
        call.operands[slot].buffer = new_buffer(device, end_of(&call, slot) * sizeof(float), NULL);
    }
    capture_stderr();
    CHECK_OK(invoke(&call));
    const char *line = strstr(captured_stderr(), " engine: kernel");
    release_buffers_of(&call);
    CHECK(line);
    return strndup(line, strcspn(line, "\n"));
}

static void check_choices_with_and_without_a_past(Disguise device) {
    static const size_t sizes[][3] = {{300, 300, 300}, {900, 900, 900}, {40, 40, 9000}, {2000, 16, 700}};
    configure("CLBLAS_LOG", "trace");
    device.is_gpu = device.skips_launches = true;
    char *first[COUNT(sizes)];
    for (size_t i = 0; i < COUNT(sizes); i++) {
        pose_as(device);
        first[i] = choice_for(sizes[i][0], sizes[i][1], sizes[i][2]);
    }
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        const size_t *size = sizes[i % COUNT(sizes)];
        char *later = choice_for(size[0], size[1], size[2]);
        CHECK_THAT(!strcmp(later, first[i % COUNT(sizes)]), "%s, after %s", later, first[i % COUNT(sizes)]);
        free(later);
    }
    for (size_t i = 0; i < COUNT(sizes); i++) free(first[i]);
}

LINUX_TEST(a_shape_that_shrinks_in_its_build_does_not_sway_later_choices) {
    check_choices_with_and_without_a_past((Disguise){.kernel_group_size = 16});
}

static const char *break_portable_and_large_groups(const char *source) {
    return strstr(source, "from_panels") ? "#error no such engine\n" : break_large_groups(source);
}

LINUX_TEST(kernels_that_did_not_build_do_not_sway_later_choices) {
    check_choices_with_and_without_a_past((Disguise){.source_prologue = break_portable_and_large_groups, .compute_units = 4});
}
