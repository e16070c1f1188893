// output = alpha * (the sum of `splits` partial results) + beta * output, on the stored elements.
// With no partial results, it scales the output.
//
// Partial result s has its element (i, j) at s * size + i + j * step. `sharers` work-items, a power
// of two, share each element, and a work-item serves ITEM_ROWS elements.

KERNEL combine(global const value *partials, long splits, long size, long step, long sharers,
               global stored *data, Matrix matrix, real4 scalars) {
    Output out = output(data, matrix, scalars);
    int abreast = GROUP_SIZE / (int)sharers, sharer = ITEM / abreast;
#if GROUP_SIZE > 1
    local value shares[GROUP_SIZE];
#endif

    for (int r = 0; r < ITEM_ROWS; r++) {
        long index = ((long)GROUP * ITEM_ROWS + r) * abreast + ITEM % abreast;
        long column = index / matrix.rows, row = index - column * matrix.rows, diagonal = row - column + matrix.shift;
        bool exists = column < matrix.columns && -matrix.above <= diagonal && diagonal <= matrix.below;

        value sum = ZERO;
        if (exists) {
            _Pragma("unroll 8") for (long s = sharer; s < splits; s += sharers) sum += partials[s * size + row + column * step];
        }
#if GROUP_SIZE > 1
        shares[ITEM] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (sharer == 0) for (int other = ITEM + abreast; other < GROUP_SIZE; other += abreast) sum += shares[other];
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        if (exists && sharer == 0) put(out, row, column, sum);
    }
}
