// Moves a `wide` to and from C. A product of halves that is built with FLOAT_OUTPUT has floats there, and so cannot
// use the operands' functions. C's columns have no stride.

#ifdef FLOAT_OUTPUT
INLINE bool suits_wide_output(global const float *address) {
    return CPU_STYLE || (size_t)address % WIDE_BYTES == 0;
}

INLINE wide load_wide_output(global const float *from) { return ((global const WideInMemory *)from)->whole; }
INLINE void store_wide_output(global float *to, wide v) { ((global WideInMemory *)to)->whole = v; }

INLINE wide gather_output(global const float *start, int first, int2 present) {
    Lanes lanes = {WIDE_ZERO};
    RARE_FOR (int l = 0; l < LANES; l++)
        if (present.x <= first + l && first + l < present.y) lanes.lane[l] = start[first + l];
    return lanes.whole;
}

INLINE void scatter_output(global float *start, int first, int2 present, wide v) {
    Lanes lanes = {v};
    RARE_FOR (int l = 0; l < LANES; l++)
        if (present.x <= first + l && first + l < present.y) start[first + l] = lanes.lane[l];
}

INLINE bool is_whole_output(global const float *start, int first, int2 present) {
    return present.x <= first && first + LANES <= present.y && suits_wide_output(start + first);
}

INLINE wide read_wide_output(global const float *start, int first, int2 present) {
    return is_whole_output(start, first, present) ? load_wide_output(start + first)
                                                  : gather_output(start, first, present);
}

INLINE void write_wide_output(global float *start, int first, int2 present, wide v) {
    if (is_whole_output(start, first, present)) store_wide_output(start + first, v);
    else scatter_output(start, first, present, v);
}
#else
#define suits_wide_output suits_wide
#define load_wide_output load_wide
#define store_wide_output store_wide
#define gather_output(start, first, present) gather(start, 1, first, present)
#define scatter_output(start, first, present, v) scatter(start, 1, first, present, v)
#define read_wide_output(start, first, present) read_wide(start, 1, first, present)
#define write_wide_output(start, first, present, v) write_wide(start, 1, first, present, v)
#endif
