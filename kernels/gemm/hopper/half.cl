// Half precision on Hopper's tensor cores, summed there in single precision. One step's products
// are issued before the last one's are awaited, so the cores never rest.

#define SUMS OPERANDS_64(sums, 0), OPERANDS_64(sums, 64)
#define REGISTERS \
    FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local uchar stages[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    local ulong barriers[2 * STAGES];
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    int steps = end_step(job) - first_step(job);
    Ring ring = open_ring(stages, barriers, READERS / WARP);
    if (ITEM >= READERS) {
        feed_ring(ring, job, find_blocks(job, a_data, a, plan), steps);
        return;
    }

    float sums[128];
    UNROLLED_FOR (int i = 0; i < 128; i++) sums[i] = 0;
    for (int step = 0; step < steps; step++) {
        uint a_block = ring.stages + stage_offset(step), b_block = a_block + own_b_offset();
        await_stage(ring, step);
        __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : SUMS::"memory");
        UNROLLED_FOR (int k = 0; k < DEPTH / 16; k++) {
            __asm__ volatile(WGMMA_LINE("mma_async.sync.aligned.m64n256k16.f32.f16.f16 {" REGISTERS
                                        "}, %128, %129, 1, 1, 1, 0, 0;") : SUMS
                             : "l"(DESCRIPTOR(b_block + k * SIXTEEN_DEEP)),
                               "l"(DESCRIPTOR(a_block + k * SIXTEEN_DEEP)));
        }
        __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;"));
        __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 1;")::: "memory");
        if (step > 0) release_stage(ring, step - 1);
    }
    __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 0;") : SUMS::"memory");
    put_accumulators(job, sums, a, b, find_blocks(job, a_data, a, plan));
}
