// Panels for CPUs: [line / lines][depth][line % lines], where a panel has as many lines as a register tile.
// What pads the last panel is of no account, because the sums that it goes into are dropped. Only the vectors of A
// that have a line are written.

// Elements of depth in a cell, the piece of a panel that is packed in one way.
#define CELL 16

#define LINES_OF(is_a) ((is_a) ? TILE_HEIGHT : TILE_WIDTH)
#define WRITTEN_LINES(present, is_a) ((is_a) ? (present) : TILE_WIDTH)
#define STEP_OF(is_a) ((is_a) ? A_STEP : B_STEP)

// Writes depth k of LANES lines, or of those that are left of the panel.
INLINE void put_lines(PANEL_SPACE real *cell, int line, int k, wide v, bool is_a) {
    PANEL_SPACE real *place = cell + k * STEP_OF(is_a) + line * PARTS;
    if (is_a || B_STEP % WIDTH == 0 || line * PARTS + WIDTH <= B_STEP) {
        ((PANEL_SPACE WideInMemory *)place)->whole = v;
    } else {
        Lanes lanes = {v};
        UNROLLED_FOR (int p = 0; p < B_STEP % WIDTH; p++) place[p] = lanes.part[p];
    }
}

// A cell of `present` lines that lie side by side in memory. `is_a` is a constant.
INLINE void copy_cell(PANEL_SPACE real *cell, global const stored *start, Strided from, int present,
                      int count, long ahead, bool is_a) {
    ROLLED_FOR (int k = 0; k < count; k++, start += from.column_stride) {
        UNROLLED_FOR (int l = 0; l < LINES_OF(is_a); l += LANES) {
            PREFETCH(start + ahead + l);
            put_lines(cell, l, k,
                      wide_conjugate_if(from.conjugated, read_wide(start, 1, l, (int2)(0, present))), is_a);
        }
    }
}

COMPACT void put_square(PANEL_SPACE real *place, int line, const Lanes *square, int count, bool is_a) {
    ROLLED_FOR (int k = 0; k < count; k++) put_lines(place, line, k, square[k].whole, is_a);
}

// Packs a square whose lines each lie in one piece. Those from `present` on repeat the last.
OUT_OF_LINE void transpose_square(PANEL_SPACE real *place, int line, global const stored *start, long step,
                                  int present, long ahead, bool conjugated, bool is_a) {
    Lanes square[LANES], held[LANES];
    UNROLLED_FOR (int l = 0; l < LANES; l++) {
        global const stored *from = start + min(line + l, present - 1) * step;
        PREFETCH(from + ahead);
        square[l].whole = wide_conjugate_if(conjugated, load_wide(from));
    }
    transpose(square);
    if (is_a) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) put_lines(place, line, l, square[l].whole, true);
    } else {
        UNROLLED_FOR (int l = 0; l < LANES; l++) held[l] = square[l];
        put_square(place, line, held, LANES, false);
    }
}

INLINE void transpose_cell(PANEL_SPACE real *cell, global const stored *start, Strided from, int present,
                           int count, long ahead, bool is_a) {
    ROLLED_FOR (int line = 0; line < WRITTEN_LINES(present, is_a); line += LANES)
        ROLLED_FOR (int k = 0; k < count; k += LANES)
            transpose_square(cell + k * STEP_OF(is_a), line, start + k, from.row_stride, present, ahead,
                             from.conjugated, is_a);
}

// The triangle that a mirrored view does not store, as a view of the one that it does.
INLINE Matrix mirror_image(Matrix m) {
    Matrix image = m;
    image.offset += m.shift * (m.step - 1);
    image.rows = m.columns;
    image.columns = m.rows;
    image.shift = -m.shift;
    image.flags ^= TRANSPOSED | (has(m, HERMITIAN) ? CONJUGATED : 0);
    return image;
}

// A square of the view, column by column, with zeros beyond these ranges and for what is not stored.
COMPACT void read_square(Lanes *square, global const stored *data, const Matrix *view, Range rows,
                         Range columns) {
    Matrix m = *view;
    Range down = has(m, TRANSPOSED) ? columns : rows, across = has(m, TRANSPOSED) ? rows : columns;
    ROLLED_FOR (int l = 0; l < LANES; l++) {
        long j = across.from + l;
        int2 present = window(overlap(down, stored_rows(m, range(j, j + 1))), down.from, LANES);
        square[l].whole = WIDE_ZERO;
        if (j < across.to && present.x < present.y)
            square[l].whole = wide_conjugate_if(
                has(m, CONJUGATED), read_wide(data + m.offset + down.from + j * m.step, 1, 0, present));
    }
    if (has(m, TRANSPOSED)) transpose(square);
}

