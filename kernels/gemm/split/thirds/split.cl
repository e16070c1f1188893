// What the multiply kernel takes from the split into thirds. It shows what a split has to give.

typedef TileMemory SplitMemory;

// The job's first step, and the end of its last.
INLINE int2 steps_of_split(Job job, global uchar *workspace, Plan plan) {
    return (int2)(first_step(job), end_step(job));
}

INLINE void form_sums(wide (*sums)[ITEM_ROWS], local SplitMemory *memory, Feed feed, int steps,
                      bool is_rounded_again, Job job, global uchar *workspace, Plan plan) {
    float accumulators[SLICE_LENGTH], slice[SLICE_LENGTH];
    clear_slice(accumulators);
    clear_slice(slice);
    sum_thirds(accumulators, slice, feed, memory, steps, is_rounded_again);
    pair_up(sums, accumulators);
}

// Whether a structured operand's implied zeros may have met an infinity.
INLINE bool may_need_mending(Job job, global uchar *workspace, Plan plan) { return true; }

// For whole sums, just before they are written. `sums`, `row` and `column` are those of `put_sums`.
INLINE void restore_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Job job,
                         OPERAND_PARAMETERS) {}
