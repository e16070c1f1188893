// A CPU's copy of a matrix on its stack. Each column is `pitch` vectors, and zeros follow its last row.

// An odd pitch spreads a row over the sets of the cache.
INLINE int pitch_for(int rows) { return WIDES_IN(rows) | 1; }

// Elements and vectors of the copy are the same memory.
typedef value __attribute__((may_alias)) held_value;
#define HELD(row, column) ((held_value *)(held + (column) * pitch))[row]

// With `is_lower`, what lies above the diagonal is not read.
OUT_OF_LINE void hold(wide *held, int pitch, Dense m, bool is_lower) {
    ROLLED_FOR (int j = 0; j < m.columns; j++) {
        int2 present = (int2)(is_lower ? j : 0, m.rows);
        if (m.down == 1) {
            ROLLED_FOR (int v = present.x / LANES; v < WIDES_IN(m.rows); v++)
                held[j * pitch + v] = read_wide(place_of(m, 0, j), 1, v * LANES, present);
        } else {
            held[j * pitch + present.x / LANES] = held[j * pitch + WIDES_IN(m.rows) - 1] = WIDE_ZERO;
        }
    }
    ROLLED_FOR (int i = 0; i < m.rows && m.down != 1; i++) {
        PREFETCH(place_of(m, i + 8, 0));
        ROLLED_FOR (int j = 0; j < (is_lower ? i + 1 : m.columns); j++) HELD(i, j) = *place_of(m, i, j);
    }
}

OUT_OF_LINE void release(wide *held, int pitch, Dense m, bool is_lower) {
    ROLLED_FOR (int j = 0; j < m.columns && m.down == 1; j++) {
        int2 present = (int2)(is_lower ? j : 0, m.rows);
        ROLLED_FOR (int v = present.x / LANES; v < WIDES_IN(m.rows); v++)
            write_wide(place_of(m, 0, j), 1, v * LANES, present, held[j * pitch + v]);
    }
    ROLLED_FOR (int i = 0; i < m.rows && m.down != 1; i++) {
        PREFETCH(place_of(m, i + 8, 0));
        ROLLED_FOR (int j = 0; j < (is_lower ? i + 1 : m.columns); j++) *place_of(m, i, j) = HELD(i, j);
    }
}
