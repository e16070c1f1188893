// A = U^H U in the upper triangle of each matrix of a batch, which may be the first rows of a larger one. That is a
// substitution in which the triangle is the adjoint of the solution. ROWS and COLUMNS are equal.
//
// A matrix's tiles are numbered along their rows. The launch starts at tile `first`, and each group takes `run` of them.

KERNEL cholesky(STACK(stored, u), STACK(int, info), long count, long origin, long first, long run,
                global int *board) {
    local Room room;
    local int message;
    Strided block = strided(u_view, 0, 0);
    int rows = (int)view_rows(u_view), columns = (int)view_columns(u_view);
    uint across = (columns + COLUMNS - 1) / COLUMNS;
    uint number = draw(board, &message), index = number % (uint)count;

    uint from = first + number / (uint)count * run;
    for (uint place = from; place < from + (uint)run; place++) {
        int top = place / across * ROWS, left = place % across * COLUMNS;
        // A tile below the diagonal has no steps.
        int depth = left < top ? 0 : min(top + ROWS, rows);
        Tile tile = {.x = {.start = DATA_OF(u, index) + block.start + left * block.column_stride,
                           .along = block.row_stride,
                           .across = block.column_stride,
                           .lines = min(columns - left, COLUMNS),
                           .depth = depth,
                           .reach = left,
                           .has_neighbours_along = !has(u_view, TRANSPOSED),
                           .progress = progress_of(board, index * across + left / COLUMNS),
                           .awaited = top},
                     .top = top,
                     .alpha = ONE,
                     .is_factored = top == left,
                     .info = START_OF(info, index),
                     .origin = origin + top};
        tile.a = tile.x;
        tile.a.start += (top - left) * block.column_stride;
        tile.a.lines = depth - top;
        tile.a.reach = top;
        tile.a.conjugated = true;
        tile.a.progress = top == left ? 0 : progress_of(board, index * across + top / COLUMNS);
        tile.a.awaited = depth;
        solve_tile(&room, &tile);
    }
    depart(board, across * count, &message);
}
