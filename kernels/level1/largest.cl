// The position of the first element of the largest size, for reduce.cl. A NaN is chosen only if there is
// nothing else.

// The bits of the variant, as in `ops::reduce`. A size is |re| + |im|, unless they say otherwise.
enum { SIGNED = 1, NEGATED = 2, COUNTS_FROM_ONE = 4 };

#define READS_Y 0
// The size is NaN until an element is found.
typedef struct {
    real size;
    uint index;
} Running;
typedef Running Partial;

INLINE Running start(void) {
    Running nothing = {NAN, 0};
    return nothing;
}

INLINE void take(Running *best, wide x, wide y, long index, long length, int variant) {
    Lanes sizes = {!COMPLEX && (variant & SIGNED) ? x : fabs(x)};
#if COMPLEX
    sizes.whole += SWAP_PARTS(sizes.whole);
#endif
    sizes.whole *= variant & NEGATED ? (real)-1 : (real)1;
#if CPU_STYLE && LANES > 1
    if (sum_of_parts(sizes.whole <= best->size ? WIDE_ZERO : (wide)((real)1)) == 0) return;
#endif
    GPU_UNROLLED_FOR (int l = 0; l < LANES; l++) {
        real size = sizes.part[l * PARTS];
        if (!(size <= best->size) && !isnan(size) && index + l < length) {
            best->size = size;
            best->index = (uint)(index + l);
        }
    }
}

INLINE Partial settle(Running best, int variant) { return best; }

INLINE Partial merge(Partial one, Partial other) {
    bool is_better = other.size > one.size || (other.size == one.size && other.index < one.index);
    return is_better || isnan(one.size) ? other : one;
}

INLINE void finish(Partial best, global void *result, long offset, long length, int variant) {
    ((global uint *)result)[offset] = length == 0 ? 0 : best.index + (variant & COUNTS_FROM_ONE ? 1 : 0);
}
