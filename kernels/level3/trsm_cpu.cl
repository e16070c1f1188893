// B = alpha * inverse(A) * B by substitution, for a triangle of at most DEPTH rows. A lone panel that reads A in place
// may be longer, and run on into the room of the others.
//
// A job takes its share of B's columns, GROUP_COLUMNS panels at a time. It holds them transposed, so that a vector
// is a piece of a row. Each band of ITEM_ROWS rows of A solves the panels in registers.

#define ABREAST (ITEM_COLUMNS * LANES)
#define IN_VECTORS(elements) (((elements) + LANES - 1) / LANES)

typedef wide Row[ITEM_COLUMNS];
typedef Row Panel[IN_VECTORS(DEPTH) * LANES];

// Rows and columns count in the order of substitution, which runs backwards through an upper triangle.
typedef struct {
    const value *factors;
    // To the next row and column, and to what is worth fetching.
    long down, across, ahead;
    bool conjugated;
    // Rows before the band, and in it.
    int solved, height;
    // The row of a panel at which substitution starts, and its way from there.
    int start, direction;
    bool has_unit_diagonal;
    value alpha;
    Divisor divisors[ITEM_ROWS];
} Band;

// A band that several panels use is copied, because in place it could crowd into one set of the cache. The copy keeps
// the order of the storage.
INLINE void find_band(Band *band, wide *room, global const stored *data, Matrix a, bool is_used_once) {
    int terms = band->solved + band->height, direction = band->direction;
    int top = direction > 0 ? band->solved : (int)a.rows - terms, left = direction > 0 ? 0 : top;
    Strided from = strided(a, top, left);
    bool by_rows = has(a, TRANSPOSED);
    int runs = by_rows ? band->height : terms, length = by_rows ? terms : band->height;
    int vectors = IN_VECTORS(length);
    long pitch = is_used_once ? a.step : vectors * LANES,
         ahead = direction * (by_rows ? ITEM_ROWS * a.step : 2 * ITEM_ROWS);
    band->ahead = 0;
    band->factors = (const value *)room;
#if ONE_ADDRESS_SPACE
    if (is_used_once) band->ahead = ahead, band->factors = ADDRESS(const value, data + from.start);
#endif
    ROLLED_FOR (int v = 0; v < vectors && !is_used_once; v++) {
        global const stored *run = data + from.start + v * LANES;
        ROLLED_FOR (int r = 0; r < runs; r++, run += a.step) {
            PREFETCH(run + ahead);
            room[r * vectors + v] = read_wide(run, 1, 0, (int2)(0, length - v * LANES));
        }
    }
    band->down = direction * (by_rows ? pitch : 1);
    band->across = direction * (by_rows ? 1 : pitch);
    if (direction < 0) band->factors -= (band->height - 1) * band->down + (terms - 1) * band->across;
    ROLLED_FOR (int i = 0; i < band->height && !band->has_unit_diagonal; i++)
        band->divisors[i] = divisor(conjugate_if(
            band->conjugated, band->factors[i * band->down + (band->solved + i) * band->across]));
}

// Takes the first `vectors` of each row, a constant. A short band repeats its last row.
INLINE void solve_vectors(Row *x, const Band *band, int vectors) {
    long lines[ITEM_ROWS], direction = band->direction, across = band->across;
    // The imaginary parts of the factors have sums of their own, until the band's triangle.
    wide rests[ITEM_ROWS][ITEM_COLUMNS], crossed[ITEM_ROWS][ITEM_COLUMNS];
    UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++) {
        lines[i] = min(i, band->height - 1) * band->down;
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) rests[i][c] = crossed[i][c] = WIDE_ZERO;
    }

    const value *column = band->factors;
    x += band->start;
    ROLLED_FOR (int j = 0; j < band->solved; j++, x += direction, column += across) {
        PREFETCH(column + band->ahead);
        UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++) {
            const real *factor = (const real *)(column + lines[i]);
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
                if (c < vectors) rests[i][c] = MULTIPLY_ADD((*x)[c], (wide)factor[0], rests[i][c]);
                if (c < vectors && COMPLEX)
                    crossed[i][c] = MULTIPLY_ADD((*x)[c], (wide)factor[1], crossed[i][c]);
            }
        }
    }
    UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            rests[i][c] = join_parts(rests[i][c], crossed[i][c], band->conjugated);

    UNROLLED_FOR (int j = 0; j < ITEM_ROWS; j++, x += direction, column += across) {
        if (j >= band->height) continue;
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            if (c >= vectors) continue;
            wide solved = wide_scaled(band->alpha, (*x)[c]) - rests[j][c];
            if (!band->has_unit_diagonal)
                solved =
                    (COMPLEX ? wide_scaled(band->divisors[j].turn, solved) : solved) / band->divisors[j].size;
            (*x)[c] = solved;
            UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++)
                if (i > j)
                    rests[i][c] = wide_add_product(rests[i][c],
                                                   conjugate_if(band->conjugated, column[lines[i]]), solved);
        }
    }
}

OUT_OF_LINE void solve_band(Panel *x, const Band *band, int vectors) {
    ROLLED_FOR (; vectors > 0; vectors -= ITEM_COLUMNS, x++) {
        if (ITEM_COLUMNS > 1 && vectors == 1) solve_vectors(*x, band, 1);
        else if (ITEM_COLUMNS > 2 && vectors == 2) solve_vectors(*x, band, 2);
        else solve_vectors(*x, band, ITEM_COLUMNS);
    }
}

