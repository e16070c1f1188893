// The guard's tests, which decide whether all of a product may be formed from scaled halves.

#define LEAST_OVERLAP 2.0f
#define REALS_PER_OVERLAP 4096.0f

#define FLAWLESS ((Worst){as_uint(INFINITY), as_uint(1.0f), 0, false})

INLINE Worst worse_of(Worst one, Worst other) {
    return (Worst){min(one.spread, other.spread), min(one.evenness, other.evenness),
                   max(one.peak, other.peak), one.is_barely_split | other.is_barely_split};
}

// No sum's magnitudes add up to less than this many times the product of its two lines' largest elements.
INLINE float least_overlap(Worst a, Worst b, float reals) {
    float2 cosines = as_float2((uint2)(a.evenness, b.evenness)), sines = sqrt(1 - cosines * cosines);
    float cosine = max(cosines.x * cosines.y - sines.x * sines.y, 0.0f);
    return as_float(a.spread) * as_float(b.spread) * cosine * cosine / reals;
}

INLINE bool overlap_enough(Worst a, Worst b, uint reals) {
    return least_overlap(a, b, reals) >= max(LEAST_OVERLAP, reals / REALS_PER_OVERLAP);
}

// Sums that overflow on the way have to do so as FMAs would.
INLINE bool may_overflow(Worst a, Worst b, uint reals) {
    return (int)(a.peak + b.peak) - 2 * 126 + (32 - (int)clz(reals)) > 127;
}

// The product of two low halves is left out, which shows where FMAs have no error at all.
INLINE bool may_be_exact(Worst a, Worst b) { return a.is_barely_split && b.is_barely_split; }

// Whether the scouts' lines pass. If not, there is no survey, and so no votes.
INLINE bool is_promising(global const Findings *findings, Matrix m) {
    Worst a = FLAWLESS, b = FLAWLESS;
    UNROLLED_FOR (int i = 0; i < SCOUTS; i++)
        a = worse_of(a, findings->scouted[0][i]), b = worse_of(b, findings->scouted[1][i]);
    return overlap_enough(a, b, (uint)view_columns(m) * PARTS);
}

// After the survey.
INLINE bool admits(global const Findings *findings, Matrix m) {
    Worst a = findings->worst[0], b = findings->worst[1];
    uint reals = (uint)view_columns(m) * PARTS;
    return (findings->votes >= SAMPLES) & overlap_enough(a, b, reals) & !may_overflow(a, b, reals) &
           !may_be_exact(a, b);
}
