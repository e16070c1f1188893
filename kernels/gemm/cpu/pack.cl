// Packs both operands of every product for the vector engine. A work-item takes the lines of one
// tile through PACK_DEPTH elements of depth.

INLINE void pack_share(global real *panels, global const stored *data, Matrix m, long tile_lines, long tile, long first,
                       int lines, bool expanded) {
    long depth = view_columns(m), line = tile * tile_lines;
    panels += (line * (expanded ? PARTS : 1) * depth + first * lines) * PARTS;
    pack_block(panels, depth * PARTS * lines, data, m, range(line, min(line + tile_lines, view_rows(m))),
               range(first, min(first + PACK_DEPTH, depth)), lines, expanded);
}

KERNEL pack(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b, global real *panels,
            global const Entry *entries, Plan plan) {
    long depth = view_columns(a), tiles = plan.tiles_down + plan.tiles_across, slabs = (depth + PACK_DEPTH - 1) / PACK_DEPTH;
    long tile = GROUP % tiles, first = GROUP / tiles % slabs * PACK_DEPTH;
    uint product = (uint)(GROUP / tiles / slabs);
    if (tile < plan.tiles_down) {
        panels += plan.a_start / sizeof(real) + product * plan.tiles_down * plan.tile_rows * PARTS * depth * PARTS;
        pack_share(panels, a_data + operand_offset(plan, entries, product, 0), a, plan.tile_rows, tile, first, A_LINES, true);
    } else {
        panels += plan.b_start / sizeof(real) + product * plan.tiles_across * plan.tile_columns * depth * PARTS;
        pack_share(panels, b_data + operand_offset(plan, entries, product, 1), b, plan.tile_columns, tile - plan.tiles_down, first, B_LINES, false);
    }
}
