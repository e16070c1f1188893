// Exchanges rows by a list of pivots, one exchange after another. A work-item takes `width` columns of one matrix.

// The two rows of an exchange. A pivot that names no row leaves its own where it is.
INLINE int2 exchange_at(global const int *pivots, Matrix list, int turn, long first_row, long is_backwards,
                        int rows) {
    int place = is_backwards ? (int)view_rows(list) - 1 - turn : turn, row = (int)first_row + place;
    uint other = (uint)pivots[strided(list, place, 0).start] - 1;
    return (int2)(row, other < (uint)rows ? (int)other : row);
}

#define EXCHANGE_AT(turn) \
    exchange_at(DATA_OF(pivots, index), pivots_view, turn, first_row, is_backwards, a.rows)

KERNEL swap_in_turn(STACK(stored, a), STACK(int, pivots), long first_row, long is_backwards, long count,
                    long width) {
    long pieces = pieces_in(range(0, view_columns(a_view)), width), index = GLOBAL_ITEM / pieces;
    if (index >= count) return;
    Dense a = DENSE(a, index);
    int from = (int)((GLOBAL_ITEM - index * pieces) * width), to = min(from + (int)width, a.columns);
    int turns = (int)view_rows(pivots_view);
    if (LANES > 1 && a.across == 1) {
        for (int turn = 0; turn < turns; turn++) {
            int2 rows = EXCHANGE_AT(turn), present = (int2)(from, to);
            global stored *one = place_of(a, rows.x, 0), *other = place_of(a, rows.y, 0);
            for (int c = from; c < to; c += LANES) {
                wide moved = read_wide(one, 1, c, present);
                write_wide(one, 1, c, present, read_wide(other, 1, c, present));
                write_wide(other, 1, c, present, moved);
            }
        }
        return;
    }
    ROLLED_FOR (int c = from; c < to; c += ITEM_COLUMNS) {
        ROLLED_FOR (int turn = 0; turn < turns; turn++) {
            int2 rows = EXCHANGE_AT(turn);
            UNROLLED_FOR (int d = 0; d < ITEM_COLUMNS; d++) {
                if (c + d >= to) continue;
                global stored *one = place_of(a, rows.x, c + d), *other = place_of(a, rows.y, c + d);
                PREFETCH(other + ITEM_COLUMNS * a.across);
                value moved = *one;
                *one = *other;
                *other = moved;
            }
        }
    }
}
