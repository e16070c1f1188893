// One group decides from the survey how many moduli the whole product takes, if any number will do.

// A basis loses up to its `grain` of a line's norm from each element, in roundings. Times the product of two lines'
// norms, that may be at most so many times the sum of their terms' magnitudes.
#define MOST_GRAIN 1.5f
// The fewest terms that two lines must be sure to have in common.
#define LEAST_TERMS 4.0f
// With running totals of this size, in squared grains, FMAs typically err two thirds as much as residues at their worst.
#define LEAST_GROWTH 1.7f
// Those that a work-item waits for together.
#define SHEETS_AT_A_TIME 16

// The worst of an operand's lines. Floats that are not negative order as their bits do.
typedef struct {
    int size, peak, evenness;
} Worst;

INLINE float sine_of(float cosine) {
    float square = fma(-cosine, cosine, 1.0f);
    return square * inverse_root(square);
}

// No sum's magnitudes add up to less than this share of what two lines of even magnitudes, with the same totals, give.
INLINE float least_overlap(Worst a, Worst b) {
    float x = as_float(a.evenness), y = as_float(b.evenness);
    float cosine = max(fma(-sine_of(x), sine_of(y), fma(x, y, -MARGIN)), 0.0f);
    return cosine * cosine;
}

// Sums that overflow on the way have to do so as FMAs would.
INLINE bool may_overflow(Worst a, Worst b) {
    return (a.size >> SIZE_BITS) + (b.size >> SIZE_BITS) + 2 > 2 * BIAS;
}

// A quarter of those that are not of a line of zeros have to.
INLINE bool samples_grow(global const Findings *findings, float grain) {
    int votes = 0;
    UNROLLED_FOR (int i = 0; i < SAMPLES; i++) {
        float2 sample = findings->samples[i];
        if (sample.y > 0) votes += sample.x >= LEAST_GROWTH * grain * grain * sample.y ? 3 : -1;
    }
    return votes >= 0;
}

INLINE int moduli_for(Worst a, Worst b, global const Findings *findings, float reals) {
    float overlap = least_overlap(a, b), peaks = as_float(a.peak) * as_float(b.peak);
    int fewest = 0;
    ROLLED_FOR (int moduli = MOST_MODULI; moduli >= FEWEST_MODULI; moduli--) {
        float grain = basis_of(moduli)->grain;
        if (grain * peaks <= MOST_GRAIN * overlap && samples_grow(findings, grain)) fewest = moduli;
    }
    return reals * overlap < LEAST_TERMS || may_overflow(a, b) ? 0 : fewest;
}

// The verdict also goes to the stand-in's `gate`.
STAGE_KERNEL judge(long depth, global uchar *workspace, long gate, Plan plan) {
    START_RESIDUES_KERNEL;
    local Worst worst[2];
    Worst own = {INT_MIN, 0, as_int(1.0f)};
    if (ITEM < 2) worst[ITEM] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    bool is_a = ITEM < ITEMS / 2;
    int sheets =
        (is_a ? plan.tiles_down * plan.tile_rows : plan.tiles_across * plan.tile_columns) / SURVEYED_LINES;
    int line = ITEM % SURVEYED_LINES, abreast = ITEMS / 2 / SURVEYED_LINES;
    ROLLED_FOR (int first = ITEM / SURVEYED_LINES % abreast; first < sheets;
                first += SHEETS_AT_A_TIME * abreast) {
        UNROLLED_FOR (int i = 0; i < SHEETS_AT_A_TIME; i++) {
            global const Sheet *sheet = sheet_at(workspace, is_a, min(first + i * abreast, sheets - 1));
            own.size = max(own.size, sheet->sizes[line]);
            own.peak = max(own.peak, as_int(sheet->peaks[line]));
            own.evenness = min(own.evenness, as_int(sheet->evennesses[line]));
        }
    }
    atomic_max(&worst[!is_a].size, own.size);
    atomic_max(&worst[!is_a].peak, own.peak);
    atomic_min(&worst[!is_a].evenness, own.evenness);
    barrier(CLK_LOCAL_MEM_FENCE);

    global Findings *findings = (global Findings *)workspace;
    if (ITEM == 0)
        findings->moduli = *(global int *)(workspace + gate) =
            moduli_for(worst[0], worst[1], findings, (int)depth * PARTS);
}
