// What the guard finds, at the start of the workspace. docs/internals/gemm.md has the reasoning.

// All kernels but the one that multiplies have groups of this size, which fixes the order of the guard's sums.
#define ITEMS 256
#define STAGE_KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void

// A line's size is the square of its Euclidean norm, rounded up: the exponent, and then so many bits of mantissa.
// Sizes order as the norms do, and scaling by a power of two adds to them.
#define SIZE_BITS 16

// What one group of the survey says of its lines.
typedef struct {
    int sizes[SURVEYED_LINES];
    // The root of the mean square over the mean magnitude.
    float peaks[SURVEYED_LINES];
    // The cosine of the angle between the roots of the magnitudes and a line of ones. It is zero for a line that
    // cannot be scaled.
    float evennesses[SURVEYED_LINES];
} Sheet;

typedef struct {
    // How many the product takes, or zero if it is turned away.
    int moduli;
    // For groups that take one job after another.
    uint jobs_taken;
    // Of each sampled sum: the squares of its running total, and the product of its two lines' squared norms.
    float2 samples[SAMPLES];
} Findings;

// Those of A and of B take turns.
INLINE global Sheet *sheet_at(global uchar *workspace, bool is_a, long index) {
    return (global Sheet *)(workspace + sizeof(Findings)) + 2 * index + !is_a;
}

INLINE int moduli_in(global const uchar *workspace) { return ((global const Findings *)workspace)->moduli; }
INLINE constant Basis *basis_of(int moduli) { return BASES + (moduli - FEWEST_MODULI); }

// The highest power of two that leaves a line of this part no larger than the basis allows.
INLINE int shift_of(global uchar *workspace, Plan plan, constant Basis *basis, bool is_a, uint line) {
    ulong own = line + (is_a ? plan.first_row : plan.first_column);
    return (basis->size - sheet_at(workspace, is_a, own / SURVEYED_LINES)->sizes[own % SURVEYED_LINES]) >>
           (SIZE_BITS + 1);
}
