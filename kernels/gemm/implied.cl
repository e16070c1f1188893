// Engines multiply whole tiles, and with them zeros that a view only implies: those beyond a triangle, and the
// imaginary part of a unit or Hermitian diagonal. Such a zero times an infinity or a NaN would spoil a sum that
// does not depend on it, so that sum is formed term by term instead.

INLINE bool implies_zeros(Matrix lines) {
    return has(lines, MIRRORED) ? COMPLEX && has(lines, HERMITIAN)
                                : !is_plain(lines, range(0, lines.rows), range(0, lines.columns));
}

// The terms of the sum at (row, column) that are more than an implied zero.
INLINE Range true_terms(Matrix a, long row, Matrix b, long column) {
    return overlap(nonzero_columns(a, range(row, row + 1)), nonzero_columns(b, range(column, column + 1)));
}

INLINE value add_true_term(value sum, value a, bool a_is_real, value b, bool b_is_real) {
    return a_is_real ? add_term(sum, a, true, b) : add_term(sum, b, b_is_real, a);
}
