// Gives the guard's verdict, and packs both operands to suit it: as scaled halves, or as thirds.

#define RUNS_OF_HALVES (HALVES_DEPTH / RUN)

// `panel` has blocks of so many `lines` of reals, and `index` counts runs from the start of the line.
INLINE void write_halves(global uchar *panel, int lines, int line, uint index, const float *run, Line found) {
    float scaled[RUN];
    int stray = found.stray - (int)index * RUN_ELEMENTS;
    UNROLLED_FOR (int k = 0; k < RUN; k++)
        scaled[k] = k / PARTS == stray ? 0 : times_two_to(run[k], found.shift);
    uint4 high, low;
    vstore_half8_rte(vload8(0, scaled), 0, (half *)&high);
    vstore_half8_rte(vload8(0, scaled) - vload_half8(0, (half *)&high), 0, (half *)&low);
    global uint4 *place = (global uint4 *)(panel + index / RUNS_OF_HALVES * BLOCK_BYTES(lines) +
                                           run_offset(line, index % RUNS_OF_HALVES));
    place[0] = high;
    place[HALVES_PART_BYTES / 16] = low;
}

INLINE void write_piece(const Piece *piece, global uchar *panel, Line found, Matrix m) {
    uint index = piece->step * RUNS + piece->index;
    write_halves(panel, piece->lines, piece->line, index, piece->run.reals, found);
    // The last block of halves may reach further than the work-items do.
    const float zeros[RUN] = {0};
    if (piece->step + 1 == step_count(m) && index + RUNS < steps_of_halves(m) * RUNS_OF_HALVES)
        write_halves(panel, piece->lines, piece->line, index + RUNS, zeros, found);
}

KERNEL pack(PACK_PARAMETERS) {
    local Tally tally;
    if (is_called_off(workspace, plan.gate)) return;
    Strip strip;
    open_strip(&strip, PACK_ARGUMENTS);
    global Findings *findings = findings_of(workspace, plan, strip.product);
    Line found = line_in_part(findings, plan, strip.piece.is_a, line_of(&strip.piece));
    bool are_scaled = admits(findings, a);
    if (strip.leads && ITEM == 0) findings->are_scaled = are_scaled;
    ROLLED_FOR (int step = strip.first - 1; step < strip.end; step++) {
        turn_to(&strip, step, a, b);
        if (step < strip.first) continue;
        if (are_scaled) write_piece(&strip.piece, strip.panel, found, a);
        else write_thirds(&strip.piece, a, b, &tally);
    }
}
