// What the summers are told of a job. The rest of it follows without a division, which would keep the cores idle.

typedef struct {
    // Those of the `Duty`.
    uint tile, part, is_split;
    uint product, tile_row, tile_column;
    // Of the split's steps.
    int first, steps;
} __attribute__((aligned(16))) Order;

INLINE int2 steps_of_split(Job job, global uchar *workspace, Plan plan);

INLINE Order order_for(Job job, uint number, global uchar *workspace, Plan plan) {
    int2 span = is_wanted(job, job.rows, job.columns) ? steps_of_split(job, workspace, plan) : 0;
    Duty duty = duty_of(number, plan);
    return (Order){duty.tile,    duty.part,       duty.is_split, job.product,
                   job.tile_row, job.tile_column, span.x,        span.y - span.x};
}

INLINE Duty duty_on(Order order) {
    Duty duty;
    duty.tile = order.tile, duty.part = order.part, duty.is_split = order.is_split;
    return duty;
}

#define JOB_ON(order)                                                                                        \
    job_at(duty_on(order), (order).product, (uint2)((order).tile_row, (order).tile_column), a, b, c_data, c, \
           scalars, partials_in(workspace, plan), entries, plan)
