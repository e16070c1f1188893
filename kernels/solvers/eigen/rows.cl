// The second stage of a reduction's step finds two columns: one of the matrix, and the matrix times a vector. Both lack
// the terms that wait in the panel. ABREAST work-items take neighbouring vectors of them, whose sums the others share.

#define HELD (CPU_STYLE ? 2 : 1)
#define ABREAST SMALLER(GROUP_SIZE, GRAIN / LANES)
#define SHARERS (GROUP_SIZE / ABREAST)
#define ROWS_AT_ONCE (ABREAST * HELD * LANES)

typedef struct {
    wide column[HELD], product[HELD];
} Rows;

// The product is the sum of so many `parts`. Each of the panel's `terms` is a column, with a factor for both results.
typedef struct {
    SPARE_FIELD;
    global const value *column, *parts, *terms;
    SHARED const value *in_column, *in_product;
    long step;
    int part_count, term_count;
} Summands;

PHASE void sum_rows(int item, const Summands *s, int top, SHARED Rows *shares) {
    int row = top + item % ABREAST * LANES, sharer = item / ABREAST;
    Rows own;
    UNROLLED_FOR (int r = 0; r < HELD; r++) {
        own.column[r] = wide_if(sharer == 0, s->column, row + r * LANES);
        own.product[r] = WIDE_ZERO;
    }
    FOR_BATCHES(first, sharer, max(s->part_count, s->term_count), SHARERS) {
        wide parts[AT_ONCE][HELD], terms[AT_ONCE][HELD];
        UNROLLED_FOR (int b = 0, j = first; b < AT_ONCE; b++, j += SHARERS) {
            UNROLLED_FOR (int r = 0; r < HELD; r++) {
                parts[b][r] = wide_if(j < s->part_count, s->parts, j * s->step + row + r * LANES);
                terms[b][r] = wide_if(j < s->term_count, s->terms, j * s->step + row + r * LANES);
            }
        }
        UNROLLED_FOR (int b = 0, j = first; b < AT_ONCE; b++, j += SHARERS) {
            UNROLLED_FOR (int r = 0; r < HELD; r++) {
                own.product[r] += parts[b][r];
                if (j >= s->term_count) continue;
                own.column[r] = wide_add_product(own.column[r], -s->in_column[j], terms[b][r]);
                own.product[r] = wide_add_product(own.product[r], -s->in_product[j], terms[b][r]);
            }
        }
    }
    shares[item] = own;
}

// For one of the first ABREAST work-items, after a barrier.
INLINE void pool_rows(int item, SHARED const Rows *shares, int r, wide *column, wide *product) {
    *column = *product = WIDE_ZERO;
    EIGHTFOLD_FOR (int other = 0; other < GROUP_SIZE; other += ABREAST) {
        *column += shares[item + other].column[r];
        *product += shares[item + other].product[r];
    }
}
