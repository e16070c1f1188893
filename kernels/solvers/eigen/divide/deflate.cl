// The first step of a merge, a group for each. It sets aside the rows with a negligible z, and all but one combination of
// the rows in each cluster. Each decision depends on the one before, so one work-item takes them all.

// The last pole so far, with the sum of its rows' squares of z.
typedef struct {
    real pole, squares;
    int first_turn;
} Cluster;

INLINE void set_aside(Merge m, int slot, real eigenvalue, int first_turn, int turn, real own_part) {
    list(m, EIGENVALUES)[slot] = eigenvalue;
    list(m, FIRST_TURNS)[slot] = first_turn;
    list(m, OWN_TURNS)[slot] = turn;
    list(m, OWN_PARTS)[slot] = own_part;
}

PHASE void sort_out(Merge m, global const Pair *pairs, real link) {
    int size = 2 * m.half_size, roots = 0, aside = size, upper = 0, lower = m.half_size;
    real rho = fabs(link);
    Cluster last = {0, 0, 0};
    ROLLED_FOR (int turn = 0; turn < size; turn++) {
        bool is_upper = upper < m.half_size &&
                        (lower == size || pairs[upper].eigenvalue <= pairs[min(lower, size - 1)].eigenvalue);
        int row = is_upper ? upper++ : lower++, place = place_of_row(m, row);
        Pair pair = pairs[row];
        real d = pair.eigenvalue, z = is_upper ? pair.last : link < 0 ? -pair.first : pair.first;
        // No larger than the numbers at hand call for, so that small blocks of a graded matrix keep their digits.
        real tolerance = fmax(EPSILON * fmax(rho, fabs(d)), NEGLIGIBLE);
        list(m, TURNS)[place] = turn;
        list(m, ENDS)[place] = is_upper ? pair.first : pair.last;
        if (rho * fabs(z) <= tolerance) {
            set_aside(m, --aside, d, turn, turn, 1);
            continue;
        }
        real gap = d - last.pole, squares = last.squares + z * z;
        if (roots > 0 && gap * sqrt(last.squares) * fabs(z) <= tolerance * squares) {
            real move = gap * (z * z / squares);
            set_aside(m, --aside, d - move, last.first_turn, turn, -last.squares / z);
            last.pole = fmin(last.pole + move, d);
            last.squares = squares;
        } else {
            roots++;
            last.pole = d;
            last.squares = z * z;
            last.first_turn = turn;
        }
        list(m, POLES)[roots - 1] = last.pole;
        list(m, WEIGHTS)[roots - 1] = rho * last.squares;
        list(m, ZS)[place] = z;
        list(m, SLOTS)[place] = roots - 1;
    }
    *list(m, ROOT_COUNT) = roots;
}

// The lists start as those of rows and slots that count for nothing.
PHASE void clear_lists(int item, Merge m) {
    for (int i = item; i < 2 * m.pitch; i += GROUP_SIZE) {
        list(m, POLES)[i] = list(m, ORIGINS)[i] = list(m, ROW_POLES)[i] = FAR;
        list(m, WEIGHTS)[i] = list(m, OFFSETS)[i] = list(m, NUMERATORS)[i] = list(m, ZS)[i] =
            list(m, ENDS)[i] = 0;
        list(m, TURNS)[i] = list(m, SLOTS)[i] = -1;
    }
}

KERNEL deflate(STACK(real, lists), Level level, STACK(real, pairs), STACK(real, beside)) {
    Merge m = merge_of(GROUP, START_OF(lists, 0), level);
    clear_lists(ITEM, m);
    barrier(CLK_GLOBAL_MEM_FENCE);
    global const Pair *pairs = (global const Pair *)START_OF(pairs, 0) + m.number * 2 * m.half_size;
    if (ITEM == 0) sort_out(m, pairs, link_of(m, level, DENSE(beside, m.matrix)));
}
