// A tile's lines of one operand, as they go along the depth. A triangular or mirrored one crosses its diagonal on
// the way. Before and after that it is a plain rectangle in memory: its own, or its reflection's.

typedef struct {
    global const stored *data;
    int step, first_line, lines, depth, flags;
    // The depth at which the first line meets the diagonal, and the side on which the elements are stored.
    int diagonal;
    bool is_lower;
    // Steps that start in this range cross the diagonal, and those in the next are read from across it.
    int2 crossing, reflected;
} Operand;

// The host keeps every size within an int.
INLINE Operand operand(global const stored *data, Matrix view, Range lines) {
    Operand m;
    m.data = data + view.offset;
    m.step = (int)view.step;
    m.first_line = (int)lines.from;
    m.lines = (int)(lines.to - lines.from);
    m.depth = (int)view_columns(view);
    m.flags = (int)view.flags;
    m.diagonal = (int)diagonal_of(view, lines.from);
    m.is_lower = (view.above == 0) != has(view, TRANSPOSED);
    m.crossing =
        !STRUCTURED || (view.above && view.below) ? 0 : (int2)(m.diagonal - SIDE + 1, m.diagonal + m.lines);
    m.reflected = !STRUCTURED || !has(view, MIRRORED) ? 0
                  : m.is_lower                        ? (int2)(m.crossing.y, INT_MAX)
                                                      : (int2)(0, m.crossing.x);
    return m;
}

INLINE bool is_within(int2 range, int depth) { return STRUCTURED && range.x <= depth && depth < range.y; }

// Element (line, k) of the tile's lines, or its reflection.
INLINE global const stored *find_stored(Operand m, int line, int k, bool reflected) {
    int2 place =
        reflected ? (int2)(m.first_line + k - m.diagonal, m.diagonal + line) : (int2)(m.first_line + line, k);
    place = m.flags & TRANSPOSED ? place.yx : place;
    return m.data + place.x + (long)place.y * m.step;
}

INLINE bool runs_along_depth(Operand m, int depth) {
    return (bool)(m.flags & TRANSPOSED) != is_within(m.reflected, depth);
}

INLINE Bearing bearing_at(Operand m, int depth, int boxes) {
    bool conjugated = m.flags & CONJUGATED, hermitian = STRUCTURED && (m.flags & HERMITIAN);
    Bearing bearing = {boxes, runs_along_depth(m, depth), depth - m.diagonal,
                       conjugated != (hermitian && m.is_lower), conjugated != (hermitian && !m.is_lower)};
    return bearing;
}
