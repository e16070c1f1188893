// A group takes LANES columns. Each work-item holds some of their rows, and AT_ONCE rows are found in a turn.

#define LANES (WIDTH / PARTS)
#define ROWS_EACH ((DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)
#define FOR_ROWS(r) UNROLLED_FOR (int r = 0; r < ROWS_EACH; r++)
#define FOR_LANES(c) UNROLLED_FOR (int c = 0; c < LANES; c++)
#define FOR_TURN(l) UNROLLED_FOR (int l = 0; l < AT_ONCE; l++)
#define OWN_ROW(r) (item + (r) * GROUP_SIZE)

// `factors` are the row's elements of G in the columns of a turn.
typedef struct {
    value rests[LANES], factors[AT_ONCE], tau;
} Row;

typedef struct __attribute__((aligned(16))) {
    value weights[AT_ONCE][LANES];
    Row rows[AT_ONCE];
} Turn;

INLINE void fetch_factors(value *factors, Dense gram, int row, int first) {
    global const stored *place = place_of(gram, row, first);
    int count = row < gram.rows ? row - first : 0;
    FOR_TURN (l) factors[l] = l < count ? *place : ZERO, place += gram.across;
}

PHASE void fetch_rows(int item, Row *own, value (*next)[AT_ONCE], const System *system) {
    FOR_ROWS (r) {
        int row = OWN_ROW(r);
        bool is_present = row < system->gram.rows;
        FOR_LANES (c)
            own[r].rests[c] = is_present && c < system->from.columns ? get(system->from, row, c) : ZERO;
        own[r].tau = is_present ? get(system->taus, row, 0) : ZERO;
        fetch_factors(next[r], system->gram, row, 0);
    }
}

// The next turn's factors are on their way meanwhile.
PHASE void share_rows(int item, local Turn *turn, Row *own, value (*next)[AT_ONCE], const System *system,
                      int first) {
    FOR_ROWS (r) {
        FOR_TURN (l) own[r].factors[l] = next[r][l];
        fetch_factors(next[r], system->gram, OWN_ROW(r), first + AT_ONCE);
        if ((uint)(OWN_ROW(r) - first) >= AT_ONCE) continue;
        local Row *shared = turn->rows + (OWN_ROW(r) - first);
        FOR_LANES (c) shared->rests[c] = own[r].rests[c];
        FOR_TURN (l) shared->factors[l] = own[r].factors[l];
        shared->tau = own[r].tau;
    }
}

PHASE void find_some(int item, local Turn *turn, const System *system, int first) {
    ROLLED_FOR (int c = item; c < LANES; c += GROUP_SIZE) {
        value z[AT_ONCE];
        FOR_TURN (i) {
            value rest = turn->rows[i].rests[c];
            FOR_TURN (l)
                if (l < i) rest = add_product(rest, -turn->rows[i].factors[l], z[l]);
            z[i] = times(turn->rows[i].tau, rest);
        }
        FOR_TURN (i) {
            turn->weights[i][c] = z[i];
            if (first + i < system->gram.rows && c < system->to.columns)
                *place_of(system->to, first + i, c) = z[i];
        }
    }
}

PHASE void subtract_from_later(int item, local const Turn *turn, Row *own, int first, int rows) {
    if (OWN_ROW(ROWS_EACH - 1) < first + AT_ONCE || item >= rows) return;
    FOR_TURN (l)
        FOR_LANES (c)
            FOR_ROWS (r)
                own[r].rests[c] = add_product(own[r].rests[c], -own[r].factors[l], turn->weights[l][c]);
}

KERNEL weights(WEIGHTS_PARAMETERS) {
    local Turn turn;
    System system;
    FIND_SYSTEM(&system, LANES);
    Row own[ROWS_EACH];
    value next[ROWS_EACH][AT_ONCE];
    fetch_rows(ITEM, own, next, &system);
    // Other work-items may write the weights over what has just been read.
    barrier(CLK_GLOBAL_MEM_FENCE);
    int rows = (int)view_rows(gram_view);
    ROLLED_FOR (int first = 0; first < rows; first += AT_ONCE) {
        share_rows(ITEM, &turn, own, next, &system, first);
        barrier(CLK_LOCAL_MEM_FENCE);
        find_some(ITEM, &turn, &system, first);
        barrier(CLK_LOCAL_MEM_FENCE);
        subtract_from_later(ITEM, &turn, own, first, rows);
    }
}
