// Solves one diagonal block against a vector. Each of the first BLOCK work-items gives its row's right-hand side,
// and gets its row's result. Terms beyond the `band` are skipped, as a zero would not stop a NaN.

#define BLOCK GROUP_ROWS

#if HAS_PTX && BLOCK == 32
INLINE value from_lane(value own, int lane) {
    union {
        value whole;
        uint words[sizeof(value) / 4];
    } v = {own};
    UNROLLED_FOR (int w = 0; w < sizeof(value) / 4; w++)
        __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(v.words[w]) : "r"(lane));
    return v.whole;
}

INLINE bool in_all_lanes(bool holds) {
    uint all;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p; }"
        : "=r"(all) : "r"((uint)holds));
    return all;
}

// `candidate` is the result of row `j` in that row's lane.
INLINE void eliminate(local value *own_row, int j, int band, value candidate, value *rest, value *solved) {
    value reduced = add_product(*rest, -own_row[j], from_lane(candidate, j));
    *rest = ITEM - j <= band ? reduced : *rest;
    *solved = ITEM == j ? candidate : *solved;
}

// One warp passes the results round with no barrier.
INLINE value substitute(local value (*triangle)[BLOCK + 1], local Divisor *divisors, local value *rests,
                        int band, value given) {
    if (ITEM >= BLOCK) return given;
    Divisor own = divisors[ITEM];
    value rest = given, solved = ZERO;
    UNROLLED_FOR (int j = 0; j < BLOCK; j++)
        eliminate(triangle[ITEM], j, band, quick_quotient(rest, own), &rest, &solved);
    if (in_all_lanes(is_trusted(solved))) return solved;
    rest = given;
    ROLLED_FOR (int j = 0; j < BLOCK; j++)
        eliminate(triangle[ITEM], j, band, quotient(rest, own), &rest, &solved);
    return solved;
}
#else
// Every work-item solves these DEPTH rows for itself, which is quicker than passing them round, and
// takes them out of its own row.
INLINE value eliminate(local value (*triangle)[BLOCK + 1], local Divisor *divisors, local value *rests,
                       int first, int band, value rest) {
    value solved[DEPTH];
    UNROLLED_FOR (int i = 0; i < DEPTH; i++) solved[i] = rests[first + i];
    UNROLLED_FOR (int j = 0; j < DEPTH; j++) {
        value quick = quick_quotient(solved[j], divisors[first + j]);
        solved[j] = is_trusted(quick) ? quick : quotient(solved[j], divisors[first + j]);
        UNROLLED_FOR (int i = 0; i < DEPTH; i++)
            if (i > j && i - j <= band)
                solved[i] = add_product(solved[i], -triangle[first + i][first + j], solved[j]);
        value reduced = add_product(rest, -triangle[ITEM][first + j], solved[j]);
        int below = ITEM - (first + j);
        rest = 0 < below && below <= band ? reduced : below == 0 ? solved[j] : rest;
    }
    return rest;
}

INLINE value substitute(local value (*triangle)[BLOCK + 1], local Divisor *divisors, local value *rests,
                        int band, value rest) {
    ROLLED_FOR (int first = 0; first < BLOCK; first += DEPTH) {
        if (first <= ITEM && ITEM < first + DEPTH) rests[ITEM] = rest;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first <= ITEM && ITEM < BLOCK) rest = eliminate(triangle, divisors, rests, first, band, rest);
    }
    return rest;
}
#endif
