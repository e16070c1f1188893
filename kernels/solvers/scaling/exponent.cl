// Scaling by powers of two, which rounds nothing within the normal range.
//
// A matrix's exponent is that of its largest real or imaginary part. Over 2^exponent, that part is from 1 up to 2.

// The bits of magnitudes have the order of the numbers, with NaN last, and no device flushes them.
#if DOUBLE
typedef ulong Magnitude;
#define MAGNITUDE_OF(x) (as_ulong(x) << 1 >> 1)
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };
#else
typedef uint Magnitude;
#define MAGNITUDE_OF(x) (as_uint(x) << 1 >> 1)
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };
#endif

// The least and the greatest exponent: those of a matrix of zeros, and of one with an infinity or a NaN.
enum { ALL_ZERO = -EXPONENT_BIAS - FRACTION_BITS, NOT_FINITE = EXPONENT_BIAS + 1 };

INLINE Magnitude magnitude_of(value v) {
#if COMPLEX
    return max(MAGNITUDE_OF(v.x), MAGNITUDE_OF(v.y));
#else
    return MAGNITUDE_OF(v);
#endif
}

INLINE int exponent_of(Magnitude magnitude) {
    int field = (int)(magnitude >> FRACTION_BITS);
    return field > 0 ? field - EXPONENT_BIAS : ALL_ZERO + 8 * (int)sizeof(Magnitude) - (int)clz(magnitude);
}

// A power of two as x * x * y, so that its exponent may be the difference of any two.
INLINE real2 power_of_two(int exponent) {
    int third = exponent / 3;
    return (real2)(ldexp((real)1, third), ldexp((real)1, exponent - 2 * third));
}

INLINE value times_power(value v, real2 power) { return v * power.x * power.x * power.y; }
