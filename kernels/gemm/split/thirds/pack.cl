// Packs both operands of every product as three parts of each float.

KERNEL pack(OPERAND_PARAMETERS) {
    local Tally tally;
    if (is_called_off(workspace, plan.gate)) return;
    Piece piece;
    read_piece(&piece, OPERAND_ARGUMENTS);
    write_thirds(&piece, a, b, &tally);
}
