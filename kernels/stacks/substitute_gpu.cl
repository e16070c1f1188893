// Solves with one or two triangles of at most DEPTH rows, and with row exchanges before or after, for each item of a
// batch. A team takes ITEM_COLUMNS columns of one B, and each row has a work-item, unless the group is too small.

enum { NO_SWAPS, SWAPS_FIRST, SWAPS_UNDONE_LAST };

#define SHARE ((DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)
#define FOR_OWN(r, row) UNROLLED_FOR (int r = 0, row = lane; r < SHARE; r++, row += GROUP_SIZE)

typedef value Row[ITEM_COLUMNS];

// The row that the exchanges bring to `row`.
INLINE int source_of(int row, global const int *pivots, int rows) {
    for (int j = rows - 1; j >= 0; j--) {
        int other = (uint)pivots[j] - 1 < (uint)rows ? pivots[j] - 1 : j;
        row = row == j ? other : row == other ? j : row;
    }
    return row;
}

INLINE void divide_row(Row x, Divisor d) {
    value total = ZERO;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) total += quick_quotient(x[c], d);
    if (is_trusted(total))
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) x[c] = quick_quotient(x[c], d);
    else
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) x[c] = quotient(x[c], d);
}

INLINE void substitute_held(Row *x, local Row *solved, int lane, global stored *data, Matrix view) {
    Dense a = dense(data, view);
    int start = (int)row_at(view, 0), direction = (int)row_at(view, 1) - start;
    Divisor divisors[SHARE];
    value factors[SHARE];
    FOR_OWN (r, row)
        divisors[r] = divisor(row < a.rows && !has(view, UNIT_DIAGONAL) ? get(a, row, row) : ONE);
    for (int turn = 0, j = start; turn < a.rows; turn++, j += direction) {
        FOR_OWN (r, row) {
            if (row < a.rows && (row - j) * direction > 0) factors[r] = get(a, row, j);
            if (row != j) continue;
            divide_row(x[r], divisors[r]);
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) solved[j][c] = x[r][c];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_OWN (r, row)
            if (row < a.rows && (row - j) * direction > 0)
                UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                    x[r][c] = add_product(x[r][c], -factors[r], solved[j][c]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL substitute(STACK(stored, first), STACK(stored, second), long triangles, STACK(int, pivots), long swaps,
                  STACK(stored, b), long count, real4 scalars) {
    local Row solved[GROUP_SIZE * SHARE] __attribute__((aligned(16)));
    int rows = (int)view_rows(b_view), team_size = min(rows, GROUP_SIZE), teams = GROUP_SIZE / team_size;
    long pieces = (view_columns(b_view) + ITEM_COLUMNS - 1) / ITEM_COLUMNS;
    long number = (long)GROUP * teams + ITEM / team_size;
    bool has_work = ITEM / team_size < teams && number < count * pieces;
    long index = has_work ? number / pieces : 0, column = (number - index * pieces) * ITEM_COLUMNS;
    int lane = has_work ? ITEM % team_size : DEPTH;
    int columns = (int)min(view_columns(b_view) - column, (long)ITEM_COLUMNS);
    Dense b = DENSE(b, index);

    Row x[SHARE];
    int sources[SHARE];
    FOR_OWN (r, row) {
        sources[r] = swaps == NO_SWAPS ? row : source_of(row, START_OF(pivots, index), rows);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            x[r][c] =
                row < rows && c < columns
                    ? scaled(ALPHA(scalars), get(b, swaps == SWAPS_FIRST ? sources[r] : row, column + c))
                    : ZERO;
    }
    ROLLED_FOR (int i = 0; i < (int)triangles; i++)
        substitute_held(x, solved + ITEM / team_size * team_size, lane,
                        i == 0 ? DATA_OF(first, index) : DATA_OF(second, index),
                        i == 0 ? first_view : second_view);
    FOR_OWN (r, row)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            if (row < rows && c < columns)
                put(b, swaps == SWAPS_UNDONE_LAST ? sources[r] : row, column + c, x[r][c]);
}
