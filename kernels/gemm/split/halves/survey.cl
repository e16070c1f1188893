// Reads both operands once, and describes each line. A group takes LINES of them, or one of the SAMPLES.

#define SHARERS (GROUP_SIZE / LINES)
// Elements that a work-item waits for together.
#define AT_A_TIME (16 / PARTS)
#define STRAY_RATIO 4
// Covers the rounding of the survey's own sums, and of the judge's arithmetic.
#define UNDERSTATED (1 - 0x1p-10f)

#if COMPLEX
// Orders magnitudes, with NaNs above infinity.
INLINE uint rank_of(value size) { return max(as_uint(size.x), as_uint(size.y)); }
INLINE float added_parts(value v) { return v.x + v.y; }
INLINE uint bits_of(value v) { return as_uint(v.x) | as_uint(v.y); }
#else
INLINE uint rank_of(value size) { return as_uint(size); }
INLINE float added_parts(value v) { return v; }
INLINE uint bits_of(value v) { return as_uint(v); }
#endif

// The top element is kept out of the other figures, which it could swamp.
typedef struct {
    value top;
    int place;
    uint largest, bits;
    float total, roots;
} Tally;

INLINE void count(Tally *tally, value size) {
    tally->largest = max(tally->largest, rank_of(size));
    tally->bits |= bits_of(size);
    tally->total += added_parts(size);
    tally->roots += added_parts(native_sqrt(size));
}

INLINE void meet(Tally *tally, value size, int place) {
    bool is_top = rank_of(size) > rank_of(tally->top);
    count(tally, is_top ? tally->top : size);
    tally->top = is_top ? size : tally->top;
    tally->place = is_top ? place : tally->place;
}

INLINE void merge(Tally *tally, Tally other) {
    tally->largest = max(tally->largest, other.largest);
    tally->bits |= other.bits;
    tally->total += other.total;
    tally->roots += other.roots;
    meet(tally, other.top, other.place);
}

INLINE Line describe(Tally tally, int reals) {
    float top = as_float(rank_of(tally.top));
    bool is_stray = !isfinite(top) || top > STRAY_RATIO * as_float(tally.largest);
    if (!is_stray) count(&tally, tally.top);
    float largest = as_float(tally.largest);
    Line line = {.spread = INFINITY,
                 .evenness = 1,
                 .stray = is_stray ? tally.place : NO_STRAY,
                 .peak = as_uint(isfinite(top) ? top : largest) >> 23,
                 .is_barely_split = tally.bits % (1 << 11) == 0 && tally.bits % (1 << 13) != 0};
    if (!isfinite(tally.total)) {
        line.spread = 0;
    } else if (largest != 0) {
        line.spread = tally.total / largest * UNDERSTATED;
        line.evenness = tally.roots / (sqrt((float)reals) * sqrt(tally.total)) * UNDERSTATED;
        line.shift = 14 - ilogb(largest);
    }
    return line;
}

INLINE void tally_stretch(Tally *tally, global const stored *data, Matrix m, long line, int from, int to,
                          int sharer) {
    Strided stretch;
    if (!find_strides(m, range(line, line + 1), range(from, to), &stretch)) return;
    long gap = SHARERS * stretch.column_stride;
    data += stretch.start + sharer * stretch.column_stride;
    ROLLED_FOR (int first = from + sharer; first < to; first += AT_A_TIME * SHARERS) {
        value elements[AT_A_TIME];
        UNROLLED_FOR (int i = 0; i < AT_A_TIME; i++, data += gap)
            elements[i] = first + i * SHARERS < to ? *data : ZERO;
        UNROLLED_FOR (int i = 0; i < AT_A_TIME; i++) meet(tally, fabs(elements[i]), first + i * SHARERS);
    }
}

// A mirrored line turns a corner in the storage.
INLINE Tally tally_share(global const stored *data, Matrix m, long line, int sharer) {
    long depth = view_columns(m);
    int corner = (int)(has(m, MIRRORED) ? clamp(diagonal_of(m, line), -1L, depth) : depth);
    Tally tally = {ZERO};
    if (sharer == 0) meet(&tally, fabs(element(data, m, line, corner)), corner);
    ROLLED_FOR (int side = 0; side < 2; side++)
        tally_stretch(&tally, data, m, line, side ? corner + 1 : 0, side ? (int)depth : corner, sharer);
    return tally;
}

// With no `a_groups`, the lines of B are those of A too.
KERNEL survey(OPERAND_PARAMETERS, long a_groups, long groups_of_product) {
    local Tally tallies[SHARERS][LINES];
    local Leg legs[GROUP_SIZE];
    // PoCL 3.1 now and then loses the tallies if a return comes before the barrier.
    bool is_wanted = !is_called_off(workspace, plan.gate);
    uint product = GROUP / (uint)groups_of_product, own = GROUP - product * (uint)groups_of_product;
    global Findings *findings = findings_of(workspace, plan, product);
    a_data += operand_offset(plan, entries, product, 0);
    b_data += operand_offset(plan, entries, product, 1);
    long group = (long)own - SAMPLES;
    bool is_sample = group < 0, is_a = group < a_groups;
    long first_line = (is_a ? group : group - a_groups) * LINES;
    Matrix m = is_a ? a : b;
    // Neighbouring work-items read neighbouring elements.
    int abreast = has(m, MIRRORED) ? 8 : has(m, TRANSPOSED) ? 1 : LINES;
    int line = ITEM % abreast + ITEM / (SHARERS * abreast) * abreast, sharer = ITEM / abreast % SHARERS;
    if (is_wanted && is_sample) legs[ITEM] = own_leg(a_data, a, b_data, b, own);
    else if (is_wanted)
        tallies[sharer][line] = tally_share(is_a ? a_data : b_data, m, first_line + line, sharer);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!is_wanted) return;
    if (is_sample && ITEM == 0) findings->outcomes[own] = outcome_of(legs, a);
    if (is_sample || ITEM >= LINES) return;

    Tally tally = tallies[0][ITEM];
    EIGHTFOLD_FOR (int other = 1; other < SHARERS; other++) merge(&tally, tallies[other][ITEM]);
    Line found = describe(tally, (int)view_columns(a) * PARTS);
    *line_at(findings, is_a, first_line + ITEM) = found;
    if (a_groups == 0) *line_at(findings, true, first_line + ITEM) = found;
}
