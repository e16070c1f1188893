// Solves a triangle against a few vectors by substitution, in blocks of GROUP_ROWS rows. For each block of a
// vector, a group subtracts what the earlier ones contribute, and then substitutes.

#define SHARE (BLOCK / GROUP_COLUMNS)

// The (row, column) of a work-item's s-th element in a tile. Neighbours are neighbours in memory.
INLINE int2 place_in_tile(Matrix a, int s) {
    int2 place = (int2)(ITEM % BLOCK, ITEM / BLOCK + s * GROUP_COLUMNS);
    return has(a, TRANSPOSED) ? place.yx : place;
}

// The most that an element of the tile at (row, column) lies below the tile's own diagonal.
INLINE int reach_in(Matrix a, long row, long column) {
    return (int)min(max(a.below, a.above) - (row - column), (long)BLOCK);
}

// For a tile beside the diagonal. It has no branch, so all the loads are under way together.
INLINE void read_tile(value *tile, global const stored *data, Matrix a, long row, long column) {
    int rows = (int)min(a.rows - row, (long)BLOCK), reach = reach_in(a, row, column);
    long2 first = (has(a, TRANSPOSED) ? (long2)(column, row) : (long2)(row, column)) +
                  (long2)(ITEM % BLOCK, ITEM / BLOCK);
    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        int2 place = place_in_tile(a, s);
        long at = column_start(a, row_at(a, first.y + s * GROUP_COLUMNS)) + row_at(a, first.x);
        tile[s] = place.x < rows && place.x - place.y <= reach ? data[at] : ZERO;
    }
}

// `sums` get what the blocks before `row` contribute to its block. Each tile is read a turn before it is needed,
// so the first turn only reads.
INLINE void add_earlier(value *sums, global const stored *a_data, Matrix a, Range earlier, Solution x,
                        local value (*known)[BLOCK]) {
    value tile[SHARE], next[SHARE];
    UNROLLED_FOR (int s = 0; s < SHARE; s++) sums[s] = next[s] = ZERO;
    ROLLED_FOR (long column = earlier.from - BLOCK; column < earlier.to; column += BLOCK) {
        UNROLLED_FOR (int s = 0; s < SHARE; s++) tile[s] = conjugate_if(has(a, CONJUGATED), next[s]);
        if (column + BLOCK < earlier.to) read_tile(next, a_data, a, earlier.to, column + BLOCK);
        bool has_tile = column >= earlier.from;
        local value *terms = known[column / BLOCK & 1];
        if (has_tile && ITEM < BLOCK) terms[ITEM] = await_solved(x, a, column + ITEM);
        barrier(CLK_LOCAL_MEM_FENCE);
        int reach = reach_in(a, earlier.to, column);
        UNROLLED_FOR (int s = 0; s < SHARE; s++) {
            int2 place = place_in_tile(a, s);
            if (has_tile && place.x - place.y <= reach)
                sums[s] = add_product(sums[s], tile[s], terms[place.y]);
        }
    }
}

// For the work-items that own a row.
INLINE value row_total(local value (*products)[BLOCK + 1], Matrix a, const value *sums) {
    UNROLLED_FOR (int s = 0; s < SHARE; s++) products[place_in_tile(a, s).x][place_in_tile(a, s).y] = sums[s];
    barrier(CLK_LOCAL_MEM_FENCE);
    value chains[4] = {ZERO, ZERO, ZERO, ZERO};
    if (ITEM < BLOCK)
        UNROLLED_FOR (int j = 0; j < BLOCK; j++) chains[j % 4] += products[ITEM][j];
    return (chains[0] + chains[1]) + (chains[2] + chains[3]);
}

// The vectors are like `x`, and `spacing` apart.
KERNEL trsv(global const stored *a_data, Matrix a, global stored *x_data, Vector x, long vectors,
            long spacing, global value *board) {
    local value triangle[BLOCK][BLOCK + 1], products[BLOCK][BLOCK + 1], rests[BLOCK], known[2][BLOCK];
    local Divisor divisors[BLOCK];
    local int message;
    long band = max(a.below, a.above);

    for (long draw = next_draw(board, &message, GROUP - vectors, vectors); draw / vectors * BLOCK < a.rows;
         draw = next_draw(board, &message, draw, vectors)) {
        long row = draw / vectors * BLOCK, vector = draw % vectors;
        Solution solution = {x_data + x.offset + vector * spacing, x.stride, board, vector * a.rows};
        bool owns_row = ITEM < BLOCK && row + ITEM < a.rows;
        value given = owns_row ? *find_own(solution, a, row + ITEM) : ZERO, sums[SHARE];

        UNROLLED_FOR (int s = 0; s < SHARE; s++) {
            int2 place = place_in_tile(a, s);
            sums[s] = element(a_data, a, row_at(a, row + place.x), row_at(a, row + place.y));
        }
        UNROLLED_FOR (int s = 0; s < SHARE; s++)
            triangle[place_in_tile(a, s).x][place_in_tile(a, s).y] = sums[s];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ITEM < BLOCK) divisors[ITEM] = divisor(owns_row ? triangle[ITEM][ITEM] : ONE);
        // OpenCL needs no barrier here, but PoCL 3.1 loses the divisors without one.
        barrier(CLK_LOCAL_MEM_FENCE);

        add_earlier(sums, a_data, a, range(max(row - band, 0L) / BLOCK * BLOCK, row), solution, known);
        value rest = given - row_total(products, a, sums);
        value solved = substitute(triangle, divisors, rests, (int)min(band, (long)BLOCK), rest);
        if (owns_row) publish(solution, a, row + ITEM, solved);
    }
}
