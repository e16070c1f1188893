// Packs both operands as the judge has decided: as scaled halves, or as thirds.

#define RUNS_OF_HALVES (HALVES_DEPTH / RUN)

// Where a run's high halves go. `index` counts from the start of the line.
INLINE global uint4 *place_of_halves(const Piece *piece, uint index) {
    global uchar *block =
        piece->block - (ulong)(piece->step - index / RUNS_OF_HALVES) * BLOCK_BYTES(piece->lines);
    return (global uint4 *)(block + run_offset(piece->line, index % RUNS_OF_HALVES));
}

INLINE void write_halves(const Piece *piece, Line line, Matrix m) {
    uint index = piece->step * RUNS + piece->index;
    float scaled[RUN];
    UNROLLED_FOR (int k = 0; k < RUN; k++)
        scaled[k] = index * RUN_ELEMENTS + k / PARTS == line.stray
                        ? 0
                        : times_two_to(piece->run.reals[k], line.shift);
    uint4 high, low;
    vstore_half8_rte(vload8(0, scaled), 0, (half *)&high);
    vstore_half8_rte(vload8(0, scaled) - vload_half8(0, (half *)&high), 0, (half *)&low);
    global uint4 *place = place_of_halves(piece, index);
    place[0] = high;
    place[HALVES_PART_BYTES / 16] = low;

    // The last block of halves may reach further than the work-items do.
    if (piece->step + 1 == step_count(m) && index + RUNS < steps_of_halves(m) * RUNS_OF_HALVES) {
        place = place_of_halves(piece, index + RUNS);
        place[0] = place[HALVES_PART_BYTES / 16] = 0;
    }
}

KERNEL pack(OPERAND_PARAMETERS) {
    local Tally tally;
    if (is_called_off(workspace, plan.gate)) return;
    global Findings *findings = findings_of(workspace, plan, GROUP / groups_of_product(a, plan));
    bool are_scaled = findings->are_scaled;
    Piece piece;
    read_piece(&piece, OPERAND_ARGUMENTS);
    if (are_scaled) write_halves(&piece, line_in_part(findings, plan, piece.is_a, line_of(&piece)), a);
    else write_thirds(&piece, a, b, &tally);
}
