// Multiplies x by one tile of the triangle and by its mirror image, from one reading. It leaves parts of three things:
//
//   SUMS    A x. Tile (i, j) adds to its own rows in column j, and to those of its mirror image in column i + 1
//   FORMS   x^H A x, a part for each group
//   DOTS    x^H x and L^H x, a part for each row of tiles
//
// The group walks down slabs of columns. A work-item holds ITEM_ROWS x ITEM_COLUMNS vectors of each strip in turn.

#define SLAB (GROUP_COLUMNS * ITEM_COLUMNS)
#define ROW_PLACE(r) (((r) * GROUP_ROWS + item % GROUP_ROWS) * LANES)
#define COLUMN_PLACE(c) (item / GROUP_ROWS * ITEM_COLUMNS + (c))

// The extra element in each line keeps the readers in different banks.
typedef union {
    value by_row[GROUP_COLUMNS][STRIP], by_column[SLAB][GROUP_ROWS + 1];
} Exchange;

// The panel counts as one more tile in each row, which has no use for the sums of its rows.
typedef struct {
    SPARE_FIELD;
    global const value *source, *x;
    global value *row_sums, *column_sums;
    long step;
    int2 rows, columns;
    bool is_panel, is_diagonal;
} Tile;

typedef struct {
    value x_by_column[ITEM_COLUMNS];
    Dot dots[ITEM_COLUMNS];
} Held;

INLINE int2 span_of(Step step, int tile) {
    int first = (int)(step.origin + tile * step.tile);
    return (int2)(first, (int)min(first + step.tile, step.order));
}

INLINE Tile tile_of(Work work, Step step, int group) {
    int down = 0, across = group;
    while (across > down + 1) across -= ++down + 1;
    Tile tile;
    tile.is_panel = across > down;
    tile.is_diagonal = across == down;
    tile.x = beyond(work, X);
    tile.source = tile.is_panel ? tile.x : work.matrix;
    tile.step = work.step;
    tile.row_sums = beyond(work, SUMS + across);
    tile.column_sums = tile.is_panel ? beyond(work, DOTS) + down * 2 * PANEL : beyond(work, SUMS + down + 1);
    tile.rows = span_of(step, down);
    int2 live = max(span_of(step, across), (int2)((int)step.head / SLAB * SLAB));
    tile.columns = tile.is_panel ? (int2)(0, 1 + 2 * (int)step.held) : live;
    return tile;
}

PHASE void open_slab(int item, const Tile *tile, int slab, Held *held) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        held->x_by_column[c] = tile->x[slab + COLUMN_PLACE(c)];
        held->dots[c] = no_products();
    }
}

INLINE void add_to_rows(const Tile *tile, int slab, int row, wide sums) {
    if (tile->is_panel) return;
    store_wide(tile->row_sums + row, slab == tile->columns.x ? sums : sums + load_wide(tile->row_sums + row));
}

PHASE void multiply_strip(int item, const Tile *tile, int slab, int strip, Held *held,
                          local Exchange *exchange) {
    global const value *from = tile->source + (slab + COLUMN_PLACE(0)) * tile->step + strip;
    wide sums[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        wide x_by_row = load_wide(tile->x + strip + ROW_PLACE(r));
        sums[r] = WIDE_ZERO;
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            wide elements = load_wide(from + c * tile->step + ROW_PLACE(r));
            sums[r] = wide_add_product(sums[r], held->x_by_column[c], elements);
            add_products(held->dots + c, elements, x_by_row);
        }
    }
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
#if GROUP_SIZE == 1
        add_to_rows(tile, slab, strip + ROW_PLACE(r), sums[r]);
#else
        exchange->by_row[item / GROUP_ROWS][ROW_PLACE(r)] = sums[r];
#endif
    }
}

// Returns the column's part of x^H A x.
INLINE real put_column(const Tile *tile, int column, value sum) {
    // The diagonal has counted for its row too.
    value x = tile->x[column], once = sum;
    if (tile->is_diagonal)
        once -= real_of(tile->source[column * tile->step + column * tile->is_diagonal]) * x;
    tile->column_sums[column] = once;
    return real_of(times(conjugate(x), sum + once));
}

#if GROUP_SIZE > 1
PHASE void gather_rows(int item, const Tile *tile, int slab, int strip, local Exchange *exchange) {
    for (int i = item; i < STRIP; i += GROUP_SIZE) {
        value sum = ZERO;
        UNROLLED_FOR (int other = 0; other < GROUP_COLUMNS; other++) sum += exchange->by_row[other][i];
        add_to_rows(tile, slab, strip + i, sum);
    }
}

PHASE void share_columns(int item, const Held *held, local Exchange *exchange) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        exchange->by_column[COLUMN_PLACE(c)][item % GROUP_ROWS] = total(held->dots[c], true);
}

PHASE real gather_columns(int item, const Tile *tile, int slab, local Exchange *exchange) {
    real form = 0;
    for (int c = item; c < SLAB; c += GROUP_SIZE) {
        value sum = ZERO;
        for (int other = 0; other < GROUP_ROWS; other++) sum += exchange->by_column[c][other];
        form += put_column(tile, slab + c, sum);
    }
    return form;
}
#endif

STAGE void multiply_tile(Work work, Step step, int group, local Exchange *exchange, local real4 *shares) {
    Tile tile = tile_of(work, step, group);
    real form = 0;
    for (int slab = tile.columns.x; slab < tile.columns.y; slab += SLAB) {
        Held held;
        open_slab(ITEM_HERE, &tile, slab, &held);
        int top = tile.is_diagonal ? slab / STRIP * STRIP : tile.rows.x;
        for (int strip = top; strip < tile.rows.y; strip += STRIP) {
            multiply_strip(ITEM_HERE, &tile, slab, strip, &held, exchange);
#if GROUP_SIZE > 1
            barrier(CLK_LOCAL_MEM_FENCE);
            gather_rows(ITEM, &tile, slab, strip, exchange);
            barrier(CLK_LOCAL_MEM_FENCE);
#endif
        }
#if GROUP_SIZE > 1
        share_columns(ITEM, &held, exchange);
        barrier(CLK_LOCAL_MEM_FENCE);
        form += gather_columns(ITEM, &tile, slab, exchange);
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        UNROLLED_FOR (int c = 0; c < SLAB; c++)
            form += put_column(&tile, slab + c, total(held.dots[c], true));
#endif
    }
    form = group_totals(shares, (real4)(tile.is_panel ? 0 : form)).x;
    if (ITEM_HERE == 0) beyond(work, FORMS)[group] = form * ONE;
}

KERNEL multiply(STACK(value, work), Step step) {
    local Exchange exchange;
    local real4 shares[GROUP_SIZE];
    uint groups = groups_in(step);
    multiply_tile(work_of(START_OF(work, GROUP / groups), work_view), step, GROUP % groups, &exchange,
                  shares);
}
