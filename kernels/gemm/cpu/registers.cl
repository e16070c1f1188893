// Multiplies one register tile: ITEM_ROWS vectors of A's lines by ITEM_COLUMNS reals of B's.
//
// The two parts of a complex B count as columns of their own, whose sums are joined at the end.

#define TILE_HEIGHT (ITEM_ROWS * LANES)
#define TILE_WIDTH (ITEM_COLUMNS / PARTS)

// The memory that a tile's operands are in.
#if PACKED
#define PANEL_SPACE global
#else
#define PANEL_SPACE private
#endif

// Reals in one depth of a panel.
#define A_STEP (TILE_HEIGHT * PARTS)
#define B_STEP (TILE_WIDTH * PARTS)

typedef wide Sums[TILE_WIDTH][ITEM_ROWS];

#define FOR_EVERY_SUM(c, r)                       \
    UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++) \
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)

// A tile's columns of B, in a panel or in the caller's buffer. Distances are in reals.
typedef struct {
    PANEL_SPACE const real *start;
    long step, columns[TILE_WIDTH], to_next_strip;
    // From one depth of A's panel to the next.
    long a_step;
    bool conjugated;
} Factors;

// Real `c` of the depth that starts at `b`, in every lane.
INLINE wide factor_at(PANEL_SPACE const real *b, const Factors *factors, int c) {
    return (wide)b[PACKED || c < PARTS ? c : factors->columns[c / PARTS] + c % PARTS];
}

// The bits of a magnitude, which are in its order.
INLINE Mask magnitude(wide v) { return PASTE(as_, MASK)(v) & ~PASTE(as_, MASK)(-WIDE_ZERO); }

// What a step's sum is after its first term. That is usually the term alone, because a short sum rounds least. But a
// term that is nearly as large as the `earlier` sum may cancel it, and would then spoil the whole step. So it takes
// that sum over, as a plain loop does.
INLINE wide open_sum(wide *earlier, wide a, wide factor) {
    wide alone = MULTIPLY_ADD(a, factor, WIDE_ZERO), running = MULTIPLY_ADD(a, factor, *earlier);
    Mask takes_over = magnitude(running) < magnitude(4 * alone);
    *earlier = takes_over ? WIDE_ZERO : *earlier;
    return takes_over ? running : alone;
}

// Where a tile has got to in its operands.
typedef struct {
    PANEL_SPACE const wide *a;
    PANEL_SPACE const real *b;
    long a_step, b_step;
} Cursor;

// Adds the terms before `end` to the vectors from `first` up to `last`, which are constants.
INLINE void add_terms(wide sums[B_STEP][ITEM_ROWS], int first, int last, Cursor *at,
                      PANEL_SPACE const wide *end, const Factors *factors) {
    ROLLED_FOR (; at->a < end; at->a += at->a_step, at->b += at->b_step) {
        if (PACKED) PREFETCH(at->b + factors->to_next_strip);
        UNROLLED_FOR (int c = 0; c < B_STEP; c++) {
            wide factor = factor_at(at->b, factors, c);
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                if (first <= r && r < last) sums[c][r] = MULTIPLY_ADD(at->a[r], factor, sums[c][r]);
        }
    }
}

// Forms the first `vectors` of each column, a constant. It may change the `earlier` sums that it will be added to, if
// it is given any. Real ones may be taken over. Complex ones get what joining the parts loses, so that a large last
// term is not rounded twice as often as in a plain loop.
//
// A whole tile may have `stairs` at the diagonal of a triangle. If that is 1, its vectors join in one after another at
// the start, LANES depths apart. If it is -1, they drop out so at the end.
INLINE void multiply_vectors(Sums result, int vectors, PANEL_SPACE const real *a_panel,
                             const Factors *factors, long depth, Sums earlier, int stairs) {
    long a_step = PACKED || vectors == ITEM_ROWS ? ITEM_ROWS : factors->a_step / WIDTH;
    Cursor at = {(PANEL_SPACE const wide *)a_panel, factors->start, a_step, PACKED ? B_STEP : factors->step};
    PANEL_SPACE const wide *end = at.a + depth * a_step;
    wide sums[B_STEP][ITEM_ROWS];
    UNROLLED_FOR (int c = 0; c < B_STEP; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) sums[c][r] = WIDE_ZERO;
    if (!COMPLEX && earlier) {
        FOR_EVERY_SUM (c, r)
            if (r < vectors) sums[c][r] = open_sum(&earlier[c][r], at.a[r], factor_at(at.b, factors, c));
        at.a += a_step, at.b += at.b_step;
    } else if (stairs > 0) {
        UNROLLED_FOR (int r = 1; r < ITEM_ROWS; r++)
            add_terms(sums, 0, r, &at, at.a + LANES * a_step, factors);
    }
    add_terms(sums, 0, vectors, &at, end - (stairs < 0 ? (ITEM_ROWS - 1) * LANES * a_step : 0), factors);
    if (stairs < 0)
        UNROLLED_FOR (int r = 1; r < ITEM_ROWS; r++)
            add_terms(sums, r, ITEM_ROWS, &at, at.a + LANES * a_step, factors);
    FOR_EVERY_SUM (c, r)
        result[c][r] = join_parts(sums[c * PARTS][r], sums[c * PARTS + COMPLEX][r], factors->conjugated);
    if (COMPLEX && earlier)
        FOR_EVERY_SUM (c, r) {
            wide second = join_parts(WIDE_ZERO, sums[c * PARTS + COMPLEX][r], factors->conjugated);
            wide lost = LOST_IN_ADDING(sums[c * PARTS][r], second);
            earlier[c][r] += isfinite(lost) ? lost : WIDE_ZERO;
        }
}

// A tile at the foot of C, or at its diagonal, pays only for the `vectors` that it has.
OUT_OF_LINE void multiply_registers(Sums sums, int vectors, PANEL_SPACE const real *a_panel,
                                    const Factors *factors, long depth, Sums earlier) {
    if (ITEM_ROWS > 1 && vectors == 1) multiply_vectors(sums, 1, a_panel, factors, depth, earlier, 0);
    else if (ITEM_ROWS > 2 && vectors == 2) multiply_vectors(sums, 2, a_panel, factors, depth, earlier, 0);
    else if (ITEM_ROWS > 3 && vectors == 3) multiply_vectors(sums, 3, a_panel, factors, depth, earlier, 0);
    else if (ITEM_ROWS > 4 && vectors == 4) multiply_vectors(sums, 4, a_panel, factors, depth, earlier, 0);
    else if (ITEM_ROWS > 5 && vectors == 5) multiply_vectors(sums, 5, a_panel, factors, depth, earlier, 0);
    else multiply_vectors(sums, ITEM_ROWS, a_panel, factors, depth, earlier, 0);
}
