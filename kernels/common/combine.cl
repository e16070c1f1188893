// output = alpha * (the sum of `splits` partial results) + beta * output, on the stored elements.
// With no partial results, it scales the output.
//
// Partial result s has its element (i, j) at s * size + i + j * step. A work-item serves ITEM_ROWS elements.

KERNEL combine(global const value *partials, long splits, long size, long step, long sharer_count,
               global stored *data, Matrix matrix, real4 scalars) {
    local value shares[GROUP_SIZE];
    Sharers sharers = sharers_of((int)sharer_count, false);
    for (int r = 0; r < ITEM_ROWS; r++) {
        long index = ((long)GROUP * ITEM_ROWS + r) * sharers.abreast + sharers.sum;
        if (CPU_STYLE && index >= matrix.rows * matrix.columns) return;
        long column = index / matrix.rows, row = index - column * matrix.rows,
             diagonal = row - column + matrix.shift;
        bool exists = column < matrix.columns && -matrix.above <= diagonal && diagonal <= matrix.below;

        value sum = ZERO;
        if (exists) {
            EIGHTFOLD_FOR (long s = sharers.own; s < splits; s += sharers.count)
                sum += partials[s * size + row + column * step];
        }
        sum = pooled(sharers, shares, sum);
        if (exists && sharers.own == 0) put(output(data, matrix, scalars), row, column, sum);
    }
}
