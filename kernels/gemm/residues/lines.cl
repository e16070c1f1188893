// Reads along a line of a general or mirrored operand, with no branch for its edges or its diagonal.

// Eight lines by four sharers make a warp, which reads whole sectors whichever way round the operand is stored.
INLINE int line_among(int lines) { return ITEM % 8 + ITEM / 32 % (lines / 8) * 8; }
INLINE int sharer_among(int lines) { return ITEM / 8 % 4 + ITEM / (4 * lines) * 4; }

typedef struct {
    SPARE_FIELD;
    // Of the stored stretch, and of what is reflected into the rest of the line.
    long start, stride, reflected_start, reflected_stride;
    int2 stretch;
    int length, real_place;
    bool is_conjugated, is_hermitian;
} Line;

// A line past the operand's last has no length.
INLINE Line line_of(Matrix m, long index) {
    Strided straight = strided(m, index, 0);
    Range own = range(index, index + 1);
    long i = has(m, TRANSPOSED) ? 0 : index, j = index - i;
    Line line;
    line.start = straight.start, line.stride = straight.column_stride;
    line.reflected_start = m.offset + j - m.shift + (i + m.shift) * m.step;
    line.reflected_stride = straight.row_stride;
    line.length = index < view_rows(m) ? (int)view_columns(m) : 0;
    line.stretch = window(has(m, TRANSPOSED) ? stored_rows(m, own) : stored_columns(m, own), 0, line.length);
    line.is_conjugated = straight.conjugated, line.is_hermitian = has(m, HERMITIAN);
    line.real_place = line.is_hermitian ? (int)clamp(diagonal_of(m, index), -1L, (long)line.length) : -1;
    return line;
}

// Zero past the line's end.
INLINE value element_of(global const stored *data, const Line *line, int k) {
    bool is_stored = line->stretch.x <= k && k < line->stretch.y;
    long at = is_stored ? line->start + k * line->stride : line->reflected_start + k * line->reflected_stride;
    value v = k < line->length ? data[at] : ZERO;
    v = conjugate_if(line->is_conjugated != (line->is_hermitian && !is_stored), v);
    return k == line->real_place ? real_part(v) : v;
}

// `count` elements, a constant number, that lie `gap` apart from `first` on.
INLINE void read_spaced(value *run, int count, global const stored *data, const Line *line, int first,
                        int gap) {
    int last = first + (count - 1) * gap;
    if (line->stretch.x <= first && last < line->stretch.y && first != line->real_place &&
        last != line->real_place) {
        data += line->start + first * line->stride;
        UNROLLED_FOR (int i = 0; i < count; i++, data += gap * line->stride)
            run[i] = conjugate_if(line->is_conjugated, *data);
    } else {
        UNROLLED_FOR (int i = 0; i < count; i++) run[i] = element_of(data, line, first + i * gap);
    }
}

#if COMPLEX
INLINE real part_of(value v, int part) { return part ? v.y : v.x; }
#else
INLINE real part_of(value v, int part) { return v; }
#endif
