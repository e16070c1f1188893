// A = L L^H in the lower triangle of matrices of at most DEPTH rows, a column at a time. A group takes `portion` of them.

OUT_OF_LINE int factor_held(wide *held, int pitch, int order) {
    int failure = 0, vectors = WIDES_IN(order);
    ROLLED_FOR (int j = 0; j < order; j++) {
        wide *column = held + j * pitch;
        // Two vectors at a time, because each sum waits for itself. The second may be the first again.
        ROLLED_FOR (int v = j / LANES; v < vectors; v += 2) {
            int w = min(v + 1, vectors - 1);
            wide upper = column[v], lower = column[w];
            ROLLED_FOR (int k = 0; k < j; k++) {
                value factor = -conjugate(HELD(j, k));
                upper = wide_add_product(upper, factor, held[k * pitch + v]);
                lower = wide_add_product(lower, factor, held[k * pitch + w]);
            }
            column[v] = upper;
            column[w] = lower;
        }
        real root = root_of(real_of(HELD(j, j)), j, &failure);
        ROLLED_FOR (int v = j / LANES; v < vectors; v++) column[v] /= root;
        HELD(j, j) = real_part((value)root);
    }
    return failure;
}

KERNEL cholesky(STACK(stored, a), STACK(int, info), long count, long origin, long portion) {
    wide held[DEPTH * (WIDES_IN(DEPTH) + 1)];
    int order = (int)a_view.rows, pitch = pitch_for(order);
    Range own = piece(range(0, count), GROUP, portion);
    for (long index = own.from; index < own.to; index++) {
        hold(held, pitch, DENSE(a, index), true);
        note_failure(START_OF(info, index), origin, factor_held(held, pitch, order));
        release(held, pitch, DENSE(a, index), true);
    }
}
