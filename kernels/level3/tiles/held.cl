// Substitution in tiles, which serves both trsm and Cholesky's method on a GPU.
//
// Both find an X with A X = B in place of B, where A is a lower triangle. A group solves a tile of ROWS x COLUMNS of X.
// It goes down those columns STEP rows at a time, and keeps in registers the sums of what each step contributes to the
// tile. The last steps are the tile's own rows. They are solved SLAB at a time, and then contribute in the same way.

#define ROWS (GROUP_ROWS * ITEM_ROWS)
#define COLUMNS (GROUP_COLUMNS * ITEM_COLUMNS)
#define STEP SMALLER(SMALLER(ROWS, GROUP_SIZE), LONGEST_STEP)
#define SLAB SMALLER(STEP, LONGEST_SLAB)
// The slab of a tile that is factored.
#define CORNER SMALLER(SLAB, LONGEST_CORNER)

// The values in 16 bytes.
#define RUN (4 >> (DOUBLE + COMPLEX))
// It spreads neighbouring rows over the banks, for the reads of the tensor cores and for transposed writes.
#define PADDING (DOUBLE ? 2 * RUN : RUN)
#define A_PITCH (ROWS + PADDING)
#define X_PITCH (COLUMNS + PADDING)

// One step: some columns of A, and the same rows of X.
typedef struct {
    value a[STEP * A_PITCH] __attribute__((aligned(16)));
    value x[STEP * X_PITCH] __attribute__((aligned(16)));
    Divisor divisors[STEP];
} Held;

typedef value Sums[ITEM_ROWS][ITEM_COLUMNS];

INLINE local value *held_a(local Held *held, int row, int k) { return held->a + k * A_PITCH + row; }
INLINE local value *held_x(local Held *held, int k, int column) { return held->x + k * X_PITCH + column; }

// A run as one vector. Compilers cannot see that it is aligned, and would move its values one by one.
#if RUN == 4
typedef real4 Run;
#define FOR_RUN(statement) statement(0, .s0) statement(1, .s1) statement(2, .s2) statement(3, .s3)
#elif RUN == 2
#if COMPLEX
typedef real4 Run;
#else
typedef real2 Run;
#endif
#define FOR_RUN(statement) statement(0, .lo) statement(1, .hi)
#else
typedef value Run;
#define FOR_RUN(statement) statement(0, )
#endif
#define FROM_RUN(place, part) to[i + place] = run part;
#define INTO_RUN(place, part) run part = from[i + place];

// These two move `count` neighbours, which start at a multiple of `count`. A fixed bound gets their loops unrolled.
#define MOST_NEIGHBOURS 16

INLINE void read_held(value *to, local const value *from, int count) {
    UNROLLED_FOR (int i = 0; i < MOST_NEIGHBOURS; i++) {
        if (i < count && count < RUN) to[i] = from[i];
        if (i + RUN > count || i % RUN != 0) continue;
        Run run = *(local const Run *)(from + i);
        FOR_RUN(FROM_RUN)
    }
}

INLINE void write_held(local value *to, const value *from, int count) {
    UNROLLED_FOR (int i = 0; i < MOST_NEIGHBOURS; i++) {
        if (i < count && count < RUN) to[i] = from[i];
        if (i + RUN > count || i % RUN != 0) continue;
        Run run;
        FOR_RUN(INTO_RUN)
        *(local Run *)(to + i) = run;
    }
}
