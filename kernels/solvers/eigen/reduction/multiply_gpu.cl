// A group's tile. It walks along strips of rows, whose sums stay in registers. Each column of work-items takes
// ITEM_COLUMNS columns at a time, and they all meet only after a slab, to add up its columns.
//
// Every other step walks the other way, so that it starts with what the last one has left in the cache.

#define SLAB (GROUP_COLUMNS * 8 / PARTS)
#define ROW_PLACE(r) (((r) * GROUP_ROWS + item % GROUP_ROWS) * LANES)

// The extra element in each line keeps the readers in different banks.
typedef union {
    wide by_row[GROUP_COLUMNS][STRIP / LANES];
    value by_column[SLAB][GROUP_ROWS + 1];
} Exchange;

typedef struct {
    wide x[ITEM_ROWS], sums[ITEM_ROWS];
    real form;
    int top, columns;
    bool is_backwards;
} Strip;

INLINE int column_at(const Tile *tile, const Strip *strip, int place) {
    return strip->is_backwards ? tile->columns.y - 1 - place : tile->columns.x + place;
}

PHASE void open_strip(int item, const Tile *tile, Strip *strip) {
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        int row = strip->top + ROW_PLACE(r);
        strip->x[r] = wide_if(row < tile->rows.y, tile->x, row);
        strip->sums[r] = WIDE_ZERO;
    }
}

PHASE void multiply_slab(int item, const Tile *tile, Strip *strip, int slab, SHARED Exchange *exchange) {
    int end = min(SLAB, strip->columns - slab);
    ROLLED_FOR (int first = item / GROUP_ROWS; first < end; first += GROUP_COLUMNS * ITEM_COLUMNS) {
        wide elements[ITEM_COLUMNS][ITEM_ROWS];
        value x[ITEM_COLUMNS];
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            int place = first + c * GROUP_COLUMNS,
                column = column_at(tile, strip, slab + min(place, end - 1));
            int diagonal = tile->is_panel ? -1 : column;
            x[c] = tile->x[column];
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                int row = strip->top + ROW_PLACE(r);
                bool exists = (place < end) & (row + LANES > diagonal) & (row < tile->rows.y);
                elements[c][r] = wide_if(exists, tile->source + column * tile->step, row);
            }
        }
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            int place = first + c * GROUP_COLUMNS;
            int2 below = (int2)(tile->is_panel ? 0 : column_at(tile, strip, slab + place) + 1, INT_MAX);
            Dot dot = no_products();
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                strip->sums[r] = wide_add_product(strip->sums[r], x[c], elements[c][r]);
                add_products(&dot, only_in(below, strip->top + ROW_PLACE(r), elements[c][r]), strip->x[r]);
            }
            value sum = total(dot, true);
            exchange->by_column[place][item % GROUP_ROWS] = sum;
            strip->form += real_of(times(conjugate(x[c]), sum));
        }
    }
}

PHASE void gather_columns(int item, const Tile *tile, const Strip *strip, int slab,
                          SHARED Exchange *exchange) {
    ROLLED_FOR (int place = item; place < min(SLAB, strip->columns - slab); place += GROUP_SIZE) {
        global value *to = tile->column_sums + column_at(tile, strip, slab + place);
        value sum = strip->top == tile->rows.x ? ZERO : *to;
        UNROLLED_FOR (int other = 0; other < GROUP_ROWS; other++) sum += exchange->by_column[place][other];
        *to = sum;
    }
}

PHASE void share_rows(int item, Strip *strip, SHARED Exchange *exchange) {
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        exchange->by_row[item / GROUP_ROWS][ROW_PLACE(r) / LANES] = strip->sums[r];
        strip->form += sum_of_parts(strip->sums[r] * strip->x[r]);
    }
}

PHASE void gather_rows(int item, const Tile *tile, int top, SHARED Exchange *exchange) {
    int rows = tile->is_panel ? 0 : min(STRIP, tile->rows.y - top);
    ROLLED_FOR (int i = item; i * LANES < rows; i += GROUP_SIZE) {
        wide sum = WIDE_ZERO;
        UNROLLED_FOR (int other = 0; other < GROUP_COLUMNS; other++) sum += exchange->by_row[other][i];
        store_wide(tile->row_sums + top + i * LANES, sum);
    }
}

// Returns a work-item's part of x^H A x.
STAGE real multiply_tile(Work work, Step step, int number, SHARED Exchange *exchange) {
    Tile tile = tile_of(work, step, number);
    Strip strip;
    strip.form = 0;
    strip.columns = tile.columns.y - tile.columns.x;
    strip.is_backwards = step.head % 2;
    ROLLED_FOR (strip.top = tile.rows.x; strip.top < tile.rows.y; strip.top += STRIP) {
        open_strip(ITEM_HERE, &tile, &strip);
        ROLLED_FOR (int slab = 0; slab < strip.columns; slab += SLAB) {
            multiply_slab(ITEM_HERE, &tile, &strip, slab, exchange);
            barrier(CLK_LOCAL_MEM_FENCE);
            gather_columns(ITEM_HERE, &tile, &strip, slab, exchange);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        share_rows(ITEM_HERE, &strip, exchange);
        barrier(CLK_LOCAL_MEM_FENCE);
        gather_rows(ITEM_HERE, &tile, strip.top, exchange);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return tile.is_panel ? 0 : strip.form;
}
