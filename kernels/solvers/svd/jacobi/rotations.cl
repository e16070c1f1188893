// Rotates pairs of columns until all are orthogonal. The pairs of a round share no column.

// Columns that are shorter than roundoff in the whole matrix need only be orthogonal to within that.
#define LEAST_SQUARED_NORM (ROUNDOFF * ROUNDOFF * (1L << 2 * WORKING_EXPONENT) / 65536)

// A round-robin tournament of `rounds` players, and one more who stays in his seat.
INLINE int2 pair_in(int round, int rounds, int pair) {
    int up = round + pair, down = round - pair;
    return (int2)(up < rounds ? up : up - rounds, pair == 0 ? rounds : down < 0 ? down + rounds : down);
}

// The sine, one less the cosine, and a mark if the product was too large to be rounding error alone.
INLINE Note rotation_for(Team team, int2 pair) {
    SHARED const wide *x = column_of(team, pair.x), *y = column_of(team, pair.y);
    wide xs = WIDE_ZERO, ys = WIDE_ZERO;
    Dot products = no_products();
    ROLLED_FOR (int i = 0; i < team.top; i++) {
        xs = MULTIPLY_ADD(x[i], x[i], xs);
        ys = MULTIPLY_ADD(y[i], y[i], ys);
        add_products(&products, x[i], y[i]);
    }
    real xx = sum_of_parts(xs), yy = sum_of_parts(ys), gap = (yy - xx) / 2;
    value xy = total(products, true);
    real noise = ROUNDOFF * ROUNDOFF * max(xx, LEAST_SQUARED_NORM) * max(yy, LEAST_SQUARED_NORM);

    Note rotation = {ZERO, 0, squared(xy) > 16 * (team.rows + 4) * noise};
    if (squared(xy) > 4 * noise) {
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
        x[i] = left - wide_add_product(rotation.size * left, conjugate_if(true, rotation.turn), right);
        y[i] = right + wide_add_product(-rotation.size * right, rotation.turn, left);
    }
}

// Returns whether another sweep is needed. A team that is not `active` only keeps the others company.
INLINE bool sweep(Team team, bool active) {
    int rounds = (team.columns - 1) | 1, first = team.columns % 2, end = active ? (rounds + 1) / 2 : 0;
    bool moved = false;
    ROLLED_FOR (int round = 0; round < rounds; round++) {
        SHARED_FOR (pair, first, end) team.notes[pair] = rotation_for(team, pair_in(round, rounds, pair));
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
INLINE bool orthogonalise(Team team, SHARED int *needed) {
    bool active = true;
    int done = 0;
    do {
        active = sweep(team, active);
        done++;
#if CPU_STYLE
        *needed += active;
#else
        if (active && team.member == 0) atomic_max(needed, done + 1);
#endif
        MEET();
    } while (done < min(*needed, SPARE_SWEEPS + team.columns));
    return !active;
}
