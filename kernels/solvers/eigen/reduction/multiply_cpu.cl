// A core's tile, which is square. It walks down slabs of ITEM_COLUMNS columns, ITEM_ROWS vectors at a time.

typedef struct {
    SPARE_FIELD;
} Exchange;

INLINE void multiply_strip(const Tile *tile, int slab, int strip, const value *x_by_column, Dot *dots) {
    global const value *from = tile->source + slab * tile->step + strip;
    wide sums[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        wide x_by_row = load_wide(tile->x + strip + r * LANES);
        sums[r] = WIDE_ZERO;
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            wide elements = load_wide(from + c * tile->step + r * LANES);
            sums[r] = wide_add_product(sums[r], x_by_column[c], elements);
            add_products(dots + c, elements, x_by_row);
        }
    }
    if (tile->is_panel) return;
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        global value *to = tile->row_sums + strip + r * LANES;
        store_wide(to, slab == tile->columns.x ? sums[r] : sums[r] + load_wide(to));
    }
}

// Returns the tile's part of x^H A x.
STAGE real multiply_tile(Work work, Step step, int number, SHARED Exchange *exchange) {
    Tile tile = tile_of(work, step, number);
    bool is_diagonal = !tile.is_panel && tile.columns.x == tile.rows.x;
    if (!tile.is_panel) tile.columns.x = max(tile.columns.x, step.head / ITEM_COLUMNS * ITEM_COLUMNS);
    real form = 0;
    for (int slab = tile.columns.x; slab < tile.columns.y; slab += ITEM_COLUMNS) {
        value x_by_column[ITEM_COLUMNS];
        Dot dots[ITEM_COLUMNS];
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            x_by_column[c] = tile.x[slab + c];
            dots[c] = no_products();
        }
        for (int strip = is_diagonal ? slab / STRIP * STRIP : tile.rows.x; strip < tile.rows.y;
             strip += STRIP)
            multiply_strip(&tile, slab, strip, x_by_column, dots);
        UNROLLED_FOR (int c = 0, column = slab; c < ITEM_COLUMNS; c++, column++) {
            // The diagonal has counted for its row too.
            value sum = total(dots[c], true), once = sum;
            if (is_diagonal) once -= real_of(tile.source[column * tile.step + column]) * x_by_column[c];
            tile.column_sums[column] = once;
            form += real_of(times(conjugate(x_by_column[c]), sum + once));
        }
    }
    return tile.is_panel ? 0 : form;
}
