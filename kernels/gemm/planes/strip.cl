// What one group packs: a few steps of a band of 64 lines. Finding a piece takes more instructions than packing it, so a work-item finds one, and
// walks on from there.

#define STRIP_LINES (GROUP_SIZE / RUNS)

// The depth has so many `strips`, each of so many steps.
#define PACK_PARAMETERS OPERAND_PARAMETERS, long strips, long strip_steps
#define PACK_ARGUMENTS OPERAND_ARGUMENTS, strips, strip_steps

typedef struct {
    Piece piece;
    Reader reader;
    Run next;
    global uchar *panel;
    uint product;
    int first, end;
    // True in one group of each product.
    bool leads;
} Strip;

// Groups follow the storage, for the sake of the memory's pages.
INLINE void open_strip(Strip *strip, PACK_PARAMETERS) {
    uint a_bands = (uint)plan.tiles_down * (TILE_ROWS / STRIP_LINES),
         b_bands = (uint)plan.tiles_across * (TILE_COLUMNS / STRIP_LINES);
    uint group = GROUP, a_groups = a_bands * (uint)strips, groups = a_groups + b_bands * (uint)strips;
    uint product = strip->product = group < groups ? 0 : group / groups;
    group -= product * groups;
    strip->leads = group == 0;

    Piece *piece = &strip->piece;
    bool is_a = piece->is_a = group < a_groups;
    Matrix m = is_a ? a : b;
    group -= is_a ? 0 : a_groups;
    uint bands = is_a ? a_bands : b_bands, side = has(m, TRANSPOSED) ? (uint)strips : bands;
    uint major = group / side, minor = group - major * side;
    uint band = has(m, TRANSPOSED) ? major : minor;
    strip->first = (has(m, TRANSPOSED) ? minor : major) * (uint)strip_steps;
    strip->end = min(strip->first + (uint)strip_steps, (uint)step_count(a));

    piece->lines = is_a ? TILE_ROWS : TILE_COLUMNS;
    piece->tile = is_a ? band / (TILE_ROWS / STRIP_LINES) : band / (TILE_COLUMNS / STRIP_LINES);
    piece->line = (band * STRIP_LINES & piece->lines - 1) + (uint)ITEM / (8 * RUNS) * 8 + (uint)ITEM % 8;
    piece->index = (uint)ITEM / 8 % RUNS;
    strip->panel = panels_of(is_a, product, a, workspace, plan) +
                   (ulong)piece->tile * step_count(a) * BLOCK_BYTES(piece->lines);
    strip->reader = open_reader((is_a ? a_data : b_data) + operand_offset(plan, entries, product, !is_a), m,
                                line_of(piece));
    strip->next.halves[0] = strip->next.halves[1] = 0;
}

// Gives the piece of a step, and starts to read the next. The walk starts one step before the first, which has no piece.
INLINE void turn_to(Strip *strip, int step, Matrix a, Matrix b) {
    Piece *piece = &strip->piece;
    Matrix m = piece->is_a ? a : b;
    uint index = step * RUNS + piece->index;
    UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) {
        value element = conjugate_if(conjugates(&strip->reader, m, index), strip->next.elements[k]);
        piece->run.elements[k] = piece->is_a ? in_row_of_a(element, piece->line % 2) : element;
    }
    if (step + 1 < strip->end) read_ahead(&strip->next, &strip->reader, m, index + RUNS);
    piece->step = step;
    piece->block = strip->panel + (long)step * BLOCK_BYTES(piece->lines);
}
