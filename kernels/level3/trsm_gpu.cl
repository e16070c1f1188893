// B = alpha * inverse(A) * B by substitution, for each item of a batch.
//
// With a board, a group solves one tile. Without, it solves all those of a strip of columns, and the host hands it
// triangles of at most DEPTH rows.

KERNEL trsm(STACK(stored, a), STACK(stored, b), long count, real4 scalars, global int *board) {
    local Room room;
    local int message;
    int order = (int)a_view.rows;
    long first = row_at(a_view, 0), direction = row_at(a_view, 1) - first;
    uint across = (view_columns(b_view) + COLUMNS - 1) / COLUMNS, strips = across * count;
    uint number = draw(board, &message), strip = number % strips, index = strip / across;
    long column = (long)(strip % across) * COLUMNS;

    int from = number / strips * ROWS, to = board ? from + 1 : order;
    for (int top = from; top < to; top += ROWS) {
        Strided a_block = strided(a_view, first + direction * top, first),
                b_block = strided(b_view, first, column);
        int rows = min(order - top, ROWS), is_unit = has(a_view, UNIT_DIAGONAL);
        Tile tile = {.a = {.start = DATA_OF(a, index) + a_block.start,
                           .along = direction * a_block.column_stride,
                           .across = direction * a_block.row_stride,
                           .lines = rows,
                           .depth = top + rows,
                           .reach = top - is_unit,
                           .has_neighbours_along = has(a_view, TRANSPOSED),
                           .conjugated = a_block.conjugated},
                     .x = {.start = DATA_OF(b, index) + b_block.start,
                           .along = direction * b_block.row_stride,
                           .across = b_block.column_stride,
                           .lines = (int)min(view_columns(b_view) - column, (long)COLUMNS),
                           .depth = top + rows,
                           .reach = top + rows,
                           .has_neighbours_along = !has(b_view, TRANSPOSED),
                           .progress = progress_of(board, strip),
                           .awaited = top},
                     .top = top,
                     .alpha = ALPHA(scalars),
                     .has_unit_diagonal = is_unit};
        solve_tile(&room, &tile);
    }
    depart(board, strips, &message);
}
