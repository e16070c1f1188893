// Factors or expands a tile in a group's registers. A work-item holds DEPTH elements of one column, GROUP_ROWS apart.

#define ITEM_ROW (ITEM % GROUP_ROWS)
#define COLUMN (ITEM / GROUP_ROWS)
#define ROW(s) ((s) * GROUP_ROWS + ITEM_ROW)

// Skips, a few at a time, the registers that lie beyond a short tile.
#define RUN SMALLER(DEPTH, 8)
#define FOR_HELD(s, height)                             \
    UNROLLED_FOR (int run = 0; run < DEPTH; run += RUN) \
        if (run * GROUP_ROWS < (height))                \
            UNROLLED_FOR (int s = run; s < run + RUN; s++)

// Only the first few registers can meet the diagonal, which the compiler sees from s.
#define IS_BELOW(s, j) ((s) * GROUP_ROWS >= SIDE || ROW(s) > (j))
#define IS_AT(s, j) ((s) * GROUP_ROWS < SIDE && ROW(s) == (j))

// A work-item reads its elements of v 16 bytes at a time, from banks of its own.
typedef struct __attribute__((aligned(16))) {
    value elements[DEPTH + 16 / sizeof(value)];
} Share;

// Reflectors take turns in `v`, so that one can be written while the last is read.
typedef struct {
    Share v[2][GROUP_ROWS];
    value sums[SIDE][GROUP_ROWS + 1], alpha, tau;
    Length lengths[GROUP_ROWS];
} Exchange;

INLINE void move_tile(value *held, Tile tile, bool writing) {
    int height = height_of(tile);
    FOR_HELD (s, height) {
        int block = ROW(s) / SIDE, i = ROW(s) % SIDE;
        if (ROW(s) >= height || COLUMN >= tile.panel.columns || (is_triangle(tile, block) && i > COLUMN))
            continue;
        global stored *place = place_of(tile.panel, top_of(tile, block) + i, COLUMN);
        if (writing) *place = held[s];
        else held[s] = *place;
    }
}

INLINE void share_product(local Exchange *shared, const value *held, int height, int j) {
    local const value *v = shared->v[j % 2][ITEM_ROW].elements;
    value sums[2] = {ZERO, ZERO};
    FOR_HELD (s, height) sums[s % 2] = add_product(sums[s % 2], conjugate(v[s]), held[s]);
    shared->sums[COLUMN][ITEM_ROW] = sums[0] + sums[1];
}

// v^H times this work-item's column.
INLINE value product(local const Exchange *shared) {
    value sum = ZERO;
    UNROLLED_FOR (int r = 0; r < GROUP_ROWS; r++) sum += shared->sums[COLUMN][r];
    return sum;
}

INLINE void subtract(value *held, local const Exchange *shared, int height, int j, value weight) {
    local const value *v = shared->v[j % 2][ITEM_ROW].elements;
    FOR_HELD (s, height) held[s] = add_product(held[s], -weight, v[s]);
}

// Only the exponent of the largest matters, and a GPU compares words much sooner than doubles.
#if DOUBLE
INLINE int leading_word(real x) { return (int)(as_long(x) >> 32) & INT_MAX; }
INLINE real with_leading_word(int word) { return as_double((long)word << 32); }
#else
INLINE int leading_word(real x) { return as_int(x) & INT_MAX; }
INLINE real with_leading_word(int word) { return as_float(word); }
#endif

INLINE void share_length(local Exchange *shared, const value *held, int height, int j) {
    int largest = 0;
    real squares[2] = {0, 0};
    FOR_HELD (s, height) {
        real2 parts = (real2)(held[s]);
        if (IS_BELOW(s, j)) largest = max(largest, max(leading_word(parts.x), leading_word(parts.y)));
        if (IS_AT(s, j)) shared->alpha = held[s];
    }
    int exponent = exponent_for(with_leading_word(largest));
    FOR_HELD (s, height)
        if (IS_BELOW(s, j)) squares[s % 2] += squared(held[s] * two_to_the(-exponent));
    shared->lengths[ITEM_ROW] = length_from(squares[0] + squares[1], exponent);
}

