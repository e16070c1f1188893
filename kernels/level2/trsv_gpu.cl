// Solves a triangle against a vector by substitution, in blocks of GROUP_ROWS rows. For each block a
// group subtracts what the earlier ones contribute, then solves ROWS_AT_ONCE rows at a time.
//
// One group can take every block in turn. Where a started group is sure to keep running, many
// share the work through `progress`: they draw blocks in order, so each waits only for groups that
// have started.

#define BLOCK GROUP_ROWS
#define SHARE (BLOCK / GROUP_COLUMNS)

enum { DRAWN, SOLVED };

INLINE long next_block(global int *progress, local int *message, long previous) {
#if NVIDIA_ATOMICS
    if (progress) {
        if (ITEM == 0) *message = atomic_inc(progress + DRAWN);
        barrier(CLK_LOCAL_MEM_FENCE);
        int block = *message;
        barrier(CLK_LOCAL_MEM_FENCE);
        return block;
    }
#endif
    return previous + 1;
}

// Returns a number of solved blocks that is greater than `block`. OpenCL 1.2 has no way to order
// memory between groups, hence the PTX.
INLINE long await_block(global int *progress, local int *message, long block) {
#if NVIDIA_ATOMICS
    if (progress) {
        int solved;
        if (ITEM == 0) {
            do
                __asm__ volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(solved) : "l"(progress + SOLVED)
                                 : "memory");
            while (solved <= block);
            *message = solved;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        solved = *message;
        barrier(CLK_LOCAL_MEM_FENCE);
        return solved;
    }
#endif
    return LONG_MAX;
}

INLINE void announce_block(global int *progress, long block) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if NVIDIA_ATOMICS
    if (progress && ITEM == 0)
        __asm__ volatile("st.release.gpu.global.s32 [%0], %1;" ::"l"(progress + SOLVED),
                         "r"((int)block + 1) : "memory");
#endif
}

// The (row, column) of a work-item's s-th element in a tile. Neighbours are neighbours in memory.
INLINE int2 place_in_tile(Matrix a, int s) {
    int2 place = (int2)(ITEM % BLOCK, ITEM / BLOCK + s * GROUP_COLUMNS);
    return has(a, TRANSPOSED) ? place.yx : place;
}

INLINE void read_tile(value *tile, global const stored *data, Matrix a, long row, long column) {
    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        int2 place = place_in_tile(a, s);
        tile[s] = element(data, a, row_at(a, row + place.x), row_at(a, column + place.y));
    }
}

// Every work-item solves these ROWS_AT_ONCE rows for itself, which is quicker than passing them round, and
// takes them out of its own row. Terms beyond the `band` are skipped, as a zero would not stop a NaN.
INLINE value eliminate(local value (*triangle)[BLOCK + 1], local Divisor *divisors, local value *rests,
                       int first, int band, value rest) {
    value solved[ROWS_AT_ONCE];
    UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++) solved[i] = rests[first + i];
    UNROLLED_FOR (int j = 0; j < ROWS_AT_ONCE; j++) {
        solved[j] = quotient(solved[j], divisors[first + j]);
        UNROLLED_FOR (int i = 0; i < ROWS_AT_ONCE; i++)
            if (i > j && i - j <= band)
                solved[i] = add_product(solved[i], -triangle[first + i][first + j], solved[j]);
        value reduced = add_product(rest, -triangle[ITEM][first + j], solved[j]);
        int below = ITEM - (first + j);
        rest = 0 < below && below <= band ? reduced : below == 0 ? solved[j] : rest;
    }
    return rest;
}

INLINE value substitute(local value (*triangle)[BLOCK + 1], local Divisor *divisors, local value *rests,
                        int band, value rest) {
    for (int first = 0; first < BLOCK; first += ROWS_AT_ONCE) {
        if (first <= ITEM && ITEM < first + ROWS_AT_ONCE) rests[ITEM] = rest;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first <= ITEM && ITEM < BLOCK) rest = eliminate(triangle, divisors, rests, first, band, rest);
    }
    return rest;
}

KERNEL trsv(global const stored *a_data, Matrix a, global stored *x_data, Vector x, global int *progress) {
    local value triangle[BLOCK][BLOCK + 1], products[BLOCK][BLOCK + 1], rests[BLOCK];
    local Divisor divisors[BLOCK];
    local int message;
    long solved = 0, band = max(a.below, a.above);
    x_data += x.offset;

    for (long block = next_block(progress, &message, -1); block * BLOCK < a.rows;
         block = next_block(progress, &message, block)) {
        long row = block * BLOCK;
        bool owns_row = ITEM < BLOCK && row + ITEM < a.rows;
        value rest = owns_row ? x_data[row_at(a, row + ITEM) * x.stride] : ZERO;
        value tile[SHARE], sums[SHARE];

        read_tile(tile, a_data, a, row, row);
        UNROLLED_FOR (int s = 0; s < SHARE; s++) {
            int2 place = place_in_tile(a, s);
            triangle[place.x][place.y] = tile[s];
            sums[s] = ZERO;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ITEM < BLOCK) divisors[ITEM] = divisor(owns_row ? triangle[ITEM][ITEM] : ONE);
        // OpenCL needs no barrier here, but PoCL 3.1 loses the divisors without one.
        barrier(CLK_LOCAL_MEM_FENCE);

        for (long earlier = max(row - band, 0L) / BLOCK; earlier < block; earlier++) {
            read_tile(tile, a_data, a, row, earlier * BLOCK);
            if (solved <= earlier) solved = await_block(progress, &message, earlier);
            int reach = (int)min(band - (row - earlier * BLOCK), (long)BLOCK);
            UNROLLED_FOR (int s = 0; s < SHARE; s++) {
                int2 place = place_in_tile(a, s);
                value known = x_data[row_at(a, earlier * BLOCK + place.y) * x.stride];
                sums[s] = add_product(sums[s], tile[s], place.x - place.y <= reach ? known : ZERO);
            }
        }

        UNROLLED_FOR (int s = 0; s < SHARE; s++)
            products[place_in_tile(a, s).x][place_in_tile(a, s).y] = sums[s];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ITEM < BLOCK) {
            value even = ZERO, odd = ZERO;
            UNROLLED_FOR (int j = 0; j < BLOCK; j++) {
                if (j % 2) odd += products[ITEM][j];
                else even += products[ITEM][j];
            }
            rest -= even + odd;
        }

        rest = substitute(triangle, divisors, rests, (int)min(band, (long)BLOCK), rest);
        if (owns_row) x_data[row_at(a, row + ITEM) * x.stride] = rest;
        // Blocks are announced in order, also when a band of no width leaves them independent.
        if (solved < block) solved = await_block(progress, &message, block - 1);
        announce_block(progress, block);
    }
}
