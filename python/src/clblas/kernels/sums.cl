// Adds up one block of a vector of `length` terms, `step` apart. The mark is the index of the block's first.
// With `across`, it does so for eight vectors that lie side by side, and stores their sums that far apart.
kernel void sums(WALK, long length, long step, int block, long across) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    const int terms = min((long)block, length - at.mark);
    EIGHT_OF(TARGET) lanes = 0;
    if (across) {
        for (int i = 0; i < terms; i++) lanes += LOAD_EIGHT(at.from + i * step);
        TARGET totals[8];
        vstore8(lanes, 0, totals);
        for (int i = 0; i < 8; i++) STORE(at.to + i * across, totals[i]);
        return;
    }
    int i = 0;
    if (step == PARTS)
        for (; i + 8 / PARTS <= terms; i += 8 / PARTS) lanes += LOAD_EIGHT(at.from + i * PARTS);
    TARGET even = lanes.s0 + lanes.s2 + (lanes.s4 + lanes.s6),
           odd = lanes.s1 + lanes.s3 + (lanes.s5 + lanes.s7);
    for (; i < terms; i++) {
        even += LOAD(at.from + i * step);
        if (SOURCE_IS_COMPLEX) odd += LOAD(at.from + i * step + 1);
    }
    STORE(at.to, SOURCE_IS_COMPLEX ? even : even + odd);
    if (SOURCE_IS_COMPLEX) STORE(at.to + 1, odd);
}
