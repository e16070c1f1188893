// The summers: each of two warpgroups splits its columns of B into registers, and multiplies. While the cores work for
// one, the other splits.

#define SUMMER_LINES 16
// So many that follow each other make it worth going back from doubles.
#define ORDINARY_STEPS 3

// The cores truncate, so the small products come first, and each step starts from zero.
#define MIDDLE_PARTS PARTS_OF(0, 2, 1) PARTS_OF(1, 1, 1) PARTS_OF(1, 0, 1) PARTS_OF(0, 1, 1)
#define SMALL_PARTS PARTS_OF(2, 0, 0) MIDDLE_PARTS
#define MORE_SMALL_PARTS PARTS_OF(2, 1, 0) PARTS_OF(1, 2, 1) PARTS_OF(2, 0, 1) MIDDLE_PARTS

INLINE void add_slice(float *sums, const float *slice) {
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) sums[i] += slice[i];
    KEEP_ORDER(sums);
}

// Adds the small products to the sums, and leaves the first parts' in the slice.
INLINE void multiply_first_parts_apart(float *sums, float *slice, const Thirds *columns, ulong rows,
                                       bool is_rounded_again) {
    if (is_rounded_again) FORM_SLICE(slice, columns, rows, MORE_SMALL_PARTS);
    else FORM_SLICE(slice, columns, rows, SMALL_PARTS);
    add_slice(sums, slice);
    FORM_SLICE(slice, columns, rows, PARTS_OF(0, 0, 0));
}

// For a step in which a sum may end.
INLINE bool suits_cores(Findings of_b, Findings of_a, float *slice, const Thirds *columns, ulong rows) {
    bool is_weak = is_fragile(of_a) | is_fragile(of_b);
    if (!is_any_in_warpgroup(is_weak | of_a.is_long | of_b.is_long)) return true;
    FORM_SLICE(slice, columns, rows, PARTS_OF(0, 0, 0));
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) is_weak |= is_near_the_last_integer(slice[i]);
    return !is_any_in_warpgroup(is_weak);
}

// Whether a plain loop would go on rounding in this step. `largest` is as for `goes_on`.
INLINE bool follows(local Planes *planes, int step, const Run *runs, int *largest, Operand b) {
    bool all = !(note_of(planes, step) & BREAKS_OFF);
    UNROLLED_FOR (int i = 0; i < 2; i++)
        all &= goes_on(largest + i, leading_bits_of(runs[i])) | (8 * i + LANE / 4 >= b.lines);
    return all;
}

// Takes steps from `first` on, and returns the one that does not suit `wgmma`, or the end. Each turn multiplies one step, and
// splits the next, so the first has nothing to multiply.
INLINE int sum_columns(float *sums, local Planes *planes, Ring ring, Stream stream, Steps steps, int first,
                       int warp, bool is_rounded_again) {
    float slice[SLICE_LENGTH] = {0};
    Thirds columns[2] = {0};
    int largest[2] = {0};
    uint lost_bits = 0;
    ROLLED_FOR (int step = first - 1; step < steps.count; step++) {
        Run runs[2];
        await_slot();
        read_runs(runs, &stream, SUMMER_LINES, step + 1);
        fetch(&stream, SUMMER_LINES, steps, step + 1 + SLOTS);
        if (step >= first) await_stage(ring, min(step + 1, steps.count - 1));
        bool is_followed =
            (step + 1 < steps.count) & follows(planes, step + 1, runs, largest, stream.operand);
        if (step >= first) {
            local uchar *stage = planes->stages[(uint)step % STAGES];
            ulong rows = descriptor(SHARED_ADDRESS(stage), 128, EIGHT_ROWS);
            if (!is_any_in_warpgroup(!is_followed)) {
                FORM_SLICE(slice, columns, rows, SMALL_PARTS PARTS_OF(0, 0, 1));
            } else {
                Findings findings = {.is_unfit = (lost_bits & 0xffff) | (note_of(planes, step) & NEEDS_FMAS)};
                UNROLLED_FOR (int i = 0; i < 2; i++) examine(&findings, columns[i].parts[0]);
                if (!suits_cores(findings, examine_rows(stage, warp), slice, columns, rows)) return step;
                multiply_first_parts_apart(sums, slice, columns, rows, is_rounded_again);
            }
            release_stage(ring, step);
            add_slice(sums, slice);
        }
        lost_bits = 0;
        UNROLLED_FOR (int i = 0; i < 2; i++) columns[i] = split_run(runs[i], &lost_bits);
    }
    return steps.count;
}

// As `read_runs` has them, but straight from the operand.
INLINE void load_runs(Run *runs, Operand b, Steps steps, int step) {
    int lane = (uint)unforeseen(ITEM) % WARP, first = start_of_step(steps, step) + lane % 4,
        end = end_of_step(steps, step);
    uint gap = 4 * ELEMENT_BYTES * (b.along_depth ? 1 : b.step);
    UNROLLED_FOR (int i = 0; i < 2; i++) {
        int line = 8 * i + lane / 4, left = line < b.lines ? end - first : 0;
        global const uchar *from = (global const uchar *)element_of(b, line, first);
        UNROLLED_FOR (int k = 0; k < RUN / PARTS; k++)
            runs[i].elements[k] = 4 * k < left ? *(global const value *)stride_on(from, k, gap) : ZERO;
    }
}

// Takes steps from `first` on, and returns the one that needs FMAs, or where the data is ordinary again, or the end. Steps between
// get no closer look, which would cost more than it could save.
INLINE int sum_in_doubles(float *sums, local Planes *planes, Ring ring, Operand b, Steps steps, int first) {
    Total totals[SLICE_LENGTH];
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) totals[i] = sums[i];
    int step = first, largest[2] = {MOST_SIZE, MOST_SIZE}, in_a_row = 0;
    ROLLED_FOR (; step < steps.count; step++) {
        Run runs[2];
        load_runs(runs, b, steps, step);
        await_stage(ring, step);
        in_a_row = is_any_in_warpgroup(!follows(planes, step, runs, largest, b)) ? 0 : in_a_row + 1;
        bool needs_fmas = (note_of(planes, step) & NEEDS_FMAS) | (max(largest[0], largest[1]) >= MOST_SIZE);
        if (in_a_row == ORDINARY_STEPS || is_any_in_warpgroup(needs_fmas)) break;
        multiply_in_doubles(totals, planes->stages[(uint)step % STAGES], runs[0].whole, runs[1].whole);
        release_stage(ring, step);
    }
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) sums[i] = (float)totals[i];
    return step;
}
