// to = alpha * from, for GPUs. A square tile passes through local memory, so that both sides move in the
// order of their storage whether or not `from` is transposed.

#define SIDE (GROUP_ROWS * ITEM_ROWS)
#define SHARE (SIDE / GROUP_COLUMNS)

KERNEL copy_matrix(global const stored *from_data, Matrix from, global stored *to_data, Matrix to,
                   real4 scalars) {
    local value tile[SIDE][SIDE + 1];
    uint tiles_down = (uint)((to.rows + SIDE - 1) / SIDE);
    long row = (long)(GROUP % tiles_down) * SIDE, column = (long)(GROUP / tiles_down) * SIDE;
    int2 size = (int2)(window(range(0, to.rows), row, SIDE).y, window(range(0, to.columns), column, SIDE).y);
    int2 from_size = has(from, TRANSPOSED) ? size.yx : size;
    from_data += strided(from, row, column).start;
    to_data += strided(to, row, column).start;

    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            int i = ITEM % GROUP_ROWS + r * GROUP_ROWS, j = ITEM / GROUP_ROWS + s * GROUP_COLUMNS;
            tile[j][i] = i < from_size.x && j < from_size.y ? from_data[i + j * from.step] : ZERO;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            int i = ITEM % GROUP_ROWS + r * GROUP_ROWS, j = ITEM / GROUP_ROWS + s * GROUP_COLUMNS;
            value element =
                conjugate_if(has(from, CONJUGATED), has(from, TRANSPOSED) ? tile[i][j] : tile[j][i]);
            if (i < size.x && j < size.y) to_data[i + j * to.step] = scaled(ALPHA(scalars), element);
        }
    }
}
