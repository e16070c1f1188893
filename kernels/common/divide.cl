// Division by a diagonal element, prepared before the dividend is known.
//
// x / d = turn * x / size, where `turn` brings d onto the real axis without squaring its parts
// (Smith's method), so nothing overflows before the result does.

typedef struct {
    value turn;
    real size, inverse;
} Divisor;

INLINE Divisor divisor(value d) {
    Divisor made;
#if COMPLEX
    bool mostly_real = fabs(d.x) >= fabs(d.y);
    real larger = mostly_real ? d.x : d.y, smaller = mostly_real ? d.y : d.x;
    real ratio = smaller == 0 ? 0 : smaller / larger;
    made.turn = mostly_real ? (value)((real)1, -ratio) : (value)(ratio, (real)-1);
    made.size = MULTIPLY_ADD(smaller, ratio, larger);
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
INLINE real real_quotient(real x, Divisor d) {
#if ON_GPU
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
