// The cuts and the leaves of a tridiagonal matrix. A cut takes |e| from the diagonal on both sides, so rho is |e|.

// How far apart two poles are in the secular equation, and the eigenvalue that is so far from one.
#define APART(pole, other) ((pole) - (other))
#define MOVED(pole, offset) ((pole) + (offset))

INLINE Link link_at(Dense diagonal, Dense beside, long row) {
    real link = link_after(beside, row), rho = fabs(link);
    Link made = {(real2)((real)1, copysign((real)1, link)), rho, fmax(quantum_for(rho), NEGLIGIBLE), 8 * rho};
    return made;
}

// No more is changed than the numbers at hand call for, so that small blocks of a graded matrix keep their digits.
INLINE Term term_of(Link link, real eigenvalue, real z, int row, bool is_crowded) {
    real tolerance = fmax(EPSILON * fmax(link.rho, fabs(eigenvalue)), NEGLIGIBLE);
    Term term = {is_crowded ? rounded(eigenvalue, link.quantum) : eigenvalue,
                 link.rho * fabs(z) > tolerance ? z : 0};
    return term;
}

PHASE void load_leaf(int member, SHARED Small *small, int size, const Dense *diagonal, const Dense *beside,
                     long top) {
    FOR_OWN (i, 0, size) {
        long row = top + i;
        real own = diagonal_at(*diagonal, row), link = link_after(*beside, row);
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

// A group takes a leaf. Its eigenvectors are stored by rows.
KERNEL leaves(STACK(real, diagonal), STACK(real, beside), STACK(real, pairs), STACK(real, vectors),
              long wants_vectors, STACK(real, left), long wants_left, STACK(int, info),
              long leaves_in_matrix) {
    SHARED Small small;
    int size = (int)vectors_view.rows;
    long index = GROUP / (uint)leaves_in_matrix;
    Dense diagonal = DENSE(diagonal, index), beside = DENSE(beside, index);
    load_leaf(MEMBER, &small, size, &diagonal, &beside, (long)(GROUP % (uint)leaves_in_matrix) * size);
    MEET();
    bool has_converged = diagonalise(&small, size, true);
    put_leaf(MEMBER, &small, size, (global Pair *)START_OF(pairs, 0) + (long)GROUP * size,
             START_OF(vectors, GROUP), wants_vectors ? size : 0);
    if (MEMBER == 0 && !has_converged) atomic_max(START_OF(info, index), 1);
}
