// The last two steps of a merge.

PHASE real own_product(int item, Merge m, int slot) {
    real own = list(m, POLES)[slot], weight = list(m, WEIGHTS)[slot];
    Lanes products = {WIDE_ONE};
    FOR_OWN_WIDES (first, root_count(m)) {
        wide to_root = APART(wide_in(m, ORIGINS, first), own) + wide_in(m, OFFSETS, first);
        wide to_pole = APART(wide_in(m, POLES, first), own);
        products.whole *= to_root / (to_pole == 0 ? (wide)weight : to_pole);
    }
    real product = products.lane[0];
    UNROLLED_FOR (int l = 1; l < LANES; l++) product *= products.lane[l];
    return product;
}

// Finds the z for which the roots are exact, a group for each row. The vectors that come from it are orthogonal however
// close the roots are (Gu and Eisenstat).
KERNEL refit(STACK(real, lists), Level level) {
    SHARED real shares[GROUP_SIZE];
    Merge m = OWN_MERGE;
    int place = place_of_row(m, OWN_NUMBER), slot = (int)list(m, SLOTS)[place];
    shares[ITEM] = slot < 0 ? 0 : own_product(ITEM, m, max(slot, 0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM != 0 || slot < 0) return;
    real product = 1;
    EIGHTFOLD_FOR (int other = 0; other < GROUP_SIZE; other++) product *= shares[other];
    list(m, ROW_POLES)[place] = list(m, POLES)[slot];
    list(m, NUMERATORS)[place] = list(m, ZS)[place] * sqrt(fabs(product));
}

// Some elements of a slot's vector, before that is normalised.
INLINE wide parts_of(Merge m, int slot, bool is_root, bool is_left, int first) {
    if (is_root) {
        real origin = list(m, ORIGINS)[slot], offset = list(m, OFFSETS)[slot];
        wide poles = wide_in(m, ROW_POLES, first);
        wide parts = wide_in(m, NUMERATORS, first) *
                     ((is_left ? poles : (wide)fabs(offset)) / (APART(poles, origin) - offset));
        return is_left ? parts - only_in((int2)(0, 1), first, WIDE_ONE) : parts;
    }
    // The nulls of a bidiagonal matrix are combined only on the right.
    bool is_alone = is_left && list(m, EIGENVALUES)[slot] < 0;
    real own_turn = list(m, OWN_TURNS)[slot], first_turn = is_alone ? own_turn : list(m, FIRST_TURNS)[slot];
    wide turns = wide_in(m, TURNS, first);
    wide earlier = turns >= first_turn && turns < own_turn ? wide_in(m, ZS, first) : WIDE_ZERO;
    return turns == own_turn ? (wide)(is_alone ? 1 : list(m, OWN_PARTS)[slot]) : earlier;
}

// The sum of the vector's squares, the two ends that it gives, and the number of eigenvalues that come before its own.
PHASE real4 survey(int item, Merge m, int slot, bool is_left) {
    global const real *eigenvalues = list(m, EIGENVALUES);
    real own = eigenvalues[slot];
    int earlier = 0;
    PLAIN_FOR(int other = item; other < 2 * m.half_size; other += GROUP_SIZE)
    earlier += (eigenvalues[other] < own) | ((eigenvalues[other] == own) & (other < slot));

    bool is_root = slot < root_count(m);
    wide squares = WIDE_ZERO, top = WIDE_ZERO, bottom = WIDE_ZERO;
    FOR_OWN_WIDES (first, m.half_size) {
        wide upper = parts_of(m, slot, is_root, is_left, first),
             lower = parts_of(m, slot, is_root, is_left, m.pitch + first);
        squares += upper * upper + lower * lower;
        top += upper * wide_in(m, ENDS, first);
        bottom += lower * wide_in(m, ENDS, m.pitch + first);
    }
    return (real4)(sum_of_lanes(squares), sum_of_lanes(top), sum_of_lanes(bottom), (real)earlier);
}

// The part for the second block goes `stride` after that for the first.
PHASE void put_vector(int item, Merge m, int slot, bool is_left, real scale, global real *to, long stride) {
    bool is_root = slot < root_count(m);
    FOR_OWN_WIDES (first, m.half_size) {
        store_wide(to + first, scale * parts_of(m, slot, is_root, is_left, first));
        store_wide(to + stride + first, scale * parts_of(m, slot, is_root, is_left, m.pitch + first));
    }
}

// A group takes a slot. It writes the pair of the merged block, and the slot's vector as a column of the two blocks'
// `mixtures`. Those, and `values`, leave out any that they have no room for. Singular values descend in the end.
KERNEL form_vectors(STACK(real, lists), Level level, STACK(real, pairs), STACK(real, mixtures),
                    STACK(real, values), long side, STACK(int, info)) {
    SHARED real4 shares[SHARES];
    Merge m = OWN_MERGE;
    int slot = OWN_NUMBER;
    bool is_left = SINGULAR && side == 1;
    real4 totals = group_totals(shares, survey(ITEM, m, slot, is_left));
    real eigenvalue = list(m, EIGENVALUES)[slot], scale = 1 / sqrt(totals.x);
    long rank = (long)totals.w,
         column = SINGULAR && level.merges == 1 ? mixtures_view.columns - 1 - rank : rank;
    if ((ulong)column < (ulong)mixtures_view.columns)
        put_vector(ITEM, m, slot, is_left, scale, START_OF(mixtures, 2 * m.number) + column * m.pitch,
                   mixtures_stride);
    if (ITEM != 0) return;
    Pair pair = {eigenvalue, totals.y * scale, totals.z * scale};
    if (!is_left) ((global Pair *)START_OF(pairs, 0))[m.number * 2 * m.half_size + rank] = pair;
    if ((ulong)column < (ulong)view_rows(values_view)) put(DENSE(values, m.matrix), column, 0, eigenvalue);
    if (!isfinite(eigenvalue + totals.x + scale)) atomic_max(START_OF(info, m.matrix), 1);
}
