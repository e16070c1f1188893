// Panels for CPUs: [line / lines][depth][line % lines], where a panel has as many lines as a register tile.
// What pads the last panel is of no account, because the sums that it goes into are dropped. A vector of A that
// has no line is never read, and need not be written.

// Elements of depth in a cell, the piece of a panel that is copied at a time.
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

// The first `count` depths of a square.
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

// Packs lines that have strides. Those of a transposed operand have at least a square's depth, and their last square
// overlaps the one before. `beyond` has the operand's lines and depth from `start` on, which may be fetched ahead.
OUT_OF_LINE void pack_strided(PANEL_SPACE real *panels, long pitch, global const stored *start,
                              const Strided *strides, int lines, int depth, long2 beyond, bool is_a) {
    Strided from = *strides;
    if (from.row_stride == 1) {
        ROLLED_FOR (int k = 0; k < depth; k += CELL) {
            long ahead = k + CELL < beyond.y ? CELL * from.column_stride : LINES_OF(is_a);
            ROLLED_FOR (int line = 0; line < lines; line += LINES_OF(is_a)) {
                PANEL_SPACE real *cell = panels + line * PARTS * pitch + k * STEP_OF(is_a);
                global const stored *corner = start + line + k * from.column_stride;
                // Halves have no masked load, so a cell of B reads on into the lines of the next. Those have the same
                // strides, because no operand of halves has a structure.
                int readable = HALF ? (int)min(beyond.x - line, (long)TILE_WIDTH + LANES) : lines - line;
                if (is_a) copy_cell(cell, corner, from, lines - line, min(depth - k, CELL), ahead, true);
                else copy_cell(cell, corner, from, readable, min(depth - k, CELL), ahead, false);
            }
        }
        return;
    }
    ROLLED_FOR (int first = 0; first < lines; first += LINES_OF(is_a)) {
        int present = min(lines - first, LINES_OF(is_a));
        ROLLED_FOR (int line = 0; line < WRITTEN_LINES(present, is_a); line += LANES) {
            long ahead = first + line + LANES < beyond.x ? LANES * from.row_stride : 2 * CELL;
            ROLLED_FOR (int next = 0; next < depth; next += LANES) {
                int k = min(next, depth - LANES);
                transpose_square(panels + first * PARTS * pitch + k * STEP_OF(is_a), line,
                                 start + first * from.row_stride + k, from.row_stride, present, ahead,
                                 from.conjugated, is_a);
            }
        }
    }
}
