// Writes the stored elements of each matrix of a stack. A work-item takes ITEM_ROWS neighbours.

// Element (i, j) in the storage of matrix `index`.
typedef struct {
    SPARE_FIELD;
    long index, i, j;
} Cursor;

INLINE Cursor first_own(Matrix m) {
    long number = GLOBAL_ITEM * ITEM_ROWS, line = number / m.rows;
    Cursor at;
    at.i = number - line * m.rows;
    at.index = line / m.columns;
    at.j = line - at.index * m.columns;
    return at;
}

INLINE void advance(Cursor *at, Matrix m) {
    if (++at->i < m.rows) return;
    at->i = 0;
    if (++at->j < m.columns) return;
    at->j = 0;
    at->index++;
}

INLINE bool is_stored(Matrix m, Cursor at) {
    long diagonal = at.i - at.j + m.shift;
    return -m.above <= diagonal && diagonal <= m.below && !(diagonal == 0 && has(m, UNIT_DIAGONAL));
}

// `to` is neither transposed nor conjugated.
KERNEL copy(STACK(stored, from), STACK(stored, to), long count, real4 scalars) {
    Cursor at = first_own(to_view);
    for (int turn = 0; turn < ITEM_ROWS && at.index < count; turn++, advance(&at, to_view))
        if (is_stored(to_view, at))
            START_OF(to, at.index)
            [at.i + at.j * to_view.step] =
                scaled(ALPHA(scalars), element(DATA_OF(from, at.index), from_view, at.i, at.j));
}

KERNEL fill(STACK(stored, to), long count, real4 scalars) {
    Cursor at = first_own(to_view);
    for (int turn = 0; turn < ITEM_ROWS && at.index < count; turn++, advance(&at, to_view))
        if (is_stored(to_view, at))
            START_OF(to, at.index)
            [at.i + at.j * to_view.step] = at.i == at.j ? BETA(scalars) : ALPHA(scalars);
}
