// Forms again the sums that an implied zero has made NaN, as implied.cl describes. An engine calls `mend_sums`
// before `put_sums`, while both operands are still as the call found them. It uses no barrier.

#ifdef PACKED_REAL_BYTES
// The layout file gives `read_real`, which undoes `write_run`.
typedef struct {
    Blocks blocks;
    long first_row, first_column, first_depth;
} Factors;

INLINE value factor(Factors factors, Matrix lines, bool is_a, long line, long depth) {
    long step = (depth - factors.first_depth) / STEP;
    global const uchar *block = is_a ? factors.blocks.a + step * A_BYTES : factors.blocks.b + step * B_BYTES;
    int height = is_a ? TILE_ROWS : TILE_COLUMNS, k = (int)(depth % STEP) * PARTS,
        place = is_a ? (int)(line - factors.first_row) * PARTS : (int)(line - factors.first_column);
#if COMPLEX
    return conjugate_if(is_a,
                        (value)(read_real(block, height, place, k), read_real(block, height, place, k + 1)));
#else
    return read_real(block, height, place, k);
#endif
}
#else
typedef struct {
    global const stored *a, *b;
} Factors;

INLINE value factor(Factors factors, Matrix lines, bool is_a, long line, long depth) {
    return element(is_a ? factors.a : factors.b, lines, line, depth);
}
#endif

// Whether something that is not finite has met an implied zero. If not, a NaN belongs to the sum, and this
// short search spares the long one.
INLINE bool is_spoiled(Factors factors, Matrix a, long row, Matrix b, long column, Range multiplied) {
    bool in_a = implies_zeros(a);
    Matrix structured = in_a ? a : b;
    long diagonal = diagonal_of(structured, in_a ? row : column);
    Range terms = true_terms(a, row, b, column);
    Range suspects = overlap(multiplied, range(terms.from < diagonal ? diagonal : multiplied.from,
                                               terms.to > diagonal + 1 ? diagonal + 1 : multiplied.to));
    bool found = false;
    ROLLED_FOR (long k = suspects.from; k < suspects.to && !found; k++)
        found = !is_finite(in_a ? factor(factors, b, false, column, k) : factor(factors, a, true, row, k));
    return found;
}

INLINE value true_sum(Factors factors, Matrix a, long row, Matrix b, long column, Range multiplied) {
    Range terms = overlap(multiplied, true_terms(a, row, b, column));
    value sum = ZERO;
    ROLLED_FOR (long k = terms.from; k < terms.to && !is_all_nan(sum); k++)
        sum = add_true_term(sum, factor(factors, a, true, row, k), is_real_at(a, row, k),
                            factor(factors, b, false, column, k), is_real_at(b, column, k));
    return sum;
}

// The sums stay in their registers only if every index is a constant, so one is picked out by comparing.
#define FOR_EVERY_SUM(c, r, l)                       \
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)  \
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) \
            UNROLLED_FOR (int l = 0; l < LANES; l++)
#define SUM_NUMBER(c, r, l) (((c) * ITEM_ROWS + (r)) * LANES + (l))

INLINE value pick_sum(wide (*sums)[ITEM_ROWS], int number) {
    value picked = ZERO;
    FOR_EVERY_SUM (c, r, l) {
        Lanes lanes = {sums[c][r]};
        picked = SUM_NUMBER(c, r, l) == number ? lanes.lane[l] : picked;
    }
    return picked;
}

INLINE void replace_sum(wide (*sums)[ITEM_ROWS], int number, value sum) {
    FOR_EVERY_SUM (c, r, l) {
        Lanes lanes = {sums[c][r]};
        lanes.lane[l] = SUM_NUMBER(c, r, l) == number ? sum : lanes.lane[l];
        sums[c][r] = lanes.whole;
    }
}

// `sums`, `row` and `column` are those of `put_sums`. `multiplied` is all of the depth that went into the sums.
INLINE void mend_sums(wide (*sums)[ITEM_ROWS], long row, long column, Matrix a, Matrix b, Range multiplied,
                      Factors factors) {
    if (!implies_zeros(a) && !implies_zeros(b)) return;
    wide all = WIDE_ZERO;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) all += sums[c][r];
    if (!isnan(sum_of_parts(all))) return;

    ROLLED_FOR (int number = 0; number < SUM_COUNT * LANES; number++) {
        long i = row + ROW_OFFSET(number / LANES % ITEM_ROWS) + number % LANES,
             j = column + COLUMN_OFFSET(number / LANES / ITEM_ROWS);
        if (i < view_rows(a) && j < view_rows(b) && has_nan(pick_sum(sums, number)) &&
            is_spoiled(factors, a, i, b, j, multiplied))
            replace_sum(sums, number, true_sum(factors, a, i, b, j, multiplied));
    }
}

// The depth that a job's whole steps cover.
INLINE Range stepped_depth(Job job, Matrix a) {
    return range((long)first_step(job) * STEP, min((long)end_step(job) * STEP, view_columns(a)));
}

#ifdef PACKED_REAL_BYTES
INLINE void mend_from_blocks(wide (*sums)[ITEM_ROWS], long row, long column, Matrix a, Matrix b, Job job,
                             Blocks first) {
    Factors factors = {first, job.rows.from, job.columns.from, (long)first_step(job) * STEP};
    mend_sums(sums, row, column, a, b, stepped_depth(job, a), factors);
}
#endif
