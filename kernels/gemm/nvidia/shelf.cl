// Writes the floats of a warp that holds sixteen whole columns of the tile. Where they are held, each instruction would touch eight
// columns of C. So they pass through a shelf in local memory, eight columns at a time, and each instruction touches one.

#define SHELF_FLOATS (8 * TILE_ROWS)
// A work-item's elements of a column.
#define ITEM_ELEMENTS (TILE_ROWS / PARTS / WARP)

typedef union {
    float4 whole;
    value elements[ITEM_ELEMENTS];
} Elements;

// The shuffle keeps the banks apart.
INLINE int place_on_shelf(int column, int real) {
    return column * TILE_ROWS + (real ^ column * ROW_GAP % 32);
}

INLINE void shelve(local float *shelf, const wide *sums, value alpha, int lane) {
    warp_sync();
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
        *(local wide *)(shelf + place_on_shelf(lane / 4, r * ROW_GAP % 32 + lane % 4 * WIDTH) +
                        r * ROW_GAP / 32 * 32) = wide_scaled(alpha, sums[r]);
    warp_sync();
}

// For a rectangle whose columns are aligned, and end between two work-items' shares.
INLINE void write_shares(Output out, global value *corner, Outline outline, wide (*sums)[ITEM_ROWS],
                         local float *shelf, int lane) {
    Elements old[16];
    corner += lane * ITEM_ELEMENTS;
    int columns = lane * ITEM_ELEMENTS < outline.rows ? outline.columns : 0,
        read_columns = is_zero(out.beta) ? 0 : columns;
    UNROLLED_FOR (int c = 0; c < 16; c++)
        old[c].whole = c < read_columns ? *(global float4 *)(corner + c * out.matrix.step) : -0.0f;
    UNROLLED_FOR (int c = 0; c < 16; c++) {
        if (c % 8 == 0) shelve(shelf, sums[c / 8], out.alpha, lane);
        Elements new = {*(local float4 *)(shelf + place_on_shelf(c % 8, lane * ITEM_ELEMENTS * PARTS))};
        UNROLLED_FOR (int i = 0; i < ITEM_ELEMENTS; i++)
            new.elements[i] = add_scaled(new.elements[i], out.beta, old[c].elements[i]);
        if (c < columns) *(global float4 *)(corner + c * out.matrix.step) = new.whole;
    }
}

INLINE void write_elements(Output out, global value *corner, Outline outline, const wide *sums,
                           local float *shelf, int lane) {
    value old[8][ITEM_ELEMENTS];
    corner += lane;
    UNROLLED_FOR (int c = 0; c < 8; c++) {
        int2 rows = is_zero(out.beta) ? 0 : rows_in(outline, c) - lane;
        UNROLLED_FOR (int i = 0; i < ITEM_ELEMENTS; i++)
            old[c][i] =
                rows.x <= i * WARP && i * WARP < rows.y ? (corner + c * out.matrix.step)[i * WARP] : -ZERO;
    }
    shelve(shelf, sums, out.alpha, lane);
    lane = unforeseen(lane);
    UNROLLED_FOR (int c = 0; c < 8; c++) {
        int2 rows = rows_in(outline, c) - lane;
        UNROLLED_FOR (int i = 0; i < ITEM_ELEMENTS; i++) {
            value sum =
                add_scaled(*(local value *)(shelf + place_on_shelf(c, lane * PARTS) + i * WARP * PARTS),
                           out.beta, old[c][i]);
            if (lane + i * WARP == outline.diagonal + c) sum = real_part(sum);
            if (rows.x <= i * WARP && i * WARP < rows.y) (corner + c * out.matrix.step)[i * WARP] = sum;
        }
    }
}

// `row` and `column` are the first of the warp. The sums move up after the first turn, as in `blend_all`.
INLINE void put_through_shelf(Output out, wide (*sums)[ITEM_ROWS], long row, long column,
                              local float *shelf) {
    // What is not read counts as -0, and that times +0 changes no sum.
    if (is_zero(out.beta)) out.beta = ZERO;
    int lane = (uint)unforeseen(ITEM) % WARP;
    Outline outline = outline_from(out.matrix, row, column);
    global value *corner = element_in(out, row, column);
    int rows = min(outline.rows, TILE_ROWS / PARTS);
    bool has_shares = rows % ITEM_ELEMENTS == 0 && is_inside(outline, rows, min(outline.columns, 16)) &&
                      ((uint)(size_t)corner | (uint)out.matrix.step * ELEMENT_BYTES) % 16 == 0;
    if (has_shares) {
        write_shares(out, corner, outline, sums, shelf, lane);
        return;
    }
    ROLLED_FOR (int turn = 0; turn < 2 && outline.columns > 0; turn++) {
        write_elements(out, corner, outline, sums[0], shelf, lane);
        corner += 8 * out.matrix.step;
        outline.columns -= 8, outline.band += 8, outline.diagonal += 8;
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) sums[0][r] = sums[1][r];
    }
}
