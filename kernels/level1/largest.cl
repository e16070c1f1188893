// The position, from 1, of the first element of the largest magnitude, for reduce.cl. A NaN compares
// false, and so is never chosen.

#define READS_Y 0
typedef struct {
    real size;
    uint index;
} Running;
typedef Running Partial;

INLINE Running start(void) {
    Running nothing = {-1, 0};
    return nothing;
}

INLINE void take(Running *best, wide x, wide y, long index, long length) {
    Lanes sizes = {fabs(x)};
#if COMPLEX
    sizes.whole += SWAP_PARTS(sizes.whole);
#endif
#if CPU_STYLE && LANES > 1
    if (sum_of_parts(sizes.whole > best->size ? (wide)((real)1) : WIDE_ZERO) == 0) return;
#endif
    GPU_UNROLLED_FOR (int l = 0; l < LANES; l++) {
        if (sizes.part[l * PARTS] > best->size && index + l < length) {
            best->size = sizes.part[l * PARTS];
            best->index = (uint)(index + l);
        }
    }
}

INLINE Partial settle(Running best, bool conjugated) { return best; }

INLINE Partial merge(Partial one, Partial other) {
    return other.size > one.size || (other.size == one.size && other.index < one.index) ? other : one;
}

INLINE void finish(Partial best, global void *result, long offset, long length) {
    ((global uint *)result)[offset] = length == 0 ? 0 : best.index + 1;
}
