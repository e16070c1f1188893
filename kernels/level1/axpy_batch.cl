// Many of axpy, each with `groups_each` groups. Member m lies m strides on, or where its entry says.

typedef struct {
    long groups_each, x_stride, y_stride, has_entries;
} Batch;

typedef struct {
    long x_offset, y_offset, padding[2];
    real4 scalars;
} Entry;

KERNEL axpy_batch(global stored *x_data, global stored *y_data, Pairs first, real4 scalars, Batch batch,
                  global const Entry *entries) {
    uint member = GROUP / (uint)batch.groups_each;
    long x_shift = member * batch.x_stride, y_shift = member * batch.y_stride;
    // Without entries there is at most a blank one, which a driver may read in spite of the test.
    global const Entry *entry = entries + member * batch.has_entries;
    if (batch.has_entries) {
        x_shift = entry->x_offset, y_shift = entry->y_offset;
        scalars = entry->scalars;
    }
    // A new struct, because PoCL lets the work-items of a group share one that is a parameter.
    Pairs pairs = {
        AXPBY,         first.length, first.x_offset + x_shift, first.x_stride, first.y_offset + y_shift,
        first.y_stride};
    if (!is_zero(ALPHA(scalars))) map_pairs(x_data, y_data, pairs, scalars, GROUP % (uint)batch.groups_each);
}
