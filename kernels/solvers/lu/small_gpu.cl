// P A = L U for a batch of matrices of at most GROUP_SIZE rows and DEPTH columns. Each row stays in the registers of one
// work-item, and an exchange only changes the place to which it will be written.

// The registers rotate by a run of columns at a time, so the code for one run serves all. Runs beyond the matrix are skipped.
#define RUN SMALLER(DEPTH, 8)
#define FOR_OWN(c, from, to)                               \
    UNROLLED_FOR (int run = 0; run < DEPTH; run += RUN)    \
        if (run < (to))                                    \
            UNROLLED_FOR (int c = run; c < run + RUN; c++) \
                if (c >= (from))

// A team has so many work-items at least, so that the pivots' rows fit in local memory.
#define SMALLEST_TEAM SMALLER(GROUP_SIZE, 4)
#define TEAMS (GROUP_SIZE / SMALLEST_TEAM)

INLINE int first_largest(local const real *magnitudes, int from, int to) {
    real largest = magnitudes[from];
    int place = from;
    _Pragma("unroll 4") for (int i = from + 1; i < to; i++) {
        place = magnitudes[i] > largest ? i : place;
        largest = magnitudes[i] > largest ? magnitudes[i] : largest;
    }
    return place;
}

INLINE void rotate_run(value *own) {
    UNROLLED_FOR (int c = 0; c < DEPTH - RUN; c++) {
        value moved = own[c];
        own[c] = own[c + RUN];
        own[c + RUN] = moved;
    }
}

KERNEL factor(STACK(stored, a), STACK(int, pivots), STACK(int, info), long count, long team_size) {
    local real all_magnitudes[GROUP_SIZE];
    // The pitch keeps the teams of a warp in different banks.
    local value pivot_rows[TEAMS][DEPTH + 16 / sizeof(value)] __attribute__((aligned(16)));
    int rows = (int)view_rows(a_view), columns = (int)view_columns(a_view), steps = min(rows, columns);
    int teams = GROUP_SIZE / (int)team_size, team = ITEM / (int)team_size, lane = ITEM % (int)team_size;
    long index = (long)GROUP * teams + team;
    bool has_work = team < teams && index < count && lane < rows;
    local real *magnitudes = all_magnitudes + (has_work ? ITEM - lane : 0);
    local value *u = pivot_rows[has_work ? team : 0];
    Dense a = DENSE(a, has_work ? index : 0);

    value own[DEPTH];
    FOR_OWN (c, 0, DEPTH) own[c] = has_work && c < columns ? get(a, lane, c) : ZERO;
    int place = has_work ? lane : -1, own_pivot = 0, failure = 0, first = 0;
    ROLLED_FOR (; first < steps; first += RUN) {
        UNROLLED_FOR (int k = 0; k < RUN; k++) {
            int j = first + k;
            bool is_step = j < steps;
            if (is_step && place >= j) magnitudes[place] = candidate(own[k], place).magnitude;
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            int pivot = is_step ? first_largest(magnitudes, j, rows) : j;
            if (lane == j) own_pivot = pivot + 1;
            place = place == pivot ? j : place == j ? pivot : place;
            if (is_step && place == j)
                FOR_OWN (c, k, columns - first) u[c] = own[c];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (is_step && is_zero(u[k]) && failure == 0) failure = j + 1;
            if (is_step && place > j) {
                own[k] = quotient(own[k], pivot_divisor(u[k]));
                FOR_OWN (c, k + 1, columns - first) own[c] = add_product(own[c], -u[c], own[k]);
            }
        }
        rotate_run(own);
    }
    FOR_OWN (c, 0, DEPTH)
        if (has_work && (first + c) % DEPTH < columns) put(a, place, (first + c) % DEPTH, own[c]);
    if (has_work && lane < steps) START_OF(pivots, index)[lane] = own_pivot;
    if (has_work && lane == 0) *START_OF(info, index) = failure;
}
