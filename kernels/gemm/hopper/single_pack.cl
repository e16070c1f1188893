// Packs both operands of every product as three parts of each float.

KERNEL pack(PACK_PARAMETERS) {
    local Tally tally;
    Piece piece;
    read_piece(&piece, a_data, a, b_data, b, panels, entries, plan);
    write_thirds(&piece, a, b, &tally);
}
