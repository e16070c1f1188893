// B = alpha * inverse(A) * B by substitution, for a triangle of at most MOST_ROWS rows.
//
// A work-item copies the triangle once, then takes `span` columns of B, ABREAST at a time. It holds
// them transposed, so that a vector is a piece of a row, and solves ITEM_ROWS rows in registers.

#define ABREAST (ITEM_COLUMNS * LANES)

// Bands of ITEM_ROWS rows, each column by column as far as the end of its diagonal block.
#define BAND_START(first) ((first) * ((first) + ITEM_ROWS) / 2)

typedef union {
    wide wides[ITEM_COLUMNS];
    value elements[ABREAST];
} Row;

INLINE void solve_band(Row *x, const value *band, const Divisor *divisors, int first, value alpha) {
    wide rests[ITEM_ROWS][ITEM_COLUMNS];
    UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            rests[i][c] = wide_scaled(alpha, x[first + i].wides[c]);

    for (int j = 0; j < first; j++, band += ITEM_ROWS)
        UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++)
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                rests[i][c] = wide_add_product(rests[i][c], band[i], x[j].wides[c]);

    UNROLLED_FOR (int j = 0; j < ITEM_ROWS; j++, band += ITEM_ROWS) {
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            wide solved = (COMPLEX ? wide_scaled(divisors[first + j].turn, rests[j][c]) : rests[j][c]) /
                          divisors[first + j].size;
            x[first + j].wides[c] = solved;
            UNROLLED_FOR (int i = j + 1; i < ITEM_ROWS; i++)
                rests[i][c] = wide_add_product(rests[i][c], band[i], solved);
        }
    }
}

// Moves columns of B to or from their rows, reading or writing memory in its own order.
INLINE void exchange(Row *x, global stored *b, long down, long across, int rows, int columns, bool writing) {
    if (across == 1 && columns == ABREAST) {
        for (int i = 0; i < rows; i++) {
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
                if (writing) store_wide(b + i * down + c * LANES, x[i].wides[c]);
                else x[i].wides[c] = load_wide(b + i * down + c * LANES);
            }
        }
        return;
    }
    int whole = columns == ABREAST && abs(down) == 1 ? rows / LANES * LANES : 0;
    ROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        for (int i = 0; i < whole; i += LANES) {
            // In an upper triangle the rows run backwards through memory.
            global stored *corner = b + (down > 0 ? i : 1 - LANES - i) + c * LANES * across;
            Row *first = x + (down > 0 ? i : i + LANES - 1);
            Lanes square[LANES];
            UNROLLED_FOR (int l = 0; l < LANES; l++) {
                if (!writing) PREFETCH(corner + (l + ABREAST) * across);
                square[l].whole = writing ? first[l * down].wides[c] : load_wide(corner + l * across);
            }
            transpose(square);
            UNROLLED_FOR (int l = 0; l < LANES; l++) {
                if (writing) store_wide(corner + l * across, square[l].whole);
                else first[l * down].wides[c] = square[l].whole;
            }
        }
    }
    for (int c = 0; c < columns; c++) {
        ROLLED_FOR (int i = whole; i < rows; i++) {
            if (writing) b[i * down + c * across] = x[i].elements[c];
            else x[i].elements[c] = b[i * down + c * across];
        }
    }
}

KERNEL trsm(global const stored *a_data, Matrix a, global stored *b_data, Matrix b, real4 scalars,
            long span) {
    value negated[BAND_START(MOST_ROWS)];
    Divisor divisors[MOST_ROWS];
    Row x[MOST_ROWS];
    int rows = (int)a.rows, padded = (rows + ITEM_ROWS - 1) / ITEM_ROWS * ITEM_ROWS;
    long direction = row_at(a, 1) - row_at(a, 0);

    Strided from = strided(a, row_at(a, 0), row_at(a, 0));
    for (int i = 0; i < padded; i++) {
        value *row = negated + BAND_START(i - i % ITEM_ROWS) + i % ITEM_ROWS;
        global const stored *source = a_data + from.start + i * direction * from.row_stride;
        for (int j = 0; j < i; j++)
            row[j * ITEM_ROWS] =
                i < rows ? -conjugate_if(from.conjugated, source[j * direction * from.column_stride]) : ZERO;
        divisors[i] = divisor(i < rows ? element(a_data, a, row_at(a, i), row_at(a, i)) : ONE);
    }

    long end = min((GROUP + 1) * span, view_columns(b));
    for (long column = GROUP * span; column < end; column += ABREAST) {
        int columns = (int)min(end - column, (long)ABREAST);
        Strided block = strided(b, row_at(a, 0), column);
        for (int i = columns < ABREAST ? 0 : rows; i < padded; i++)
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) x[i].wides[c] = WIDE_ZERO;

        exchange(x, b_data + block.start, direction * block.row_stride, block.column_stride, rows, columns,
                 false);
        for (int first = 0; first < padded; first += ITEM_ROWS)
            solve_band(x, negated + BAND_START(first), divisors, first, ALPHA(scalars));
        exchange(x, b_data + block.start, direction * block.row_stride, block.column_stride, rows, columns,
                 true);
    }
}
