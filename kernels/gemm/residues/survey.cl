// Reads both operands once, and describes each line. A group fills one sheet, or takes one of the samples.

#define SHARERS (ITEMS / SURVEYED_LINES)
// Elements that a work-item waits for together.
#define AT_A_TIME (8 / PARTS)
// A line whose largest element is below this biased exponent might need a scale that is not finite.
#define LEAST_EXPONENT (DOUBLE ? 80 : 40)

// The sums of the magnitudes, of their squares and of twice their roots, in units of the largest one's exponent.
typedef struct {
    int largest;
    float total, squares, roots;
} Tally;

// Powers of two change no rounding, so it makes no difference when this happens.
INLINE void raise_to(Tally *tally, int largest) {
    int halvings = (exponent_of(largest) - exponent_of(tally->largest)) >> 1;
    float root = halvings > 30 ? 0 : as_float((127 - halvings) << 23), factor = root * root;
    tally->largest = largest;
    tally->roots *= root, tally->total *= factor, tally->squares *= factor * factor;
}

INLINE Tally tally_share(global const stored *data, Matrix m, long index, int sharer) {
    Line line = line_of(m, index);
    Tally tally = {0, 0, 0, 0};
    ROLLED_FOR (int first = sharer; first < line.length; first += AT_A_TIME * SHARERS) {
        value elements[AT_A_TIME];
        read_spaced(elements, AT_A_TIME, data, &line, first, SHARERS);
        int ranks[AT_A_TIME * PARTS], largest = tally.largest;
        UNROLLED_FOR (int i = 0; i < AT_A_TIME * PARTS; i++) {
            ranks[i] = rank_of(part_of(elements[i / PARTS], i % PARTS));
            largest = max(largest, ranks[i]);
        }
        raise_to(&tally, largest);
        UNROLLED_FOR (int i = 0; i < AT_A_TIME * PARTS; i++) {
            float x = magnitude_under(exponent_of(largest), ranks[i]), guess = guess_inverse_root(x);
            tally.total += x;
            tally.squares = fma(x, x, tally.squares);
            tally.roots = fma(x * guess, correction(x, guess), tally.roots);
        }
    }
    return tally;
}

INLINE void merge(Tally *tally, Tally other) {
    int largest = max(tally->largest, other.largest);
    raise_to(tally, largest), raise_to(&other, largest);
    tally->total += other.total, tally->squares += other.squares, tally->roots += other.roots;
}

INLINE void describe(global Sheet *sheet, int line, Tally tally, float reals) {
    int exponent = tally.largest >> MANTISSA_BITS, size = 0;
    float peak = 1, evenness = tally.largest == 0;
    if (LEAST_EXPONENT <= exponent && exponent <= 2 * BIAS) {
        float squares = tally.squares * (1 + MARGIN), over_total = inverse_root(tally.total);
        size = (as_int(squares) >> (23 - SIZE_BITS)) + 1 +
               (2 * (exponent_of(tally.largest) - BIAS) - 127) * (1 << SIZE_BITS);
        peak = reals * squares * inverse_root(reals * squares) * over_total * over_total * (1 + MARGIN);
        evenness = 0.5f * tally.roots * inverse_root(reals) * over_total * (1 - MARGIN);
    }
    sheet->sizes[line] = size, sheet->peaks[line] = peak, sheet->evennesses[line] = evenness;
}

// With no `a_sheets`, the lines of B are those of A too.
STAGE_KERNEL survey(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b,
                    global uchar *workspace, long a_sheets) {
    START_RESIDUES_KERNEL;
    local Tally tallies[SHARERS][SURVEYED_LINES];
    local Leg legs[ITEMS];
    local int largest[2];
    long group = (long)GROUP - SAMPLES;
    bool is_sample = group < 0, is_a = group < a_sheets;
    long sheet = is_a ? group : group - a_sheets;
    uint seed = 2 * GROUP + 1;
    int line = line_among(SURVEYED_LINES), sharer = sharer_among(SURVEYED_LINES);
    if (ITEM < 2) largest[ITEM] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_sample) {
        atomic_max(largest, largest_in_leg(a_data, a, seed));
        atomic_max(largest + 1, largest_in_leg(b_data, b, seed + 1));
    } else {
        tallies[sharer][line] =
            tally_share(is_a ? a_data : b_data, is_a ? a : b, sheet * SURVEYED_LINES + line, sharer);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_sample) {
        legs[ITEM] = own_leg(a_data, a, b_data, b, seed, (int2)(largest[0], largest[1]));
    } else if (ITEM < SURVEYED_LINES) {
        Tally tally = tallies[0][ITEM];
        ROLLED_FOR (int other = 1; other < SHARERS; other++) merge(&tally, tallies[other][ITEM]);
        ROLLED_FOR (int copy = 0; copy <= (a_sheets == 0); copy++)
            describe(sheet_at(workspace, is_a || copy, sheet), ITEM, tally, (int)view_columns(a) * PARTS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_sample && ITEM == 0) ((global Findings *)workspace)->samples[GROUP] = outcome_of(legs, a);
}
