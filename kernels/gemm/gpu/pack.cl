// Packs both operands of every product for a GPU engine. Its layout file gives `write_run`, which places a run
// in its block with the help of a group's `Scratch`.

KERNEL pack(OPERAND_PARAMETERS) {
    local Scratch scratch;
    if (is_called_off(workspace, plan.gate)) return;
    Piece piece;
    if (read_piece(&piece, OPERAND_ARGUMENTS))
        write_run(piece.block, piece.lines, piece.line, piece.index, piece.run.reals, &scratch);
}
