// U is the Q of a QR factorisation of the rotated columns, longest first. Dividing each by its norm would leave
// zeros or noise where the rank is deficient, and no columns beyond the matrix's own.
//
// Note k holds reflector k: I - turn * w * w^H, where w is in the column that `mark` names, and `size` is the
// sign of R's diagonal.

INLINE SHARED wide *sorted_column(Team team, int k) {
    return column_of(team, k < team.columns ? team.notes[k].mark : k);
}

INLINE void multiply_column(Team team, SHARED wide *column, value factor) {
    ROLLED_FOR (int i = 0; i < team.top; i++) column[i] = wide_add_product(WIDE_ZERO, factor, column[i]);
}

INLINE void make_reflector(Team team, int k) {
    SHARED wide *w = sorted_column(team, k);
    value head = elements_of(w)[k];
    ROLLED_FOR (int i = 0; i <= k; i++) elements_of(w)[i] = ZERO;
    Reflector h = safe_reflector(head, squared_norm(team, w));
    multiply_column(team, w, h.factor);
    elements_of(w)[k] = ONE;
    team.notes[k].turn = h.tau;
    team.notes[k].size = h.beta < 0 ? -1 : 1;
}

INLINE void reflect_later_columns(Team team, int k, int end, bool is_adjoint) {
    SHARED const wide *w = sorted_column(team, k);
    SHARED_FOR (j, k + 1, end) {
        SHARED wide *x = sorted_column(team, j);
        value factor = scaled(-conjugate_if(is_adjoint, team.notes[k].turn), inner_product(team, w, x));
        ROLLED_FOR (int i = 0; i < team.top; i++) x[i] = wide_add_product(x[i], factor, w[i]);
    }
}

// Replaces w by the reflector's column k, times the sign.
INLINE void expand_reflector(Team team, int k) {
    SHARED wide *w = sorted_column(team, k);
    multiply_column(team, w, -team.notes[k].size * team.notes[k].turn);
    elements_of(w)[k] += team.notes[k].size * ONE;
}

// Leaves `count` sorted columns of U, which may be none. Those beyond the matrix's start as the identity's.
INLINE void form_basis(Team team, int count) {
    int reflectors = min(count, team.columns);
    ROLLED_FOR (int k = 0; k < reflectors; k++) {
        if (team.member == 0) make_reflector(team, k);
        MEET();
        reflect_later_columns(team, k, reflectors, true);
        MEET();
    }
    ROLLED_FOR (int k = reflectors - 1; k >= 0; k--) {
        reflect_later_columns(team, k, count, false);
        MEET();
        if (team.member == 0) expand_reflector(team, k);
        MEET();
    }
}
