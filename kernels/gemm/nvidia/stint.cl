// A job as the kernels that read in place see it: a run of steps of one tile. All is counted in 32 bits, because a small
// product spends much of its time here.

typedef struct {
    Duty duty;
    uint product;
    // The tile's first row and column, and the steps.
    int row, column, first, end;
    bool is_wanted;
} Stint;

INLINE Range rows_of(Stint stint, Matrix c) {
    return range(stint.row, min(stint.row + TILE_ROWS / PARTS, (int)c.rows));
}

INLINE Range columns_of(Stint stint, Matrix c) {
    return range(stint.column, min(stint.column + TILE_COLUMNS, (int)c.columns));
}

INLINE Stint find_stint(uint job, Matrix a, Matrix c, Plan plan) {
    Stint stint = {duty_of(job, plan)};
    stint.end = ((uint)view_columns(a) + STEP - 1) / STEP;
    if (stint.duty.is_split) {
        int steps = ((uint)plan.span + STEP - 1) / STEP;
        stint.first = stint.duty.part * steps;
        stint.end = min(stint.end, stint.first + steps);
    }
    uint tile = stint.duty.tile, down = (uint)plan.tiles_down, across = (uint)plan.tiles_across;
    if (tile >= down * across) stint.product = tile / (down * across), tile %= down * across;
    uint2 at = place_of_tile(tile, down, across);
    stint.row = at.x * (TILE_ROWS / PARTS);
    stint.column = at.y * TILE_COLUMNS;
    stint.is_wanted =
        (c.above && c.below) || !is_empty(overlap(stored_rows(c, columns_of(stint, c)), rows_of(stint, c)));
    return stint;
}

// Whether it is likely to be the one that writes C.
INLINE bool leads(Stint stint, Plan plan) { return stint.duty.part == 0 && !(uint)plan.has_partials; }

INLINE real4 scalars_of(Stint stint, real4 scalars, global const Entry *entries, Plan plan) {
    return plan.has_entries ? entry_of(plan, entries, stint.product)->scalars : scalars;
}

#define OUTPUT_OF(stint)                                                \
    output(c_data + operand_offset(plan, entries, stint.product, 2), c, \
           scalars_of(stint, scalars, entries, plan))

// Returns whether the sums are whole, and this group's to write. If not, it has left them for another.
INLINE bool has_whole_sums(Stint stint, wide (*sums)[ITEM_ROWS], long row, long column,
                           global uchar *workspace, global uint *counters, Plan plan) {
    if (!(uint)plan.has_partials) return complete_sums(stint.duty, sums, workspace, counters, plan);
    long step = plan.tiles_down * (TILE_ROWS / PARTS), size = step * plan.tiles_across * TILE_COLUMNS;
    put_partial(partials_in(workspace, plan) + stint.duty.part * size, step, sums, row, column);
    return false;
}
