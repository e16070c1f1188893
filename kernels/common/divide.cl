// Division by a diagonal element, prepared before the dividend is known.
//
// x / d = turn * x / size, where `turn` brings d onto the real axis without squaring its parts
// (Smith's method). Both carry a power of two, so nothing overflows or underflows before the result does.

typedef struct {
    value turn;
    real size, inverse;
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
    return made;
}

// A substitution waits on each quotient in turn, and a GPU divides slowly. One correction makes the
// product with the inverse as good as a division, except where the inverse or the result is out of range.
// The correction needs a multiply-add that rounds once, and only the host knows whether it does.
INLINE real real_quotient(real x, Divisor d) {
#if ON_GPU && FUSED
    real estimate = x * d.inverse;
    real corrected = MULTIPLY_ADD(MULTIPLY_ADD(-estimate, d.size, x), d.inverse, estimate);
    if (isfinite(corrected)) return corrected;
#endif
    return x / d.size;
}

INLINE value quotient(value x, Divisor d) {
#if COMPLEX
    value turned = scaled(d.turn, x);
    return (value)(real_quotient(turned.x, d), real_quotient(turned.y, d));
#else
    return real_quotient(x, d);
#endif
}

// The row that a substitution reaches at `turn`: from the top of a lower triangle, or the bottom of
// an upper one. Later turns fall outside the matrix.
INLINE long row_at(Matrix a, long turn) {
    return (a.above == 0) != has(a, TRANSPOSED) ? turn : a.rows - 1 - turn;
}
