// What every gemm kernel is given, and the part of it that falls to one group.
//
// Shapes are in reals. To all engines but mma, a complex product is the real one in which each element of A
// is the block (re, -im; im, re) and each element of B the column (re; im). Both operands arrive as lines
// along the summed dimension, the depth: the rows of A, and the columns of B.

#define TILE_ROWS (GROUP_ROWS * ITEM_ROWS * WIDTH)
#define TILE_COLUMNS (GROUP_COLUMNS * ITEM_COLUMNS)
#define STEP (DEPTH / PARTS)

// A block is one step of a tile's lines, as a GPU engine packs them. The engine gives the two sizes.
#define LINES_BYTES(lines) ((lines) * DEPTH * PACKED_REAL_BYTES)
#define BLOCK_BYTES(lines) (LINES_BYTES(lines) + TRAILER_BYTES)

// What a launch is to do. src/engines/plan fills it, and a test holds the two together.
typedef struct {
    // In elements. The depth of a tile that is split is cut into parts of `span`, and each part is a job.
    long tile_rows, tile_columns, tiles_down, tiles_across, span;
    // A structured operand is triangular or mirrored. AMD's compiler spills registers unless what all kernels
    // read stands together.
    long has_partials, partials_start, is_structured, jobs;
    // See `is_called_off`.
    long gate;
    // See `Duty`.
    long whole_tiles, tail_tiles, splits;
    // Between the products of a batch, unless it has entries.
    long a_stride, b_stride, c_stride, has_entries;
    // The corner of C in the whole product, if that runs in parts.
    long first_row, first_column;
    // Whether C holds an earlier part of the same sums.
    long continues;
    // The bytes at which the regions of the workspace start. The findings of a guard come before them all.
    long a_start, b_start;
    // Between the findings of a batch's products.
    long findings_stride;
    // The counter from which groups that stay draw their jobs.
    long draws_counter;
    // See hopper/doubles, and `Teams`.
    long log_warps_down, stages, in_halves;
} Plan;

// One product of a batch whose offsets and scalars follow no rule.
typedef struct {
    long offsets[4];
    real4 scalars;
} Entry;

// Mesa 26 makes a load that is the same for a whole group even where a test forbids it. So without entries,
// `entries` is a blank one for any driver that has not been tested, and no other is ever addressed.
INLINE global const Entry *entry_of(Plan plan, global const Entry *entries, uint product) {
    return entries + product * plan.has_entries;
}

INLINE long operand_offset(Plan plan, global const Entry *entries, uint product, int operand) {
    if (plan.has_entries) return entry_of(plan, entries, product)->offsets[operand];
    return product * (operand == 0 ? plan.a_stride : operand == 1 ? plan.b_stride : plan.c_stride);
}

INLINE int step_count(Matrix lines) { return (int)((view_columns(lines) + STEP - 1) / STEP); }

#define MULTIPLY_PARAMETERS                                                                 \
    global const stored *a_data, Matrix a, global const stored *b_data, Matrix b,           \
        global stored_output *c_data, Matrix c, real4 scalars, global const Entry *entries, \
        global uchar *workspace, global uint *counters, Plan plan
#define MULTIPLY_ARGUMENTS a_data, a, b_data, b, c_data, c, scalars, entries, workspace, counters, plan

// For the stages before it.
#define OPERAND_PARAMETERS                                                        \
    global const stored *a_data, Matrix a, global const stored *b_data, Matrix b, \
        global const Entry *entries, global uchar *workspace, Plan plan
#define OPERAND_ARGUMENTS a_data, a, b_data, b, entries, workspace, plan

INLINE global value *partials_in(global uchar *workspace, Plan plan) {
    return plan.has_partials ? (global value *)(workspace + plan.partials_start) : 0;
}

// The first `whole_tiles` are a job each. The others, the tail, are split. They are all the tiles if those are few, or
// else the ones that would leave compute units idle in a last wave. Tiles count on through the products of a batch.
typedef struct {
    SPARE_FIELD;
    uint tile, part;
    bool is_split;
} Duty;

INLINE Duty duty_of(uint job, Plan plan) {
    Duty duty;
    duty.is_split = (uint)plan.tail_tiles && job >= (uint)plan.whole_tiles;
    duty.part = 0;
    if (duty.is_split) duty.part = (job - (uint)plan.whole_tiles) / (uint)plan.tail_tiles;
    duty.tile = job - duty.part * (uint)plan.tail_tiles;
    return duty;
}

typedef struct {
    SPARE_FIELD;
    uint product, tile_row, tile_column;
    Range rows, columns, depth;
    Output out;
    // Null, or a whole number of tiles in which to leave the sums as they are.
    global value *partial;
    long partial_step;
#if CPU_STYLE
    // A second partial result, for what the roundings between steps take from the first.
    global value *lost;
#endif
} Job;

