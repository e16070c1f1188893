// B = alpha * inverse(A) * B by substitution. The host hands it triangles of at most DEPTH rows.
//
// A group owns COLUMNS columns of B and goes through them ROWS rows at a time: it subtracts what the
// solved rows contribute, and then one work-item solves each column in its registers.

#define ROWS (GROUP_ROWS * ITEM_ROWS)
#define COLUMNS (GROUP_COLUMNS * ITEM_COLUMNS)
#define ROWS_AT_ONCE SMALLER(ROWS, 8)
#define A_SHARE ((ROWS * ROWS + GROUP_SIZE - 1) / GROUP_SIZE)
#define B_SHARE (ITEM_ROWS * ITEM_COLUMNS)

// An operand with its rows, and the columns of A, in the order of the substitution.
typedef struct {
    global stored *start;
    long down, across;
    int rows, columns;
    bool transposed;
} Operand;

// The (row, column) of a work-item's s-th element in a tile. Neighbours are neighbours in memory.
INLINE int2 place_in_tile(Operand m, int s, int columns) {
    int index = ITEM + s * GROUP_SIZE;
    return m.transposed ? (int2)(index / columns, index % columns) : (int2)(index % ROWS, index / ROWS);
}

// The tile at (row, column), without its diagonal and what lies above.
INLINE void fetch_a(value *tile, Operand a, int row, int column) {
    UNROLLED_FOR (int s = 0; s < A_SHARE; s++) {
        int2 place = place_in_tile(a, s, ROWS), at = place + (int2)(row, column);
        bool exists = place.x < ROWS && place.y < ROWS && at.y < at.x && at.x < a.rows;
        tile[s] = exists ? a.start[at.x * a.down + at.y * a.across] : ZERO;
    }
}

INLINE void fetch_b(value *tile, Operand b, int row) {
    UNROLLED_FOR (int s = 0; s < B_SHARE; s++) {
        int2 at = place_in_tile(b, s, COLUMNS) + (int2)(row, 0);
        tile[s] = at.x < b.rows && at.y < b.columns ? b.start[at.x * b.down + at.y * b.across] : ZERO;
    }
}

// Solves ROWS_AT_ONCE rows of a column, and says whether it could. More at a time would only take longer to build.
INLINE bool solve_some(local value (*negated)[ROWS + 1], local Divisor *divisors,
                       local value (*x)[COLUMNS + 1], int column, int first) {
    value rests[ROWS_AT_ONCE];
    UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++) rests[i] = x[first + i][column];
    ROLLED_FOR (int earlier = 0; earlier < first; earlier += ROWS_AT_ONCE) {
        UNROLLED_FOR (int j = 0; j < ROWS_AT_ONCE; j++) {
            local value *factors = negated[earlier + j] + first;
            value solved = x[earlier + j][column];
            UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++)
                rests[i] = add_product(rests[i], factors[i], solved);
        }
    }
    UNROLLED_FOR (int j = 0; j < ROWS_AT_ONCE; j++) {
        rests[j] = quick_quotient(rests[j], divisors[first + j]);
        UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++)
            if (i > j) rests[i] = add_product(rests[i], negated[first + j][first + i], rests[j]);
    }
    // Every row is a term of the last.
    if (!is_trusted(rests[ROWS_AT_ONCE - 1])) return false;
    UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++) x[first + i][column] = rests[i];
    return true;
}

INLINE void solve_column(local value (*negated)[ROWS + 1], local Divisor *divisors,
                         local value (*x)[COLUMNS + 1], int column) {
    int row = 0;
    ROLLED_FOR (; row < ROWS && solve_some(negated, divisors, x, column, row); row += ROWS_AT_ONCE) {
    }
    ROLLED_FOR (; HAS_QUICK_QUOTIENT && row < ROWS; row++) {
        value rest = x[row][column];
        ROLLED_FOR (int j = 0; j < row; j++) rest = add_product(rest, negated[j][row], x[j][column]);
        x[row][column] = quotient(rest, divisors[row]);
    }
}

KERNEL trsm(global stored *a_data, Matrix a_view, global stored *b_data, Matrix b_view, real4 scalars,
            long span) {
    local value negated[ROWS][ROWS + 1], x[ROWS][COLUMNS + 1];
    local Divisor divisors[ROWS];
    long top = row_at(a_view, 0), direction = row_at(a_view, 1) - top, column = (long)GROUP * COLUMNS;
    int rows = (int)a_view.rows, item_row = ITEM % GROUP_ROWS, item_column = ITEM / GROUP_ROWS;
    Strided a_block = strided(a_view, top, top), b_block = strided(b_view, top, column);
    Operand a = {
        a_data + a_block.start, direction * a_block.row_stride, direction * a_block.column_stride, rows, rows,
        has(a_view, TRANSPOSED)};
    Operand b = {b_data + b_block.start,
                 direction * b_block.row_stride,
                 b_block.column_stride,
                 rows,
                 (int)min(view_columns(b_view) - column, (long)COLUMNS),
                 has(b_view, TRANSPOSED)};

    for (int row = 0; row < rows; row += ROWS) {
        value sums[ITEM_ROWS][ITEM_COLUMNS], a_tile[A_SHARE], b_tile[B_SHARE];
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) sums[r][c] = ZERO;
        fetch_a(a_tile, a, row, 0);
        fetch_b(b_tile, b, 0);
        for (int i = ITEM; i < ROWS; i += GROUP_SIZE) {
            long diagonal = row_at(a_view, row + i);
            divisors[i] = divisor(row + i < rows ? element(a_data, a_view, diagonal, diagonal) : ONE);
        }

        // The last round brings the diagonal tile and the right-hand sides.
        for (int earlier = 0; earlier <= row; earlier += ROWS) {
            UNROLLED_FOR (int s = 0; s < A_SHARE; s++) {
                int2 place = place_in_tile(a, s, ROWS);
                if (place.x < ROWS && place.y < ROWS)
                    negated[place.y][place.x] = -conjugate_if(a_block.conjugated, a_tile[s]);
            }
            UNROLLED_FOR (int s = 0; s < B_SHARE; s++)
                x[place_in_tile(b, s, COLUMNS).x][place_in_tile(b, s, COLUMNS).y] = b_tile[s];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (earlier < row) {
                fetch_a(a_tile, a, row, earlier + ROWS);
                fetch_b(b_tile, b, earlier + ROWS);
                EIGHTFOLD_FOR (int j = 0; j < ROWS; j++)
                    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                            sums[r][c] = add_product(sums[r][c], negated[j][item_row + r * GROUP_ROWS],
                                                     x[j][item_column + c * GROUP_COLUMNS]);
            } else {
                UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
                        local value *rest = &x[item_row + r * GROUP_ROWS][item_column + c * GROUP_COLUMNS];
                        *rest = scaled(ALPHA(scalars), *rest) + sums[r][c];
                    }
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        UNROLLED_FOR (int c = 0; c < COLUMNS; c += GROUP_SIZE)
            if (c + ITEM < COLUMNS) solve_column(negated, divisors, x, c + ITEM);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int s = 0; s < B_SHARE; s++) {
            int2 place = place_in_tile(b, s, COLUMNS);
            if (row + place.x < rows && place.y < b.columns)
                b.start[(row + place.x) * b.down + place.y * b.across] = x[place.x][place.y];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
