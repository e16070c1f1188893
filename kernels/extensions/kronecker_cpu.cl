// C = alpha * A (x) B, none of them transposed. A work-item takes a strip of rows through DEPTH
// columns. Each element of A scales a run of a column of B.

INLINE void put_run(global stored *to, global const stored *from, value factor, int length) {
    int i = 0;
    ROLLED_FOR (; i + LANES <= length; i += LANES) {
        PREFETCH(to + i + FETCH_AHEAD);
        store_wide(to + i, wide_add_product(WIDE_ZERO, factor, load_wide(from + i)));
    }
    int2 present = (int2)(0, length);
    if (i < length)
        write_wide(to, 1, i, present, wide_add_product(WIDE_ZERO, factor, read_wide(from, 1, i, present)));
}

KERNEL kronecker(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b,
                 global stored *c_data, Matrix c, real4 scalars) {
    uint strips = (uint)((c.rows + STRIP - 1) / STRIP);
    long row = (long)(GROUP % strips) * STRIP, first = (long)(GROUP / strips) * DEPTH;
    int rows = window(range(0, c.rows), row, STRIP).y, columns = window(range(0, c.columns), first, DEPTH).y;
    long a_row = row / b.rows, a_column = first / b.columns, b_column = first - a_column * b.columns;

    for (long j = first; j < first + columns; j++) {
        global const stored *factors = a_data + column_start(a, a_column) + a_row;
        long b_row = row - a_row * b.rows;
        for (int done = 0; done < rows; b_row = 0) {
            int length = (int)min(b.rows - b_row, (long)(rows - done));
            put_run(c_data + column_start(c, j) + row + done, b_data + column_start(b, b_column) + b_row,
                    scaled(ALPHA(scalars), *factors++), length);
            done += length;
        }
        if (++b_column == b.columns) {
            b_column = 0;
            a_column++;
        }
    }
}
