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

#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define PREFETCH(address)
#endif

// `lines` and `expanded` are constants.
INLINE void pack_cell(PANEL_SPACE real *restrict cell, global const stored *restrict data, Matrix m, long line,
                      Range depth, int lines, bool expanded) {
    int count = (int)(depth.to - depth.from), elements = expanded ? lines / PARTS : lines;
    int present = window(range(0, view_rows(m)), line, elements).y;
    Range rows = range(line, line + present);
    Strided from;
    bool has_strides = find_strides(m, rows, depth, &from);
    global const stored *start = data + from.start;

    if (has_strides && present == elements && from.row_stride == 1) {
        for (int k = 0; k < count; k++) {
            for (int l = 0; l < elements; l++) {
                value element = conjugate_if(from.conjugated, load(start + k * from.column_stride + l));
                PUT_REALS(cell, lines, l, k, element, expanded);
            }
        }
    } else if (has_strides && present == elements && from.column_stride == 1 && count == CELL) {
        _Pragma("nounroll") for (int l = 0; l < elements; l++) {
            PREFETCH(start + l * from.row_stride + 2 * CELL);
            UNROLL for (int k = 0; k < CELL; k++) {
                value element = conjugate_if(from.conjugated, load(start + l * from.row_stride + k));
                PUT_REALS(cell, lines, l, k, element, expanded);
            }
        }
    } else {
        for (int i = 0; i < count * PARTS * lines; i++) cell[i] = 0;
        if (is_empty(overlap(nonzero_columns(m, rows), depth))) return;
        _Pragma("nounroll") for (int k = 0; k < count; k++) {
            _Pragma("nounroll") for (int l = 0; l < present; l++) {
                value found = has_strides ? conjugate_if(from.conjugated, load(start + l * from.row_stride + k * from.column_stride))
                                          : element(data, m, line + l, depth.from + k);
                PUT_REALS(cell, lines, l, k, found, expanded);
            }
        }
    }
}

// Packs a block, cell by cell in the order of its storage. Panels are `panel_reals` apart.
INLINE void pack_block(PANEL_SPACE real *panels, long panel_reals, global const stored *data, Matrix m, Range rows,
                       Range depth, int lines, bool expanded) {
    int elements = expanded ? lines / PARTS : lines;
    int down = (int)(rows.to - rows.from + elements - 1) / elements, across = (int)(depth.to - depth.from + CELL - 1) / CELL;
    int inner_count = has(m, TRANSPOSED) ? across : down, outer_count = has(m, TRANSPOSED) ? down : across;
    for (int outer = 0; outer < outer_count; outer++) {
        for (int inner = 0; inner < inner_count; inner++) {
            int panel = has(m, TRANSPOSED) ? outer : inner, k = (has(m, TRANSPOSED) ? inner : outer) * CELL;
            pack_cell(panels + panel * panel_reals + k * PARTS * lines, data, m, rows.from + panel * elements,
                      range(depth.from + k, min(depth.from + k + CELL, depth.to)), lines, expanded);
        }
    }
}
