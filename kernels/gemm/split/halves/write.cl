// Scales a run, and writes its two halves into their block.

#define RUNS_OF_HALVES (HALVES_DEPTH / RUN)

// `panel` has blocks of so many `lines` of reals, and `index` counts runs from the start of the line.
INLINE void write_halves(global uchar *panel, int lines, int line, uint index, const float *run, Line found) {
    float scaled[RUN];
    int stray = found.stray - (int)index * RUN_ELEMENTS;
    UNROLLED_FOR (int k = 0; k < RUN; k++)
        scaled[k] = k / PARTS == stray ? 0 : times_two_to(run[k], found.shift);
    uint4 high, low;
    vstore_half8_rte(vload8(0, scaled), 0, (half *)&high);
    vstore_half8_rte(vload8(0, scaled) - vload_half8(0, (half *)&high), 0, (half *)&low);
    global uint4 *place = (global uint4 *)(panel + index / RUNS_OF_HALVES * BLOCK_BYTES(lines) +
                                           run_offset(line, index % RUNS_OF_HALVES));
    place[0] = high;
    place[HALVES_PART_BYTES / 16] = low;
}
