// The weights Z for which a block of at most DEPTH reflectors takes C to C - V Z.
//
// They follow from V^H C and the Gram matrix G = V^H V, by substitution in the order in which the reflectors act:
// z[j] = tau[j] * ((V^H C)[j] - sum of G[j][l] * z[l] over the earlier l).

// The rows that are found in one turn.
#define AT_ONCE (!CPU_STYLE && DOUBLE && COMPLEX ? 4 : 8)

// The rows are in the order of the substitution. `from` and `to` have only the group's own columns.
typedef struct {
    SPARE_FIELD;
    Dense gram, taus, from, to;
} System;

#define WEIGHTS_PARAMETERS \
    STACK(stored, gram), STACK(stored, tau), STACK(stored, from), STACK(stored, to), long is_adjoint

INLINE Dense upside_down(Dense m) {
    m.start = place_of(m, m.rows - 1, 0);
    m.down = -m.down;
    return m;
}

INLINE Dense some_columns(Dense m, int first, int most) {
    m.start = place_of(m, 0, first);
    m.columns = min(m.columns - first, most);
    return m;
}

// Q^H starts with the first reflector and reads the lower triangle of G. Q starts with the last, and reads the upper.
INLINE void find_system(System *system, int lanes, WEIGHTS_PARAMETERS) {
    uint groups = (uint)((view_columns(to_view) + lanes - 1) / lanes);
    long matrix = GROUP / groups;
    int column = GROUP % groups * lanes;
    Dense gram = DENSE(gram, matrix), taus = DENSE(tau, matrix);
    Dense from = some_columns(DENSE(from, matrix), column, lanes),
          to = some_columns(DENSE(to, matrix), column, lanes);
    if (is_adjoint) {
        taus.conjugated = !taus.conjugated;
    } else {
        gram.start = place_of(gram, 0, gram.columns - 1);
        gram.across = -gram.across;
        gram = upside_down(gram), taus = upside_down(taus), from = upside_down(from), to = upside_down(to);
    }
    system->gram = gram, system->taus = taus, system->from = from, system->to = to;
}

#define FIND_SYSTEM(system, lanes)                                                                           \
    find_system(system, lanes, gram_data, gram_view, gram_stride, tau_data, tau_view, tau_stride, from_data, \
                from_view, from_stride, to_data, to_view, to_stride, is_adjoint)
