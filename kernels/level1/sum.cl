// The sum of the magnitudes of real and imaginary parts, for reduce.cl.

#define READS_Y 0
typedef wide Running;
typedef real Partial;

INLINE Running start(void) { return WIDE_ZERO; }
INLINE void take(Running *running, wide x, wide y, long index, long length) { *running += fabs(x); }
INLINE Partial settle(Running running, bool conjugated) { return sum_of_parts(running); }
INLINE Partial merge(Partial one, Partial other) { return one + other; }
INLINE void finish(Partial all, global void *result, long offset, long length) {
    ((global real *)result)[offset] = all;
}
