// Packs both operands as the judge has decided, unless the survey has done so: as scaled halves, or as thirds.

INLINE void write_piece(const Piece *piece, Line found, Matrix m) {
    global uchar *panel = piece->block - (ulong)piece->step * BLOCK_BYTES(piece->lines);
    uint index = piece->step * RUNS + piece->index;
    write_halves(panel, piece->lines, piece->line, index, piece->run.reals, found);
    // The last block of halves may reach further than the work-items do.
    const float zeros[RUN] = {0};
    if (piece->step + 1 == step_count(m) && index + RUNS < steps_of_halves(m) * RUNS_OF_HALVES)
        write_halves(panel, piece->lines, piece->line, index + RUNS, zeros, found);
}

KERNEL pack(OPERAND_PARAMETERS) {
    local Tally tally;
    if (is_called_off(workspace, plan.gate)) return;
    global Findings *findings = findings_of(workspace, plan, GROUP / groups_of_product(a, plan));
    bool are_scaled = findings->are_scaled;
    if (are_scaled && findings->are_packed) return;
    Piece piece;
    read_piece(&piece, OPERAND_ARGUMENTS);
    if (are_scaled) write_piece(&piece, line_in_part(findings, plan, piece.is_a, line_of(&piece)), a);
    else write_thirds(&piece, a, b, &tally);
}
