// Takes the sums of scaled halves back to their own size, and adds the terms that strays were kept out of.

typedef struct __attribute__((aligned(8))) {
    // Half of the biased exponent that undoes the shift, in its place in a float.
    int root, stray;
} Scale;

#define HALF_A_BINADE (1 << 22)
#define TILE_ELEMENT_ROWS (TILE_ROWS / PARTS)

// The work-items fetch those of the tile's rows, and then of its columns.
INLINE Scale fetch_scale(global Findings *findings, Job job, Plan plan) {
    int own = min(ITEM, TILE_ELEMENT_ROWS + TILE_COLUMNS - 1);
    bool is_a = own < TILE_ELEMENT_ROWS;
    Line line = line_in_part(findings, plan, is_a,
                             is_a ? job.rows.from + own : job.columns.from + own - TILE_ELEMENT_ROWS);
    return (Scale){(127 - line.shift) * HALF_A_BINADE, line.stray};
}

INLINE void share_scales(local Scale *scales, Scale own) {
    // Some may still be using this memory to write the last job.
    summers_meet();
    if (ITEM < TILE_ELEMENT_ROWS + TILE_COLUMNS) scales[ITEM] = own;
    summers_meet();
}

// It is `times_two_to`, in half the instructions.
INLINE float unscaled(float sum, Scale row, Scale column) {
    uint mean = max(row.root + column.root, 2 * HALF_A_BINADE), first = mean & ~HALF_A_BINADE;
    return sum * as_float(first) * as_float(2 * mean - first);
}

// Both pointers are to the scales of the work-item's first sum. Returns whether any of its lines has a stray.
INLINE bool unscale(wide (*sums)[ITEM_ROWS], local const Scale *rows, local const Scale *columns) {
    int strays = NO_STRAY;
    FOR_EVERY_SUM (c, r, l) {
        Scale row = rows[ROW_OFFSET(r) + l], column = columns[COLUMN_OFFSET(c)];
        Lanes lanes = {sums[c][r]};
        UNROLLED_FOR (int p = l * PARTS; p < (l + 1) * PARTS; p++)
            lanes.part[p] = unscaled(lanes.part[p], row, column);
        sums[c][r] = lanes.whole;
        strays &= row.stray & column.stray;
    }
    return strays != NO_STRAY;
}

// `row` and `column` are those of `put_sums`. A copy of the sums takes the changing index, so that they
// themselves stay in registers.
INLINE void add_strays(wide (*sums)[ITEM_ROWS], local const Scale *rows, local const Scale *columns, long row,
                       long column, global const stored *a_data, Matrix a, global const stored *b_data,
                       Matrix b) {
    Lanes copy[SUM_COUNT];
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) copy[i].whole = SUM(i);
    ROLLED_FOR (int number = 0; number < SUM_COUNT * LANES; number++) {
        int down = ROW_OFFSET(number / LANES % ITEM_ROWS) + number % LANES,
            across = COLUMN_OFFSET(number / LANES / ITEM_ROWS);
        int2 strays = (int2)(rows[down].stray, columns[across].stray);
        long i = row + down, j = column + across;
        value *sum = &copy[number / LANES].lane[number % LANES];
        ROLLED_FOR (int k = max(strays.x, strays.y), next = min(strays.x, strays.y); k != NO_STRAY;
                    k = k == next ? NO_STRAY : next)
            *sum = add_true_term(*sum, element(a_data, a, i, k), is_real_at(a, i, k),
                                 element(b_data, b, j, k), is_real_at(b, j, k));
    }
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) SUM(i) = copy[i].whole;
}
