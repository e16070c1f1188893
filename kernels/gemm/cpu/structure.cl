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

// A square of the view, column by column, with zeros beyond these ranges and for what is not stored. Returns false,
// with nothing written, if that is all of it.
OUT_OF_LINE bool read_square(Lanes *square, global const stored *data, const Matrix *view, long row, int rows,
                             long column, int columns) {
    Matrix m = *view;
    bool is_transposed = has(m, TRANSPOSED);
    long i = is_transposed ? column : row, j = is_transposed ? row : column;
    Outline outline = outline_from(m, i, j);
    outline.rows = min(is_transposed ? columns : rows, LANES);
    outline.columns = min(is_transposed ? rows : columns, LANES);
    if (outline.band.x >= outline.rows || outline.band.y + outline.columns <= 1) return false;
    global const stored *start = data + m.offset + i + j * m.step;
    ROLLED_FOR (int l = 0; l < LANES; l++, start += m.step)
        square[l].whole = wide_conjugate_if(has(m, CONJUGATED), read_wide(start, 1, 0, rows_in(outline, l)));
    if (is_transposed) transpose(square);
    return true;
}

// Any part of a panel: one that the diagonal crosses, or that is shallower than a square.
COMPACT void assemble(PANEL_SPACE real *part, long step, global const stored *data, const Matrix *view,
                      Range rows, Range depth, bool is_narrow) {
    Matrix m = *view, image = mirror_image(m);
    int present = length_of(rows), count = length_of(depth);
    ROLLED_FOR (int line = 0; line < WRITTEN_LINES(present, is_narrow); line += LANES) {
        ROLLED_FOR (int k = 0; k < count; k += LANES) {
            Lanes own[LANES], reflected[LANES];
            long row = rows.from + line, term = depth.from + k;
            bool has_own = read_square(own, data, view, row, present - line, term, count - k);
            bool has_reflected = has(m, MIRRORED) && read_square(has_own ? reflected : own, data, &image, row,
                                                                 present - line, term, count - k);
            if (has_own == has_reflected)
                ROLLED_FOR (int l = 0; l < LANES; l++)
                    own[l].whole = has_own ? own[l].whole + reflected[l].whole : WIDE_ZERO;
            put_square(part + k * step, step, line, own, min(LANES, count - k), is_narrow);
        }
    }
    if (!has(m, MIRRORED | UNIT_DIAGONAL)) return;
    Range crossing = overlap(depth, range(diagonal_of(m, rows.from), diagonal_of(m, rows.to)));
    ROLLED_FOR (long k = crossing.from; k < crossing.to; k++) {
        long row = k - diagonal_of(m, 0);
        value special = ONE;
        if (!has(m, UNIT_DIAGONAL))
            special = conjugate_if(has(m, CONJUGATED), load(data + strided(m, row, k).start));
        ((PANEL_SPACE value *)(part + (k - depth.from) * step))[row - rows.from] =
            has(m, HERMITIAN) ? real_part(special) : special;
    }
}

// Returns false for a part that has to be assembled.
OUT_OF_LINE bool pack_part(PANEL_SPACE real *panels, const Layout *layout, global const stored *data,
                           const Matrix *view, long row, int lines, long term, int count, bool is_narrow) {
    Range rows = range(row, row + lines), depth = range(term, term + count);
    Strided from;
    // No tile reads what is nothing but implied zeros.
    if (!find_strides(*view, rows, depth, &from))
        return is_empty(overlap(nonzero_columns(*view, rows), depth));
    if (from.row_stride != 1 && count < LANES) return false;
    pack_strided(panels, layout, data + from.start, &from, lines, count,
                 (long2)(view_rows(*view) - row, view_columns(*view) - term), is_narrow);
    return true;
}

// A block that the diagonal crosses is packed panel by panel, each in three parts: before the diagonal, across it and
// after it.
OUT_OF_LINE void pack_block(PANEL_SPACE real *panels, const Layout *layout, global const stored *data,
                            const Matrix *view, Range rows, Range depth, bool is_narrow) {
    int count = length_of(depth);
    if (pack_part(panels, layout, data, view, rows.from, length_of(rows), depth.from, count, is_narrow))
        return;
    ROLLED_FOR (long row = rows.from; row < rows.to;
                row += LINES_OF(is_narrow), panels += layout->to_next_panel) {
        Range own = range(row, min(row + LINES_OF(is_narrow), rows.to));
        int2 crossing = window(
            range(diagonal_of(*view, own.from) - layout->margin, diagonal_of(*view, own.to) + layout->margin),
            depth.from, count);
        ROLLED_FOR (int part = 0, from = 0; part < 3; part++) {
            int to = part == 0 ? crossing.x : part == 1 ? crossing.y : count;
            Range terms = range(depth.from + from, depth.from + to);
            PANEL_SPACE real *place = panels + from * layout->to_next_depth;
            bool is_margin = part == 1 && layout->margin;
            if (from < to && (is_margin || !pack_part(place, layout, data, view, row, length_of(own),
                                                      terms.from, to - from, is_narrow)))
                assemble(place, layout->to_next_depth, data, view, own, terms, is_narrow);
            from = to;
        }
    }
}
