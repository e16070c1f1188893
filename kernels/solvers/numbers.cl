// The arithmetic that several solvers share.

// The relative error of one rounding, and the distance from 1 to the next number.
#if DOUBLE
#define ROUNDOFF 0x1p-53
#else
#define ROUNDOFF 0x1p-24f
#endif
#define EPSILON (2 * ROUNDOFF)

// The vectors that hold so many elements.
#define WIDES_IN(elements) (((elements) + LANES - 1) / LANES)

#if COMPLEX
INLINE real real_of(value v) { return v.x; }
#else
INLINE real real_of(value v) { return v; }
#endif

INLINE value times(value a, value b) { return add_product(ZERO, a, b); }
INLINE value conjugate(value v) { return conjugate_if(true, v); }
