// What the kernel is given, and how it finds a job in that. A product of 10 µs spends a third of its time before the
// first multiplication and after the last, so the host has worked out all that it can.

// In bytes: the first element, and the distances between columns and between the matrices of a batch.
typedef struct {
    long start, step, stride;
} Storage;

typedef struct {
    Storage storage;
    int lines, tile_lines;
    // Whether a line is a column of the storage, and where a step of the tile's lines lies in a stage.
    uint is_along_depth, place;
    // The lines that are copied for a whole tile, and for the last. The copy engine takes twice as long for a run of zeros
    // as for one that it reads, so a tile that is mostly past the edge would hold up the product. No kept sum reads them.
    int copied_lines, last_lines;
} Operand;

// Divides any number under 2^31.
typedef struct {
    uint number, factor, shift;
} Divisor;

INLINE uint divided(uint number, Divisor by) { return (ulong)number * by.factor >> by.shift; }

typedef struct {
    // As in `Plan`.
    uint jobs, whole_tiles, has_partials;
    int depth, steps, steps_per_part, splits;
    // Groups that run together walk C in bands of tile rows, and so share their operands in the cache. These are the tiles
    // in the tail, in a product, in a band of it, and down its last band.
    Divisor tail, product, band, last_height;
    uint log_height;
    // C has the elements whose row less their column is within these.
    int highest, lowest;
    // The bytes of a stage, and those before the last.
    uint stage_bytes, last_stage;
    // Where the tensor maps start in the workspace, counted in maps, since that may be beyond 4 GB.
    uint first_map;
    // The host passes whole `long`s.
    uint padding;
} Schedule;

// A run of steps of one tile.
typedef struct {
    uint tile, part, product;
    int row, column, first_step, steps;
    bool is_split, is_wanted;
} Stint;

INLINE Stint find_stint(uint job, Operand a, Operand b, Schedule plan) {
    Stint stint;
    stint.is_split = job >= plan.whole_tiles;
    stint.part = stint.is_split ? divided(job - plan.whole_tiles, plan.tail) : 0;
    stint.tile = job - stint.part * plan.tail.number;
    stint.first_step = stint.part * plan.steps_per_part;
    stint.steps = stint.is_split ? min(plan.steps_per_part, plan.steps - stint.first_step) : plan.steps;

    stint.product = divided(stint.tile, plan.product);
    uint tile = stint.tile - stint.product * plan.product.number, band = divided(tile, plan.band);
    uint place = tile - band * plan.band.number;
    bool is_short = (band + 1) * plan.band.number > plan.product.number;
    uint across = is_short ? divided(place, plan.last_height) : place >> plan.log_height;
    uint down = place - (is_short ? across * plan.last_height.number : across << plan.log_height);
    stint.row = ((band << plan.log_height) + down) * a.tile_lines;
    stint.column = across * b.tile_lines;
    stint.is_wanted = stint.row + a.tile_lines - stint.column > plan.highest &&
                      stint.row - b.tile_lines - stint.column < plan.lowest;
    return stint;
}

INLINE long offset_in(Storage storage, uint product, int column) {
    return storage.start + product * storage.stride + (uint)column * storage.step;
}
