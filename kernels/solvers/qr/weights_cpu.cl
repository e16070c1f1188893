// A core takes LANES columns, and has each of their rows in a vector.

// Rows beyond the last get any numbers.
INLINE void find_some(wide *z, const wide *rests, Dense gram, Dense taus, int first) {
    UNROLLED_FOR (int i = 0; i < AT_ONCE; i++) {
        int row = min(first + i, gram.rows - 1);
        wide rest = rests[row];
        UNROLLED_FOR (int l = 0; l < AT_ONCE; l++)
            if (l < i && first + l < row)
                rest = wide_add_product(rest, -*place_of(gram, row, first + l), z[l]);
        z[i] = wide_add_product(WIDE_ZERO, get(taus, row, 0), rest);
    }
}

INLINE void subtract_from_later(wide *rests, const wide *z, Dense gram, int first) {
    ROLLED_FOR (int row = first + AT_ONCE; row < gram.rows; row++) {
        wide rest = rests[row];
        UNROLLED_FOR (int l = 0; l < AT_ONCE; l++)
            rest = wide_add_product(rest, -*place_of(gram, row, first + l), z[l]);
        rests[row] = rest;
    }
}

KERNEL weights(WEIGHTS_PARAMETERS) {
    System system;
    FIND_SYSTEM(&system, LANES);
    Dense gram = system.gram, from = system.from, to = system.to;
    int2 present = (int2)(0, to.columns);
    wide rests[AT_ONCE + DEPTH];
    ROLLED_FOR (int row = 0; row < gram.rows; row++)
        rests[row] =
            wide_conjugate_if(from.conjugated, gather(place_of(from, row, 0), from.across, 0, present));
    ROLLED_FOR (int first = 0; first < gram.rows; first += AT_ONCE) {
        wide z[AT_ONCE];
        find_some(z, rests, gram, system.taus, first);
        subtract_from_later(rests, z, gram, first);
        UNROLLED_FOR (int i = 0; i < AT_ONCE; i++) rests[first + i] = z[i];
    }
    ROLLED_FOR (int row = 0; row < gram.rows; row++)
        scatter(place_of(to, row, 0), to.across, 0, present, rests[row]);
}
