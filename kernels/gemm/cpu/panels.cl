// Panels for CPUs: [line / LINES][depth][line % LINES], padded with zeros to whole panels, where a
// panel has as many lines as a register tile. PANEL_SPACE is the memory that they are in.

#define A_LINES (ITEM_ROWS * WIDTH)
#define B_LINES ITEM_COLUMNS
#define ROW_GAP WIDTH
#define COLUMN_OFFSET(c) (c)

#if PACKED
#define PANEL_SPACE global
#else
#define PANEL_SPACE private
#endif

// Elements of depth in a cell, the piece of a panel that is packed in one way.
#define CELL 16
#define LINE_ELEMENTS (64 / (HALF ? 2 : (int)sizeof(value)))

#define LINES_OF(is_a) ((is_a) ? A_LINES : B_LINES)
#define ELEMENTS_OF(is_a) ((is_a) ? A_LINES / PARTS : B_LINES)

// A whole cell that is contiguous one way or the other. Only this is compiled for each operand, as
// `is_a` is a constant here.
INLINE void copy_cell(PANEL_SPACE real *restrict cell, global const stored *restrict start, Strided from,
                      int count, bool is_a) {
    if (from.row_stride == 1) {
        ROLLED_FOR (int k = 0; k < count; k++, start += from.column_stride) {
            UNROLLED_FOR (int l = 0; l < ELEMENTS_OF(is_a); l += LINE_ELEMENTS)
                PREFETCH(start + CELL * from.column_stride + l);
            for (int l = 0; l < ELEMENTS_OF(is_a); l++) {
                value element = conjugate_if(from.conjugated, load(start + l));
                PUT_REALS(cell, LINES_OF(is_a), l, k, element, is_a);
            }
        }
        return;
    }
    ROLLED_FOR (int l = 0; l < ELEMENTS_OF(is_a); l++, start += from.row_stride) {
        UNROLLED_FOR (int k = 0; k < CELL; k += LINE_ELEMENTS)
            PREFETCH(start + (is_a ? 2 * CELL : B_LINES * from.row_stride) + k);
        UNROLLED_FOR (int k = 0; k < CELL; k++) {
            value element = conjugate_if(from.conjugated, load(start + k));
            PUT_REALS(cell, LINES_OF(is_a), l, k, element, is_a);
        }
    }
}

INLINE void pack_cell(PANEL_SPACE real *cell, global const stored *data, Matrix m, long line, Range depth,
                      bool is_a) {
    int count = (int)(depth.to - depth.from),
        present = (int)min(view_rows(m) - line, (long)ELEMENTS_OF(is_a));
    Range rows = range(line, line + present);
    Strided from;
    bool has_strides = find_strides(m, rows, depth, &from);

    if (has_strides && present == ELEMENTS_OF(is_a) && (from.row_stride == 1 || count == CELL)) {
        if (is_a) copy_cell(cell, data + from.start, from, count, true);
        else copy_cell(cell, data + from.start, from, count, false);
        return;
    }
    for (int i = 0; i < count * PARTS * LINES_OF(is_a); i++) cell[i] = 0;
    if (is_empty(overlap(nonzero_columns(m, rows), depth))) return;

    // Each step of a cell that the diagonal crosses is three runs: before it, on it, and after it.
    // A run without strides is zeros, or a diagonal that is one or real.
    ROLLED_FOR (int run = 0; run < count * (has_strides ? 1 : 3); run++) {
        int k = has_strides ? run : run / 3, side = run % 3;
        long column = depth.from + k, diagonal = has(m, TRANSPOSED) ? column + m.shift : column - m.shift;
        Range part = has_strides ? rows
                                 : overlap(rows, range(side == 0 ? 0 : diagonal + side - 1,
                                                       side == 2 ? rows.to : diagonal + side));
        if (is_empty(part)) continue;
        Strided piece = {from.start + k * from.column_stride, from.row_stride, 0, from.conjugated};
        if (has_strides || find_strides(m, part, range(column, column + 1), &piece)) {
            ROLLED_FOR (int l = 0; l < (int)(part.to - part.from); l++) {
                value found = conjugate_if(piece.conjugated, load(data + piece.start + l * piece.row_stride));
                PUT_REALS(cell, LINES_OF(is_a), (int)(part.from - line) + l, k, found, is_a);
            }
        } else if (side == 1) {
            value found =
                has(m, UNIT_DIAGONAL) ? ONE : real_part(load(data + strided(m, diagonal, column).start));
            PUT_REALS(cell, LINES_OF(is_a), (int)(diagonal - line), k, found, is_a);
        }
    }
}

// Packs a block, cell by cell in the order of its storage. A panel has room for `pitch` reals of depth.
OUT_OF_LINE void pack_block(PANEL_SPACE real *panels, long pitch, global const stored *data, Matrix m,
                            Range rows, Range depth, bool is_a) {
    int down = (int)(rows.to - rows.from + ELEMENTS_OF(is_a) - 1) / ELEMENTS_OF(is_a),
        across = (int)(depth.to - depth.from + CELL - 1) / CELL;
    int panel = 0, k = 0;
    for (int cell = 0; cell < down * across; cell++) {
        pack_cell(panels + (panel * pitch + k * CELL * PARTS) * LINES_OF(is_a), data, m,
                  rows.from + panel * ELEMENTS_OF(is_a),
                  range(depth.from + k * CELL, min(depth.from + (k + 1) * CELL, depth.to)), is_a);
        if (has(m, TRANSPOSED)) {
            if (++k == across) k = 0, panel++;
        } else {
            if (++panel == down) panel = 0, k++;
        }
    }
}
