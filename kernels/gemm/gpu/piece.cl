// The run that a work-item packs, and its place in the panels: [product][tile][step][block].
//
// A run is RUN reals along one line. Eight lines by four runs make a warp, which reads whole 32-byte sectors
// whichever way round the operand is stored.

#define RUNS (DEPTH / RUN)
#define RUN_ELEMENTS (RUN / PARTS)

typedef union {
    value elements[RUN_ELEMENTS];
    real reals[RUN];
    uint4 halves[2];
#if HALF
    float8 whole;
#endif
} Run;

INLINE Run read_run(global const stored *data, Matrix m, long row, long first) {
    Run run;
    Strided from;
    if (!find_strides(m, range(row, row + 1), range(first, first + RUN_ELEMENTS), &from)) {
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) run.elements[k] = element(data, m, row, first + k);
        return run;
    }
    data += from.start;
    if (from.column_stride == 1 && (size_t)data % 16 == 0) {
#if HALF
        run.whole = vloada_half8(0, data);
#else
        UNROLLED_FOR (int h = 0; h < 2; h++) run.halves[h] = ((global const uint4 *)data)[h];
#endif
    } else {
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) run.elements[k] = load(data + k * from.column_stride);
    }
    UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++)
        run.elements[k] = conjugate_if(from.conjugated, run.elements[k]);
    return run;
}

// An element of A as it stands in the row for one `part` of C.
INLINE value in_row_of_a(value element, int part) {
#if COMPLEX
    return part ? element.yx : conjugate_if(true, element);
#else
    return element;
#endif
}

// Run `index` of `line`, in a block of so many `lines` of reals.
typedef struct {
    SPARE_FIELD;
    bool is_a;
    uint tile, step;
    int lines, line, index;
    global uchar *block;
    Run run;
} Piece;

INLINE uint groups_for(uint blocks, int lines) {
    return (uint)(((ulong)blocks * (lines * RUNS) + GROUP_SIZE - 1) / GROUP_SIZE);
}

// The row of A, or the column of B.
INLINE long line_of(const Piece *piece) {
    long real_line = (long)piece->tile * piece->lines + piece->line;
    return piece->is_a ? real_line / PARTS : real_line;
}

INLINE global uchar *panels_of(bool is_a, uint product, Matrix m, global uchar *workspace, Plan plan) {
    ulong steps = (ulong)product * step_count(m);
    return workspace + (is_a ? plan.a_start + steps * plan.tiles_down * BLOCK_BYTES(TILE_ROWS)
                             : plan.b_start + steps * plan.tiles_across * BLOCK_BYTES(TILE_COLUMNS));
}

// Groups follow the storage, for the sake of the memory's pages.
INLINE bool read_from_operand(Piece *piece, global uchar *blocks, global const stored *data, Matrix m,
                              uint tiles, uint group) {
    bool is_a = piece->is_a;
    int lines = piece->lines = is_a ? TILE_ROWS : TILE_COLUMNS;
    ulong item = (ulong)group * GROUP_SIZE + ITEM;
    uint steps = step_count(m),
         block = (uint)(is_a ? item / (TILE_ROWS * RUNS) : item / (TILE_COLUMNS * RUNS));
    uint place = (uint)item - block * (lines * RUNS);
    piece->tile = has(m, TRANSPOSED) ? block / steps : block % tiles;
    piece->step = has(m, TRANSPOSED) ? block % steps : block / tiles;
    piece->line = place / (8 * RUNS) * 8 + place % 8;
    piece->index = place / 8 % RUNS;
    if ((TILE_ROWS | TILE_COLUMNS) * RUNS % GROUP_SIZE != 0 && block >= tiles * steps) return false;

    piece->block = blocks + ((ulong)piece->tile * steps + piece->step) * BLOCK_BYTES(lines);
    Run run = read_run(data, m, line_of(piece), (long)piece->step * STEP + piece->index * RUN_ELEMENTS);
#if COMPLEX
    UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++)
        run.elements[k] = is_a ? in_row_of_a(run.elements[k], piece->line % 2) : run.elements[k];
#endif
    UNROLLED_FOR (int k = 0; k < RUN; k++) piece->run.reals[k] = run.reals[k];
    return true;
}

// False for a work-item that has none. One piece of code serves both operands, which halves the time of its build.
INLINE bool read_piece(Piece *piece, OPERAND_PARAMETERS) {
    uint down = (uint)plan.tiles_down, across = (uint)plan.tiles_across, steps = step_count(a);
    uint a_groups = groups_for(down * steps, TILE_ROWS),
         groups = a_groups + groups_for(across * steps, TILE_COLUMNS);
    uint product = GROUP / groups, group = GROUP - product * groups;
    bool is_a = piece->is_a = group < a_groups;
    return read_from_operand(piece, panels_of(is_a, product, a, workspace, plan),
                             (is_a ? a_data : b_data) + operand_offset(plan, entries, product, !is_a),
                             is_a ? a : b, is_a ? down : across, is_a ? group : group - a_groups);
}
