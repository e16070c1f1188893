// Chooses some lanes of a `wide`, which is how a CPU takes the ragged end of a run in one step.

#if CPU_STYLE
#if DOUBLE
#define MASK_PART long
#else
#define MASK_PART int
#endif

#if WIDTH == 1
#define MASK MASK_PART
#else
#define MASK PASTE(MASK_PART, WIDTH)
#endif
typedef MASK Mask;

// The lanes from `present.x` up to `present.y`, which may lie outside the vector.
INLINE Mask lanes_within(int2 present) {
    union {
        Mask whole;
        MASK_PART part[WIDTH];
    } lane;
    UNROLLED_FOR (int p = 0; p < WIDTH; p++) lane.part[p] = p / PARTS;
    return (lane.whole >= (Mask)present.x) & (lane.whole < (Mask)present.y);
}
#endif

// OpenCL has no access that leaves the memory of some lanes untouched, but x86 does.
#define MASKED_BYTES (CPU_STYLE && !HALF ? WIDE_BYTES : 0)

#if MASKED_BYTES == 64 && defined(__AVX512DQ__) && DOUBLE
#define LOAD_MASKED(from, mask) \
    __builtin_ia32_loadupd512_mask(ADDRESS(real, from), WIDE_ZERO, __builtin_ia32_cvtq2mask512(mask))
#define STORE_MASKED(to, mask, v) \
    __builtin_ia32_storeupd512_mask(ADDRESS(real, to), v, __builtin_ia32_cvtq2mask512(mask))
#elif MASKED_BYTES == 64 && defined(__AVX512DQ__)
#define LOAD_MASKED(from, mask) \
    __builtin_ia32_loadups512_mask(ADDRESS(real, from), WIDE_ZERO, __builtin_ia32_cvtd2mask512(mask))
#define STORE_MASKED(to, mask, v) \
    __builtin_ia32_storeups512_mask(ADDRESS(real, to), v, __builtin_ia32_cvtd2mask512(mask))
#elif MASKED_BYTES == 32 && defined(__AVX__) && DOUBLE
#define LOAD_MASKED(from, mask) __builtin_ia32_maskloadpd256(ADDRESS(wide, from), mask)
#define STORE_MASKED(to, mask, v) __builtin_ia32_maskstorepd256(ADDRESS(wide, to), mask, v)
#elif MASKED_BYTES == 32 && defined(__AVX__)
#define LOAD_MASKED(from, mask) __builtin_ia32_maskloadps256(ADDRESS(wide, from), mask)
#define STORE_MASKED(to, mask, v) __builtin_ia32_maskstoreps256(ADDRESS(wide, to), mask, v)
#endif
