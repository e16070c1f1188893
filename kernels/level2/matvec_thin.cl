// Matrix times vector, element by element, in one launch whatever the structure. It serves sums of few
// terms, as in narrow bands, and matrices too small to repay a second launch.
// A work-item takes part in ITEM_ROWS sums, and reads DEPTH terms before it adds any.

// `has_strides` is a constant, and promises that every term is simply the one in memory. No load depends on another,
// so all are issued before the first is needed.
INLINE value share_of_sum(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                          long row, Range terms, Sharers sharers, bool has_strides) {
    value sum = ZERO;
    Range own =
        has(a, TRANSPOSED) ? stored_rows(a, range(row, row + 1)) : stored_columns(a, range(row, row + 1));
    long diagonal = diagonal_of(a, row);
    int reach = DEPTH * sharers.count;
    for (long first = terms.from + sharers.own; first < terms.to; first += reach) {
        Strided line = strided(a, row, first);
        global const stored *a_place = a_data + line.start, *x_place = x_data + x.offset + first * x.stride;
        int left = window(terms, first, reach).y,
            on_diagonal = (int)clamp(diagonal - first, -1L, (long)reach);
        int2 unreflected = window(own, first, reach);
#define IS_REFLECTED(at) (!has_strides && ((at) < unreflected.x || (at) >= unreflected.y))
        value elements[DEPTH], factors[DEPTH];
        UNROLLED_FOR (int k = 0; k < DEPTH; k++) {
            int at = k * sharers.count;
            if (!has_strides) {
                long one = IS_REFLECTED(at) ? diagonal : row,
                     other = first + at - (IS_REFLECTED(at) ? diagonal - row : 0);
                bool is_down = has(a, TRANSPOSED) != IS_REFLECTED(at);
                a_place = a_data + column_start(a, is_down ? one : other) + (is_down ? other : one);
            }
            bool is_unit = !has_strides && has(a, UNIT_DIAGONAL) && at == on_diagonal;
            elements[k] = at < left && !is_unit ? load(a_place) : is_unit ? ONE : ZERO;
            factors[k] = at < left ? load(x_place) : ZERO;
            a_place += sharers.count * line.column_stride;
            x_place += sharers.count * x.stride;
        }
        UNROLLED_FOR (int k = 0; k < DEPTH; k++) {
            int at = k * sharers.count;
            bool is_real = COMPLEX && !has_strides && has_special_diagonal(a) && at == on_diagonal;
            value element =
                conjugate_if(line.conjugated != (IS_REFLECTED(at) && has(a, HERMITIAN)), elements[k]);
            sum = add_term(sum, is_real ? real_part(element) : element, is_real,
                           conjugate_if(x.conjugated, factors[k]));
        }
    }
    return sum;
}

KERNEL matvec_thin(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global stored *y_data, Matrix y, real4 scalars, long sharer_count) {
    local value shares[GROUP_SIZE];
    Sharers sharers = sharers_of((int)sharer_count, has(a, TRANSPOSED));
    bool has_strides = a.curve == 0 && !has(a, MIRRORED | UNIT_DIAGONAL);
    for (int r = 0; r < ITEM_ROWS; r++) {
        long row = ((long)GROUP * ITEM_ROWS + r) * sharers.abreast + sharers.sum;
        if (CPU_STYLE && row >= y.columns) return;
        Range terms = row < y.columns ? nonzero_columns(a, range(row, row + 1)) : range(0, 0);

        value sum = has_strides ? share_of_sum(a_data, a, x_data, x, row, terms, sharers, true)
                                : share_of_sum(a_data, a, x_data, x, row, terms, sharers, false);
        sum = pooled(sharers, shares, sum);
        if (row < y.columns && sharers.own == 0) put(output(y_data, y, scalars), 0, row, sum);
    }
}
