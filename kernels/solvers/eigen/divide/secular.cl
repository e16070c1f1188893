// The second step of a merge: the roots of 1 + sum(weight / (pole - x)), a group for each.
//
// A root is found as its distance from the nearer of the two poles around it, which makes its distance from every pole
// accurate. Each step solves a model that has only those two poles, and agrees with the function in two derivatives
// (Gragg's method). In exact arithmetic that converges from one side, and cubically.

// The error after a step is at most the cube of its relative size.
#define LAST_STEP (DOUBLE ? (real)0x1p-19f : (real)0x1p-9f)

// The poles are seen from `origin`, in the `direction` of the other one, which is `gap` away. The function is multiplied
// by the direction, so that it rises with the distance x. The root lies between `least` and `most`.
typedef struct {
    real origin, direction, gap, x, least, most;
} Search;

// The sum of the terms, two sums for the model's poles, and the sum of the terms' magnitudes.
PHASE real4 own_sums(int item, Merge m, const Search *search) {
    wide sum = WIDE_ZERO, nearer = WIDE_ZERO, farther = WIDE_ZERO, size = WIDE_ZERO;
    FOR_OWN_WIDES (first, root_count(m)) {
        wide pole = APART(wide_in(m, POLES, first), search->origin) * search->direction;
        wide inverse = 1 / (pole - search->x), term = wide_in(m, WEIGHTS, first) * inverse,
             ratio = search->x * inverse;
        sum += term;
        nearer += term * ratio * (ratio * (pole - search->gap));
        farther += term * ratio * (pole * inverse);
        size += term < 0 ? -term : term;
    }
    return (real4)(sum_of_lanes(sum), sum_of_lanes(nearer), sum_of_lanes(farther), sum_of_lanes(size));
}

// The u at which the model is zero, which is `function` + nearer (1 - 1 / u) + farther (u - 1) / (1 - reach (u - 1)).
INLINE real root_of_model(real function, real nearer, real farther, real reach) {
    real rest = function + nearer;
    real a = farther - reach * rest, b = rest * (1 + reach) + reach * nearer - farther,
         c = nearer * (1 + reach);
    real root = sqrt(fabs(b * b + 4 * a * c));
    return b > 0 ? 2 * c / (b + root) : (root - b) / (2 * a);
}

// Returns whether x is now the root. The first step is from the middle, and learns whether the pole `above` is nearer.
PHASE bool take_step(Search *search, real4 sums, bool is_first, real above) {
    real x = search->x, function = search->direction + sums.x;
    real2 model = (real2)(sums.y, sums.z * (search->gap - x)) / search->gap;
    if (is_first && function < 0) {
        search->origin = above;
        search->direction = -1;
        function = -function;
        model = model.yx;
    }
    real least = search->least = function < 0 ? x : search->least;
    real most = search->most = function < 0 ? search->most : x;
    real factor = root_of_model(function, model.x, model.y, x / (search->gap - x)), next = x * factor;
    bool is_last = fabs(factor - 1) <= LAST_STEP;
    bool is_root = fabs(function) <= EPSILON * (1 + sums.w) || most - least <= 4 * EPSILON * most;
    if (is_last || (!is_root && least < next && next < most)) search->x = next;
    else if (!is_root) search->x = sqrt(least) * sqrt(most);
    return (is_last || is_root) && isfinite(sums.w);
}

PHASE void put_root(int item, Merge m, int slot, const Search *search) {
    if (item != 0 || slot >= root_count(m)) return;
    real offset = search->direction * search->x;
    list(m, ORIGINS)[slot] = search->origin;
    list(m, OFFSETS)[slot] = offset;
    list(m, EIGENVALUES)[slot] = MOVED(search->origin, offset);
}

KERNEL find_roots(STACK(real, lists), Level level, STACK(int, info)) {
    SHARED real4 shares[SHARES];
    Merge m = OWN_MERGE;
    int slot = OWN_NUMBER, roots = root_count(m);
    real below = list(m, POLES)[slot], above = list(m, POLES)[slot + (slot + 1 < roots)];
    // The last root gets a pole without weight.
    real gap = slot + 1 < roots ? APART(above, below) : list(m, ROOT_COUNT)[1];
    Search search = {below, 1, gap, gap / 2, NEGLIGIBLE * EPSILON * EPSILON * EPSILON / 64, gap / 2};
    bool is_found = slot >= roots;
    ROLLED_FOR (int step = 0; (step < MOST_STEPS) & !is_found; step++)
        is_found = take_step(&search, group_totals(shares, own_sums(ITEM, m, &search)), step == 0, above);
    barrier(CLK_LOCAL_MEM_FENCE);
    put_root(ITEM, m, slot, &search);
    if (!is_found) atomic_max(START_OF(info, m.matrix), 1);
}
