// A job, in the 32 bits that all three teams count in.

typedef struct {
    // The part of the depth, which starts at a whole step.
    int from, to, is_wanted, is_split;
    // Of the tile: its corner, and how much of it lies within C.
    int row, column, rows, columns;
    uint product, tile, part;
} __attribute__((aligned(16))) Stint;

INLINE Range rows_of(Stint stint) { return range(stint.row, stint.row + stint.rows); }
INLINE Range columns_of(Stint stint) { return range(stint.column, stint.column + stint.columns); }

#define OUTPUT_OF(stint)                                                \
    output(c_data + operand_offset(plan, entries, stint.product, 2), c, \
           plan.has_entries ? entry_of(plan, entries, stint.product)->scalars : scalars)

// While the tensor cores are busy, any other instruction on doubles waits for hundreds of cycles, even a comparison.
INLINE bool has_no_bits(value v) {
#if COMPLEX
    return ((as_ulong(v.x) | as_ulong(v.y)) << 1) == 0;
#else
    return (as_ulong(v) << 1) == 0;
#endif
}

// Exact for a dividend under 2^20, which is as many jobs as the host gives. It takes a third of the time of a division.
INLINE uint quotient(uint dividend, uint divisor) {
    return (uint)(((float)dividend + 0.5f) * reciprocal((float)divisor));
}

// The later lines of a lower triangle are longer. They go first, so that no long job starts when the others are ending.
INLINE uint longest_first(uint tile, uint tiles, Matrix lines) {
    return STRUCTURED && (has(lines, TRANSPOSED) ? lines.below : lines.above) == 0 ? tiles - 1 - tile : tile;
}

// As `duty_of` and `place_of_tile` have it, but for that.
INLINE Stint find_stint(uint job, MULTIPLY_PARAMETERS) {
    uint down = (uint)plan.tiles_down, across = (uint)plan.tiles_across, tail = (uint)plan.tail_tiles;
    Stint stint = {.is_split = job >= (uint)plan.whole_tiles};
    stint.part = stint.is_split ? quotient(job - (uint)plan.whole_tiles, tail) : 0;
    stint.tile = job - stint.part * tail;
    stint.product = quotient(stint.tile, down * across);
    uint tile = stint.tile - stint.product * down * across;
    uint top = quotient(tile, BAND * across) * BAND, height = min(BAND, down - top);
    uint place = tile - top * across, column = quotient(place, height);
    stint.row = longest_first(top + place - column * height, down, a) * (int)plan.tile_rows;
    stint.column = longest_first(column, across, b) * (int)plan.tile_columns;
    stint.rows = min((int)plan.tile_rows, (int)c.rows - stint.row);
    stint.columns = min((int)plan.tile_columns, (int)c.columns - stint.column);
    int below = stint.row - stint.column + (int)c.shift;
    stint.is_wanted = (c.above || below + stint.rows > 0) && (c.below || below < stint.columns);

    stint.from = stint.part * (int)plan.span;
    stint.to = min(stint.is_split ? stint.from + (int)plan.span : INT_MAX, (int)view_columns(a));
#if STRUCTURED
    // The zeros of a triangular operand are skipped.
    Range terms = overlap(nonzero_columns(a, rows_of(stint)), nonzero_columns(b, columns_of(stint)));
    bool has_terms = !is_empty(overlap(terms, range(stint.from, stint.to)));
    stint.from = has_terms ? max(stint.from, (int)terms.from & -SIDE) : 0;
    stint.to = has_terms ? min(stint.to, ((int)terms.to + SIDE - 1) & -SIDE) : 0;
#endif
    if (has_no_bits(OUTPUT_OF(stint).alpha)) stint.to = stint.from;
    return stint;
}

// A stint's steps go to the even and the odd stages in turn. If the multipliers work in two halves, the odd stages
// get the second half of the depth. An odd number of steps leaves the last stage empty.
typedef struct {
    int depth, stride, end;
} Course;

INLINE Course course_of(Stint stint, uint parity, Plan plan) {
    int half_depth = (uint)(stint.to - stint.from + 2 * SIDE - 1) / (2 * SIDE) * SIDE;
    bool in_halves = (uint)plan.in_halves;
    int depth = stint.from + parity * (in_halves ? half_depth : SIDE);
    Course course = {depth, in_halves ? SIDE : 2 * SIDE,
                     min(in_halves ? depth + half_depth : INT_MAX, stint.to)};
    return course;
}

INLINE bool leaves_a_stage_empty(Stint stint) { return (stint.to - stint.from + SIDE - 1) & SIDE; }
