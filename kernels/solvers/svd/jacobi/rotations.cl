// Rotates pairs of columns until all are orthogonal. The pairs of a round share no column.

// A column that is shorter than roundoff in an element of this exponent need only be orthogonal to within that. Where
// the rank is deficient, one would otherwise shrink with every sweep until it underflows.
INLINE real least_square_for(int exponent) {
    return max(two_to_the(2 * (exponent - FRACTION_BITS - 9)), LEAST_SAFE_SQUARE);
}

// A round-robin tournament of `rounds` players, and one more who stays in his seat.
INLINE int2 pair_in(int round, int rounds, int pair) {
    int up = round + pair, down = round - pair;
    return (int2)(up < rounds ? up : up - rounds, pair == 0 ? rounds : down < 0 ? down + rounds : down);
}

// The sine, one less the cosine, and a mark if the product was too large to be rounding error alone.
INLINE Note rotation_for(Team team, int2 pair, real least_square) {
    SHARED const wide *x = column_of(team, pair.x), *y = column_of(team, pair.y);
    wide xs = WIDE_ZERO, ys = WIDE_ZERO;
    Dot products = no_products();
    ROLLED_FOR (int i = 0; i < team.top; i++) {
        xs = MULTIPLY_ADD(x[i], x[i], xs);
        ys = MULTIPLY_ADD(y[i], y[i], ys);
        add_products(&products, x[i], y[i]);
    }
    real xx = sum_of_parts(xs), yy = sum_of_parts(ys);
    value xy = total(products, true);

    // Fourth powers of the lengths would be out of range, so each comparison has a power of two for its unit.
    real2 squares = (real2)(max(xx, least_square), max(yy, least_square));
    int2 exponents = (int2)(exponent_for(squares.x), exponent_for(squares.y));
    real unit = two_to_the(-(exponents.x + exponents.y) / 2), product = squared(xy * unit);
    real noise = ROUNDOFF * ROUNDOFF * ((squares.x * unit) * (squares.y * unit));

    Note rotation = {ZERO, 0, product > 16 * (team.rows + 4) * noise};
    if (product > 4 * noise) {
        unit = two_to_the(-max(exponents.x, exponents.y));
        xy *= unit;
        real gap = (yy - xx) / 2 * unit;
        real radius = sqrt(gap * gap + squared(xy)), near = fabs(gap) + radius, far = sqrt(2 * radius * near);
        rotation.turn = xy / (gap < 0 ? -far : far);
        rotation.size = squared(xy) / (far * (far + near));
    }
    return rotation;
}

// Adding a correction keeps a small rotation orthogonal, which a cosine that is rounded to 1 would not.
INLINE void rotate_columns(Team team, int2 pair, Note rotation) {
    SHARED wide *x = column_of(team, pair.x), *y = column_of(team, pair.y);
    SHARED_FOR (i, 0, team.height) {
        wide left = x[i], right = y[i];
        x[i] = left - wide_add_product(rotation.size * left, conjugate(rotation.turn), right);
        y[i] = right + wide_add_product(-rotation.size * right, rotation.turn, left);
    }
}

// Returns whether another sweep is needed. A team that is not `active` only keeps the others company.
INLINE bool sweep(Team team, bool active, real least_square) {
    int rounds = (team.columns - 1) | 1, first = team.columns % 2, end = active ? (rounds + 1) / 2 : 0;
    bool moved = false;
    ROLLED_FOR (int round = 0; round < rounds; round++) {
        SHARED_FOR (pair, first, end)
            team.notes[pair] = rotation_for(team, pair_in(round, rounds, pair), least_square);
        MEET();
        ROLLED_FOR (int pair = first; pair < end; pair++) {
            Note rotation = team.notes[pair];
            moved |= rotation.mark;
            if (!is_zero(rotation.turn)) rotate_columns(team, pair_in(round, rounds, pair), rotation);
        }
        MEET();
    }
    return moved;
}

// Returns whether it succeeded. `needed` counts the sweeps that the group's slowest team is known to need.
//
// `smallest` is the exponent of the smallest element, down to which a graded matrix keeps its values. That takes more
// sweeps, so the last that is allowed asks only for accuracy relative to the largest element.
INLINE bool orthogonalise(Team team, int smallest, SHARED int *needed) {
    bool active = true;
    int done = 0, most = SPARE_SWEEPS + team.columns;
    do {
        active = sweep(team, active, least_square_for(done + 1 < most ? smallest : WORKING_EXPONENT));
        done++;
#if CPU_STYLE
        *needed += active;
#else
        if (active && team.member == 0) atomic_max(needed, done + 1);
#endif
        MEET();
    } while (done < min(*needed, most));
    return !active;
}
