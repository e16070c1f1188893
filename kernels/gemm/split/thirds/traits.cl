// Works out the traits of 64 lines of a block, in a group of 64 lines by four runs.
//
// The cores cut off what lies 25 bits below the largest term of an instruction. FMAs lose nothing of the terms that
// come before a large one. So a block is fragile if the largest elements of its lines tower over those before them.

// Ordinary data has its elements about two binades below the largest. Each binade beyond so many counts as evidence of
// a tower, up to the second figure, and each one short of them counts against it.
#define USUAL_DROP 4
#define LONGEST_DROP 12
// Chance gives a little, so the evidence has to exceed the first figure by one for each line that could give any, up
// to the second.
#define LEAST_EVIDENCE 2
#define MOST_WITNESSES 21

// Integers with these exponents can have a first part that is rounded up, and a sum that has to be exact.
#define LEAST_LONG_INTEGER (127 + 16)
#define MOST_LONG_INTEGER (127 + 23)

// One zero takes the mean exponent of its line below that of any float.
#define EXPONENT_OF_ZERO (-256 * DEPTH)

typedef struct {
    // For each line and run. A top is the largest exponent times DEPTH, plus the last place that has it.
    int4 tops[64], exponents[64], evidence[64], predecessors[64];
    int least, most, floor, has_fractions, all_evidence, witnesses;
} Tally;

INLINE int largest_of(int4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
INLINE int sum_of(int4 v) { return v.x + v.y + v.z + v.w; }
INLINE void put_for_run(local int4 *lines, const Piece *piece, int figure) {
    ((local int *)(lines + piece->line % 64))[piece->index] = figure;
}

// The place in this block of a triangle's diagonal. The reference BLAS starts each sum of trmm with that term, so
// nothing comes before it.
INLINE long leading_place(const Piece *piece, Matrix m) {
    bool is_triangle = !has(m, MIRRORED) && (m.above == 0 || m.below == 0);
    return is_triangle ? diagonal_of(m, line_of(piece)) - (long)piece->step * STEP : -1;
}

INLINE void tally_block(local Tally *tally, const Piece *piece, Matrix m) {
    const float *run = piece->run.reals;
    int first = piece->index * RUN, least = 255, top = 0, exponents = 0;
    bool has_fractions = false;
    UNROLLED_FOR (int k = 0; k < RUN; k++) {
        least = min(least, has_no_bits(run[k]) ? 255 : exponent_of(run[k]));
        top = max(top, exponent_of(run[k]) * DEPTH + first + k);
        exponents += has_no_bits(run[k]) ? EXPONENT_OF_ZERO : exponent_of(run[k]);
        has_fractions |= run[k] != rint(run[k]);
    }
    put_for_run(tally->tops, piece, top);
    put_for_run(tally->exponents, piece, line_of(piece) >= view_rows(m) ? 255 * RUN : exponents);
    if (ITEM == 0) {
        tally->least = tally->floor = 255;
        tally->most = tally->has_fractions = tally->all_evidence = tally->witnesses = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int evidence = 0, predecessors = 0;
    top = largest_of(tally->tops[piece->line % 64]);
    int before = top % DEPTH / PARTS == leading_place(piece, m) ? 0 : top % DEPTH;
    UNROLLED_FOR (int k = 0; k < RUN; k++) {
        bool is_predecessor = !has_no_bits(run[k]) && first + k < before;
        evidence += is_predecessor ? min(top / DEPTH - exponent_of(run[k]), LONGEST_DROP) - USUAL_DROP : 0;
        predecessors += is_predecessor;
    }
    put_for_run(tally->evidence, piece, evidence);
    put_for_run(tally->predecessors, piece, predecessors);
    atomic_min(&tally->least, least);
    atomic_max(&tally->has_fractions, has_fractions);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (ITEM < 64) {
        atomic_max(&tally->most, largest_of(tally->tops[ITEM]) / DEPTH);
        atomic_min(&tally->floor, max(sum_of(tally->exponents[ITEM]) + DEPTH / 2, 0) / DEPTH);
        atomic_add(&tally->all_evidence, max(sum_of(tally->evidence[ITEM]), 0));
        atomic_add(&tally->witnesses, sum_of(tally->predecessors[ITEM]) > 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void write_thirds(const Piece *piece, Matrix a, Matrix b, local Tally *tally) {
    write_parts(piece->block, piece->line, piece->index, piece->run.reals);
    tally_block(tally, piece, piece->is_a ? a : b);
    if (ITEM > 0) return;

    global Traits *own = (global Traits *)(piece->block + LINES_BYTES(piece->lines)) + piece->line / 64;
    bool has_long_integers =
        !tally->has_fractions && LEAST_LONG_INTEGER <= tally->most && tally->most <= MOST_LONG_INTEGER;
    own->least = tally->least;
    own->most = tally->most;
    own->is_fragile =
        has_long_integers || tally->all_evidence > LEAST_EVIDENCE + min(tally->witnesses, MOST_WITNESSES);
    if (piece->step > 0) own[-BLOCK_BYTES(piece->lines) / (int)sizeof(Traits)].next_floor = tally->floor;
    if (piece->step + 1 == step_count(a)) own->next_floor = 0;
}
