// The weights Z for which a block of at most DEPTH reflectors takes C to C - V Z.
//
// They follow from V^H C and the Gram matrix G = V^H V, by substitution in the order in which the reflectors act:
// z[j] = tau[j] * ((V^H C)[j] - sum of G[j][l] * z[l] over the earlier l). A group takes LANES columns.

// Each work-item finds so many rows for itself, which saves barriers.
#define AT_ONCE 8

INLINE Dense upside_down(Dense m) {
    m.start = place_of(m, m.rows - 1, 0);
    m.down = -m.down;
    return m;
}

// Rows beyond the last get any numbers.
INLINE void find_some(wide *z, local const wide *rests, Dense gram, Dense taus, int first) {
    UNROLLED_FOR (int i = 0; i < AT_ONCE; i++) {
        int row = min(first + i, gram.rows - 1);
        wide rest = rests[row];
        UNROLLED_FOR (int l = 0; l < AT_ONCE; l++)
            if (l < i && first + l < row)
                rest = wide_add_product(rest, -*place_of(gram, row, first + l), z[l]);
        z[i] = wide_add_product(WIDE_ZERO, get(taus, row, 0), rest);
    }
}

INLINE void subtract_from_later(local wide *rests, const wide *z, Dense gram, int first) {
    ROLLED_FOR (int row = first + AT_ONCE + ITEM; row < gram.rows; row += GROUP_SIZE) {
        wide rest = rests[row];
        UNROLLED_FOR (int l = 0; l < AT_ONCE; l++)
            rest = wide_add_product(rest, -*place_of(gram, row, first + l), z[l]);
        rests[row] = rest;
    }
}

// Q^H starts with the first reflector and reads the lower triangle of G. Q starts with the last, and reads the upper.
KERNEL weights(STACK(stored, gram), STACK(stored, tau), STACK(stored, from), STACK(stored, to),
               long is_adjoint) {
    // Z goes where the rests of the turn before were, which nobody reads any more.
    local wide found[AT_ONCE + DEPTH];
    local wide *rests = found + AT_ONCE;
    uint groups = (uint)((view_columns(to_view) + LANES - 1) / LANES);
    long matrix = GROUP / groups, column = (long)(GROUP % groups) * LANES;
    int2 present = window(range(0, view_columns(to_view)), column, LANES);
    Dense gram = DENSE(gram, matrix), taus = DENSE(tau, matrix), from = DENSE(from, matrix),
          to = DENSE(to, matrix);
    if (is_adjoint) {
        taus.conjugated = !taus.conjugated;
    } else {
        gram.start = place_of(gram, 0, gram.columns - 1);
        gram.across = -gram.across;
        gram = upside_down(gram), taus = upside_down(taus), from = upside_down(from), to = upside_down(to);
    }

    ROLLED_FOR (int row = ITEM; row < gram.rows; row += GROUP_SIZE)
        rests[row] =
            wide_conjugate_if(from.conjugated, gather(place_of(from, row, column), from.across, 0, present));
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED_FOR (int first = 0; first < gram.rows; first += AT_ONCE) {
        wide z[AT_ONCE];
        find_some(z, rests, gram, taus, first);
        subtract_from_later(rests, z, gram, first);
        UNROLLED_FOR (int i = 0; i < AT_ONCE; i++)
            if (ITEM == 0) found[first + i] = z[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ROLLED_FOR (int row = ITEM; row < gram.rows; row += GROUP_SIZE)
        scatter(place_of(to, row, column), to.across, 0, present, found[row]);
}
