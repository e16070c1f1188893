// Follows one sum of the product from end to end. The error of FMAs goes with the sum on its way, and that of halves
// with its terms: where the sum stays as small as those, FMAs are the better.

// Doubles hold the squares of any floats.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Of the squares on the way over those of the terms. Terms of random signs reach about half of the depth.
#define LEAST_GROWTH 32

// A work-item's run of terms.
typedef struct {
    double squares;
    value sum;
} Leg;

// A stretch is so many legs. One work-item would take too long to go through all.
#define STRETCH 32
#define STRETCHES (GROUP_SIZE / STRETCH)

typedef struct {
    Leg legs[GROUP_SIZE], stretches[STRETCHES];
    // For each stretch, the squares of the sum at the start of its legs.
    double on_the_way[STRETCHES];
} Walk;

#if COMPLEX
INLINE double square_of(value v) { return (double)v.x * v.x + (double)v.y * v.y; }
#else
INLINE double square_of(value v) { return (double)v * v; }
#endif

INLINE int leg_length(Matrix lines) { return (int)(view_columns(lines) + GROUP_SIZE - 1) / GROUP_SIZE; }

INLINE uint scattered_below(uint seed, long limit) {
    seed *= 0x9e3779b1;
    seed = (seed ^ seed >> 15) * 0x85ebca6b;
    return mul_hi((seed ^ seed >> 13) * 0xc2b2ae35, (uint)limit);
}

INLINE Leg own_leg(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b,
                   uint sample) {
    long row = scattered_below(2 * sample + 1, view_rows(a)),
         column = scattered_below(2 * sample + 2, view_rows(b));
    Leg leg = {0, ZERO};
    ROLLED_FOR (int k = ITEM * leg_length(a); k < (ITEM + 1) * leg_length(a); k++) {
        value term = add_product(ZERO, element(a_data, a, row, k), element(b_data, b, column, k));
        leg.sum += term, leg.squares += square_of(term);
    }
    return leg;
}

// A barrier stands before each of these three.
INLINE void add_up_stretches(local Walk *walk) {
    if (ITEM >= STRETCHES) return;
    Leg whole = {0, ZERO};
    EIGHTFOLD_FOR (int i = ITEM * STRETCH; i < (ITEM + 1) * STRETCH; i++)
        whole.sum += walk->legs[i].sum, whole.squares += walk->legs[i].squares;
    walk->stretches[ITEM] = whole;
}

INLINE void follow_stretches(local Walk *walk, Matrix lines) {
    if (ITEM >= STRETCHES) return;
    value sum = ZERO;
    ROLLED_FOR (int i = 0; i < ITEM; i++) sum += walk->stretches[i].sum;
    double on_the_way = 0;
    EIGHTFOLD_FOR (int i = ITEM * STRETCH; i < (ITEM + 1) * STRETCH; i++) {
        if (i * leg_length(lines) < view_columns(lines)) on_the_way += square_of(sum);
        sum += walk->legs[i].sum;
    }
    walk->on_the_way[ITEM] = on_the_way;
}

INLINE int outcome_of(local const Walk *walk, Matrix lines) {
    double on_the_way = 0, of_terms = 0;
    EIGHTFOLD_FOR (int i = 0; i < STRETCHES; i++)
        on_the_way += walk->on_the_way[i], of_terms += walk->stretches[i].squares;
    if (of_terms == 0 || !isfinite(of_terms)) return SAYS_NOTHING;
    return leg_length(lines) * on_the_way < LEAST_GROWTH * of_terms ? STAYED_SMALL : GREW;
}