// Any cell: one that the diagonal crosses, or that ends inside a square.
COMPACT void assemble_cell(PANEL_SPACE real *cell, global const stored *data, const Matrix *view, Range rows,
                           Range depth, bool is_a) {
    Matrix m = *view, image = mirror_image(m);
    int present = length_of(rows), count = length_of(depth);
    ROLLED_FOR (int line = 0; line < WRITTEN_LINES(present, is_a); line += LANES) {
        ROLLED_FOR (int k = 0; k < count; k += LANES) {
            Lanes own[LANES], reflected[LANES];
            Range lines = range(rows.from + line, rows.to), terms = range(depth.from + k, depth.to);
            read_square(own, data, view, lines, terms);
            if (has(m, MIRRORED)) {
                read_square(reflected, data, &image, lines, terms);
                ROLLED_FOR (int l = 0; l < LANES; l++) own[l].whole += reflected[l].whole;
            }
            put_square(cell + k * STEP_OF(is_a), line, own, min(LANES, count - k), is_a);
        }
    }
    if (!has(m, MIRRORED | UNIT_DIAGONAL)) return;
    Range crossing = overlap(depth, range(diagonal_of(m, rows.from), diagonal_of(m, rows.to)));
    ROLLED_FOR (long k = crossing.from; k < crossing.to; k++) {
        long row = k - diagonal_of(m, 0);
        value held = conjugate_if(has(m, CONJUGATED), load(data + strided(m, row, k).start));
        ((PANEL_SPACE value *)(cell + (k - depth.from) * STEP_OF(is_a)))[row - rows.from] =
            has(m, UNIT_DIAGONAL) ? ONE
            : has(m, HERMITIAN)   ? real_part(held)
                                  : held;
    }
}

// How far off a cell is that will soon be packed, and that the processor will not fetch by itself.
INLINE long distance_ahead(Matrix m, Strided from, Range rows, Range depth, bool is_a) {
    if (from.row_stride == 1) return depth.to < view_columns(m) ? CELL * from.column_stride : LINES_OF(is_a);
    return is_a || rows.to == view_rows(m) ? 2 * CELL : TILE_WIDTH * from.row_stride;
}

INLINE void pack_cell(PANEL_SPACE real *cell, global const stored *data, const Matrix *view, Range rows,
                      Range depth, bool is_a) {
    Matrix m = *view;
    int present = length_of(rows), count = length_of(depth);
    Strided from;
    bool has_strides = find_strides(m, rows, depth, &from);
    long ahead = distance_ahead(m, from, rows, depth, is_a);
    // Halves have no masked load, so a cell of B reads on into the lines of the next. Those have the same
    // strides, because no operand of halves has a structure.
    int readable = HALF ? (int)min(view_rows(m) - rows.from, (long)TILE_WIDTH + LANES) : present;
    if (has_strides && from.row_stride == 1) {
        if (is_a) copy_cell(cell, data + from.start, from, present, count, ahead, true);
        else copy_cell(cell, data + from.start, from, readable, count, ahead, false);
    } else if (has_strides && count % LANES == 0) {
        transpose_cell(cell, data + from.start, from, present, count, ahead, is_a);
    } else if (!is_empty(overlap(nonzero_columns(m, rows), depth))) {
        assemble_cell(cell, data, view, rows, depth, is_a);
    }
}

// Packs a block, cell by cell in the order of its storage. A panel has room for a depth of `pitch`.
// Cells of nothing but implied zeros are left out, because no tile reads them.
OUT_OF_LINE void pack_block(PANEL_SPACE real *panels, long pitch, global const stored *data,
                            const Matrix *restrict view, Range rows, Range depth, bool is_a) {
    int down = is_a ? pieces_in(rows, TILE_HEIGHT) : pieces_in(rows, TILE_WIDTH),
        across = pieces_in(depth, CELL);
    int panel = 0, k = 0;
    for (int cell = 0; cell < down * across; cell++) {
        pack_cell(panels + (panel * pitch + k * CELL) * STEP_OF(is_a), data, view,
                  piece(rows, panel, LINES_OF(is_a)), piece(depth, k, CELL), is_a);
        if (has(*view, TRANSPOSED)) {
            if (++k == across) k = 0, panel++;
        } else {
            if (++panel == down) panel = 0, k++;
        }
    }
}
