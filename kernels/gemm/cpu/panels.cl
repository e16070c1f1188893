// Panels for CPUs: [line / LINES][depth][line % LINES], padded with zeros to whole panels, where a
// panel has as many lines as a register tile. PANEL_SPACE is the memory that they are in.

#define A_LINES (ITEM_ROWS * WIDTH)
#define B_LINES ITEM_COLUMNS

#if PACKED
#define PANEL_SPACE global
#else
#define PANEL_SPACE private
#endif

// Elements of depth in a cell, the piece of a panel that is packed in one way.
#define CELL 16

#define LINES_OF(is_a) ((is_a) ? A_LINES : B_LINES)
#define ELEMENTS_OF(is_a) ((is_a) ? A_LINES / PARTS : B_LINES)

// A step of a panel of B is not a whole number of vectors, so it is written real by real. Mesa 25.0 miscompiles
// the copy of a struct out of a union.
INLINE void put_lines_of_b(PANEL_SPACE real *place, wide v, bool is_last) {
    Lanes lanes = {v};
    UNROLLED_FOR (int p = 0; p < PARTS; p++)
        UNROLLED_FOR (int l = 0; l < LANES; l++)
            if (!is_last || l <= (B_LINES - 1) % LANES) place[p * B_LINES + l] = lanes.part[l * PARTS + p];
}

INLINE void put_lines_of_a(PANEL_SPACE real *place, wide v) {
    *(PANEL_SPACE wide *)place = v;
#if COMPLEX
    *(PANEL_SPACE wide *)(place + A_LINES) = SWAP_PARTS(v) * REPEAT((value)((real)-1, (real)1));
#endif
}

// Writes step k of LANES lines. `is_a` is a constant, here and below.
INLINE void put_lines(PANEL_SPACE real *cell, int line, int k, wide v, bool is_a) {
    if (is_a) put_lines_of_a(cell + (k * A_LINES + line) * PARTS, v);
    else put_lines_of_b(cell + k * PARTS * B_LINES + line, v, line + LANES >= B_LINES);
}

// A cell of `present` lines that lie side by side in memory.
INLINE void copy_cell(PANEL_SPACE real *cell, global const stored *start, Strided from, int present,
                      int count, long ahead, bool is_a) {
    ROLLED_FOR (int k = 0; k < count; k++, start += from.column_stride) {
        UNROLLED_FOR (int l = 0; l < ELEMENTS_OF(is_a); l += LANES) {
            PREFETCH(start + ahead + l);
            put_lines(cell, l, k,
                      wide_conjugate_if(from.conjugated, read_wide(start, 1, l, (int2)(0, present))), is_a);
        }
    }
}

// A cell of full depth, each of whose `present` lines lies in one piece.
INLINE void transpose_cell(PANEL_SPACE real *cell, global const stored *start, Strided from, int present,
                           long ahead, bool is_a) {
    ROLLED_FOR (int line = 0; line < ELEMENTS_OF(is_a); line += LANES) {
        ROLLED_FOR (int k = 0; k < CELL; k += LANES) {
            Lanes square[LANES];
            UNROLLED_FOR (int l = 0; l < LANES; l++) {
                global const stored *place = start + (line + l) * from.row_stride + k;
                bool exists = l < ELEMENTS_OF(is_a) && line + l < present;
                if (exists) PREFETCH(place + ahead);
                square[l].whole = exists ? load_wide(place) : WIDE_ZERO;
            }
            transpose(square);
            UNROLLED_FOR (int l = 0; l < LANES; l++)
                put_lines(cell, line, k + l, wide_conjugate_if(from.conjugated, square[l].whole), is_a);
        }
    }
}

// Returns false if the cell has neither of the forms above. Each fetches what lies `ahead` into the cache.
INLINE bool pack_quickly(PANEL_SPACE real *cell, global const stored *start, Strided from, int present,
                         int count, long ahead, bool is_a) {
    if (from.row_stride == 1) copy_cell(cell, start, from, present, count, ahead, is_a);
    else if (count == CELL) transpose_cell(cell, start, from, present, ahead, is_a);
    else return false;
    return true;
}

// How far off a cell is that will soon be packed, and that the processor will not fetch by itself.
INLINE long distance_ahead(Matrix m, Strided from, Range rows, Range depth, bool is_a) {
    if (from.row_stride == 1)
        return depth.to < view_columns(m) ? CELL * from.column_stride : ELEMENTS_OF(is_a);
    return is_a || rows.to == view_rows(m) ? 2 * CELL : B_LINES * from.row_stride;
}

INLINE void pack_cell(PANEL_SPACE real *cell, global const stored *data, Matrix m, long line, Range depth,
                      bool is_a) {
    int count = (int)(depth.to - depth.from),
        present = (int)min(view_rows(m) - line, (long)ELEMENTS_OF(is_a));
    Range rows = range(line, line + present);
    Strided from;
    bool has_strides = find_strides(m, rows, depth, &from);

    long ahead = distance_ahead(m, from, rows, depth, is_a);
    // Halves have no masked load, so a cell of B reads on into the lines of the next, and drops them.
    // Those lines have the same strides, because no operand of halves has a structure.
    int readable = HALF ? (int)min(view_rows(m) - line, (long)B_LINES + LANES) : present;
    if (has_strides && (is_a ? pack_quickly(cell, data + from.start, from, present, count, ahead, true)
                             : pack_quickly(cell, data + from.start, from, readable, count, ahead, false)))
        return;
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
