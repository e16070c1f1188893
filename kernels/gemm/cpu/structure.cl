// Packs a block of any view: what has strides is copied, and the rest assembled.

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

// Any part of a panel: one that the diagonal crosses, or that is shallower than a square.
COMPACT void assemble(PANEL_SPACE real *part, global const stored *data, const Matrix *view, Range rows,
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
            put_square(part + k * STEP_OF(is_a), line, own, min(LANES, count - k), is_a);
        }
    }
    if (!has(m, MIRRORED | UNIT_DIAGONAL)) return;
    Range crossing = overlap(depth, range(diagonal_of(m, rows.from), diagonal_of(m, rows.to)));
    ROLLED_FOR (long k = crossing.from; k < crossing.to; k++) {
        long row = k - diagonal_of(m, 0);
        value special = ONE;
        if (!has(m, UNIT_DIAGONAL))
            special = conjugate_if(has(m, CONJUGATED), load(data + strided(m, row, k).start));
        ((PANEL_SPACE value *)(part + (k - depth.from) * STEP_OF(is_a)))[row - rows.from] =
            has(m, HERMITIAN) ? real_part(special) : special;
    }
}

// Returns false for a part that has to be assembled.
OUT_OF_LINE bool pack_part(PANEL_SPACE real *panels, long pitch, global const stored *data,
                           const Matrix *view, long row, int lines, long term, int count, bool is_a) {
    Range rows = range(row, row + lines), depth = range(term, term + count);
    Strided from;
    // No tile reads what is nothing but implied zeros.
    if (!find_strides(*view, rows, depth, &from))
        return is_empty(overlap(nonzero_columns(*view, rows), depth));
    if (from.row_stride != 1 && count < LANES) return false;
    pack_strided(panels, pitch, data + from.start, &from, lines, count,
                 (long2)(view_rows(*view) - row, view_columns(*view) - term), is_a);
    return true;
}

// A panel has room for a depth of `pitch`. A block that the diagonal crosses is packed panel by panel, each in three
// parts: before the diagonal, across it and after it.
OUT_OF_LINE void pack_block(PANEL_SPACE real *panels, long pitch, global const stored *data,
                            const Matrix *view, Range rows, Range depth, bool is_a) {
    if (pack_part(panels, pitch, data, view, rows.from, length_of(rows), depth.from, length_of(depth), is_a))
        return;
    ROLLED_FOR (long row = rows.from; row < rows.to; row += LINES_OF(is_a), panels += pitch * STEP_OF(is_a)) {
        Range own = range(row, min(row + LINES_OF(is_a), rows.to));
        int2 crossing = window(range(diagonal_of(*view, own.from), diagonal_of(*view, own.to)), depth.from,
                               length_of(depth));
        ROLLED_FOR (int part = 0, from = 0; part < 3; part++) {
            int to = part == 0 ? crossing.x : part == 1 ? crossing.y : length_of(depth);
            PANEL_SPACE real *place = panels + from * STEP_OF(is_a);
            if (from < to &&
                !pack_part(place, pitch, data, view, row, length_of(own), depth.from + from, to - from, is_a))
                assemble(place, data, view, own, range(depth.from + from, depth.from + to), is_a);
            from = to;
        }
    }
}
