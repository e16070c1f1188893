// Packs both operands of every product for the vector engine. A work-item takes the lines of one
// tile through PACK_DEPTH elements of depth.

OUT_OF_LINE void pack_slab(uint group, OPERAND_PARAMETERS) {
    long depth = view_columns(a), tiles = plan.tiles_down + plan.tiles_across,
         slabs = (depth + PACK_DEPTH - 1) / PACK_DEPTH;
    long tile = group % tiles, first = group / tiles % slabs * PACK_DEPTH;
    uint product = (uint)(group / tiles / slabs);

    bool is_a = tile < plan.tiles_down;
    Matrix m = is_a ? a : b;
    long tile_lines = is_a ? plan.tile_rows : plan.tile_columns,
         line = (is_a ? tile : tile - plan.tiles_down) * tile_lines;
    long lines_before = product * (is_a ? plan.tiles_down : plan.tiles_across) * tile_lines + line;
    global real *panels =
        (global real *)(workspace + (is_a ? plan.a_start : plan.b_start)) + lines_before * PARTS * depth;
    long step = is_a ? A_STEP : B_STEP;
    Layout layout = {step, depth * step, 0};
    pack_block(panels + first * step, &layout,
               (is_a ? a_data : b_data) + operand_offset(plan, entries, product, !is_a), &m,
               range(line, min(line + tile_lines, view_rows(m))),
               range(first, min(first + PACK_DEPTH, depth)), !is_a);
}

KERNEL pack(OPERAND_PARAMETERS) {
    if (!is_called_off(workspace, plan.gate)) pack_slab(GROUP, OPERAND_ARGUMENTS);
}
