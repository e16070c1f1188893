// Describes each line of both operands. A group takes LINES of them, or one of the SAMPLES. While its lines are still in
// the cache, it also packs them as halves, which the judge is likely to admit.

#define SHARERS (GROUP_SIZE / LINES)
// The tallies of a line are merged in so many heaps first.
#define HEAPS 8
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

// Into the first of `count` that lie `gap` apart.
INLINE void merge_heap(local Tally *tallies, int gap, int count) {
    Tally tally = tallies[0];
    EIGHTFOLD_FOR (int other = 1; other < count; other++) merge(&tally, tallies[other * gap]);
    tallies[0] = tally;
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

// A work-item takes every SHARERS-th run of its line, and reads each one turn ahead.
INLINE void tally_share(Tally *tally, const Reader *reader, Matrix m, int sharer) {
    Run next;
    next.halves[0] = next.halves[1] = 0;
    ROLLED_FOR (int index = sharer - SHARERS; index < (int)reader->runs; index += SHARERS) {
        value sizes[RUN_ELEMENTS];
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) sizes[k] = fabs(next.elements[k]);
        read_ahead(&next, reader, m, index + SHARERS);
        if (index < 0) continue;
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) meet(tally, sizes[k], index * RUN_ELEMENTS + k);
    }
}

// Where a line goes as one of A or of B. There is no `panel` if it is not one of that operand's.
typedef struct {
    global uchar *panel;
    int line;
} Berth;

INLINE Berth berth_of(bool is_wanted, bool is_a, long line, uint product, Matrix m, global uchar *workspace,
                      Plan plan) {
    uint lines = is_a ? TILE_ROWS : TILE_COLUMNS, real_line = (uint)line * (is_a ? PARTS : 1);
    Berth berth = {0, real_line % lines};
    if (is_wanted)
        berth.panel = panels_of(is_a, product, m, workspace, plan) +
                      (ulong)(real_line / lines) * step_count(m) * BLOCK_BYTES(lines);
    return berth;
}

INLINE void pack_share(const Reader *reader, Matrix m, int sharer, Line found, Berth in_a, Berth in_b,
                       bool is_conjugate_in_a) {
    Run next;
    next.halves[0] = next.halves[1] = 0;
    ROLLED_FOR (int index = sharer - SHARERS; index < steps_of_halves(m) * RUNS_OF_HALVES; index += SHARERS) {
        Run run;
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++)
            run.elements[k] = conjugate_if(conjugates(reader, m, index), next.elements[k]);
        read_ahead(&next, reader, m, index + SHARERS);
        if (index < 0) continue;
        if (in_b.panel) write_halves(in_b.panel, TILE_COLUMNS, in_b.line, index, run.reals, found);
        if (!in_a.panel) continue;
        UNROLLED_FOR (int part = 0; part < PARTS; part++) {
            Run row;
            UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++)
                row.elements[k] = in_row_of_a(conjugate_if(is_conjugate_in_a, run.elements[k]), part);
            write_halves(in_a.panel, TILE_ROWS, in_a.line + part, index, row.reals, found);
        }
    }
}

// With no `a_groups`, the lines of B are those of A too. It `packs` if the workspace has room for all panels.
KERNEL survey(OPERAND_PARAMETERS, long a_groups, long groups_of_product, long packs) {
    local Tally tallies[GROUP_SIZE];
    local Line lines[LINES];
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
    int abreast = has(m, TRANSPOSED) ? 8 : LINES;
    int line = ITEM % abreast + ITEM / (SHARERS * abreast) * abreast, sharer = ITEM / abreast % SHARERS;
    Reader reader = open_reader(is_a ? a_data : b_data, m, first_line + line);
    Tally tally = {ZERO};
    if (is_wanted && is_sample) legs[ITEM] = own_leg(a_data, a, b_data, b, own);
    else if (is_wanted) tally_share(&tally, &reader, m, sharer);
    tallies[sharer * LINES + line] = tally;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_wanted && is_sample && ITEM == 0) {
        findings->outcomes[own] = outcome_of(legs, a);
        if (own == 0) findings->are_packed = packs;
    }
    bool has_lines = is_wanted && !is_sample;
    if (has_lines && ITEM < HEAPS * LINES) merge_heap(tallies + ITEM, HEAPS * LINES, SHARERS / HEAPS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_lines && ITEM < LINES) {
        merge_heap(tallies + ITEM, LINES, HEAPS);
        Line found = lines[ITEM] = describe(tallies[ITEM], (int)view_columns(a) * PARTS);
        *line_at(findings, is_a, first_line + ITEM) = found;
        if (a_groups == 0) *line_at(findings, true, first_line + ITEM) = found;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_lines || !packs) return;
    bool is_both = a_groups == 0 && first_line < plan.tiles_down * plan.tile_rows;
    pack_share(&reader, m, sharer, lines[line],
               berth_of(is_a | is_both, true, first_line + line, product, m, workspace, plan),
               berth_of(!is_a, false, first_line + line, product, m, workspace, plan),
               has(a, CONJUGATED) != has(m, CONJUGATED));
}
