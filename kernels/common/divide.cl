// Division by a diagonal element, prepared before the dividend is known.
//
// x / d = turn * x / size, where `turn` brings d onto the real axis without squaring its parts
// (Smith's method). Both carry a power of two, so nothing overflows or underflows before the result does.

typedef struct {
    value turn;
    real size;
    // In two words: rounded, and what that left out.
    real inverse, remainder;
} Divisor;

// The power of two that brings a small number to between 1/4 and 1/2, and halves any other.
INLINE real moderator_of(real x) {
#if DOUBLE
    return as_double(max(2044 - (as_long(x) >> 52 & 0x7ff), 1022L) << 52);
#else
    return as_float(max(252 - (as_int(x) >> 23 & 0xff), 126) << 23);
#endif
}

INLINE Divisor divisor(value d) {
    Divisor made;
#if COMPLEX
    bool mostly_real = fabs(d.x) >= fabs(d.y);
    real larger = mostly_real ? d.x : d.y, smaller = mostly_real ? d.y : d.x;
    real ratio = smaller == 0 ? 0 : smaller / larger;
    real scale = smaller == 0 ? 1 : moderator_of(larger);
    made.turn = scale * (mostly_real ? (value)((real)1, -ratio) : (value)(ratio, (real)-1));
    made.size = MULTIPLY_ADD(scale * smaller, ratio, scale * larger);
#else
    made.turn = ONE;
    made.size = d;
#endif
    made.inverse = 1 / made.size;
    if (!isnormal(made.inverse)) made.inverse = NAN;
    made.remainder = MULTIPLY_ADD(-made.size, made.inverse, (real)1) * made.inverse;
    return made;
}

// A substitution waits on each quotient in turn, and a GPU divides slowly. A product with both words of the
// inverse is as good as a division. That needs a multiply-add that rounds once, which only the host knows of.
#define HAS_QUICK_QUOTIENT (ON_GPU && FUSED)

INLINE value turned(value x, Divisor d) { return COMPLEX ? scaled(d.turn, x) : x; }
INLINE value quotient(value x, Divisor d) { return turned(x, d) / d.size; }

// Not finite if the inverse or the result is out of range. Callers then take `quotient`, and do best to look only
// after many rows: a branch in each would keep them from overlapping.
INLINE value quick_quotient(value x, Divisor d) {
#if HAS_QUICK_QUOTIENT
    return fma(turned(x, d), d.inverse, turned(x, d) * d.remainder);
#else
    return quotient(x, d);
#endif
}

INLINE bool is_trusted(value quick) { return !HAS_QUICK_QUOTIENT || is_finite(quick); }

// The row that a substitution reaches at `turn`: from the top of a lower triangle, or the bottom of
// an upper one. Later turns fall outside the matrix.
INLINE long row_at(Matrix a, long turn) {
    return (a.above == 0) != has(a, TRANSPOSED) ? turn : a.rows - 1 - turn;
}