// Moves columns of B that lie side by side to or from their panels.
INLINE void exchange_rows(Panel *x, global stored *b, long step, int rows, int columns, bool writing) {
    int whole = columns / ABREAST;
    ROLLED_FOR (int i = 0; i < rows; i++, b += step) {
        ROLLED_FOR (int p = 0; p < whole; p++) {
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
                global stored *place = b + p * ABREAST + c * LANES;
                if (!writing) PREFETCH(place + 4 * step);
                if (writing) store_wide(place, x[p][i][c]);
                else x[p][i][c] = load_wide(place);
            }
        }
        ROLLED_FOR (int c = 0; c < ITEM_COLUMNS && whole * ABREAST < columns; c++) {
            int first = whole * ABREAST + c * LANES;
            if (!writing) x[whole][i][c] = read_wide(b, 1, first, (int2)(0, columns));
            else if (first < columns) write_wide(b, 1, first, (int2)(0, columns), x[whole][i][c]);
        }
    }
}

// Moves a square of B, whose columns each lie in one piece, to or from LANES rows of a panel.
OUT_OF_LINE void exchange_square(wide *held, global stored *corner, long step, int rows, int columns,
                                 bool writing) {
    Lanes square[LANES];
    wide ragged[LANES];
    bool is_whole = rows >= LANES && columns >= LANES;
    if (writing) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) square[l].whole = held[l * ITEM_COLUMNS];
    } else if (is_whole) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) {
            PREFETCH(corner + (l + LANES) * step);
            square[l].whole = load_wide(corner + l * step);
        }
    } else {
        ROLLED_FOR (int l = 0; l < LANES; l++)
            ragged[l] = l < columns ? read_wide(corner + l * step, 1, 0, (int2)(0, rows)) : WIDE_ZERO;
        UNROLLED_FOR (int l = 0; l < LANES; l++) square[l].whole = ragged[l];
    }
    transpose(square);
    if (!writing) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) held[l * ITEM_COLUMNS] = square[l].whole;
    } else if (is_whole) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) store_wide(corner + l * step, square[l].whole);
    } else {
        UNROLLED_FOR (int l = 0; l < LANES; l++) ragged[l] = square[l].whole;
        ROLLED_FOR (int l = 0; l < min(columns, LANES); l++)
            write_wide(corner + l * step, 1, 0, (int2)(0, rows), ragged[l]);
    }
}

INLINE void exchange_columns(Panel *x, global stored *b, long step, int rows, int columns, bool writing) {
    int vectors = writing ? IN_VECTORS(columns) : (columns + ABREAST - 1) / ABREAST * ITEM_COLUMNS;
    ROLLED_FOR (int v = 0; v < vectors; v++)
        ROLLED_FOR (int i = 0; i < rows; i += LANES)
            exchange_square(&x[v / ITEM_COLUMNS][i][v % ITEM_COLUMNS], b + v * LANES * step + i, step,
                            rows - i, columns - v * LANES, writing);
}

// `writing` is a constant.
INLINE void exchange(Panel *x, global stored *data, Matrix b, Range columns, bool writing) {
    global stored *start = data + strided(b, 0, columns.from).start;
    if (has(b, TRANSPOSED)) exchange_rows(x, start, b.step, (int)b.columns, length_of(columns), writing);
    else exchange_columns(x, start, b.step, (int)b.rows, length_of(columns), writing);
}

OUT_OF_LINE void solve_columns(global const stored *a_data, Matrix a, global stored *b_data, Matrix b,
                               value alpha, Range all) {
    Panel x[GROUP_COLUMNS];
    wide room[IN_VECTORS(DEPTH) * IN_VECTORS(ITEM_ROWS) * LANES];
    Band band;
    band.start = (int)row_at(a, 0);
    band.direction = (int)row_at(a, 1) - band.start;
    band.has_unit_diagonal = has(a, UNIT_DIAGONAL);
    band.conjugated = has(a, CONJUGATED);
    band.alpha = alpha;

    long turns = pieces_in(all, GROUP_COLUMNS * ABREAST), width = even_piece(all, turns, ABREAST);
    for (long turn = 0; turn < turns; turn++) {
        Range columns = piece(all, turn, width);
        exchange(x, b_data, b, columns, false);
        for (band.solved = 0; band.solved < a.rows; band.solved += ITEM_ROWS) {
            band.height = min((int)a.rows - band.solved, ITEM_ROWS);
            find_band(&band, room, a_data, a, ONE_ADDRESS_SPACE && length_of(columns) <= ABREAST);
            solve_band(x, &band, IN_VECTORS(length_of(columns)));
        }
        exchange(x, b_data, b, columns, true);
    }
}

KERNEL trsm(global const stored *a_data, Matrix a, global stored *b_data, Matrix b, real4 scalars, long jobs,
            global uint *counters) {
    long columns = view_columns(b), vectors = IN_VECTORS(columns);
    Rota rota;
    join_rota(&rota, counters, (uint)jobs);
    for (uint job; draw_job(&rota, &job);) {
        Range own = range(vectors * job / jobs * LANES, min(vectors * (job + 1) / jobs * LANES, columns));
        solve_columns(a_data, a, b_data, b, ALPHA(scalars), own);
    }
}
