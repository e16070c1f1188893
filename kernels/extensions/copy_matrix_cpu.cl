// to = alpha * from, for CPUs. A work-item takes a strip of rows through DEPTH columns. A transposed
// `from` is first turned into the cache, so that both sides move in long runs.

// The spare vector keeps the columns in different sets of the cache.
typedef wide Column[ITEM_ROWS + 1];

// A large result is written past the caches, which saves reading each of its lines first. Such stores
// should fill whole lines, and need a fence before another core may look.
#if defined(__x86_64__) && !HALF
#define BYPASS_FROM_BYTES (8 << 20)
#define BYPASS_ALIGNMENT (WIDE_BYTES > 64 ? WIDE_BYTES : 64)

INLINE bool suits_bypass(global const stored *start, Matrix to) {
    return to.rows * to.columns >= BYPASS_FROM_BYTES / (long)sizeof(value) &&
           ((size_t)start | to.step * sizeof(value)) % BYPASS_ALIGNMENT == 0;
}
INLINE void store_past_caches(global stored *to, wide v) {
    __builtin_nontemporal_store(v, (global wide *)to);
}
INLINE void end_bypass(void) { __builtin_ia32_sfence(); }
#else
INLINE bool suits_bypass(global const stored *start, Matrix to) { return false; }
INLINE void store_past_caches(global stored *to, wide v) { store_wide(to, v); }
INLINE void end_bypass(void) {}
#endif

// `rows` and `columns` are those of the result, and multiples of LANES.
INLINE void read_transposed(Column *turned, global const stored *from, long step, int rows, int columns) {
    for (int i = 0; i < rows; i += LANES) {
        long ahead = i + LANES < rows ? LANES * step : DEPTH;
        for (int j = 0; j < columns; j += LANES) {
            Lanes square[LANES];
            UNROLLED_FOR (int l = 0; l < LANES; l++) {
                PREFETCH(from + (i + l) * step + j + ahead);
                square[l].whole = load_wide(from + (i + l) * step + j);
            }
            transpose(square);
            UNROLLED_FOR (int l = 0; l < LANES; l++) turned[j + l][i / LANES] = square[l].whole;
        }
    }
}

KERNEL copy_matrix(global const stored *from_data, Matrix from, global stored *to_data, Matrix to,
                   real4 scalars) {
    uint strips = (uint)((to.rows + STRIP - 1) / STRIP);
    long row = (long)(GROUP % strips) * STRIP, column = (long)(GROUP / strips) * DEPTH;
    int rows = window(range(0, to.rows), row, STRIP).y,
        columns = window(range(0, to.columns), column, DEPTH).y;
    Strided source = strided(from, row, column);
    from_data += source.start;
    to_data += strided(to, row, column).start;

    bool is_transposed = has(from, TRANSPOSED), bypasses = suits_bypass(to_data, to);
    int whole_rows = rows / LANES * LANES, whole_columns = is_transposed ? columns / LANES * LANES : columns;
    Column turned[DEPTH];
    if (is_transposed) read_transposed(turned, from_data, from.step, whole_rows, whole_columns);

    for (int j = 0; j < columns; j++, from_data += source.column_stride, to_data += to.step) {
        long ahead = min(columns_to_fetch_ahead(STRIP), columns - 1 - j);
        int i = 0;
        ROLLED_FOR (; j < whole_columns && i < whole_rows; i += LANES) {
            if (!bypasses) PREFETCH(to_data + i + ahead * to.step);
            if (!is_transposed) PREFETCH(from_data + i + ahead * from.step);
            wide v = is_transposed ? turned[j][i / LANES] : load_wide(from_data + i);
            v = wide_scaled(ALPHA(scalars), wide_conjugate_if(source.conjugated, v));
            if (bypasses) store_past_caches(to_data + i, v);
            else store_wide(to_data + i, v);
        }
        ROLLED_FOR (; i < rows; i++)
            store(to_data + i, scaled(ALPHA(scalars), conjugate_if(source.conjugated,
                                                                   load(from_data + i * source.row_stride))));
    }
    if (bypasses) end_bypass();
}
