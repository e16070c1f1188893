// The team that brings each tile of C into local memory, and takes it back once the sums are in it. A warp takes 32
// rows of every fourth column, so C can have any alignment.

#define MOVING_WARPS (MOVERS / WARP)
#define MOVER ((uint)ITEM % MOVERS)

// C, or the place where the combine kernel wants the sums as they are.
INLINE Output destination(Output out, Stint stint, global uchar *workspace, Plan plan) {
    if (!(uint)plan.has_partials) return out;
    out.matrix.step = plan.tiles_down * plan.tile_rows;
    out.matrix.offset = stint.part * out.matrix.step * plan.tiles_across * plan.tile_columns;
    out.matrix.flags = 0;
    return output((global value *)(workspace + plan.partials_start), out.matrix, (real4)(1, 0, 0, 0));
}

// The stored elements of a tile, as seen from its corner.
INLINE Outline outline_of(Matrix c, Stint stint) {
    Outline outline = outline_from(c, stint.row, stint.column);
    outline.rows = stint.rows;
    outline.columns = stint.columns;
    return outline;
}

// `is_out` is a constant.
INLINE void move_tile(local uchar *tile, Output out, Outline outline, Stint stint, bool is_out, Plan plan) {
    enum { AT_A_TIME = 8 };
    int warp = MOVER / WARP, pitch = find_in_tile(0, MOVING_WARPS, plan);
    uint far = (uint)out.matrix.step * (MOVING_WARPS * ELEMENT_BYTES);
    global uchar *first = (global uchar *)element_in(out, stint.row + LANE, stint.column + warp);
    ROLLED_FOR (int top = 0; top < stint.rows; top += WARP, first += WARP * ELEMENT_BYTES) {
        // Which of the work-item's columns this row stores, and which has the Hermitian diagonal.
        int2 present = (columns_in(outline, top + LANE) - warp + MOVING_WARPS - 1) >> 2;
        int diagonal = top + LANE - warp - outline.diagonal;
        local uchar *place = tile + find_in_tile((top + LANE) * PARTS, warp, plan);
        global uchar *element = first;
        ROLLED_FOR (int done = 0; done * MOVING_WARPS < stint.columns; done += AT_A_TIME) {
            int2 here = (int2)(unforeseen(present.x - done), unforeseen(present.y - done));
            value results[AT_A_TIME];
            UNROLLED_FOR (int i = 0; i < AT_A_TIME && is_out; i++)
                results[i] = *(local value *)(place + i * pitch);
            UNROLLED_FOR (int i = 0; i < AT_A_TIME; i++, element += far) {
                bool is_stored = (here.x <= i) & (i < here.y);
                bool is_real = diagonal - done * MOVING_WARPS == i * MOVING_WARPS;
                if (is_out) store_if(is_stored, element, is_real ? real_part(results[i]) : results[i]);
                else copy_if(is_stored, place + i * pitch, element, ELEMENT_BYTES);
            }
            place += AT_A_TIME * pitch;
        }
    }
}

// See implied.cl. A triangular product may overwrite its own operand, which all must have read by the end.
INLINE void mend_tile(local uchar *tile, Output out, Outline outline, Stint stint, Factors factors, Matrix a,
                      Matrix b, Plan plan) {
    Range multiplied = (uint)plan.has_partials ? range(stint.from, stint.to) : range(0, view_columns(a));
    ROLLED_FOR (int index = MOVER; index < stint.rows * stint.columns; index += MOVERS) {
        int column = index / stint.rows, row = index - column * stint.rows;
        long i = stint.row + row, j = stint.column + column;
        local value *result = (local value *)(tile + find_in_tile(row * PARTS, column, plan));
        int2 present = rows_in(outline, column);
        if (row < present.x || row >= present.y || !has_nan(*result) ||
            !is_spoiled(factors, a, i, b, j, multiplied))
            continue;
        *result = scaled(out.alpha, true_sum(factors, a, i, b, j, multiplied));
        if (!is_zero(out.beta)) *result += scaled(out.beta, *element_in(out, i, j));
    }
    meet(MOVERS_MEETING, MOVERS);
}

INLINE void run_movers(local Shared *shared, MULTIPLY_PARAMETERS) {
    ROLLED_FOR (uint number = 0;; number++) {
        Stint stint = take_stint(shared, number);
        if (!for_whole_warp(stint.is_wanted)) break;
        stint.rows = for_whole_warp(stint.rows), stint.columns = for_whole_warp(stint.columns);
        Output out = destination(OUTPUT_OF(stint), stint, workspace, plan);
        Outline outline = outline_of(out.matrix, stint);
        // The first steps are wanted sooner.
        if (number == 0 && stint.from < stint.to) pause();
        if (!has_no_bits(out.beta)) move_tile(shared->room, out, outline, stint, false, plan);
        give_after_copies(&tile_signals(shared)->free);

        await(&tile_signals(shared)->ready, number);
        ulong reports = *(local ulong *)shared->reports;
        if (STRUCTURED && reports & HAS_NAN * 0x0101010101010101ul &&
            (implies_zeros(a) || implies_zeros(b))) {
            Factors factors = {a_data + operand_offset(plan, entries, stint.product, 0),
                               b_data + operand_offset(plan, entries, stint.product, 1)};
            mend_tile(shared->room, out, outline, stint, factors, a, b, plan);
        }
        if (reports & IS_WHOLE) move_tile(shared->room, out, outline, stint, true, plan);
    }
}
