// Drivers that keep to the OpenCL specification in other ways than those that we know best.
#include "harness/test.h"

TEST(a_grid_that_is_refused_runs_in_parts) {
    static const struct { const char *name; size_t size; } calls[] = {
        {"Saxpy", 9000}, {"Sgemm", 70}, {"Strsm", 100}, {"Ssymv", 1200}, {"Sdot", 70000}};
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .most_work_items = 600});
    for (size_t i = 0; i < COUNT(calls); i++)
        try_call(new_call(routine_named(calls[i].name), calls[i].size), default_device());
}

static cl_int refuse_to_repeat(const char *source, size_t group_size) {
    static int launches;
    CHECK_THAT(++launches <= 2 && source && group_size, "a launch of 2^32 work-items was tried");
    return CL_SUCCESS;
}

// Nothing runs, so the memory is never touched.
TEST(no_launch_has_2_to_the_32_work_items) {
    const size_t sides = 1 << 29;
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .skips_launches = true,
                       .most_work_items = CL_UINT_MAX, .on_launch = refuse_to_repeat});
    cl_mem a = BUFFER_OF((float[]){1}), b = new_buffer(default_device(), sides * sizeof(float), NULL);
    CHECK_OK(clblasStrsm(clblasColumnMajor, clblasLeft, clblasLower, clblasNoTrans, clblasNonUnit, 1, sides, 1,
                         a, 0, 1, b, 0, 1, ON(default_device())));
    CHECK_EQUAL(ledger.work_items, 1ull << 32);
    RELEASE_BUFFERS(a, b);
}

static cl_mem bound[32];
static cl_kernel bound_kernel;

static void note_binding(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    if (kernel != bound_kernel) memset(bound, 0, sizeof bound);
    bound_kernel = kernel, bound[index] = buffer;
}

TEST(on_mesa_an_idle_kernel_is_left_with_no_buffer) {
    pose_as((Disguise){.platform = "rusticl", .on_buffer_argument = note_binding});
    try_call(new_call(routine_named("Saxpy"), 9), default_device());
    CHECK(bound_kernel);
    for (size_t i = 0; i < COUNT(bound); i++) CHECK(!bound[i]);
}

static cl_mem output;
static long uses_of_output;

static void count_uses(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    (void)kernel, (void)index;
    uses_of_output += buffer == output;
}

// With beta = 0 a launch reads only what an earlier one has written, so a lone launch reads nothing.
static void try_write_only(Call call, Slot slot, bool is_one_block) {
    Device *device = default_device();
    call.beta = 0;
    make_data(&call);
    size_t bytes = call.operands[slot].length * element_size(call.routine->precision);
    call.operands[slot].buffer = output = clCreateBuffer(device->context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    place_data(&call, device);
    uses_of_output = 0;
    run_and_verify(&call, device);
    if (is_one_block) CHECK_EQUAL(uses_of_output, 1);
    release(&call);
}

// With this much workspace the depth is cut, so C goes in blocks of 362 by 362, and the last is one element.
TEST(a_block_of_a_write_only_output_may_need_one_row_of_a_symmetric_matrix) {
    configure("CLBLAS_WORKSPACE_MB", "16");
    Call call = new_call(routine_named("Zsymm"), 1);
    call.flags[UPLO] = clblasLower, call.sizes[M] = call.sizes[N] = 725;
    try_write_only(call, C, false);
}

TEST(a_write_only_output_is_never_read) {
    pose_as((Disguise){.on_buffer_argument = count_uses});
    static const char *const names[] = {"Ssyr2k", "Cher2k", "Ssbmv"};
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = new_call(routine_named(names[i]), 70);
        do try_write_only(call, takes(call.routine, "MAT(C)") ? C : Y, true);
        while (next_flags(&call));
    }
    configure("CLBLAS_WORKSPACE_MB", "2");
    configure("CLBLAS_ENGINE", "vector");
    try_write_only(plain_gemm("Sgemm", 9, 8, 2000), C, true);

    configure("CLBLAS_WORKSPACE_MB", "0");
    try_write_only(new_call(routine_named("Ssymv"), 70), Y, true);
    Call blocks = new_call(routine_named("Cher2k"), 300);
    blocks.sizes[K] = 3;
    do try_write_only(blocks, C, false);
    while (next_flags(&blocks));
}

TEST(an_embedded_device_needs_64_bit_integers) {
    Call call = new_call(routine_named("Saxpy"), 9);
    prepare(&call, default_device());
    pose_as((Disguise){.profile = "EMBEDDED_PROFILE"});
    CHECK_STATUS(invoke(&call), clblasInvalidDevice);
    CHECK_CONTAINS(clblasLastErrorMessage(), "64-bit integers");
    verify_unchanged(&call, default_device());
    pose_as((Disguise){.profile = "EMBEDDED_PROFILE", .extensions = "cles_khr_int64"});
    run_and_verify(&call, default_device());
    release(&call);
}

TEST(a_long_narrow_solve_is_not_one_long_launch) {
    enum { ORDER_OF_A = 200000 };
    static float a[ORDER_OF_A][2], x[ORDER_OF_A];
    for (size_t i = 0; i < ORDER_OF_A; i++) a[i][0] = x[i] = 1, a[i][1] = -1;
    pose_as((Disguise){.is_gpu = true});
    cl_mem a_buffer = BUFFER_OF(a), x_buffer = BUFFER_OF(x);
    CHECK_OK(clblasStbsv(clblasColumnMajor, clblasLower, clblasNoTrans, clblasNonUnit, ORDER_OF_A, 1, a_buffer,
                         0, 2, x_buffer, 0, 1, ON(default_device())));
    read_buffer(default_device(), x_buffer, 0, sizeof x, x);
    for (size_t i = 0; i < ORDER_OF_A; i++) CHECK_EQUAL(x[i], i + 1);
    CHECK(ledger.launches >= 4);
    RELEASE_BUFFERS(a_buffer, x_buffer);
}

static Call bystander;

// The pool's lock is not reentrant, so this hangs if it is held.
static void call_meanwhile(void) {
    disguise.on_event_query = NULL;
    CHECK_OK(invoke(&bystander));
}

TEST(no_event_is_asked_about_under_the_pool_s_lock) {
    configure("CLBLAS_ENGINE", "vector");
    Device *device = default_device();
    Call call = plain_gemm("Sgemm", 9, 8, 7);
    bystander = call;
    prepare(&call, device);
    prepare(&bystander, device);
    cl_command_queue other = new_queue(device, 0);
    run_and_verify(&call, device);
    for (int is_on_other_queue = 0; is_on_other_queue < 2; is_on_other_queue++) {
        if (is_on_other_queue) call.queues = &other;
        disguise.on_event_query = call_meanwhile;
        CHECK_OK(invoke(&call) || clFinish(*call.queues));
        CHECK(!disguise.on_event_query);
        verify(&call, device);
        verify(&bystander, device);
    }
    CHECK_OK(clReleaseCommandQueue(other));
    release(&call);
    release(&bystander);
}
