// Multiplies a register tile term by term, where implied.cl says that it must be. Panels start at `terms`.

// Takes the depths at which some of these lines meet the diagonal, which is as far as zeros are multiplied.
INLINE bool is_finite_at_diagonal(PANEL_SPACE const real *other_panel, int other_lines, Matrix structured,
                                  Range lines, Range terms) {
    int2 crossing = window(range(diagonal_of(structured, lines.from), diagonal_of(structured, lines.to)),
                           terms.from, (int)max(terms.to - terms.from, 0L)) *
                    (PARTS * other_lines);
    int others = 0;
    for (int i = crossing.x; i < crossing.y; i++) others |= !(fabs(other_panel[i]) < INFINITY);
    return !others;
}

INLINE bool would_spoil(PANEL_SPACE const real *a_panel, Matrix a, Range rows,
                        PANEL_SPACE const real *b_panel, Matrix b, Range columns, Range terms) {
    return implies_zeros(a) ? !is_finite_at_diagonal(b_panel, B_LINES, a, rows, terms)
                            : !is_finite_at_diagonal(a_panel, A_LINES, b, columns, terms);
}

// Adds in the order of `multiply_panels`, so that finite sums get the same bits.
OUT_OF_LINE void multiply_true_terms(Sums kept, bool adds, PANEL_SPACE const real *a_panel, Matrix a,
                                     long row, PANEL_SPACE const real *b_panel, Matrix b, long column,
                                     Range terms) {
    ROLLED_FOR (int number = 0; number < ITEM_COLUMNS * TILE_HEIGHT; number++) {
        int i = number % TILE_HEIGHT, j = number / TILE_HEIGHT;
        int2 own = window(true_terms(a, row + i, b, column + j), terms.from, (int)(terms.to - terms.from));
        value sum = ZERO;
        ROLLED_FOR (int k = own.x; k < own.y; k++) {
            PANEL_SPACE const real *from_a = a_panel + (k * A_LINES + i) * PARTS,
                                   *from_b = b_panel + k * PARTS * B_LINES + j;
#if COMPLEX
            value left = (value)(from_a[0], from_a[1]), right = (value)(from_b[0], from_b[B_LINES]);
#else
            value left = *from_a, right = *from_b;
#endif
            sum = add_true_term(sum, left, is_real_at(a, row + i, terms.from + k), right,
                                is_real_at(b, column + j, terms.from + k));
        }
        Lanes lanes = {kept[j][i / LANES]};
        lanes.lane[i % LANES] = adds ? lanes.lane[i % LANES] + sum : sum;
        kept[j][i / LANES] = lanes.whole;
    }
}
