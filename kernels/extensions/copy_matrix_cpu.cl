// to = alpha * from, for CPUs. A work-item takes a strip of rows through DEPTH columns. A transposed
// `from` is turned in registers, LANES x LANES elements at a time.

INLINE wide converted(wide v, Strided from, value alpha) {
    return wide_scaled(alpha, wide_conjugate_if(from.conjugated, v));
}

KERNEL copy_matrix(global const stored *from_data, Matrix from, global stored *to_data, Matrix to,
                   real4 scalars) {
    uint strips = (uint)((to.rows + STRIP - 1) / STRIP);
    long row = (long)(GROUP % strips) * STRIP, column = (long)(GROUP / strips) * DEPTH;
    int rows = window(range(0, to.rows), row, STRIP).y,
        columns = window(range(0, to.columns), column, DEPTH).y;
    Strided source = strided(from, row, column);
    from_data += source.start;
    to_data += strided(to, row, column).start;

    int whole_rows = rows / LANES * LANES,
        whole_columns = has(from, TRANSPOSED) ? columns / LANES * LANES : columns;
    if (has(from, TRANSPOSED)) {
        for (int i = 0; i < whole_rows; i += LANES) {
            for (int j = 0; j < whole_columns; j += LANES) {
                Lanes square[LANES];
                UNROLLED_FOR (int l = 0; l < LANES; l++) {
                    PREFETCH(from_data + (i + l + LANES) * from.step + j);
                    square[l].whole = load_wide(from_data + (i + l) * from.step + j);
                }
                transpose(square);
                UNROLLED_FOR (int l = 0; l < LANES; l++)
                    store_wide(to_data + i + (j + l) * to.step,
                               converted(square[l].whole, source, ALPHA(scalars)));
            }
        }
    } else {
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < whole_rows; i += LANES)
                store_wide(to_data + i + j * to.step,
                           converted(load_wide(from_data + i + j * from.step), source, ALPHA(scalars)));
    }

    for (int j = 0; j < columns; j++) {
        ROLLED_FOR (int i = j < whole_columns ? whole_rows : 0; i < rows; i++) {
            value element = from_data[i * source.row_stride + j * source.column_stride];
            to_data[i + j * to.step] = scaled(ALPHA(scalars), conjugate_if(source.conjugated, element));
        }
    }
}
