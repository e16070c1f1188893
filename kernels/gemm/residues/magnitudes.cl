// The guard's arithmetic. It is in floats, because doubles may be slow, and it uses only operations that every device
// rounds alike, so that all come to the same verdict and the same scales.

#if DOUBLE
#define MANTISSA_BITS 20
#define BIAS 1023
// A rank orders magnitudes, with NaNs above infinity. Only that of zero is zero.
INLINE int rank_of(real x) { return ((int)(as_ulong(x) >> 32) & INT_MAX) | ((uint)as_ulong(x) != 0); }
INLINE real power_of_two(int exponent) { return as_double((long)(exponent + BIAS) << 52); }
#else
#define MANTISSA_BITS 23
#define BIAS 127
INLINE int rank_of(real x) { return as_int(x) & INT_MAX; }
INLINE real power_of_two(int exponent) { return as_float((exponent + BIAS) << 23); }
#endif

// Biased, and even so that roots can follow it.
INLINE int exponent_of(int rank) { return rank >> MANTISSA_BITS & ~1; }

// The magnitude in units of a larger number's exponent. Subnormal numbers count as zero.
INLINE float magnitude_under(int exponent, int rank) {
    int bits = max(rank - (exponent - 127) * (1 << MANTISSA_BITS), 0);
    return rank >> MANTISSA_BITS ? as_float(bits << (23 - MANTISSA_BITS)) : 0;
}

// Within 4% of 1 / sqrt(x), and finite for zero.
INLINE float guess_inverse_root(float x) { return as_float(0x5f3759df - (as_int(x) >> 1)); }

// What takes a guess to twice a better one, by Newton's method. That never overshoots.
INLINE float correction(float x, float guess) { return fma(-(x * guess), guess, 3.0f); }

INLINE float inverse_root(float x) {
    float guess = guess_inverse_root(x);
    UNROLLED_FOR (int i = 0; i < 3; i++) guess *= 0.5f * correction(x, guess);
    return guess;
}

// Covers the rounding of the survey's sums, and of the judge's arithmetic.
#define MARGIN 0x1p-10f
