// C = alpha * A (x) B, none of them transposed. A work-item divides once to find its ITEM_ROWS rows
// in A and B, and then counts its way across DEPTH columns.

#define ROWS (GROUP_SIZE * ITEM_ROWS)

KERNEL kronecker(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b,
                 global stored *c_data, Matrix c, real4 scalars) {
    uint strips = (uint)((c.rows + ROWS - 1) / ROWS);
    long row = (long)(GROUP % strips) * ROWS + ITEM, first = (long)(GROUP / strips) * DEPTH;
    int rows = window(range(0, c.rows), row, ROWS).y, columns = window(range(0, c.columns), first, DEPTH).y;
    global const stored *a_rows[ITEM_ROWS], *b_rows[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        long i = min(row + r * GROUP_SIZE, c.rows - 1), a_row = i / b.rows;
        a_rows[r] = a_data + a.offset + a_row;
        b_rows[r] = b_data + b.offset + (i - a_row * b.rows);
    }

    long a_column = first / b.columns, b_column = first - a_column * b.columns;
    c_data += c.offset + row + first * c.step;
    for (int j = 0; j < columns; j++, c_data += c.step) {
        value products[ITEM_ROWS];
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            products[r] = add_product(ZERO, scaled(ALPHA(scalars), a_rows[r][a_column * a.step]),
                                      b_rows[r][b_column * b.step]);
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            if (r * GROUP_SIZE < rows) c_data[r * GROUP_SIZE] = products[r];
        if (++b_column == b.columns) {
            b_column = 0;
            a_column++;
        }
    }
}
