// Solves a triangle against a few vectors by substitution, each in one work-item that walks down the stored
// columns. The host hands it diagonal blocks of DEPTH rows, or a whole narrow band.

KERNEL trsv(global const stored *a_data, Matrix a, global stored *x_data, Vector x, long vectors,
            long spacing, global value *board) {
    x_data += GROUP * spacing;
    for (long turn = 0; turn < a.rows; turn++) {
        long j = row_at(a, turn);
        Range rows =
            overlap(stored_rows(a, range(j, j + 1)), a.above == 0 ? range(j + 1, a.rows) : range(0, j));
        global const stored *column = a_data + column_start(a, j) + rows.from;
        global stored *others = x_data + x.offset + rows.from * x.stride,
                      *own = x_data + x.offset + j * x.stride;
        int length = (int)(rows.to - rows.from), whole = x.stride == 1 ? length / LANES * LANES : 0;
        bool conjugated = has(a, CONJUGATED);
        value rest = *own;

        if (has(a, TRANSPOSED)) {
            Dot dot = no_products();
            for (int i = 0; i < whole; i += LANES)
                add_products(&dot, load_wide(column + i), load_wide(others + i));
            if (whole > 0) rest -= total(dot, conjugated);
            for (int i = whole; i < length; i++)
                rest = add_product(rest, -others[i * x.stride], conjugate_if(conjugated, column[i]));
        }
        if (!has(a, UNIT_DIAGONAL)) rest = quotient(rest, divisor(element(a_data, a, j, j)));
        *own = rest;
        if (!has(a, TRANSPOSED)) {
            for (int i = 0; i < whole; i += LANES)
                store_wide(others + i,
                           wide_add_product(load_wide(others + i), -rest,
                                            wide_conjugate_if(conjugated, load_wide(column + i))));
            for (int i = whole; i < length; i++)
                others[i * x.stride] =
                    add_product(others[i * x.stride], -rest, conjugate_if(conjugated, column[i]));
        }
    }
}
