// The steps of a group that works on a strip of a panel's rows, with one row in each work-item.
// Loops over a row's columns stay rolled, because these kernels are short, and wait for each instruction that is new.

// The most columns of a panel, and the rows of a strip.
#define SIDE DEPTH
#define STRIP GROUP_SIZE
#define FOR_SIDE(k) UNROLLED_FOR (int k = 0; k < SIDE; k++)

typedef struct __attribute__((aligned(16))) {
    value at[SIDE];
} Row;

INLINE Dense beyond(Dense m, int rows, int columns) {
    m.start = place_of(m, rows, columns);
    m.rows -= rows, m.columns -= columns;
    return m;
}

// What lies outside the matrix counts as zero.
INLINE void read_row(Row *own, Dense m, int row) {
    int columns = (uint)row < m.rows ? m.columns : 0;
    global const stored *place = place_of(m, row, 0);
    FOR_SIDE (k) own->at[k] = k < columns ? *place : ZERO, place += m.across;
}

// Takes v times the weights from a row of which so many elements still count, and drops the first.
INLINE void subtract_and_shift(Row *own, value v, local const Row *weights, int length) {
    FOR_SIDE (k)
        if (k > 0 && k < SIDE / 2) own->at[k - 1] = add_product(own->at[k], -v, weights->at[k]);
    if (length <= SIDE / 2) return;
    FOR_SIDE (k)
        if (k >= SIDE / 2) own->at[k - 1] = add_product(own->at[k], -v, weights->at[k]);
}

// Rows that are read together.
#define RUN (16 / (int)sizeof(value))
typedef struct __attribute__((aligned(16))) {
    value rows[RUN];
} Run;

// The odd run spreads a row over the banks.
typedef struct {
    Run columns[SIDE][STRIP / RUN + 1];
} Strip;

#define IN_STRIP(strip, k) (strip)->columns[k][(uint)item / RUN].rows[(uint)item % RUN]

// Of a square of SIDE, a work-item holds ITEM_ROWS x ITEM_COLUMNS elements.
typedef value Held[ITEM_ROWS][ITEM_COLUMNS];
#define HELD_ROW(r) (int)((uint)item / GROUP_COLUMNS + (r) * GROUP_ROWS)
#define HELD_COLUMN(c) (int)((uint)item % GROUP_COLUMNS + (c) * GROUP_COLUMNS)
#define FOR_HELD(r, c)                           \
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) \
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)

// Adds L^H R, where L is the strip's first so many rows, and R is as many from `right` on.
// Reflectors are only as unitary as these sums are exact, so no running sum has many terms.
PHASE void add_products(int item, Held sums, local const Strip *strip, int rows, int right) {
    enum { STRETCH = SMALLER(16, 8 * RUN) };
    Held of_strip, of_stretch;
    FOR_HELD (r, c) of_strip[r][c] = ZERO;
    ROLLED_FOR (uint top = 0; top * RUN < rows; top += STRETCH / RUN) {
        FOR_HELD (r, c) of_stretch[r][c] = ZERO;
        UNROLLED_FOR (int run = 0; run < STRETCH / RUN; run++)
            FOR_HELD (r, c) {
                local const Run *one = strip->columns[HELD_ROW(r)] + top + run;
                local const Run *other = strip->columns[HELD_COLUMN(c)] + top + run + right / RUN;
                UNROLLED_FOR (int i = 0; i < RUN; i++)
                    of_stretch[r][c] = add_product(of_stretch[r][c], conjugate(one->rows[i]), other->rows[i]);
            }
        FOR_HELD (r, c) of_strip[r][c] += of_stretch[r][c];
    }
    FOR_HELD (r, c) sums[r][c] += of_strip[r][c];
}

// A group leaves its sums in a column of `partials`.
#define PARTIAL(r, c) (HELD_ROW(r) * SIDE + HELD_COLUMN(c))

PHASE void post_partial(int item, global value *partial, Held sums) {
    FOR_HELD (r, c) partial[PARTIAL(r, c)] = sums[r][c];
}

// One compute unit's share of the cache sets the pace, so a triangle is worth its test.
INLINE void add_partials(int item, Held sums, Dense partials, bool is_upper) {
    enum { AT_ONCE = 8 };
    FOR_HELD (r, c) sums[r][c] = ZERO;
    global const value *partial = partials.start;
    ROLLED_FOR (int left = partials.columns; left > 0; left -= AT_ONCE) {
        Held some;
        FOR_HELD (r, c) some[r][c] = ZERO;
        UNROLLED_FOR (int i = 0; i < AT_ONCE; i++, partial += partials.across)
            FOR_HELD (r, c) {
                if (is_upper && r * GROUP_ROWS >= (c + 1) * GROUP_COLUMNS) continue;
                bool is_wanted = i < left && (!is_upper || HELD_ROW(r) <= HELD_COLUMN(c));
                some[r][c] += is_wanted ? partial[PARTIAL(r, c)] : ZERO;
            }
        FOR_HELD (r, c) sums[r][c] += some[r][c];
    }
}

// The columns of a matrix's board.
enum { COUNTERS, ORDERS, FIRST_PARTIAL };
