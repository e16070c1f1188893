// Workspace is optional, and stays within its limit.
#include "harness/test.h"

enum { MEGABYTE = 1 << 20 };

static int64_t bytes_before;

static void start_counting(void) { ledger.peak_buffer_bytes = bytes_before = ledger.buffer_bytes; }

static void check_workspace_within(long megabytes) {
    long peak = ledger.peak_buffer_bytes - bytes_before;
    CHECK_THAT(peak <= megabytes * MEGABYTE, "%ld bytes of workspace, over %ld MB", peak, megabytes);
}

LINUX_TEST(every_family_works_when_the_driver_has_no_memory_left) {
    FOR_EVERY_FAMILY(routine) {
        Call call = new_call(routine, 150);
        prepare(&call, default_device());
        disguise.refuses_buffers = true;
        run_and_verify(&call, default_device());
        disguise.refuses_buffers = false;
        release(&call);
    }
}

LINUX_TEST(every_family_works_with_a_limit_of_zero) {
    configure("CLBLAS_WORKSPACE_MB", "0");
    FOR_EVERY_FAMILY(routine) {
        Call call = new_call(routine, 150);
        prepare(&call, default_device());
        long made = ledger.buffers_made + takes(routine, "ALPHAS");  // Its lists are not workspace.
        run_and_verify(&call, default_device());
        CHECK_EQUAL(ledger.buffers_made, made);
        release(&call);
    }
}

// On an out-of-order queue no call can borrow from another, because none has finished.
static void queue_behind_a_gate(cl_command_queue_properties properties, long limit) {
    enum { CALLS = 2000, OUTPUTS = 8 };
    Device *device = default_device();
    cl_command_queue queue = new_queue(device, properties);
    Call calls[OUTPUTS];
    cl_event last[OUTPUTS], gate = new_gate(device);
    for (int i = 0; i < OUTPUTS; i++) {
        calls[i] = plain_gemm("Sgemm", 150 + 8 * i, 140, 130);
        prepare(&calls[i], device);
        calls[i].queues = &queue;
        CHECK_OK(clRetainEvent(last[i] = gate));
    }
    start_counting();
    for (int n = 0; n < CALLS; n++) {
        Call *call = &calls[n % OUTPUTS];
        cl_event previous = last[n % OUTPUTS];
        call->wait_list = &previous, call->wait_count = 1, call->events = &last[n % OUTPUTS];
        CHECK_OK(invoke(call));
        CHECK_OK(clReleaseEvent(previous));
    }
    check_workspace_within(limit);
    open_gate(gate);
    for (int i = 0; i < OUTPUTS; i++) {
        wait_and_release(last[i]);
        verify(&calls[i], device);
        release(&calls[i]);
    }
    CHECK_OK(clReleaseCommandQueue(queue));
}

TEST(thousands_of_waiting_calls_in_order) {
    configure("CLBLAS_WORKSPACE_MB", "1");
    queue_behind_a_gate(0, 1);
}

TEST(thousands_of_waiting_calls_out_of_order) {
    configure("CLBLAS_WORKSPACE_MB", "4");
    queue_behind_a_gate(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 4);
}

TEST(the_default_limit_is_at_most_a_quarter_of_the_device) {
    pose_as((Disguise){.memory_bytes = 32 * MEGABYTE});
    queue_behind_a_gate(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 8);
}

TEST(products_larger_than_the_limit_run_in_pieces) {
    configure("CLBLAS_WORKSPACE_MB", "1");
    static const char *const names[] = {"Sgemm", "Ssymm", "Ssyrk", "Strmm", "Strsm"};
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = new_call(routine_named(names[i]), 520);
        prepare(&call, default_device());
        start_counting();
        run_and_verify(&call, default_device());
        check_workspace_within(1);
        release(&call);
    }
}

// The workspace of a cold call, as a multiple of its operands. Nothing runs, so they need no data.
static double workspace_per_operand_byte(const Routine *routine, size_t size, bool is_gpu) {
    pose_as((Disguise){.is_gpu = is_gpu, .skips_launches = true});
    Device *device = default_device();
    Call call = new_call(routine, size);
    call.batch = 1, call.queue_count = 1, call.queues = &device->queue;
    double operand_bytes = 0;
    FOR_EVERY_OPERAND(slot, routine) {
        call.operands[slot].ld = smallest_ld(&call, slot);
        size_t bytes = end_of(&call, slot) * element_size(precision_of(&call, slot));
        call.operands[slot].buffer = new_buffer(device, bytes, NULL);
        operand_bytes += bytes;
    }
    start_counting();
    CHECK_OK(invoke(&call) || clFinish(device->queue));
    double workspace = ledger.peak_buffer_bytes - bytes_before;
    release_buffers_of(&call);
    return workspace / operand_bytes;
}

// Packing can double a complex operand, and a buffer of workspace can be twice what was asked for.
LINUX_TEST(workspace_is_within_four_times_the_operands_also_at_ten_times_the_size) {
    configure("CLBLAS_WORKSPACE_MB", "4096");
    for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
        double most = 0;
        FOR_EVERY_FAMILY(routine) {
            if (!takes(routine, "ORDER") || takes(routine, "BATCH")) continue;
            for (size_t size = 700; size <= 7000; size *= 10) {
                double share = workspace_per_operand_byte(routine, size, is_gpu);
                CHECK_THAT(share <= 4, "%s of size %zu takes %.1f times its operands", routine->name, size, share);
                most = share > most ? share : most;
            }
        }
        CHECK(most > 0);
    }
}

// The 1.1 million columns repeat with a short period, which makes the answer cheap to know.
TEST(a_400_by_1100000_matrix_times_its_transpose) {
    enum { ROWS = 400, COLUMNS = 1100000, PERIOD = 1009, LIMIT = 64 };
    static float period[PERIOD][ROWS], product[ROWS][ROWS];
    Random random = 400;
    for (size_t p = 0; p < PERIOD; p++)
        for (size_t i = 0; i < ROWS; i++) period[p][i] = random_below(&random, 2);

    Device *device = default_device();
    configure("CLBLAS_WORKSPACE_MB", "64");
    cl_mem a = new_buffer(device, (COLUMNS / PERIOD + 1) * sizeof period, NULL), c = BUFFER_OF(product);
    for (size_t i = 0; i <= COLUMNS / PERIOD; i++)
        write_buffer(device, a, i * sizeof period, sizeof period, period);
    start_counting();
    CHECK_OK(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, ROWS, ROWS, COLUMNS, 1, a, 0, ROWS,
                         a, 0, ROWS, 0, c, 0, ROWS, ON(device)));
    read_buffer(device, c, 0, sizeof product, product);
    check_workspace_within(LIMIT);

    for (size_t p = 0; p < PERIOD; p++)
        for (size_t j = 0; j < ROWS; j++)
            for (size_t i = 0; i < ROWS; i++)
                product[j][i] -= (COLUMNS / PERIOD + (p < COLUMNS % PERIOD)) * period[p][i] * period[p][j];
    for (size_t j = 0; j < ROWS; j++)
        for (size_t i = 0; i < ROWS; i++) CHECK_EQUAL(product[j][i], 0);
    RELEASE_BUFFERS(a, c);
}
