// Writes the place of the first zero on each matrix's diagonal, counted from 1, or 0. A group takes one matrix.

KERNEL first_zero(STACK(stored, a), STACK(int, info)) {
    local int firsts[GROUP_SIZE];
    int order = (int)min(a_view.rows, a_view.columns), first = order;
    for (int i = ITEM; i < first; i += GROUP_SIZE)
        if (is_zero(element(DATA_OF(a, GROUP), a_view, i, i))) first = i;
    firsts[ITEM] = first;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM != 0) return;
    for (int item = 1; item < GROUP_SIZE; item++) first = min(first, firsts[item]);
    *START_OF(info, GROUP) = first < order ? first + 1 : 0;
}
