// output = alpha * (the sum of `splits` partial results) + beta * output, on the stored elements.
// With no partial results, it scales the output.
//
// Partial result s has its element (i, j) at first + s * size + i + j * step. A work-item serves ITEM_ROWS elements.
// Sums are carried in twice the precision, so that splitting a sum costs its largest term one rounding at most.

typedef struct {
    value sum, lost;
} Total;

INLINE void add_to(Total *total, value term) {
    total->lost += LOST_IN_ADDING(total->sum, term);
    total->sum += term;
}

// The whole, for the sharer whose `own` is 0. Every work-item of the group must come here.
INLINE void pool_totals(Total *total, Sharers sharers, local value *sums, local value *losses) {
#if GROUP_SIZE > 1
    sums[ITEM] = total->sum;
    losses[ITEM] = total->lost;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sharers.own == 0) {
        for (int other = 1; other < sharers.count; other++) {
            add_to(total, sums[ITEM + other * sharers.gap]);
            total->lost += losses[ITEM + other * sharers.gap];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void put_total(Output out, long row, long column, const Total *total) {
    value rest = scaled(out.alpha, total->lost);
    rest = isfinite(rest) ? rest : ZERO;
    if (!is_zero(out.beta)) rest += scaled(out.beta, load_output(element_in(out, row, column)));
    put_result(out, row, column, scaled(out.alpha, total->sum) + rest);
}

KERNEL combine(global const value *partials, long first, long splits, long size, long step, long sharer_count,
               global stored_output *data, Matrix matrix, real4 scalars, long gate) {
    local value sums[GROUP_SIZE], losses[GROUP_SIZE];
    if (is_called_off(partials, gate)) return;
    Sharers sharers = sharers_of((int)sharer_count, false);
    for (int r = 0; r < ITEM_ROWS; r++) {
        long index = ((long)GROUP * ITEM_ROWS + r) * sharers.abreast + sharers.sum;
        if (CPU_STYLE && index >= matrix.rows * matrix.columns) return;
        long column = index / matrix.rows, row = index - column * matrix.rows,
             diagonal = row - column + matrix.shift;
        bool exists = column < matrix.columns && -matrix.above <= diagonal && diagonal <= matrix.below;

        Total total = {ZERO, ZERO};
        if (exists) {
            EIGHTFOLD_FOR (long s = sharers.own; s < splits; s += sharers.count)
                add_to(&total, partials[first + s * size + row + column * step]);
        }
        pool_totals(&total, sharers, sums, losses);
        if (exists && sharers.own == 0) put_total(output(data, matrix, scalars), row, column, &total);
    }
}
