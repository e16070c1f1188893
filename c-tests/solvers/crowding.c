// The work-groups of LU, Cholesky, trsm and the reductions wait for each other, and LU's updates run on a second queue.
// They must end, with the same bits, whatever else wants the device.
#include "harness/test.h"

enum { THREADS = 6, REPEATS = 4 };

static bool is_gpu(void) {
    cl_device_type type;
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    return type & CL_DEVICE_TYPE_GPU;
}

static cl_uint compute_units(void) {
    cl_uint units;
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    return units;
}

static Call model;

// A panel of this height wants nearly every compute unit.
static size_t crowding_rows(void) { return 120 * compute_units(); }

// Factors a matrix, and judges the factors.
static void make_model(const char *routine, size_t rows, size_t columns) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    model = sized_call(routine_named(routine), rows, columns, 0);
    prepare(&model, default_device());
    run_and_verify(&model, default_device());
}

static size_t bytes_of(Slot slot) {
    size_t bytes;
    CHECK_OK(clGetMemObjectInfo(model.operands[slot].buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    return bytes;
}

static void *given[SLOT_COUNT], *wanted[SLOT_COUNT];

static void read_model(void **operands) {
    FOR_EVERY_OPERAND(slot, model.routine) {
        operands[slot] = allocate(bytes_of(slot), 1);
        read_buffer(default_device(), model.operands[slot].buffer, 0, bytes_of(slot), operands[slot]);
    }
}

static void keep_the_answer(void) {
    read_model(wanted);
    upload(&model, default_device());
    read_model(given);
}

static void check_bits(const Call *call, const Device *device) {
    FOR_EVERY_OPERAND(slot, model.routine) {
        void *got = allocate(bytes_of(slot), 1);
        read_buffer(device, call->operands[slot].buffer, 0, bytes_of(slot), got);
        CHECK_THAT(!memcmp(got, wanted[slot], bytes_of(slot)), "%s has other bits", slot_names[slot]);
        free(got);
    }
}

static void factor_copies(size_t thread) {
    static const cl_command_queue_properties kinds[] = {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};
    Device own = *default_device();
    own.queue = new_queue(&own, kinds[thread % COUNT(kinds)]);
    Call calls[REPEATS];
    cl_event gate = new_gate(&own), done[REPEATS];
    for (Call *call = calls; call < calls + REPEATS; call++) {
        *call = model;
        FOR_EVERY_OPERAND(slot, model.routine)
            call->operands[slot].buffer = new_buffer(&own, bytes_of(slot), given[slot]);
        call->queues = &own.queue, call->wait_list = &gate, call->wait_count = 1, call->events = &done[call - calls];
        CHECK_OK(invoke(call));
    }
    open_gate(gate);
    for (Call *call = calls; call < calls + REPEATS; call++) {
        wait_and_release(*call->events);
        check_bits(call, default_device());
        release_buffers_of(call);
    }
    CHECK_OK(clReleaseCommandQueue(own.queue));
}

TEST(many_queues_that_each_want_the_whole_device) {
    make_model("Sgetrf", crowding_rows(), is_gpu() ? 140 : 40);
    keep_the_answer();
    run_threads(THREADS, factor_copies);
    release(&model);
}

TEST(reductions_on_many_queues) {
    static const char *const names[] = {"Ssyevd", "Sgesvd"};
    for (size_t i = 0; i < COUNT(names); i++) {
        make_model(names[i], is_gpu() ? 400 : 140, is_gpu() ? 400 : 140);
        keep_the_answer();
        run_threads(3, factor_copies);
        release(&model);
    }
}

TEST(updates_beside_the_panels_on_queues_of_every_kind) {
    make_model("Sgetrf", 400, 520);
    keep_the_answer();
    run_threads(3, factor_copies);
    release(&model);
}

static void enqueue_behind(cl_command_queue *queue, cl_event *gate, cl_event *done) {
    make_model("Sgetrf", is_gpu() ? 300 : 100, 400);
    upload(&model, default_device());
    *gate = new_gate(default_device());
    model.queues = queue, model.wait_list = gate, model.wait_count = 1, model.events = done;
    CHECK_OK(invoke(&model));
}

TEST(a_teardown_does_not_wait_for_the_second_queue) {
    cl_event gate, done;
    enqueue_behind(&default_device()->queue, &gate, &done);
    clblasTeardown();
    CHECK(event_status(done) > CL_COMPLETE);
    open_gate(gate);
    wait_and_release(done);
    verify(&model, default_device());
    release(&model);
    CHECK_OK(clblasSetup());
}

LINUX_TEST(a_failed_event_stops_both_queues) {
    cl_event gate, done;
    cl_command_queue queue = new_queue(default_device(), 0);
    enqueue_behind(&queue, &gate, &done);
    CHECK_OK(clSetUserEventStatus(gate, -1));
    clWaitForEvents(1, &done);
    CHECK(event_status(done) < 0);
    CHECK_OK(clReleaseEvent(gate) | clReleaseEvent(done) | clReleaseCommandQueue(queue));
    verify_unchanged(&model, default_device());
    release(&model);
}

TEST(tiles_of_a_cholesky_factor_on_queues_of_every_kind) {
    size_t order = is_gpu() ? 900 : 200;
    make_model("Spotrf", order, order);
    keep_the_answer();
    run_threads(THREADS, factor_copies);
    // Without workspace there are no counters, and launches stand in for the waits.
    configure("CLBLAS_WORKSPACE_MB", "0");
    run_threads(1, factor_copies);
    release(&model);
}

TEST(tiles_of_a_triangular_solve_on_queues_of_every_kind) {
    size_t order = is_gpu() ? 700 : 150;
    make_model("Strsm", order, order);
    keep_the_answer();
    run_threads(THREADS, factor_copies);
    release(&model);
}

LINUX_TEST(several_processes_of_such_queues) {
    const char *said = shell("for process in 1 2 3; do \"$SUITE/suite\" crowding/many_queues & done; wait");
    CHECK_THAT(occurrences(said, "ok  ") == 3 && !occurrences(said, "FAIL"), "they said:\n%s", said);
}

// The groups of `occupy` stay until `relieve` has run, or else say that they gave up.
static const char *OCCUPIER = "kernel void occupy(volatile global int *flags, long looks) {"
                              "    while (get_local_id(0) == 0 && !flags[0] && --looks) {}"
                              "    if (!looks) flags[1] = 1;"
                              "    barrier(CLK_GLOBAL_MEM_FENCE);"
                              "    if (flags[0]) flags[0] = 1;"
                              "}"
                              "kernel void relieve(volatile global int *flags) { flags[0] = 1; }";

static void launch(cl_command_queue queue, cl_kernel kernel, cl_mem flags, size_t groups, size_t group_size) {
    size_t items = groups * group_size;
    CHECK_OK(clSetKernelArg(kernel, 0, sizeof flags, &flags));
    CHECK_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group_size, 0, NULL, NULL));
    CHECK_OK(clFlush(queue));
}

