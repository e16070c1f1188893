// What the guard finds, at the start of the workspace. docs/internals/gemm.md has the reasoning.
//
// A line may have one stray: an element that is not finite, or that towers over the others. It is multiplied
// with FMAs, and all else here is about the line without it.

#define NO_STRAY (-1)

typedef struct __attribute__((aligned(16))) {
    // The sum of the magnitudes over the largest. It is infinite for a line of zeros, and zero for a line that
    // cannot be scaled.
    float spread;
    // The cosine of the angle between the roots of the magnitudes and a line of ones.
    float evenness;
    int stray;
    // The power of two that brings the largest magnitude just under 2^15.
    short shift;
    // The biased exponent of the largest finite element, be it the stray.
    uchar peak;
    // Whether its longest elements have 12 or 13 significant bits: too many for one half, and yet so few that FMAs may
    // multiply two such lines exactly.
    uchar is_barely_split;
} Line;

// How a sampled sum fared. These are its votes, of which a product needs one for each sample. So a quarter of them have to grow.
enum { STAYED_SMALL = 0, SAYS_NOTHING = 1, GREW = 4 };

// The worst of some lines. Floats that are not negative order as their bits do.
typedef struct __attribute__((aligned(16))) {
    uint spread, evenness, peak, is_barely_split;
} Worst;

typedef struct {
    int are_scaled;
    int votes;
    // Of A and of B: all lines, and each scout's guess at that.
    Worst worst[2], scouted[2][SCOUTS];
} __attribute__((aligned(16))) Findings;

// Each product of a batch has its own.
INLINE global Findings *findings_of(global uchar *workspace, Plan plan, uint product) {
    return (global Findings *)(workspace + product * plan.findings_stride);
}

// The lines of A and of B take turns after these, each padded to whole tiles.
INLINE global Line *line_at(global Findings *findings, bool is_a, long line) {
    return (global Line *)(findings + 1) + 2 * line + !is_a;
}

INLINE Line line_in_part(global Findings *findings, Plan plan, bool is_a, long line) {
    return *line_at(findings, is_a, line + (is_a ? plan.first_row : plan.first_column));
}

// With one rounding at most, for what the engine scales: the first factor loses bits only if the second leaves none.
INLINE float times_two_to(float x, int exponent) {
    exponent = max(exponent, -252);
    int first = exponent >> 1;
    return x * as_float((127 + first) << 23) * as_float((127 + exponent - first) << 23);
}
