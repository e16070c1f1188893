// What the multiply kernel takes from the split into thirds. It shows what a split has to give.

typedef TileMemory SplitMemory;

// The job's first step, and the end of its last.
INLINE int2 steps_of_split(Job job, global uchar *workspace, Plan plan) { return (int2)(first_step(job), end_step(job)); }

// `sums`, `row` and `column` are those of `put_sums`.
INLINE void form_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Feed feed, int steps,
                      Job job, OPERAND_PARAMETERS) {
    float accumulators[SLICE_LENGTH], slice[SLICE_LENGTH];
    clear_slice(accumulators);
    clear_slice(slice);
    sum_thirds(accumulators, slice, feed, memory, steps, duty_of(THIS_GROUP, plan).is_split || plan.continues);
    pair_up(sums, accumulators);
    if (plan.is_structured) mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, workspace, a, plan));
}

// For whole sums, just before they are written.
INLINE void restore_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Job job,
                         OPERAND_PARAMETERS) {}
