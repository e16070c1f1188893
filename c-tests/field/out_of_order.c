// An out-of-order queue runs commands in any order that their events allow.
#include "harness/test.h"

TEST(the_launches_of_one_routine_stay_in_order) {
    cl_command_queue queue = new_queue(default_device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    FOR_EVERY_FAMILY(routine) {
        Call calls[3];
        cl_event done[3];
        for (int i = 0; i < 3; i++) {
            calls[i] = new_call(routine, takes_only_vectors(routine) ? 40000 : takes(routine, "WINDOW") ? 20 : 150);
            calls[i].seed = i;
            prepare(&calls[i], default_device());
            calls[i].queues = &queue, calls[i].events = i ? &done[i] : NULL;
        }
        for (int i = 0; i < 3; i++) CHECK_OK(invoke(&calls[i]));
        for (int i = 2; i >= 0; i--) {
            if (calls[i].events) wait_and_release(done[i]);
            else CHECK_OK(clFinish(queue));
            verify(&calls[i], default_device());
            release(&calls[i]);
        }
    }
    CHECK_OK(clReleaseCommandQueue(queue));
}

// With x = (v, ..., v): s = x.x, then x = x / s by trsm on a 1 x 1 matrix, then r = x^T x = 1 / s.
TEST(a_chain_of_write_dot_trsm_and_gemm_tied_only_by_events) {
    enum { ROUNDS = 1000, LENGTH = 64, S = LENGTH, R = LENGTH + 1 };
    static float data[ROUNDS][LENGTH], results[ROUNDS];
    Device *device = default_device();
    cl_command_queue queue = new_queue(device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem x = new_buffer(device, (LENGTH + 2) * sizeof(float), NULL);
    cl_event steps[5], read = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LENGTH; i++) data[round][i] = 1 << round % 7;
        cl_mem scratch = new_buffer(device, sizeof data[0], NULL);
        CHECK_OK(clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, sizeof data[0], data[round], !!read,
                                      read ? &read : NULL, &steps[0]));
        CHECK_OK(clblasSdot(LENGTH, x, S, x, 0, 1, x, 0, 1, scratch, 1, &queue, 2,
                            (cl_event[]){steps[0], steps[0]}, &steps[1]));
        RELEASE_BUFFERS(scratch);
        CHECK_OK(clblasStrsm(clblasColumnMajor, clblasLeft, clblasLower, clblasNoTrans, clblasNonUnit, 1,
                             LENGTH, 1, x, S, 1, x, 0, 1, 1, &queue, 1, &steps[1], &steps[2]));
        CHECK_OK(clblasSgemm(clblasColumnMajor, clblasTrans, clblasNoTrans, 1, 1, LENGTH, 1, x, 0, LENGTH,
                             x, 0, LENGTH, 0, x, R, 1, 1, &queue, 1, &steps[2], &steps[3]));
        CHECK_OK(clEnqueueReadBuffer(queue, x, CL_FALSE, R * sizeof(float), sizeof(float), &results[round],
                                     1, &steps[3], &steps[4]));
        for (int i = 0; i < 4; i++) CHECK_OK(clReleaseEvent(steps[i]));
        if (read) CHECK_OK(clReleaseEvent(read));
        read = steps[4];
    }
    wait_and_release(read);
    for (int round = 0; round < ROUNDS; round++)
        CHECK_EQUAL(results[round], 1 / (LENGTH * data[round][0] * data[round][0]));
    RELEASE_BUFFERS(x);
    CHECK_OK(clReleaseCommandQueue(queue));
}
