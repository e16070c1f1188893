// One Householder reflector in LAPACK's form, H = I - tau v v^H with v = (1, rest).
//
// H^H takes (alpha, x) to (beta, 0), where beta is real. All is computed on numbers that a power of two has brought
// near 1, so nothing overflows unless beta does, and H is unitary even if x is subnormal.

#define MOST_EXPONENT (DOUBLE ? 1022 : 126)

// Zero below the normal range, which the exponent must not exceed.
INLINE real two_to_the(int exponent) {
#if DOUBLE
    return as_double((long)max(exponent + 1023, 0) << 52);
#else
    return as_float(max(exponent + 127, 0) << 23);
#endif
}

INLINE real larger_part(value v) {
#if COMPLEX
    return fmax(fabs(v.x), fabs(v.y));
#else
    return fabs(v);
#endif
}

INLINE real squared(value v) {
#if COMPLEX
    return MULTIPLY_ADD(v.x, v.x, v.y * v.y);
#else
    return v * v;
#endif
}

// The length of a vector x, as the sum of the squares of x / 2^exponent. It takes no more room than two reals.
typedef struct {
    real squares;
    int exponent;
} Length;

// The exponent for a vector whose largest part is this.
INLINE int exponent_for(real largest) {
#if DOUBLE
    int own = (int)(as_long(largest) >> 52 & 0x7ff) - 1023;
#else
    int own = (as_int(largest) >> 23 & 0xff) - 127;
#endif
    return clamp(own, -MOST_EXPONENT, MOST_EXPONENT);
}

INLINE Length length_from(real squares, int exponent) {
    Length made = {squares, exponent};
    return made;
}

INLINE Length length_of_one(value v) {
    int exponent = exponent_for(larger_part(v));
    return length_from(squared(v * two_to_the(-exponent)), exponent);
}

#define NO_LENGTH length_from(0, exponent_for(0))

// The sum of squares for an exponent that is at least its own.
INLINE real squares_at(Length x, int exponent) { return x.squares * two_to_the(2 * (x.exponent - exponent)); }

// Of two vectors, one after the other.
INLINE Length joined(Length one, Length other) {
    int exponent = max(one.exponent, other.exponent);
    return length_from(squares_at(one, exponent) + squares_at(other, exponent), exponent);
}

// The rest of v is factor * (x / 2^exponent).
typedef struct {
    value tau, factor;
    real beta;
    int exponent;
} Reflector;

// If x is zero and alpha is real, tau is zero.
INLINE Reflector reflector(value alpha, Length x) {
    Length whole = joined(length_of_one(alpha), x);
    value head = alpha * two_to_the(-whole.exponent);
#if COMPLEX
    bool is_needed = x.squares != 0 || alpha.y != 0;
    real kept = alpha.x, beta = -copysign(sqrt(whole.squares), kept);
    value gap = (value)(head.x - beta, head.y), factor = conjugate(gap) / squared(gap);
#else
    bool is_needed = x.squares != 0;
    real kept = alpha, beta = -copysign(sqrt(whole.squares), kept);
    value gap = head - beta, factor = 1 / gap;
#endif
    Reflector made = {is_needed ? -gap / beta : ZERO, is_needed ? factor : ZERO,
                      is_needed ? beta * two_to_the(whole.exponent) : kept, whole.exponent};
    return made;
}

// The element of v that an element of x becomes.
INLINE value reflector_element(Reflector h, value x) { return times(h.factor, x * two_to_the(-h.exponent)); }
