// The guard: for each product, one group decides from the survey whether all of it may be formed from scaled halves.

#define LEAST_OVERLAP 2.0f
#define REALS_PER_OVERLAP 4096.0f
// Lines that a work-item waits for together.
#define LINES_AT_A_TIME 8

// The worst of an operand's lines. Floats that are not negative order as their bits do.
typedef struct {
    uint spread, evenness, peak, is_barely_split;
} Worst;

// No sum's magnitudes add up to less than this many times the product of its two lines' largest elements.
INLINE float least_overlap(Worst a, Worst b, float reals) {
    float2 cosines = as_float2((uint2)(a.evenness, b.evenness)), sines = sqrt(1 - cosines * cosines);
    float cosine = max(cosines.x * cosines.y - sines.x * sines.y, 0.0f);
    return as_float(a.spread) * as_float(b.spread) * cosine * cosine / reals;
}

// Sums that overflow on the way have to do so as FMAs would.
INLINE bool may_overflow(Worst a, Worst b, uint reals) {
    return (int)(a.peak + b.peak) - 2 * 126 + (32 - (int)clz(reals)) > 127;
}

// The product of two low halves is left out, which shows where FMAs have no error at all.
INLINE bool may_be_exact(Worst a, Worst b) { return a.is_barely_split && b.is_barely_split; }

INLINE bool sums_grow(global const Findings *findings) {
    int votes = 0;
    UNROLLED_FOR (int i = 0; i < SAMPLES; i++) votes += findings->outcomes[i];
    return votes >= 0;
}

KERNEL judge(long depth, global uchar *workspace, Plan plan) {
    local Worst worst[2];
    if (is_called_off(workspace, plan.gate)) return;
    global Findings *findings = findings_of(workspace, plan, GROUP);
    Worst best = {as_uint(INFINITY), as_uint(1.0f), 0, false};
    if (ITEM == 0) worst[0] = worst[1] = best;
    barrier(CLK_LOCAL_MEM_FENCE);

    bool is_a = ITEM % 2 == 0;
    int lines = (int)(is_a ? plan.tiles_down * plan.tile_rows : plan.tiles_across * plan.tile_columns);
    Worst own = best;
    ROLLED_FOR (int first = ITEM / 2; first < lines; first += LINES_AT_A_TIME * GROUP_SIZE / 2) {
        UNROLLED_FOR (int i = 0; i < LINES_AT_A_TIME; i++) {
            Line line = *line_at(findings, is_a, min(first + i * GROUP_SIZE / 2, lines - 1));
            own.spread = min(own.spread, as_uint(line.spread));
            own.evenness = min(own.evenness, as_uint(line.evenness));
            own.peak = max(own.peak, (uint)line.peak);
            own.is_barely_split |= line.is_barely_split;
        }
    }
    atomic_min(&worst[!is_a].spread, own.spread);
    atomic_min(&worst[!is_a].evenness, own.evenness);
    atomic_max(&worst[!is_a].peak, own.peak);
    atomic_or(&worst[!is_a].is_barely_split, own.is_barely_split);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint reals = (uint)depth * PARTS;
    if (ITEM == 0)
        findings->are_scaled =
            least_overlap(worst[0], worst[1], reals) >= max(LEAST_OVERLAP, reals / REALS_PER_OVERLAP) &&
            !may_overflow(worst[0], worst[1], reals) && !may_be_exact(worst[0], worst[1]) &&
            sums_grow(findings);
}
