// The step between two products of the reduction to bidiagonal form. A work-item takes ITEM_ROWS rows.
//
// `m` is the matrix of order n with its border: it stands for m(i, j) - sum over l of m(i, n + l) * m(n + l, j), where
// the first `pending` values of l count. Row `row` is up to date from column `column` on. Element i of `products`
// is the sum of conj(m(i, j)) * m(row, j) over the columns after that one.
//
// The step turns the row into a reflector, adds that to the border, and brings the column up to date below the row.
// The next step sees the transpose, and so takes that column as its row.

// A row times the conjugate of the reflector's vector, from its first element and its entry in `products`.
INLINE value times_reflector(Reflector h, value head, value product) {
    return is_zero(h.factor) ? head : head + conjugate(scaled(h.factor, product));
}

KERNEL reflect(STACK(stored, m), STACK(stored, products), STACK(stored, tau), STACK(real, beta), long n,
               long row, long column, long pending, long groups_each) {
    // For each pending term, its products with the reflector and with the column's unit vector.
    local value along_reflector[MOST_PENDING], along_column[MOST_PENDING];
    long index = GROUP / (uint)groups_each, group = GROUP % (uint)groups_each;
    Dense m = DENSE(m, index);
    global const value *products = START_OF(products, index);

    // The last rows have nothing after `column`, and so no products.
    bool has_tail = column + 1 < n;
    real squares = has_tail ? *(global const real *)(products + row) : 0;
    Reflector h = safe_reflector(*place_of(m, row, column), squares);

    ROLLED_FOR (int l = ITEM; l < (int)pending; l += GROUP_SIZE) {
        along_column[l] = *place_of(m, n + l, column);
        along_reflector[l] = times_reflector(h, along_column[l], products[n + l]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (group == 0 && ITEM == 0) {
        *START_OF(tau, index) = h.tau;
        *START_OF(beta, index) = h.beta;
    }

    Range own = piece(range(0, n), group * GROUP_SIZE + ITEM, ITEM_ROWS);
    ROLLED_FOR (long j = column + 1 + own.from; j < min(column + 1 + own.to, n); j++)
        *place_of(m, n + pending, j) = *place_of(m, row, j) = scaled(h.factor, *place_of(m, row, j));
    ROLLED_FOR (long i = row + 1 + own.from; i < min(row + 1 + own.to, n); i++) {
        value head = *place_of(m, i, column), in_product = ZERO, in_column = ZERO;
        EIGHTFOLD_FOR (int l = 0; l < (int)pending; l++) {
            value term = *place_of(m, i, n + l);
            in_product = add_product(in_product, term, along_reflector[l]);
            in_column = add_product(in_column, term, along_column[l]);
        }
        value change = scaled(conjugate(h.tau), times_reflector(h, head, products[i]) - in_product);
        *place_of(m, i, n + pending) = change;
        *place_of(m, i, column) = head - in_column - change;
    }
}
