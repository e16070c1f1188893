// Moves a `wide` to and from the caller's buffers.

// A CPU moves a vector at any address. A GPU's wide access must be aligned to its size.
INLINE bool suits_wide(global const stored *address) {
    if (CPU_STYLE) return true;
    return LANES == 1 || (size_t)address % (LANES * (HALF ? 2 : sizeof(value))) == 0;
}

#if CPU_STYLE
#define ANY_ADDRESS __attribute__((packed))
#else
#define ANY_ADDRESS
#endif

typedef struct ANY_ADDRESS {
    wide whole;
} WideInMemory;

#if LANES == 1
INLINE wide load_wide(global const stored *from) { return load(from); }
INLINE void store_wide(global stored *to, wide v) { store(to, v); }
#elif HALF
// Converted in private memory. PoCL 7.1 with AVX2 takes the address of a vector of halves to be aligned, and
// NVIDIA moves even an aligned one a half at a time.
typedef PASTE(ushort, WIDTH) Halves;
typedef struct ANY_ADDRESS {
    Halves whole;
} HalvesInMemory;

INLINE wide load_wide(global const stored *from) {
    Halves halves = ((global const HalvesInMemory *)from)->whole;
    return PASTE(vload_half, WIDTH)(0, (const half *)&halves);
}

INLINE void store_wide(global stored *to, wide v) {
    Halves halves;
    PASTE(vstore_half, WIDTH)(v, 0, (half *)&halves);
    ((global HalvesInMemory *)to)->whole = halves;
}
#else
INLINE wide load_wide(global const stored *from) { return ((global const WideInMemory *)from)->whole; }
INLINE void store_wide(global stored *to, wide v) { ((global WideInMemory *)to)->whole = v; }
#endif

// Elements `first` and onwards, one at a time. Those outside `present` are zero, and not touched.
INLINE wide gather(global const stored *start, long stride, int first, int2 present) {
    Lanes lanes = {WIDE_ZERO};
    RARE_FOR (int l = 0; l < LANES; l++)
        if (present.x <= first + l && first + l < present.y)
            lanes.lane[l] = load(start + (first + l) * stride);
    return lanes.whole;
}

INLINE void scatter(global stored *start, long stride, int first, int2 present, wide v) {
    Lanes lanes = {v};
    RARE_FOR (int l = 0; l < LANES; l++)
        if (present.x <= first + l && first + l < present.y)
            store(start + (first + l) * stride, lanes.lane[l]);
}

INLINE bool is_whole(global const stored *start, long stride, int first, int2 present) {
    return LANES > 1 && stride == 1 && present.x <= first && first + LANES <= present.y &&
           suits_wide(start + first);
}

// The same, in one access where that can be done.
INLINE wide read_wide(global const stored *start, long stride, int first, int2 present) {
#ifdef LOAD_MASKED
    if (stride == 1) return LOAD_MASKED(start + first, lanes_within(present - first));
#endif
    return is_whole(start, stride, first, present) ? load_wide(start + first)
                                                   : gather(start, stride, first, present);
}

INLINE void write_wide(global stored *start, long stride, int first, int2 present, wide v) {
    if (is_whole(start, stride, first, present)) store_wide(start + first, v);
#ifdef STORE_MASKED
    else if (stride == 1) STORE_MASKED(start + first, lanes_within(present - first), v);
#endif
    else scatter(start, stride, first, present, v);
}
