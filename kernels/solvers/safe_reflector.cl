// A reflector from a plain sum of squares, for a matrix that has been scaled to a norm of 1 or more.

// In a smaller sum, squares that have underflowed might count. Its root is negligible beside the norm.
#if DOUBLE
#define LEAST_SAFE_SQUARE 0x1p-900
#else
#define LEAST_SAFE_SQUARE 0x1p-80f
#endif

// Its `factor` needs no exponent, and is zero for a tail that is negligible.
INLINE Reflector safe_reflector(value head, real tail_squares) {
    bool counts = tail_squares >= LEAST_SAFE_SQUARE;
    Reflector h = reflector(head, counts ? length_from(tail_squares, 0) : NO_LENGTH);
    h.factor = counts ? reflector_element(h, ONE) : ZERO;
    return h;
}
