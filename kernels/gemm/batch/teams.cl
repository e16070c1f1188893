// A batch of small products, several to a group. A *team* of work-items takes each tile, whose size the host chooses.
// A work-item holds one *square* of LANES x LANES sums. In each step it reads one square of A and one of B, and takes
// the others from its own row and column of the team.

INLINE bool suits_wide_reads(Source source, Matrix view) {
    int rows = stored_size(source, view).x;
    return (rows <= 0 || rows >= LANES) && suits_wide(source.next) && suits_wide(source.next + view.step);
}

// As it is stored, with zeros past the edges. `is_wide` is a constant.
INLINE void read_square(wide *square, Source source, Matrix view, bool is_wide) {
    int2 size = stored_size(source, view);
    UNROLLED_FOR (int j = 0; j < LANES; j++) {
        global const stored *column = source.next + j * view.step;
        int rows = j < size.y ? size.x : 0;
        square[j] = !is_wide   ? gather(column, 1, 0, (int2)(0, rows))
                    : rows > 0 ? load_wide(column)
                               : WIDE_ZERO;
    }
}

// Each vector has the square's lines at one depth.
INLINE void share_square(local wide *shared, const wide *square, Matrix view) {
    if (has(view, TRANSPOSED)) {
        UNROLLED_FOR (int k = 0; k < LANES; k++) {
            Lanes turned;
            UNROLLED_FOR (int l = 0; l < LANES; l++) {
                Lanes line = {square[l]};
                turned.lane[l] = line.lane[k];
            }
            shared[k * GROUP_SIZE] = wide_conjugate_if(has(view, CONJUGATED), turned.whole);
        }
    } else {
        UNROLLED_FOR (int k = 0; k < LANES; k++)
            shared[k * GROUP_SIZE] = wide_conjugate_if(has(view, CONJUGATED), square[k]);
    }
}

INLINE void multiply_squares(wide (*sums)[1], local const wide *a, local const wide *b) {
    UNROLLED_FOR (int k = 0; k < LANES; k++) {
        wide rows = a[k * GROUP_SIZE];
        Lanes columns = {b[k * GROUP_SIZE]};
        UNROLLED_FOR (int j = 0; j < LANES; j++)
            sums[j][0] = wide_add_product(sums[j][0], columns.lane[j], rows);
    }
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local wide a_squares[LANES * GROUP_SIZE], b_squares[LANES * GROUP_SIZE];
    if (is_called_off(workspace, plan.gate)) return;
    uint down = (uint)plan.tile_rows / LANES, across = (uint)plan.tile_columns / LANES;
    uint teams = GROUP_SIZE / (down * across), team = (uint)ITEM / (down * across);
    uint leader = team * down * across, column = (ITEM - leader) / down, row = ITEM - leader - column * down;
    uint job = GROUP * teams + team;
    bool has_job = team < teams && job < (uint)plan.jobs;
    int3 tile = locate(has_job ? job : 0, plan);
    uint product = tile.x;
    int2 corner = tile.yz + (int2)(row, column) * LANES;
    Output out = OUTPUT_OF(product);

    int depth = (int)view_columns(a), step = min(down, across) * LANES;
    int own_depth = has_job && !is_zero(out.alpha) ? depth : 0;
    Source a_source = open_source(a_data + operand_offset(plan, entries, product, 0), a, corner.x,
                                  column * LANES, column < down ? own_depth : 0);
    Source b_source = open_source(b_data + operand_offset(plan, entries, product, 1), b, corner.y,
                                  row * LANES, row < across ? own_depth : 0);
    wide sums[LANES][1];
    UNROLLED_FOR (int j = 0; j < LANES; j++) sums[j][0] = WIDE_ZERO;
    for (; depth > 0; depth -= step) {
        wide a_square[LANES], b_square[LANES];
        if (suits_wide_reads(a_source, a) && suits_wide_reads(b_source, b))
            read_square(a_square, a_source, a, true), read_square(b_square, b_source, b, true);
        else read_square(a_square, a_source, a, false), read_square(b_square, b_source, b, false);
        advance(&a_source, a, step), advance(&b_source, b, step);
        share_square(a_squares + ITEM, a_square, a);
        share_square(b_squares + ITEM, b_square, b);
        barrier(CLK_LOCAL_MEM_FENCE);
        int squares = has_job ? (min(depth, step) + LANES - 1) / LANES : 0;
        ROLLED_FOR (int k = 0; k < squares; k++)
            multiply_squares(sums, a_squares + leader + row + k * down,
                             b_squares + leader + k + column * down);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (has_job) blend_all(out, sums, corner.x, corner.y);
}
