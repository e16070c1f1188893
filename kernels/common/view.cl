// Views of operands, as `model::Vector` and `model::Matrix` describe them, and the one accessor
// that serves dense, band and packed storage.

typedef struct {
    long offset, length, stride, conjugated;
} Vector;

// Stored element (i, j) exists when -above <= i - j + shift <= below. Rows and columns are those of
// the storage, whether or not the view is transposed.
typedef struct {
    SPARE_FIELD;
    long offset, step, curve, rows, columns, shift, below, above, flags;
} Matrix;

enum { TRANSPOSED = 1, CONJUGATED = 2, MIRRORED = 4, HERMITIAN = 8, UNIT_DIAGONAL = 16 };

// From `from` up to, but not including, `to`.
typedef struct {
    SPARE_FIELD;
    long from, to;
} Range;

INLINE Range range(long from, long to) {
    Range made;
    made.from = from;
    made.to = to;
    return made;
}

INLINE Range overlap(Range one, Range other) {
    return range(max(one.from, other.from), min(one.to, other.to));
}
INLINE bool is_empty(Range r) { return r.from >= r.to; }
INLINE int length_of(Range r) { return (int)(r.to - r.from); }

// One of the pieces of this size that a range is cut into. The last may be short.
INLINE Range piece(Range whole, long index, long size) {
    return range(whole.from + index * size, min(whole.from + (index + 1) * size, whole.to));
}

INLINE int pieces_in(Range whole, long size) { return (int)((whole.to - whole.from + size - 1) / size); }

// The size that cuts a range most evenly into so many pieces of whole units.
INLINE long even_piece(Range whole, long pieces, long unit) { return pieces_in(whole, pieces * unit) * unit; }

// The part of a range within `length` places from `origin`, counted from there.
INLINE int2 window(Range r, long origin, int length) {
    return (int2)((int)clamp(r.from - origin, 0L, (long)length), (int)clamp(r.to - origin, 0L, (long)length));
}

INLINE value vector_element(global const stored *data, Vector v, long i) {
    return conjugate_if(v.conjugated, load(data + v.offset + i * v.stride));
}

INLINE bool has(Matrix m, int flags) { return ((int)m.flags & flags) != 0; }
INLINE long view_rows(Matrix m) { return has(m, TRANSPOSED) ? m.columns : m.rows; }
INLINE long view_columns(Matrix m) { return has(m, TRANSPOSED) ? m.rows : m.columns; }
INLINE long column_start(Matrix m, long j) { return m.offset + j * m.step + m.curve * (j * (j - 1) >> 1); }

// The rows in which some of these columns have an element, and the other way round.
INLINE Range stored_rows(Matrix m, Range columns) {
    return overlap(range(columns.from - m.shift - m.above, columns.to - m.shift + m.below), range(0, m.rows));
}

INLINE Range stored_columns(Matrix m, Range rows) {
    return overlap(range(rows.from + m.shift - m.below, rows.to + m.shift + m.above), range(0, m.columns));
}

// The columns of the view in which some of these rows are not zero.
INLINE Range nonzero_columns(Matrix m, Range rows) {
    if (has(m, MIRRORED)) m.below = m.above = max(m.below, m.above);
    return has(m, TRANSPOSED) ? stored_rows(m, rows) : stored_columns(m, rows);
}

// Whether the diagonal is anything other than what memory holds.
INLINE bool has_special_diagonal(Matrix m) { return has(m, UNIT_DIAGONAL | HERMITIAN); }

// The column of the view in which a row meets the diagonal.
INLINE long diagonal_of(Matrix m, long row) { return has(m, TRANSPOSED) ? row - m.shift : row + m.shift; }

INLINE bool is_real_at(Matrix m, long row, long column) {
    return COMPLEX && has_special_diagonal(m) && column == diagonal_of(m, row);
}

// Whether every element of a block of the storage is simply the one in memory.
INLINE bool is_plain(Matrix m, Range rows, Range columns) {
    long highest = rows.from - (columns.to - 1) + m.shift, lowest = rows.to - 1 - columns.from + m.shift;
    return rows.to <= m.rows && columns.to <= m.columns && -m.above <= highest && lowest <= m.below &&
           !(has_special_diagonal(m) && highest <= 0 && 0 <= lowest);
}

// Element (i, j) of the storage, which must exist.
INLINE value stored_element(global const stored *data, Matrix m, long i, long j) {
    bool on_diagonal = i - j + m.shift == 0;
    if (on_diagonal && has(m, UNIT_DIAGONAL)) return ONE;
    value v = load(data + column_start(m, j) + i);
    return on_diagonal && has(m, HERMITIAN) ? real_part(v) : v;
}

// Element (row, column) of the view; zero beyond its edges.
INLINE value element(global const stored *data, Matrix m, long row, long column) {
    long i = has(m, TRANSPOSED) ? column : row, j = has(m, TRANSPOSED) ? row : column;
    long diagonal = i - j + m.shift;
    bool exists = -m.above <= diagonal && diagonal <= m.below;
    bool reflected = !exists && has(m, MIRRORED) && -m.below <= diagonal && diagonal <= m.above;
    if ((ulong)i >= (ulong)m.rows || (ulong)j >= (ulong)m.columns || !(exists || reflected)) return ZERO;
    value v = stored_element(data, m, reflected ? j - m.shift : i, reflected ? i + m.shift : j);
    return conjugate_if(has(m, CONJUGATED) != (reflected && has(m, HERMITIAN)), v);
}

// A block of a view in dense storage, as plain strides.
typedef struct {
    long start, row_stride, column_stride;
    bool conjugated;
} Strided;

INLINE Strided strided(Matrix m, long row, long column) {
    long down = has(m, TRANSPOSED) ? m.step : 1, across = has(m, TRANSPOSED) ? 1 : m.step;
    Strided block = {m.offset + row * down + column * across, down, across, has(m, CONJUGATED)};
    return block;
}

// Finds strides for a block of the view. There are none if it crosses an edge or a diagonal that
// matters, or lies among the zeros.
INLINE bool find_strides(Matrix m, Range rows, Range columns, Strided *block) {
    Range i = has(m, TRANSPOSED) ? columns : rows, j = has(m, TRANSPOSED) ? rows : columns;
    *block = strided(m, rows.from, columns.from);
    if (is_plain(m, i, j)) return true;
    if (!has(m, MIRRORED) || i.to > m.rows || j.to > m.columns) return false;

    bool wholly_above = i.to - 1 - j.from + m.shift < 0, wholly_below = i.from - (j.to - 1) + m.shift > 0;
    Strided reflection = {m.offset + j.from - m.shift + (i.from + m.shift) * m.step, block->column_stride,
                          block->row_stride, block->conjugated != has(m, HERMITIAN)};
    *block = reflection;
    return wholly_above || wholly_below;
}