// Groups that run together walk C in bands of tile rows, and so share their operands in the cache.
// A CPU takes whole columns of tiles, so that those from both ends make up for each other in a triangle.
#define BAND (CPU_STYLE ? down : 8u)

INLINE uint2 place_of_tile(uint tile, uint down, uint across) {
    uint band = tile / (BAND * across), height = min(BAND, down - band * BAND);
    uint place = tile - band * BAND * across, column = place / height;
    return (uint2)(band * BAND + place - column * height, column);
}

// `at` is the tile's place in its product.
INLINE Job job_at(Duty duty, uint product, uint2 at, Matrix a, Matrix b, global stored_output *c_data,
                  Matrix c, real4 scalars, global value *partials, global const Entry *entries, Plan plan) {
    Job job;
    uint down = (uint)plan.tiles_down, across = (uint)plan.tiles_across, split = duty.part;
    job.product = product;
    job.tile_row = at.x;
    job.tile_column = at.y;
    job.rows = range(job.tile_row * plan.tile_rows, min((job.tile_row + 1) * plan.tile_rows, c.rows));
    job.columns =
        range(job.tile_column * plan.tile_columns, min((job.tile_column + 1) * plan.tile_columns, c.columns));

    // The zeros of a triangular operand are skipped.
    job.depth = range(0, view_columns(a));
    if (plan.is_structured)
        job.depth = overlap(nonzero_columns(a, job.rows), nonzero_columns(b, job.columns));
    if (duty.is_split) job.depth = overlap(job.depth, range(split * plan.span, (split + 1) * plan.span));
    job.out = output(c_data + operand_offset(plan, entries, job.product, 2), c,
                     plan.has_entries ? entry_of(plan, entries, job.product)->scalars : scalars);
    if (is_zero(job.out.alpha) || is_empty(job.depth)) job.depth = range(0, 0);

    job.partial_step = down * plan.tile_rows;
    long size = job.partial_step * across * plan.tile_columns;
    job.partial = partials ? partials + split * (1 + CPU_STYLE) * size : partials;
#if CPU_STYLE
    job.lost = partials ? job.partial + size : partials;
#endif
    return job;
}

INLINE Job find_job(uint group, Matrix a, Matrix b, global stored_output *c_data, Matrix c, real4 scalars,
                    global value *partials, global const Entry *entries, Plan plan) {
    uint down = (uint)plan.tiles_down, across = (uint)plan.tiles_across;
    Duty duty = duty_of(group, plan);
    uint product = duty.tile / (down * across);
    uint2 at = place_of_tile(duty.tile - product * down * across, down, across);
    return job_at(duty, product, at, a, b, c_data, c, scalars, partials, entries, plan);
}

#define THIS_GROUP balanced(GROUP, GROUP_COUNT)
#define JOB_OF(group) find_job(group, a, b, c_data, c, scalars, partials_in(workspace, plan), entries, plan)
#define THIS_JOB JOB_OF(THIS_GROUP)

// False for a block in the triangle of C that is left alone.
INLINE bool is_wanted(Job job, Range rows, Range columns) {
    return !is_empty(overlap(stored_rows(job.out.matrix, columns), rows));
}

// The edges of C as seen from one element, in numbers that are exact only nearby.
typedef struct {
    int rows, columns;
    // The rows that the first column stores, and that of a Hermitian diagonal. Each further column's are one lower.
    int2 band;
    int diagonal;
} Outline;

INLINE int nearby(long distance) { return (int)clamp(distance, -(1L << 20), 1L << 20); }

INLINE Outline outline_from(Matrix c, long row, long column) {
    long diagonal = column - c.shift - row;
    Outline outline = {nearby(c.rows - row), nearby(c.columns - column),
                       (int2)(nearby(diagonal - c.above), nearby(diagonal + c.below + 1)),
                       COMPLEX && has(c, HERMITIAN) ? nearby(diagonal) : 1 << 20};
    return outline;
}

INLINE int2 rows_in(Outline c, int column) {
    return (int2)(c.band.x + column, column < c.columns ? min(c.band.y + column, c.rows) : 0);
}

INLINE int first_step(Job job) { return (int)(job.depth.from / STEP); }
INLINE int end_step(Job job) { return (int)((job.depth.to + STEP - 1) / STEP); }

// Writes an element's reals into panel lines that are `pitch` apart. Only A's are `expanded`.
#if COMPLEX
#define PUT_REALS(panel, pitch, line, depth, element, expanded)                               \
    do {                                                                                      \
        int at = (depth) * 2 * (pitch) + (line) * ((expanded) ? 2 : 1);                       \
        (panel)[at] = (element).x;                                                            \
        (panel)[at + (pitch)] = (expanded) ? -(element).y : (element).y;                      \
        if (expanded) (panel)[at + 1] = (element).y, (panel)[at + (pitch) + 1] = (element).x; \
    } while (0)
#else
#define PUT_REALS(panel, pitch, line, depth, element, expanded) \
    (panel)[(depth) * (pitch) + (line)] = (element)
#endif
