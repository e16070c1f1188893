// Copies the storage of `b` to one long column, or back. With an `info` of 0 it has nothing to do.

KERNEL spare(STACK(stored, b), STACK(stored, copy), STACK(int, info), long is_back) {
    long elements = *START_OF(info, 0) == 0 ? 0 : b_view.rows * b_view.columns;
    for (long n = GLOBAL_ITEM; n < elements; n += (long)GROUP_COUNT * GROUP_SIZE) {
        long column = n / b_view.rows;
        global stored *own = START_OF(b, 0) + (n - column * b_view.rows) + column * b_view.step;
        if (is_back) *own = START_OF(copy, 0)[n];
        else START_OF(copy, 0)[n] = *own;
    }
}
