// Where residues lie. A plane holds every element's residue by one modulus, as a byte. A complex element has two
// planes for each modulus, re + j im and re - j im where j * j = -1, and each is multiplied as if it were real.
//
// An operand's plane is cut into blocks, [line / 64][k / 128], and a block into runs of 16 bytes, [line / 8][run][line % 8].
// Which values of k share a run is up to the pack kernel, since it is the same in both operands.
//
// A plane of the product is column-major, except that each word has four rows that are 16 apart.

#define BLOCK_LINES 64
#define LINE_RUNS 8
#define BLOCK_DEPTH (16 * LINE_RUNS)
#define BLOCK_RUNS (BLOCK_LINES * LINE_RUNS)

// Whether B has planes of its own, or reads those of A as they are, or with each pair exchanged, which conjugates them.
enum { APART, SHARED, SHARED_CONJUGATED };
#define PLANE_PARAMETERS MULTIPLY_PARAMETERS, long sharing
#define PLANE_ARGUMENTS MULTIPLY_ARGUMENTS, sharing

INLINE int blocks_along(Matrix lines) { return ((int)view_columns(lines) + BLOCK_DEPTH - 1) / BLOCK_DEPTH; }
INLINE uint padded_lines(Plan plan, bool is_a) {
    return is_a ? (uint)plan.tiles_down * TILE_ROWS : (uint)plan.tiles_across * TILE_COLUMNS;
}

// In runs: from one plane to the next, and from a line that starts a block to a later line's run of this index.
INLINE ulong plane_runs(Plan plan, bool is_a, int blocks) {
    return (ulong)padded_lines(plan, is_a) * (blocks * LINE_RUNS);
}
INLINE uint run_along(uint index) { return index / LINE_RUNS * BLOCK_RUNS + index % LINE_RUNS * 8; }
INLINE uint run_across(uint line, int blocks) {
    return line / BLOCK_LINES * blocks * BLOCK_RUNS + line % BLOCK_LINES / 8 * (8 * LINE_RUNS) + line % 8;
}

// The first run of a line that starts a block.
INLINE global uint4 *panel_at(global uchar *workspace, Plan plan, bool is_a, int blocks, uint plane,
                              uint line) {
    return (global uint4 *)(workspace + (is_a ? plan.a_start : plan.b_start)) +
           plane * plane_runs(plan, is_a, blocks) + (ulong)line * (blocks * LINE_RUNS);
}

INLINE uint column_words(Plan plan) { return padded_lines(plan, true) / 4; }
INLINE global uint *product_at(global uchar *workspace, Plan plan, uint plane, uint column) {
    return (global uint *)(workspace + plan.partials_start) +
           ((ulong)plane * padded_lines(plan, false) + column) * column_words(plan);
}

// A job is one plane of one tile.
typedef struct {
    uint plane, row, column;
} Spot;

// False for a job that has nothing to do.
INLINE bool find_spot(Spot *spot, uint index, PLANE_PARAMETERS) {
    Job job = JOB_OF(index);
    spot->plane = job.product, spot->row = (uint)job.rows.from, spot->column = (uint)job.columns.from;
    return is_wanted(job, job.rows, job.columns);
}

INLINE uint job_count(global const uchar *workspace, Plan plan) {
    return moduli_in(workspace) * PARTS * (uint)(plan.tiles_down * plan.tiles_across);
}

INLINE global const uint4 *rows_of(Spot spot, global uchar *workspace, Plan plan, int blocks) {
    return panel_at(workspace, plan, true, blocks, spot.plane, spot.row);
}

INLINE global const uint4 *columns_of(Spot spot, global uchar *workspace, Plan plan, int blocks,
                                      long sharing) {
    return panel_at(workspace, plan, sharing != APART, blocks, spot.plane ^ (sharing == SHARED_CONJUGATED),
                    spot.column);
}
