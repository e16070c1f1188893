// A `wide` is a vector of WIDTH reals, which hold LANES neighbouring elements.

#define LANES (WIDTH / PARTS)
#define WIDE_BYTES (WIDTH * (DOUBLE ? 8 : 4))

#if WIDTH == 1
typedef real wide;
#else
typedef PASTE(REAL, WIDTH) wide;
#endif

typedef union {
    wide whole;
    value lane[LANES];
    real part[WIDTH];
} Lanes;

#define WIDE_ZERO ((wide)((real)0))

#if WIDTH == 2
#define SWAP_PARTS(v) (v).s10
#define REPEAT(pair) (pair)
#elif WIDTH == 4
#define SWAP_PARTS(v) (v).s1032
#define REPEAT(pair) (wide)(pair, pair)
#elif WIDTH == 8
#define SWAP_PARTS(v) (v).s10325476
#define REPEAT(pair) (wide)(pair, pair, pair, pair)
#elif WIDTH == 16
#define SWAP_PARTS(v) (v).s1032547698badcfe
#define REPEAT(pair) (wide)(pair, pair, pair, pair, pair, pair, pair, pair)
#endif

#if COMPLEX
INLINE wide wide_conjugate_if(bool wanted, wide v) {
    return wanted ? v * REPEAT((value)((real)1, (real)-1)) : v;
}

INLINE wide wide_add_product(wide sum, value factor, wide v) {
    wide turned = SWAP_PARTS(v) * REPEAT((value)((real)-1, (real)1));
    return MULTIPLY_ADD(turned, (wide)factor.y, MULTIPLY_ADD(v, (wide)factor.x, sum));
}

INLINE wide wide_scaled(value factor, wide v) {
    wide straight = v * factor.x;
    return factor.y == 0 ? straight
                         : MULTIPLY_ADD(SWAP_PARTS(v), REPEAT((value)(-factor.y, factor.y)), straight);
}
#else
INLINE wide wide_conjugate_if(bool wanted, wide v) { return v; }
INLINE wide wide_add_product(wide sum, value factor, wide v) { return MULTIPLY_ADD(v, (wide)factor, sum); }
INLINE wide wide_scaled(value factor, wide v) { return v * factor; }
#endif

// A sum of products, from that with the real parts of the factors and that with their imaginary parts.
INLINE wide join_parts(wide straight, wide crossed, bool conjugated) {
#if COMPLEX
    real sign = conjugated ? -1 : 1;
    return MULTIPLY_ADD(SWAP_PARTS(crossed), REPEAT((value)(-sign, sign)), straight);
#else
    return straight;
#endif
}

INLINE value sum_of_lanes(wide v) {
    Lanes lanes = {v};
    UNROLLED_FOR (int half_way = LANES / 2; half_way > 0; half_way /= 2)
        UNROLLED_FOR (int l = 0; l < half_way; l++) lanes.lane[l] += lanes.lane[l + half_way];
    return lanes.lane[0];
}

INLINE real sum_of_parts(wide v) {
    value sum = sum_of_lanes(v);
#if COMPLEX
    return sum.x + sum.y;
#else
    return sum;
#endif
}

// Clears the imaginary part of one lane. Any other number leaves the vector as it is.
INLINE wide with_real_lane(wide v, long lane) {
    // Unsigned, because Mesa 22 gets the order of a widened int and a constant wrong.
    if (!COMPLEX || (ulong)lane >= LANES) return v;
    Lanes lanes = {v};
    RARE_FOR (int l = 0; l < LANES; l++)
        if (l == lane) lanes.lane[l] = real_part(lanes.lane[l]);
    return lanes.whole;
}

// A running sum of products, lane by lane. Complex parts are put together only at the end.
typedef struct {
    wide straight, crossed;
} Dot;

INLINE Dot no_products(void) {
    Dot dot = {WIDE_ZERO, WIDE_ZERO};
    return dot;
}

INLINE void add_products(Dot *dot, wide left, wide right) {
    dot->straight = MULTIPLY_ADD(left, right, dot->straight);
#if COMPLEX
    dot->crossed = MULTIPLY_ADD(left, SWAP_PARTS(right), dot->crossed);
#endif
}

INLINE value total(Dot dot, bool conjugate_left) {
#if COMPLEX
    value straight = sum_of_lanes(dot.straight), crossed = sum_of_lanes(dot.crossed);
    return conjugate_left ? (value)(straight.x + straight.y, crossed.x - crossed.y)
                          : (value)(straight.x - straight.y, crossed.x + crossed.y);
#else
    return sum_of_lanes(dot.straight);
#endif
}

// A strip is the run of elements that a group's rows of work-items hold at one time.
#define STRIP (GROUP_ROWS * ITEM_ROWS * LANES)
#define ITEM_ROW (ITEM % GROUP_ROWS)
#define ITEM_COLUMN (ITEM / GROUP_ROWS)
#define STRIP_PLACE(r) (((r) * GROUP_ROWS + ITEM_ROW) * LANES)
