// Packs both operands of every product for a GPU engine. Its layout file gives `write_run`, which places a run
// in its block with the help of a group's `Scratch`.

KERNEL pack(PACK_PARAMETERS) {
    local Scratch scratch;
    Piece piece;
    if (read_piece(&piece, a_data, a, b_data, b, panels, entries, plan))
        write_run(piece.block, piece.lines, piece.line, piece.index, piece.run.reals, &scratch);
}
