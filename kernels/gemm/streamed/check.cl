// How much care a step needs. docs/internals/gemm.md explains why it needs any.
//
// A size is the bits of a first part without its sign, which are a logarithm.

#define BINADE 128
#define SIZE_OF(exponent) ((127 + (exponent)) * BINADE)
// Between these no term under- or overflows.
#define LEAST_SIZE SIZE_OF(-48)
#define MOST_SIZE SIZE_OF(59)
// Integers from here on can have a first part that is rounded up.
#define LEAST_LONG_SIZE SIZE_OF(8)

// Terms that are far below the largest one are lost in a sum, rather than rounded. Each factor may fall by so much.
#define MOST_FALL (10 * BINADE)

// Ordinary data has its elements about two binades below the largest of their line. Each binade beyond so many counts
// as evidence of a tower, and each one short of them counts against it.
#define USUAL_DROP (4 * BINADE)
#define MOST_EVIDENCE (2 * BINADE)

typedef struct {
    int largest, total;
} Sizes;

INLINE Sizes sizes_of(uint4 first_parts) {
    uint4 sizes = first_parts & 0x7fff7fff;
    uint top = larger_of_pairs(larger_of_pairs(larger_of_pairs(sizes.x, sizes.y), sizes.z), sizes.w);
    return (Sizes){max(top >> 16, top & 0xffff),
                   add_both(add_both(add_both(add_both(0, sizes.x), sizes.y), sizes.z), sizes.w)};
}

// Whether a plain loop would go on rounding in this run, given the `largest` size in the one before, which it replaces.
// Zeros take the mean size too low for that.
INLINE bool goes_on(int *largest, uint4 first_parts) {
    Sizes sizes = sizes_of(first_parts);
    bool follows = (*largest < MOST_SIZE) & (sizes.total >= RUN * max(*largest - MOST_FALL, LEAST_SIZE));
    *largest = sizes.largest;
    return follows;
}

// What a closer look at a work-item's runs of one operand finds.
typedef struct {
    int evidence;
    bool is_unfit, is_long;
} Findings;

INLINE void examine(Findings *findings, uint4 first_parts) {
    uint pairs[RUN / 2] = {first_parts.x, first_parts.y, first_parts.z, first_parts.w};
    uint least = ~0u, counts = 0;
    UNROLLED_FOR (int p = 0; p < RUN / 2; p++) {
        uint pair = pairs[p] & 0x7fff7fff;
        counts += smaller_of_pairs(pair, 0x10001);
        // Zeros wrap round.
        least = smaller_of_pairs(least, sum_of_pairs(pair, ~0u));
    }
    Sizes sizes = sizes_of(first_parts);
    int top = max(sizes.largest, (int)from_lane_apart(sizes.largest, 1));
    top = max(top, (int)from_lane_apart(top, 2));
    // The top itself is no evidence against, and each of its four work-items makes up a quarter of that.
    int evidence = (int)add_both(0, counts) * (top - USUAL_DROP) - sizes.total + min(top, USUAL_DROP / 4);
    findings->evidence += max(evidence, -3 * USUAL_DROP / 4);
    findings->is_unfit |= (min(least >> 16, least & 0xffff) < LEAST_SIZE) | (top >= MOST_SIZE);
    findings->is_long |= top >= LEAST_LONG_SIZE;
}

// Whether the cores could spoil a sum that ends in this step.
INLINE bool is_fragile(Findings findings) {
    return findings.is_unfit | (sum_in_warp(findings.evidence) > MOST_EVIDENCE);
}

// Rounded-up first parts can carry a sum of integers past 2^24 that has to be exact, but by no more than this.
INLINE bool is_near_the_last_integer(float sum) { return fabs(fabs(sum) - 0x1p24f) <= 0x1p18f; }
