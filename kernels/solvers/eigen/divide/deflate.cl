// The first step of a merge, a group for each. It sets aside the rows with a negligible z, and all but one combination of
// the rows in each cluster.
//
// Each work-item takes a stretch of turns, twice: first to tally its clusters, and then, knowing all that come before,
// to write the lists.

// So many clusters, with the poles of the first and the last, and the last one's sum of squares of z.
typedef struct {
    real first_pole, pole, squares;
    int roots, first_turn;
} Tally;

INLINE void extend(Tally *tally, Tally more) {
    if (more.roots == 0) return;
    bool goes_on = tally->roots > 0 && tally->pole == more.first_pole, is_same = goes_on && more.roots == 1;
    if (tally->roots == 0) tally->first_pole = more.first_pole;
    tally->pole = more.pole;
    tally->squares = is_same ? tally->squares + more.squares : more.squares;
    tally->first_turn = is_same ? tally->first_turn : more.first_turn;
    tally->roots += more.roots - goes_on;
}

INLINE void set_aside(Merge m, int slot, real eigenvalue, int first_turn, int turn, real own_part) {
    list(m, EIGENVALUES)[slot] = eigenvalue;
    list(m, FIRST_TURNS)[slot] = first_turn;
    list(m, OWN_TURNS)[slot] = turn;
    list(m, OWN_PARTS)[slot] = own_part;
}

// How many rows of the first block come before a turn.
INLINE int uppers_before(int turn, global const Pair *pairs, int half_size) {
    int least = max(turn - half_size, 0), most = min(turn, half_size);
    while (least < most) {
        int middle = (least + most) / 2;
        if (pairs[middle].eigenvalue <= pairs[half_size + turn - 1 - middle].eigenvalue) least = middle + 1;
        else most = middle;
    }
    return least;
}

INLINE real eigenvalue_if(bool exists, global const Pair *pairs, int row, real otherwise) {
    return exists ? pairs[row * exists].eigenvalue : otherwise;
}

// Goes on from `tally` through a work-item's stretch.
PHASE void walk(int item, Merge m, global const Pair *pairs, const Link *link, Tally *tally, bool writes) {
    int size = 2 * m.half_size, stretch = (size + GROUP_SIZE - 1) / GROUP_SIZE,
        first = min(item * stretch, size);
    int upper = uppers_before(first, pairs, m.half_size), lower = m.half_size + first - upper;
    real before = fmax(eigenvalue_if(upper > 0, pairs, upper - 1, -INFINITY),
                       eigenvalue_if(lower > m.half_size, pairs, lower - 1, -INFINITY));
    real2 next = (real2)(eigenvalue_if(upper < m.half_size, pairs, upper, INFINITY),
                         eigenvalue_if(lower < size, pairs, lower, INFINITY));
    ROLLED_FOR (int turn = first; turn < min(first + stretch, size); turn++) {
        bool is_upper = upper < m.half_size && (lower == size || next.x <= next.y);
        int row = is_upper ? upper++ : lower++, place = place_of_row(m, row);
        Pair pair = pairs[row];
        real d = pair.eigenvalue,
             after = eigenvalue_if(row + 1 != m.half_size && row + 1 != size, pairs, row + 1, INFINITY);
        next = is_upper ? (real2)(after, next.y) : (real2)(next.x, after);
        bool is_crowded = fmin(d - before, fmin(next.x, next.y) - d) < link->quantum;
        before = d;
        Term term = term_of(*link, d, is_upper ? link->factors.x * pair.last : link->factors.y * pair.first,
                            row, is_crowded);
        Tally earlier = *tally, own = {term.pole, term.pole, term.z * term.z, term.z != 0, turn};
        extend(tally, own);
        if (!writes) continue;

        list(m, TURNS)[place] = turn;
        list(m, ENDS)[place] = is_upper ? pair.first : pair.last;
        if (tally->roots == earlier.roots) {
            set_aside(m, size - 1 - turn + earlier.roots, d, own.roots ? earlier.first_turn : turn, turn,
                      own.roots ? -earlier.squares / term.z : 1);
        } else {
            list(m, POLES)[earlier.roots] = term.pole;
            if (earlier.roots > 0) list(m, WEIGHTS)[earlier.roots - 1] = link->rho * earlier.squares;
        }
        list(m, ZS)[place] = term.z;
        list(m, SLOTS)[place] = own.roots ? tally->roots - 1 : -1;
    }
    if (!writes || item != GROUP_SIZE - 1) return;
    if (tally->roots > 0) list(m, WEIGHTS)[tally->roots - 1] = link->rho * tally->squares;
    list(m, ROOT_COUNT)[0] = tally->roots;
    list(m, ROOT_COUNT)[1] = link->beyond;
}

PHASE void tally_earlier(int item, local const Tally *tallies, Tally *tally) {
    tally->roots = 0;
    ROLLED_FOR (int other = 0; other < item; other++) extend(tally, tallies[other]);
}

// The lists start as those of rows and slots that count for nothing.
PHASE void clear_lists(int item, Merge m) {
    PLAIN_FOR(int i = item; i < 2 * m.pitch; i += GROUP_SIZE) {
        list(m, POLES)[i] = list(m, ORIGINS)[i] = list(m, ROW_POLES)[i] = FAR;
        list(m, WEIGHTS)[i] = list(m, OFFSETS)[i] = list(m, NUMERATORS)[i] = list(m, ZS)[i] =
            list(m, ENDS)[i] = 0;
        list(m, TURNS)[i] = list(m, SLOTS)[i] = -1;
    }
}

KERNEL deflate(STACK(real, lists), Level level, STACK(real, pairs), STACK(real, diagonal),
               STACK(real, beside)) {
    Merge m = merge_of(GROUP, START_OF(lists, 0), level);
    global const Pair *pairs = (global const Pair *)START_OF(pairs, 0) + m.number * 2 * m.half_size;
    long cut = (2 * (m.number - m.matrix * level.merges) + 1) * m.half_size - 1;
    Link link = link_at(DENSE(diagonal, m.matrix), DENSE(beside, m.matrix), cut);
    Tally tally = {0, 0, 0, 0, 0};
    clear_lists(ITEM, m);
#if GROUP_SIZE > 1
    local Tally tallies[GROUP_SIZE];
    walk(ITEM, m, pairs, &link, &tally, false);
    tallies[ITEM] = tally;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    tally_earlier(ITEM, tallies, &tally);
#endif
    walk(ITEM, m, pairs, &link, &tally, true);
}
