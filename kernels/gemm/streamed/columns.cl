// The summers: each of two warpgroups splits its columns of B into registers, and multiplies. While the cores work for
// one, the other splits.
//
// Nothing stands between the start of a slice and the wait for it. Where a branch does, NVIDIA's assembler may
// use the registers of B again while the cores still read them.

#define SUMMER_LINES 16

#define MULTIPLY_PARTS(a_part, b_part, keep)                                          \
    MULTIPLY_16_DEEP(slice, columns[0].parts[b_part].lo, columns[1].parts[b_part].lo, \
                     rows + (a_part) * PART_BYTES / 16, keep);                        \
    MULTIPLY_16_DEEP(slice, columns[0].parts[b_part].hi, columns[1].parts[b_part].hi, \
                     rows + ((a_part) * PART_BYTES + PART_BYTES / 2) / 16, 1)

INLINE void add_slice(float *sums, const float *slice) {
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) sums[i] += slice[i];
    KEEP_ORDER(sums);
}

// The cores truncate, so the small products come first, and each step starts from zero.
#define MULTIPLY_SMALL_PARTS(keep) \
    MULTIPLY_PARTS(2, 0, keep);    \
    MULTIPLY_PARTS(0, 2, true);    \
    MULTIPLY_PARTS(1, 1, true);    \
    MULTIPLY_PARTS(1, 0, true);    \
    MULTIPLY_PARTS(0, 1, true)

INLINE void multiply_in_one_slice(float *slice, const Thirds *columns, ulong rows) {
    BEGIN_SLICE(slice);
    MULTIPLY_SMALL_PARTS(false);
    MULTIPLY_PARTS(0, 0, true);
    END_SLICE(slice);
}

// Adds the small products to the sums, and leaves the first parts' in the slice.
INLINE void multiply_first_parts_apart(float *sums, float *slice, const Thirds *columns, ulong rows,
                                       bool is_rounded_again) {
    if (is_rounded_again) {
        BEGIN_SLICE(slice);
        MULTIPLY_PARTS(2, 1, false);
        MULTIPLY_PARTS(1, 2, true);
        END_SLICE(slice);
    }
    BEGIN_SLICE(slice);
    MULTIPLY_SMALL_PARTS(is_rounded_again);
    END_SLICE(slice);
    add_slice(sums, slice);
    BEGIN_SLICE(slice);
    MULTIPLY_PARTS(0, 0, false);
    END_SLICE(slice);
}

// For a step in which a sum may end.
INLINE bool suits_cores(Findings of_b, Findings of_a, float *slice, const Thirds *columns, ulong rows) {
    bool is_weak = is_fragile(of_a) | is_fragile(of_b);
    if (!is_any_in_warpgroup(is_weak | of_a.is_long | of_b.is_long)) return true;
    BEGIN_SLICE(slice);
    MULTIPLY_PARTS(0, 0, false);
    END_SLICE(slice);
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) is_weak |= is_near_the_last_integer(slice[i]);
    return !is_any_in_warpgroup(is_weak);
}

// What FMAs need.
typedef struct {
    Operand a, b;
    uint2 signs;
    local Floats *floats;
} Fallback;

// Each turn multiplies one step, and splits the next. The first has nothing to multiply.
INLINE void sum_columns(float *sums, local Planes *planes, Ring ring, Stream *stream, Steps steps, int warp,
                        Fallback fallback, bool is_rounded_again) {
    float slice[SLICE_LENGTH] = {0};
    Thirds columns[2];
    int largest[2] = {0};
    uint lost_bits;
    ROLLED_FOR (int step = -1; step < steps.count; step++) {
        Run runs[2];
        bool follows = step + 1 < steps.count;
        await_slot();
        read_runs(runs, stream, SUMMER_LINES, step + 1);
        fetch(stream, SUMMER_LINES, steps, step + 1 + SLOTS);
        if (step >= 0) await_stage(ring, min(step + 1, steps.count - 1));
        follows &= !(planes->notes[(uint)(step + 1) % STAGES][LANE % 4] & BREAKS_OFF);
        UNROLLED_FOR (int i = 0; i < 2; i++)
            follows &=
                goes_on(largest + i, first_parts_of(runs[i])) | (8 * i + LANE / 4 >= stream->operand.lines);
        if (step >= 0) {
            local uchar *stage = planes->stages[(uint)step % STAGES];
            ulong rows = descriptor(SHARED_ADDRESS(stage), 128, EIGHT_ROWS);
            if (!is_any_in_warpgroup(!follows)) {
                multiply_in_one_slice(slice, columns, rows);
            } else {
                Findings findings = {.is_unfit =
                                         (lost_bits & 0xffff) |
                                         (planes->notes[(uint)step % STAGES][LANE % 4] & HAS_LOST_BITS)};
                UNROLLED_FOR (int i = 0; i < 2; i++) examine(&findings, columns[i].parts[0]);
                if (suits_cores(findings, examine_rows(stage, warp), slice, columns, rows)) {
                    multiply_first_parts_apart(sums, slice, columns, rows, is_rounded_again);
                } else {
                    multiply_with_fmas(sums, fallback.floats, fallback.a, fallback.b, fallback.signs,
                                       start_of_step(steps, step), end_of_step(steps, step));
                    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) slice[i] = 0;
                }
            }
            release_stage(ring, step);
            add_slice(sums, slice);
        }
        lost_bits = 0;
        UNROLLED_FOR (int i = 0; i < 2; i++) columns[i] = split_run(runs[i], &lost_bits);
    }
}
