// Packs both operands of every product as three parts of each float.

KERNEL pack(OPERAND_PARAMETERS) {
    local Tally tally;
    Piece piece;
    read_piece(&piece, OPERAND_ARGUMENTS);
    write_thirds(&piece, a, b, &tally);
}
