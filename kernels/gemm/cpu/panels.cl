// Panels for CPUs: [line / lines][depth][line % lines], where a panel has as many lines as a register tile has rows.
// A narrow one has as many as it has columns. What pads the last panel is of no account, because the sums that it goes
// into are dropped. A vector that has no line is never read, and is written only in a narrow panel.

// Elements of depth in a cell, the piece of a panel that is copied at a time.
#define CELL 16

typedef struct {
    // In reals.
    long to_next_depth, to_next_panel;
    // So many depths of implied zeros are written on each side of those in which a panel has anything else.
    int margin;
} Layout;

#define LINES_OF(is_narrow) ((is_narrow) ? TILE_WIDTH : TILE_HEIGHT)
#define WRITTEN_LINES(present, is_narrow) ((is_narrow) ? TILE_WIDTH : (present))

// Writes one depth of LANES lines, or of those that are left of a narrow panel.
INLINE void put_lines(PANEL_SPACE real *depth, int line, wide v, bool is_narrow) {
    PANEL_SPACE real *place = depth + line * PARTS;
    if (!is_narrow || line * PARTS + WIDTH <= B_STEP) {
        ((PANEL_SPACE WideInMemory *)place)->whole = v;
    } else {
        Lanes lanes = {v};
        UNROLLED_FOR (int p = 0; p < B_STEP % WIDTH; p++) place[p] = lanes.part[p];
    }
}

// A cell whose lines lie side by side in memory. Those that are `readable` may be more than it has. `is_narrow` is a
// constant.
INLINE void copy_cell(PANEL_SPACE real *cell, long step, global const stored *start, Strided from,
                      int2 readable, int count, long ahead, bool is_narrow) {
    ROLLED_FOR (int k = 0; k < count; k++, cell += step, start += from.column_stride) {
        UNROLLED_FOR (int next = 0; next < LINES_OF(is_narrow); next += LANES) {
            if (!is_narrow && next >= readable.y) break;
            // Halves have no masked load, so their last vector overlaps the one before.
            int l = HALF && !is_narrow ? clamp(readable.y - LANES, readable.x, next) : next;
            PREFETCH(start + ahead + l);
            put_lines(cell, l, wide_conjugate_if(from.conjugated, read_wide(start, 1, l, readable)),
                      is_narrow);
        }
    }
}

// The first `count` depths of a square.
COMPACT void put_square(PANEL_SPACE real *place, long step, int line, const Lanes *square, int count,
                        bool is_narrow) {
    ROLLED_FOR (int k = 0; k < count; k++, place += step) put_lines(place, line, square[k].whole, is_narrow);
}

// Packs a square whose lines each lie in one piece. Those from `present` on repeat the last.
INLINE void transpose_square(PANEL_SPACE real *place, long step, int line, global const stored *start,
                             Strided from, int present, long ahead, bool is_narrow) {
    Lanes square[LANES], held[LANES];
    start += min(line, present - 1) * from.row_stride;
    UNROLLED_FOR (int l = 0; l < LANES; l++) {
        PREFETCH(start + ahead);
        square[l].whole = wide_conjugate_if(from.conjugated, load_wide(start));
        if (line + l + 1 < present) start += from.row_stride;
    }
    transpose(square);
    if (is_narrow) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) held[l] = square[l];
        put_square(place, step, line, held, LANES, true);
    } else {
        UNROLLED_FOR (int l = 0; l < LANES; l++) put_lines(place + l * step, line, square[l].whole, false);
    }
}

// Packs lines that have strides. Those of a transposed operand have at least a square's depth, and their last square
// overlaps the one before. `beyond` has the operand's lines and depth from `start` on, which may be fetched ahead.
OUT_OF_LINE void pack_strided(PANEL_SPACE real *panels, const Layout *layout, global const stored *start,
                              const Strided *strides, int lines, int depth, long2 beyond, bool is_narrow) {
    Strided from = *strides;
    long step = layout->to_next_depth, to_next_panel = layout->to_next_panel;
    if (from.row_stride == 1) {
        ROLLED_FOR (int k = 0; k < depth; k += CELL) {
            long ahead = k + CELL < beyond.y ? CELL * from.column_stride : LINES_OF(is_narrow);
            PANEL_SPACE real *cell = panels + k * step;
            ROLLED_FOR (int line = 0; line < lines; line += LINES_OF(is_narrow), cell += to_next_panel) {
                global const stored *corner = start + line + k * from.column_stride;
                int count = min(depth - k, CELL), before = to_next_panel == A_STEP ? line : 0;
                // A narrow cell of halves reads on into the lines of the next. Those have the same strides, because no
                // operand of halves has a structure.
                int narrow = HALF ? (int)min(beyond.x - line, (long)TILE_WIDTH + LANES) : lines - line;
                if (is_narrow) copy_cell(cell, B_STEP, corner, from, (int2)(0, narrow), count, ahead, true);
                else copy_cell(cell, step, corner, from, (int2)(-before, lines - line), count, ahead, false);
            }
        }
        return;
    }
    ROLLED_FOR (int first = 0; first < lines; first += LINES_OF(is_narrow), panels += to_next_panel) {
        int present = min(lines - first, LINES_OF(is_narrow));
        ROLLED_FOR (int line = 0; line < WRITTEN_LINES(present, is_narrow); line += LANES) {
            // Short lines are soon done, so more of them are on their way.
            int lead = depth < 4 * CELL ? CELL : LANES;
            long ahead = first + line + lead < beyond.x ? lead * from.row_stride : 2 * CELL;
            ROLLED_FOR (int next = 0; next < depth; next += LANES) {
                int k = min(next, depth - LANES);
                transpose_square(panels + k * step, step, line, start + first * from.row_stride + k, from,
                                 present, ahead, is_narrow);
            }
        }
    }
}
