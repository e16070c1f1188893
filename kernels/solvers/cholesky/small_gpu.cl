// A = L L^H in the lower triangle of matrices of at most GROUP_SIZE rows, a column at a time. A group takes `portion`
// of them, and each row has a work-item.

// The triangles are packed by columns.
#define L(row, column) triangle[(column) * order - (column) * ((column) + 1) / 2 + (row)]

KERNEL cholesky(STACK(stored, a), STACK(int, info), long count, long origin, long portion) {
    local value triangles[GROUP_SIZE * (GROUP_SIZE + 1) / 2];
    int order = (int)a_view.rows, team = ITEM / order, failure = 0;
    bool has_work = team < (int)portion && GROUP * portion + team < count;
    long index = has_work ? GROUP * portion + team : 0;
    int row = has_work ? ITEM % order : -1;
    local value *triangle = triangles + (has_work ? team : 0) * (order * (order + 1) / 2);
    Dense a = DENSE(a, index);

    for (int j = 0; j <= row; j++) L(row, j) = get(a, row, j);
    barrier(CLK_LOCAL_MEM_FENCE);
    real own_root = 0;
    for (int j = 0; j < order; j++) {
        if (j <= row) {
            // Every row works out the diagonal too, which saves a barrier.
            value rest = L(row, j), diagonal = L(j, j);
            for (int k = 0; k < j; k++) {
                value factor = -conjugate(L(j, k));
                rest = add_product(rest, factor, L(row, k));
                diagonal = add_product(diagonal, factor, L(j, k));
            }
            own_root = root_of(real_of(diagonal), j, &failure);
            if (j < row) L(row, j) = rest / own_root;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j <= row; j++) put(a, row, j, j < row ? L(row, j) : real_part((value)own_root));
    if (row == order - 1) note_failure(START_OF(info, index), origin, failure);
}
