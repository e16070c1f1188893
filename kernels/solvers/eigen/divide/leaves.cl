// Solves the leaves, a group for each. Their eigenvectors are stored by rows.

PHASE void load_leaf(int member, SHARED Small *small, int size, const Dense *diagonal, const Dense *beside,
                     long top) {
    long order = diagonal->rows;
    FOR_OWN (i, 0, size) {
        long row = top + i;
        real own = row < order ? get(*diagonal, min(row, order - 1), 0) : PADDING,
             link = link_after(*beside, row);
        if (i == 0) own -= fabs(link_after(*beside, row - 1));
        small->diagonal[i] = i == size - 1 ? own - fabs(link) : own;
        small->beside[i] = link;
        set_unit(small->columns + i, size, i);
    }
}

// It writes so many `rows` of the vectors, which is all or none.
PHASE void put_leaf(int member, SHARED Small *small, int size, global Pair *pairs, global real *vectors,
                    int rows) {
    FOR_OWN (j, 0, size) {
        SHARED const real *vector = small->columns[j].at;
        Pair pair = {small->diagonal[j], vector[0], vector[size - 1]};
        pairs[small->ranks[j]] = pair;
        ROLLED_FOR (int i = 0; i < rows; i++) vectors[i * size + small->ranks[j]] = vector[i];
    }
}

KERNEL leaves(STACK(real, diagonal), STACK(real, beside), STACK(real, pairs), STACK(real, vectors),
              long wants_vectors, STACK(int, info), long leaves_in_matrix) {
    SHARED Small small;
    int size = (int)vectors_view.rows;
    long index = GROUP / leaves_in_matrix;
    Dense diagonal = DENSE(diagonal, index), beside = DENSE(beside, index);
    load_leaf(MEMBER, &small, size, &diagonal, &beside, GROUP % leaves_in_matrix * size);
    MEET();
    bool has_converged = diagonalise(&small, size, true);
    put_leaf(MEMBER, &small, size, (global Pair *)START_OF(pairs, 0) + (long)GROUP * size,
             START_OF(vectors, GROUP), wants_vectors ? size : 0);
    if (MEMBER == 0 && !has_converged) atomic_max(START_OF(info, index), 1);
}
