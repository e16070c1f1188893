// The Euclidean norm in one pass, for reduce.cl. Small, middling and big numbers are squared into
// three sums (Blue's method), each scaled so that 2^39 squares neither overflow nor underflow.

#if DOUBLE
#define SMALL 0x1p-480
#define BIG 0x1p480
#define SMALL_SCALE 0x1p600
#define BIG_SCALE 0x1p-544
#else
#define SMALL 0x1p-50f
#define BIG 0x1p44f
#define SMALL_SCALE 0x1p94f
#define BIG_SCALE 0x1p-84f
#endif

#define READS_Y 0
typedef struct {
    wide small, middling, big;
} Running;
typedef struct {
    real small, middling, big;
} Partial;

INLINE Running start(void) {
    Running nothing = {WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
    return nothing;
}

// A NaN counts as middling.
INLINE void take(Running *running, wide x, wide y, long index, long length, int variant) {
    wide size = fabs(x);
    wide small = (size < SMALL ? size : WIDE_ZERO) * SMALL_SCALE,
         big = (size > BIG ? size : WIDE_ZERO) * BIG_SCALE;
    wide middling = (size < SMALL || size > BIG) ? WIDE_ZERO : size;
    running->small = MULTIPLY_ADD(small, small, running->small);
    running->middling = MULTIPLY_ADD(middling, middling, running->middling);
    running->big = MULTIPLY_ADD(big, big, running->big);
}

INLINE Partial settle(Running running, int variant) {
    Partial sums = {sum_of_parts(running.small), sum_of_parts(running.middling), sum_of_parts(running.big)};
    return sums;
}

INLINE Partial merge(Partial one, Partial other) {
    Partial sums = {one.small + other.small, one.middling + other.middling, one.big + other.big};
    return sums;
}

// The lesser sum is brought to the scale of the greater in two steps, as the whole factor would underflow.
INLINE void finish(Partial all, global void *result, long offset, long length, int variant) {
    real norm = all.big > 0         ? sqrt(all.big + all.middling * BIG_SCALE * BIG_SCALE) / BIG_SCALE
                : all.middling == 0 ? sqrt(all.small) / SMALL_SCALE
                                    : sqrt(all.middling + all.small / SMALL_SCALE / SMALL_SCALE);
    store_real_part(result, offset, (value)norm);
}
