// Finds one step of each operand for the register tiles. The vector engine's are in its panels. The direct engine
// packs A as it goes, and reads B where it lies if that is as quick.

typedef struct {
    Job job;
    Matrix a, b;
    Reach of_rows, of_columns;
    // The caller's operands, or the job's panels.
    global const void *a_data, *b_data;
} Product;

// A block's rows of A. Each panel has room for a depth of `pitch`, and has `step` reals for each.
typedef struct {
    PANEL_SPACE const real *start;
    long pitch, step;
    Range rows, depth;
} Panels;

// The columns of B for up to SLAB_STRIPS strips. Distances are in reals.
typedef struct {
    PANEL_SPACE const real *start;
    long step, to_next_column, to_next_strip;
    bool conjugated;
} Slab;

#define SLAB_STRIPS SMALLER(MOST_SLAB_STRIPS, GROUP_COLUMNS)
// Reals for a packed column. The spare vector keeps the columns in different sets of the cache.
#define SLAB_PITCH ((DEPTH * PARTS + WIDTH - 1) / WIDTH * WIDTH + WIDTH)

#if PACKED
#define ROOM(reals) 1

INLINE void find_operands(Product *product, OPERAND_PARAMETERS) {
    long line_bytes = view_columns(product->a) * sizeof(value), number = product->job.product;
    long a_line = number * plan.tiles_down * plan.tile_rows,
         b_line = number * plan.tiles_across * plan.tile_columns;
    product->a_data = workspace + plan.a_start + a_line * line_bytes;
    product->b_data = workspace + plan.b_start + b_line * line_bytes;
}

INLINE void find_panels(Panels *panels, const Product *product, real *room) {
    panels->step = A_STEP;
    panels->pitch = view_columns(product->a);
    panels->start = (global const real *)product->a_data + panels->rows.from * PARTS * panels->pitch +
                    panels->depth.from * A_STEP;
}

INLINE Slab find_slab(const Product *product, const Panels *panels, Range columns, real *room) {
    global const real *start = (global const real *)product->b_data + columns.from * PARTS * panels->pitch;
    Slab slab = {start + panels->depth.from * B_STEP, B_STEP, PARTS, panels->pitch * B_STEP, false};
    return slab;
}
#else
#define ROOM(reals) (reals)

INLINE void find_operands(Product *product, OPERAND_PARAMETERS) {
    product->a_data = a_data + operand_offset(plan, entries, product->job.product, 0);
    product->b_data = b_data + operand_offset(plan, entries, product->job.product, 1);
}

// A lone panel is only as high as its rows, and so may stay in the first cache.
INLINE void find_panels(Panels *panels, const Product *product, real *room) {
    panels->step = min(pieces_in(panels->rows, LANES), ITEM_ROWS) * WIDTH;
    panels->pitch = length_of(panels->depth);
    panels->start = room;
    Layout layout = {panels->step, panels->pitch * A_STEP, 0};
    pack_block(room, &layout, product->a_data, &product->a, panels->rows, panels->depth, false);
}

// Columns whose terms lie apart are slow to read, and worth packing unless they are in a cache and have few tiles.
INLINE bool is_quick_in_place(Matrix b, Strided from, Range rows) {
    long bytes = b.step * b.columns * sizeof(value);
    return from.column_stride == 1 || (length_of(rows) <= FEW_TILES * TILE_HEIGHT && bytes <= CACHED_BYTES);
}

// With one kind of address, the same instructions can read a private slab or the caller's buffer.
INLINE Slab find_slab(const Product *product, const Panels *panels, Range columns, real *room) {
    global const stored *data = product->b_data;
#if ONE_ADDRESS_SPACE && !HALF
    Strided from;
    if (find_strides(product->b, columns, panels->depth, &from) &&
        is_quick_in_place(product->b, from, panels->rows)) {
        Slab slab = {ADDRESS(const real, data + from.start), from.column_stride * PARTS,
                     from.row_stride * PARTS, from.row_stride * B_STEP, from.conjugated};
        return slab;
    }
#endif
    // Each column is packed in one piece, which fills whole vectors. So the terms count as the lines of the panels.
    Matrix by_terms = product->b;
    by_terms.flags ^= TRANSPOSED;
    Layout layout = {SLAB_PITCH, A_STEP, implies_zeros(by_terms) ? TILE_WIDTH - 1 : 0};
    pack_block(room, &layout, data, &by_terms, panels->depth, columns, false);
    Slab slab = {room, PARTS, SLAB_PITCH, SLAB_PITCH * TILE_WIDTH, false};
    return slab;
}
#endif
