// Scales each line, rounds it to integers, and writes their residues. A work-item makes one run of every plane.

#define PACKED_LINES (ITEMS / LINE_RUNS)

// An integer with its sign bit turned, which adds an offset that makes it positive.
#if DOUBLE
INLINE real power_of_two(int exponent) { return as_double((long)(exponent + BIAS) << 52); }
INLINE uint2 rounded_words(real x) {
    ulong integer = convert_long_rte(x);
    return (uint2)((uint)integer, (uint)(integer >> 32) ^ 1u << 31);
}
#else
INLINE real power_of_two(int exponent) { return as_float((exponent + BIAS) << 23); }
INLINE uint2 rounded_words(real x) { return (uint2)(convert_int_rte(x) ^ 1u << 31, 0); }
#endif

// A small number with the same residue as one part of an element has, times j if it is the imaginary part.
INLINE uint folded(uint2 words, Modulus by, int part) {
    uint sum = add_dot(by.offsets[part], words.x, by.byte_weights[part][0]);
    return DOUBLE ? add_dot(sum, words.y, by.byte_weights[part][1]) : sum;
}

INLINE uint4 run_of(const uint *sums, Modulus by) {
    uint rests[16];
    UNROLLED_FOR (int i = 0; i < 16; i++) rests[i] = short_remainder(sums[i], by);
    return (uint4)(word_of(rests[0], rests[1], rests[2], rests[3]),
                   word_of(rests[4], rests[5], rests[6], rests[7]),
                   word_of(rests[8], rests[9], rests[10], rests[11]),
                   word_of(rests[12], rests[13], rests[14], rests[15]));
}

STAGE_KERNEL pack(PLANE_PARAMETERS) {
    START_RESIDUES_KERNEL;
    int moduli = moduli_in(workspace), blocks = blocks_along(a);
    if (!moduli) return;
    if (GROUP == 0 && ITEM == 0) ((global Findings *)workspace)->jobs_taken = 0;

    // Groups follow the storage, for the sake of the memory's pages.
    uint a_groups = padded_lines(plan, true) / PACKED_LINES * blocks;
    bool is_a = GROUP < a_groups;
    Matrix m = is_a ? a : b;
    uint group = is_a ? GROUP : GROUP - a_groups, abreast = padded_lines(plan, is_a) / PACKED_LINES;
    uint fastest = has(m, TRANSPOSED) ? blocks : abreast, slow = group / fastest,
         fast = group - slow * fastest;
    uint index = (has(m, TRANSPOSED) ? slow : fast) * PACKED_LINES + line_among(PACKED_LINES);
    int block = has(m, TRANSPOSED) ? fast : slow, run = sharer_among(PACKED_LINES);

    Line line = line_of(m, index);
    value elements[16];
    read_spaced(elements, 16, is_a ? a_data : b_data, &line, block * BLOCK_DEPTH + run, LINE_RUNS);
    real scale = power_of_two(shift_of(workspace, plan, basis_of(moduli), is_a, index));
    uint2 words[16][PARTS];
    UNROLLED_FOR (int i = 0; i < 16 * PARTS; i++)
        words[i / PARTS][i % PARTS] = rounded_words(part_of(elements[i / PARTS], i % PARTS) * scale);

    global uint4 *to = panel_at(workspace, plan, is_a, blocks, 0, index - index % BLOCK_LINES) +
                       run_across(index % BLOCK_LINES, blocks) + run_along(block * LINE_RUNS + run);
    ROLLED_FOR (int number = 0; number < moduli; number++) {
        Modulus by = MODULI[number];
        uint sums[PARTS][16];
        UNROLLED_FOR (int i = 0; i < 16; i++) {
            sums[0][i] = folded(words[i][0], by, 0);
#if COMPLEX
            uint turned = folded(words[i][1], by, 1);
            sums[1][i] = sums[0][i] - turned, sums[0][i] += turned;
#endif
        }
        UNROLLED_FOR (int part = 0; part < PARTS; part++, to += plane_runs(plan, is_a, blocks))
            *to = run_of(sums[part], by);
    }
}
