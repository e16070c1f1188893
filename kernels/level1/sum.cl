// The sum of the magnitudes of real and imaginary parts, or of the elements as they are, for reduce.cl.

// The variant, as in `ops::reduce`.
enum { SIGNED = 1 };

#define READS_Y 0
typedef wide Running;
typedef value Partial;

INLINE Running start(void) { return WIDE_ZERO; }
INLINE void take(Running *running, wide x, wide y, long index, long length, int variant) {
    *running += variant == SIGNED ? x : fabs(x);
}

// A sum of magnitudes is in every part of its Partial.
INLINE Partial settle(Running running, int variant) {
    return variant == SIGNED ? sum_of_lanes(running) : (value)sum_of_parts(running);
}
INLINE Partial merge(Partial one, Partial other) { return one + other; }
INLINE void finish(Partial all, global void *result, long offset, long length, int variant) {
    if (variant == SIGNED) store((global stored *)result + offset, all);
    else store_real_part(result, offset, all);
}
