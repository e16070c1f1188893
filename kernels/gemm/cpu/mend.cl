// Multiplies register tiles term by term, where implied.cl says that they must be.

// Only an exponent of all ones makes the difference negative. Compilers turn this loop into vector instructions.
INLINE bool are_finite(PANEL_SPACE const real *reals, int count) {
    const MASK_PART exponent = DOUBLE ? (MASK_PART)0x7ff0000000000000 : 0x7f800000,
                    one = exponent & -exponent;
    MASK_PART signs = 0;
    for (int i = 0; i < count; i++) signs |= (exponent - one) - (PASTE(as_, MASK_PART)(reals[i]) & exponent);
    return signs >= 0;
}

// Whether a step of the job has something that is not finite, at a depth where zeros are multiplied: one at which
// some of the structured lines meet the diagonal. Panels begin at the depth `origin`.
OUT_OF_LINE bool would_spoil(PANEL_SPACE const real *a_panels, Matrix a, Range rows,
                             PANEL_SPACE const real *b_panels, Matrix b, Range columns, Range step,
                             long origin, long pitch) {
    bool scans_a = !implies_zeros(a);
    Range crossing = overlap(step, scans_a ? range(diagonal_of(b, columns.from), diagonal_of(b, columns.to))
                                           : range(diagonal_of(a, rows.from), diagonal_of(a, rows.to)));
    if (is_empty(crossing)) return false;
    Range lines = scans_a ? rows : columns;
    PANEL_SPACE const real *panel =
        (scans_a ? a_panels : b_panels) + (crossing.from - origin) * PARTS * LINES_OF(scans_a);
    for (long line = lines.from; line < lines.to;
         line += ELEMENTS_OF(scans_a), panel += pitch * LINES_OF(scans_a))
        if (!are_finite(panel, (int)(crossing.to - crossing.from) * PARTS * LINES_OF(scans_a))) return true;
    return false;
}

// Whether a register tile takes in any implied zeros with these terms.
INLINE bool meets_diagonal(Matrix lines, Range own, Range terms) {
    return implies_zeros(lines) &&
           !is_empty(overlap(terms, range(diagonal_of(lines, own.from), diagonal_of(lines, own.to))));
}

// Panels start at `terms`. It adds in the order of `multiply_panels`, so that finite sums get the same bits.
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
