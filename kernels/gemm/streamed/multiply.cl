// Multiplies floats as thirds, straight from the caller's matrices. The last warpgroup splits A, and the first two split B and multiply.

typedef struct {
    Planes planes;
    Floats floats[2];
    uchar rows[4][SLOTS * SLOT_BYTES(FEEDER_LINES)], columns[8][SLOTS * SLOT_BYTES(SUMMER_LINES)];
} Memory;

INLINE void take_sums(wide (*sums)[ITEM_ROWS], const float *accumulators) {
#if COMPLEX
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) {
        const float *first = accumulators + i % ITEM_ROWS * 8 + i / ITEM_ROWS * 2;
        SUM(i) = (wide)(first[0], first[4], first[1], first[5]);
    }
#else
    pair_up(sums, accumulators);
#endif
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local Memory memory __attribute__((aligned(128)));
    if (is_called_off(workspace, plan.gate)) return;
    Stint stint = find_stint(GROUP, a, c, plan);
    if (!stint.is_wanted) return;
    Steps steps = {stint.first * STEP, min(stint.end * STEP, (int)view_columns(a)),
                   is_zero(OUTPUT_OF(stint).alpha) ? 0 : stint.end - stint.first};
    a_data += operand_offset(plan, entries, stint.product, 0);
    b_data += operand_offset(plan, entries, stint.product, 1);
    Ring ring = open_ring(memory.planes.stages, memory.planes.barriers, SUMMERS / WARP);
    int warp = same_in_warp((uint)ITEM / WARP);
    if (warp >= 8) {
        // Splitting takes more registers than `hand_registers_over` would leave.
        __asm__ volatile(HOPPER_LINE("setmaxnreg.dec.sync.aligned.u32 72;"));
        warp -= 8;
        Stream rows = open_stream(operand(a_data, a, stint.row + warp * FEEDER_LINES), FEEDER_LINES,
                                  memory.rows[warp], steps, 0);
        feed_rows(&memory.planes, ring, &rows, steps, warp, signs_of_rows(a, b));
        if (leads(stint, plan))
            prefetch_output(OUTPUT_OF(stint), stint.row, stint.column, ITEM - SUMMERS, 128);
        return;
    }

    __asm__ volatile(HOPPER_LINE("setmaxnreg.inc.sync.aligned.u32 216;"));
    Operand columns = operand(b_data, b, stint.column + warp * SUMMER_LINES);
    float accumulators[SLICE_LENGTH] = {0};
    ROLLED_FOR (int step = 0; step < steps.count;) {
        int unsuited = sum_columns(accumulators, &memory.planes, ring,
                                   open_stream(columns, SUMMER_LINES, memory.columns[warp], steps, step),
                                   steps, step, warp % 4, stint.duty.is_split || plan.continues);
        await_all_copies();
        warp_sync();
        if (unsuited == steps.count) break;
        step = sum_in_doubles(accumulators, &memory.planes, ring, columns, steps, unsuited);
        if (step > unsuited) continue;
        do {
            multiply_with_fmas(accumulators, memory.floats + warp / 4, operand(a_data, a, stint.row),
                               operand(b_data, b, stint.column + warp / 4 * 64), signs_of_rows(a, b),
                               start_of_step(steps, step), end_of_step(steps, step));
            release_stage(ring, step++);
        } while (step < steps.count && rows_need_fmas(&memory.planes, ring, step));
    }

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    take_sums(sums, accumulators);
    int row = stint.row + own_row(), column = stint.column + own_column();
    if (has_whole_sums(stint, sums, row, column, workspace, counters, plan))
        put_through_shelf(OUTPUT_OF(stint), sums, stint.row, stint.column + warp * SUMMER_LINES,
                          (local float *)memory.columns[warp]);
}
