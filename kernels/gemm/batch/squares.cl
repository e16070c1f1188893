// What the kernels for a batch of small products share. They read the operands in *squares* of LANES x LANES elements, so
// that a work-item makes wide accesses whichever way round an operand lies. The host keeps every size within an int.

// Where a work-item's squares of an operand lie. The sizes are what is left from there.
typedef struct {
    global const stored *next;
    int lines, depth;
} Source;

INLINE Source open_source(global const stored *data, Matrix view, int line, int first, int depth) {
    Source source = {data + strided(view, line, first).start, (int)view_rows(view) - line, depth - first};
    return source;
}

INLINE int2 stored_size(Source source, Matrix view) {
    return has(view, TRANSPOSED) ? (int2)(source.depth, source.lines) : (int2)(source.lines, source.depth);
}

INLINE void advance(Source *source, Matrix view, int depth) {
    source->next += depth * (has(view, TRANSPOSED) ? 1 : view.step);
    source->depth -= depth;
}

// A job's product, and the first row and column of its tile.
INLINE int3 locate(uint job, Plan plan) {
    uint down = (uint)plan.tiles_down, tiles = down * (uint)plan.tiles_across;
    if (tiles == 1) return (int3)(job, 0, 0);
    return (int3)(job / tiles, job % tiles % down * (int)plan.tile_rows,
                  job % tiles / down * (int)plan.tile_columns);
}

#define OUTPUT_OF(product)                                        \
    output(c_data + operand_offset(plan, entries, product, 2), c, \
           plan.has_entries ? entry_of(plan, entries, product)->scalars : scalars)