INLINE void share_reflector(local Exchange *shared, value *held, int height, int j) {
    int exponent = exponent_for(0);
    real squares = 0;
    UNROLLED_FOR (int r = 0; r < GROUP_ROWS; r++) exponent = max(exponent, shared->lengths[r].exponent);
    UNROLLED_FOR (int r = 0; r < GROUP_ROWS; r++) squares += squares_at(shared->lengths[r], exponent);
    Reflector h = reflector(shared->alpha, length_from(squares, exponent));
    FOR_HELD (s, height) {
        held[s] = IS_BELOW(s, j) ? reflector_element(h, held[s]) : IS_AT(s, j) ? h.beta * ONE : held[s];
        shared->v[j % 2][ITEM_ROW].elements[s] = IS_BELOW(s, j) ? held[s] : IS_AT(s, j) ? ONE : ZERO;
    }
    if (ITEM_ROW == 0) shared->tau = h.tau;
}

// Also writes the strict lower triangle of `gram`, if that has any rows.
KERNEL factor(STACK(stored, a), STACK(stored, tau), STACK(stored, gram), Level level) {
    local Exchange shared;
    Tile tile = OWN_TILE;
    int height = height_of(tile);
    value held[DEPTH];
    UNROLLED_FOR (int s = 0; s < DEPTH; s++) held[s] = ZERO;
    move_tile(held, tile, false);

    // A short leaf has fewer rows than reflectors.
    height = max(height, tile.taus.rows);
    ROLLED_FOR (int j = 0; j < tile.taus.rows; j++) {
        if (COLUMN == j) share_length(&shared, held, height, j);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The same work-items. PoCL 3.1 gives all one answer if the same test stands on both sides of a barrier.
        if ((uint)(ITEM - j * GROUP_ROWS) < GROUP_ROWS) share_reflector(&shared, held, height, j);
        barrier(CLK_LOCAL_MEM_FENCE);
        value tau = shared.tau;
        share_product(&shared, held, height, j);
        barrier(CLK_LOCAL_MEM_FENCE);
        value sum = product(&shared);
        if (COLUMN > j && !is_zero(tau)) subtract(held, &shared, height, j, scaled(conjugate(tau), sum));
        if (ITEM_ROW == 0 && COLUMN == j) put(tile.taus, j, 0, tau);
        if (ITEM_ROW == 0 && COLUMN < j && j < gram_view.rows) put(DENSE(gram, tile.matrix), j, COLUMN, sum);
    }
    move_tile(held, tile, true);
}

// Replaces the reflectors with Q X. X is the upper triangle that lies above them, or else the identity.
KERNEL expand(STACK(stored, a), STACK(stored, tau), Level level, long from_identity) {
    local Exchange shared;
    Tile tile = OWN_TILE;
    int height = height_of(tile);
    value held[DEPTH], own_tau = COLUMN < tile.taus.rows ? get(tile.taus, COLUMN, 0) : ZERO;
    UNROLLED_FOR (int s = 0; s < DEPTH; s++) held[s] = ZERO;
    move_tile(held, tile, false);
    FOR_HELD (s, height) {
        if (!IS_BELOW(s, COLUMN) && from_identity) held[s] = IS_AT(s, COLUMN) ? ONE : ZERO;
        if (IS_BELOW(s, COLUMN) && COLUMN >= tile.taus.rows) held[s] = ZERO;
    }

    // The later reflectors leave a column of X alone, so its room can hold v until that is used.
    height = max(height, tile.taus.rows);
    ROLLED_FOR (int j = tile.taus.rows - 1; j >= 0; j--) {
        if (COLUMN == j) {
            FOR_HELD (s, height) {
                shared.v[j % 2][ITEM_ROW].elements[s] = IS_BELOW(s, j) ? held[s] : IS_AT(s, j) ? ONE : ZERO;
                if (IS_BELOW(s, j)) held[s] = ZERO;
            }
            if (ITEM_ROW == 0) shared.tau = own_tau;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        value tau = shared.tau;
        share_product(&shared, held, height, j);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (COLUMN >= j && !is_zero(tau)) subtract(held, &shared, height, j, scaled(tau, product(&shared)));
    }
    move_tile(held, tile, true);
}
