// Reads one line of an operand, run after run. Most runs lie plainly in the storage, and take few instructions.

typedef struct {
    global const stored *data, *first;
    long line, stride;
    // The runs that are whole and plain, and those that have any elements.
    uint plain_runs, runs;
    bool is_wide;
} Reader;

INLINE Reader open_reader(global const stored *data, Matrix m, long line) {
    Strided from = strided(m, line, 0);
    uint depth = line < view_rows(m) ? (uint)view_columns(m) : 0;
    Reader reader;
    reader.data = data;
    reader.first = data + from.start;
    reader.line = line;
    reader.stride = from.column_stride;
    reader.plain_runs = m.above && m.below ? depth / RUN_ELEMENTS : 0;
    reader.runs = (depth + RUN_ELEMENTS - 1) / RUN_ELEMENTS;
    reader.is_wide = from.column_stride == 1 && (size_t)reader.first % 16 == 0;
    return reader;
}

// It leaves a plain run's conjugation to `conjugates`, so that nothing waits for the memory yet.
INLINE void read_ahead(Run *run, const Reader *reader, Matrix m, uint index) {
    global const stored *first = reader->first + index * RUN_ELEMENTS * reader->stride;
    if (index >= reader->runs) {
        run->halves[0] = run->halves[1] = 0;
    } else if (index >= reader->plain_runs) {
        Run any = read_run(reader->data, m, reader->line, index * RUN_ELEMENTS);
        UNROLLED_FOR (int k = 0; k < RUN; k++) run->reals[k] = any.reals[k];
    } else if (reader->is_wide) {
        UNROLLED_FOR (int h = 0; h < 2; h++) run->halves[h] = ((global const uint4 *)first)[h];
    } else {
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++, first += reader->stride) run->elements[k] = *first;
    }
}

INLINE bool conjugates(const Reader *reader, Matrix m, uint index) {
    return has(m, CONJUGATED) && index < reader->plain_runs;
}