static void run_with_half_of_the_device_taken(void) {
    keep_the_answer();
    Device *device = default_device();
    cl_long looks = is_gpu() ? 1LL << 23 : 1LL << 36;
    cl_program program = clCreateProgramWithSource(device->context, 1, &OCCUPIER, NULL, NULL);
    CHECK_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel occupy = clCreateKernel(program, "occupy", NULL), relieve = clCreateKernel(program, "relieve", NULL);
    CHECK_OK(clSetKernelArg(occupy, 1, sizeof looks, &looks));
    cl_command_queue other = new_queue(device, 0);
    cl_int said[2] = {0, 0};
    cl_mem spare = BUFFER_OF(said), flags = BUFFER_OF(said);

    // A driver may wait for the whole device when it first runs a kernel.
    launch(device->queue, relieve, spare, 1, 1);
    read_buffer(device, spare, 0, sizeof said, said);
    launch(other, occupy, flags, compute_units() / 2, 1024);
    CHECK_OK(invoke(&model));
    launch(device->queue, relieve, flags, 1, 1);
    check_bits(&model, device);
    CHECK_OK(clFinish(other));
    read_buffer(device, flags, 0, sizeof said, said);
    CHECK_THAT(!said[1], "the factorisation waited for the other queue's kernel");

    CHECK_OK(clReleaseKernel(occupy) | clReleaseKernel(relieve) | clReleaseProgram(program) | clReleaseCommandQueue(other));
    RELEASE_BUFFERS(spare, flags);
    release(&model);
}

LINUX_TEST(half_of_the_device_is_taken_until_the_call_has_ended) {
    if (compute_units() < 2) return;
    make_model("Dgetrf", crowding_rows(), 20);  // Its groups are too large to share a compute unit with the others.
    run_with_half_of_the_device_taken();
}

// One group then has to do the work of all.
LINUX_TEST(half_of_the_device_is_taken_from_a_tridiagonalisation) {
    if (compute_units() < 2) return;
    make_model("Dsyevd", 0, is_gpu() ? 9 * compute_units() / 2 : 80);
    run_with_half_of_the_device_taken();
}

static long last_allowed_launch = -1;

static cl_int refuse_a_part(const char *source, size_t group_size) {
    (void)group_size;
    return strstr(source, "KERNEL cholesky") && ledger.launches == last_allowed_launch ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

TEST(a_launch_that_was_refused_halfway_does_not_spoil_the_next_call) {
    pose_as((Disguise){.is_untested = true, .most_work_items = 1024, .on_launch = refuse_a_part});
    make_model("Spotrf", 200, 200);
    keep_the_answer();
    // With a wait list every launch has an event, by which the workspace could be lent again.
    cl_event gate = new_gate(default_device());
    Call refused = model;
    refused.wait_list = &gate, refused.wait_count = 1;
    last_allowed_launch = ledger.launches + 1;
    CHECK_STATUS(invoke(&refused), clblasOutOfResources);
    last_allowed_launch = -1;
    open_gate(gate);
    CHECK_OK(clFinish(default_device()->queue));
    upload(&model, default_device());
    CHECK_OK(invoke(&model));
    check_bits(&model, default_device());
    release(&model);
}
