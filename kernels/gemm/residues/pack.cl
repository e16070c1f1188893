// Scales each line, rounds it to integers, and writes their residues. A work-item takes 16 reals, and so makes
// one run of every plane, or half of one if they are complex.

#define SHARE (16 / PARTS)
#define PACKED_LINES (ITEMS * SHARE / BLOCK_DEPTH)

// An integer with its sign bit turned, which adds an offset that makes it positive.
#if DOUBLE
INLINE uint2 rounded_words(real x) {
    ulong integer = convert_long_rte(x);
    return (uint2)((uint)integer, (uint)(integer >> 32) ^ 1u << 31);
}
#else
INLINE uint2 rounded_words(real x) { return (uint2)(convert_int_rte(x) ^ 1u << 31, 0); }
#endif

// A small number with the same residue as one part of an element has, times j if it is the imaginary part.
INLINE uint folded(uint2 words, Modulus by, int part) {
    uint sum = add_dot(by.offsets[part], words.x, by.byte_weights[part][0]);
    return DOUBLE ? add_dot(sum, words.y, by.byte_weights[part][1]) : sum;
}

INLINE uint word_from(const uint *sums, Modulus by) {
    return word_of(short_remainder(sums[0], by), short_remainder(sums[1], by), short_remainder(sums[2], by),
                   short_remainder(sums[3], by));
}

#if COMPLEX
typedef uint2 Share;
INLINE Share share_from(const uint *sums, Modulus by) {
    return (uint2)(word_from(sums, by), word_from(sums + 4, by));
}
#else
typedef uint4 Share;
INLINE Share share_from(const uint *sums, Modulus by) {
    return (uint4)(word_from(sums, by), word_from(sums + 4, by), word_from(sums + 8, by),
                   word_from(sums + 12, by));
}
#endif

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
    int block = has(m, TRANSPOSED) ? fast : slow, sharer = sharer_among(PACKED_LINES);

    Line line = line_of(m, index);
    value elements[SHARE];
    read_spaced(elements, SHARE, is_a ? a_data : b_data, &line, block * BLOCK_DEPTH + sharer,
                BLOCK_DEPTH / SHARE);
    real scale = power_of_two(shift_of(workspace, plan, basis_of(moduli), is_a, index));
    uint2 words[SHARE][PARTS];
    UNROLLED_FOR (int i = 0; i < 16; i++)
        words[i / PARTS][i % PARTS] = rounded_words(part_of(elements[i / PARTS], i % PARTS) * scale);

    global uint4 *to = panel_at(workspace, plan, is_a, blocks, 0, index - index % BLOCK_LINES) +
                       run_across(index % BLOCK_LINES, blocks) +
                       run_along(block * LINE_RUNS + sharer / PARTS);
    ROLLED_FOR (int number = 0; number < moduli; number++) {
        Modulus by = MODULI[number];
        uint sums[PARTS][SHARE];
        UNROLLED_FOR (int i = 0; i < SHARE; i++) {
            sums[0][i] = folded(words[i][0], by, 0);
#if COMPLEX
            uint turned = folded(words[i][1], by, 1);
            sums[1][i] = sums[0][i] - turned, sums[0][i] += turned;
#endif
        }
        UNROLLED_FOR (int part = 0; part < PARTS; part++, to += plane_runs(plan, is_a, blocks))
            ((global Share *)to)[sharer % PARTS] = share_from(sums[part], by);
    }
}
