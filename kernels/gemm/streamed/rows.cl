// The feeders: one warpgroup splits A, and hands its parts to the others through a ring of stages.

#define FEEDER_LINES (A_LINES / 4)
#define FEEDER_OCTETS (FEEDER_LINES / 8)

// What each feeding warp says of a step. It needs FMAs if the parts do not hold some element, or a sum may overflow on the way.
enum { BREAKS_OFF = 1, NEEDS_FMAS = 2 };

typedef struct {
    uchar stages[STAGES][STAGE_BYTES];
    uint notes[STAGES][4];
    ulong barriers[2 * STAGES];
} Planes;

// The signs in the rows for the real and the imaginary parts of C, which take in both operands' conjugation.
INLINE uint2 signs_of_rows(Matrix a, Matrix b) {
    uint of_a = has(a, CONJUGATED) ? 0x8000 : 0, of_b = has(b, CONJUGATED) ? 0x8000 : 0;
    return (uint2)((0x8000 ^ of_a ^ of_b) << 16, of_a | of_b << 16);
}

INLINE local uchar *place_of_octet(local uchar *stage, int octet) {
    return stage + octet * PARTS * EIGHT_ROWS + LANE * 16;
}

// A complex octet becomes eight rows for real parts, and then eight for imaginary ones.
INLINE void write_rows(local uchar *place, Thirds thirds, uint2 signs) {
    UNROLLED_FOR (int i = 0; i < 3; i++, place += PART_BYTES) {
        uint4 part = thirds.parts[i];
        store_matrices(place, COMPLEX ? part ^ signs.x : part);
        if (COMPLEX)
            store_matrices(place + EIGHT_ROWS,
                           (uint4)(swapped(part.x), swapped(part.y), swapped(part.z), swapped(part.w)) ^
                               signs.y);
    }
}

// `warp` counts within the warpgroup, here and below.
INLINE void feed_rows(local Planes *planes, Ring ring, Stream *stream, Steps steps, int warp, uint2 signs) {
    int largest[FEEDER_OCTETS] = {0};
    ROLLED_FOR (int step = 0; step < steps.count; step++) {
        Run runs[FEEDER_OCTETS];
        await_slot();
        read_runs(runs, stream, FEEDER_LINES, step);
        uint stage = (uint)step % STAGES, lost_bits = 0;
        if (step >= STAGES) await_lap(ring.empty + stage * 8, (uint)step / STAGES - 1);
        fetch(stream, FEEDER_LINES, steps, step + SLOTS);
        bool follows = true;
        int top = 0;
        UNROLLED_FOR (int i = 0; i < FEEDER_OCTETS; i++) {
            Thirds thirds = split_run(runs[i], &lost_bits);
            write_rows(place_of_octet(planes->stages[stage], warp * FEEDER_OCTETS + i), thirds, signs);
            follows &= goes_on(largest + i, thirds.parts[0]) | (8 * i + LANE / 4 >= stream->operand.lines);
            top = max(top, largest[i]);
        }
        bool needs_fmas = (lost_bits & 0xffff) | (top >= MOST_SIZE);
        uint note = any_bits_in_warp((follows ? 0 : BREAKS_OFF) | (needs_fmas ? NEEDS_FMAS : 0));
        if (LANE == 0) planes->notes[stage][warp] = note;
        fence_bulk_copies();
        warpgroup_meets();
        if (warp == 0) warp_arrives(ring.full + stage * 8);
    }
}

INLINE uint note_of(local const Planes *planes, int step) {
    return planes->notes[(uint)step % STAGES][LANE % 4];
}

INLINE bool rows_need_fmas(local const Planes *planes, Ring ring, int step) {
    await_stage(ring, step);
    return is_any_in_warp(note_of(planes, step) & NEEDS_FMAS);
}

// Looks at this warp's share of a stage.
INLINE Findings examine_rows(local uchar *stage, int warp) {
    Findings findings = {0};
    UNROLLED_FOR (int i = 0; i < FEEDER_OCTETS; i++)
        examine(&findings, load_matrices(place_of_octet(stage, warp * FEEDER_OCTETS + i), false));
    return findings;
}
