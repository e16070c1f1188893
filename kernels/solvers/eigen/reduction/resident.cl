// Finishes the reduction in one launch, with the rest of the matrix in the local memory of groups that meet.
//
// Its columns are dealt out to them, each with both triangles. For each reflector a group takes the last one's terms from
// its columns and multiplies them by x. It posts those products and its elements of the head's row, and from everyone's
// notices each group then works out v, w and the next x for itself. Rows and columns are counted from the `origin`.

// The rows whose notices a work-item waits for at one time.
#define POLLED (WORDS_IN_VALUE > 2 ? 2 : 4)

typedef struct {
    SPARE_FIELD;
    global value *corner;
    global ulong *notices;
    long step;
    local wide *v, *w, *x, *columns;
    int order, wides, members, head;
    float per_member;
    bool is_alone;
} Rest;

typedef struct {
    value head, product_at_head;
    real corner;
} Heads;

INLINE local value *elements_of(local wide *vector) { return (local value *)vector; }

// Two values for each row, in one place for odd heads and another for even ones.
INLINE global ulong *notice_of(Rest rest, int row) {
    return rest.notices + (2 * row + rest.head % 2 * 2 * rest.order) * WORDS_IN_VALUE;
}

// A group that is alone has to leave the columns where they are.
PHASE void take_columns(int item, Rest rest, int member) {
    int gap = rest.is_alone ? 1 : rest.members;
    ROLLED_FOR (int j = rest.is_alone ? 0 : member, c = 0; j < rest.order; j += gap, c++) {
        if (j < rest.head) continue;
        _Pragma("unroll 4") for (int i = item; i < rest.wides * LANES; i += GROUP_SIZE) {
            value element = ZERO;
            if (i >= rest.head && i < rest.order)
                element = conjugate_if(i < j, rest.corner[min(i, j) * rest.step + max(i, j)]);
            if (!rest.is_alone) elements_of(rest.columns + c * rest.wides)[i] = element;
            else if (i < j) rest.corner[j * rest.step + i] = element;
        }
    }
}

PHASE void take_x(int item, Rest rest, global const value *x) {
    ROLLED_FOR (int r = item; r < rest.wides; r += GROUP_SIZE) {
        rest.x[r] = load_wide(x + r * LANES);
        rest.v[r] = rest.w[r] = WIDE_ZERO;
    }
}

// A run of work-items takes two columns, or one if `second` is the same as `first`.
typedef struct {
    int first, second, run;
    value heads[2];
} Sweep;

#define SWEEP_IN(name, SPACE)                                                                           \
    INLINE real4 name(int member, Rest rest, Sweep *sweep, SPACE wide *first, SPACE wide *second) {     \
        value v[2] = {-conjugate(elements_of(rest.v)[sweep->first]),                                    \
                      -conjugate(elements_of(rest.v)[sweep->second])};                                  \
        value w[2] = {-conjugate(elements_of(rest.w)[sweep->first]),                                    \
                      -conjugate(elements_of(rest.w)[sweep->second])};                                  \
        Dot dots[2] = {no_products(), no_products()};                                                   \
        _Pragma("unroll 2") for (int r = rest.head / LANES + member; r < rest.wides; r += sweep->run) { \
            wide own_v = rest.v[r], own_w = rest.w[r], x = rest.x[r], both[2] = {first[r], second[r]};  \
            UNROLLED_FOR (int c = 0; c < 2; c++) {                                                      \
                both[c] = wide_add_product(wide_add_product(both[c], w[c], own_v), v[c], own_w);        \
                add_products(dots + c, both[c], x);                                                     \
            }                                                                                           \
            first[r] = both[0];                                                                         \
            second[r] = both[1];                                                                        \
        }                                                                                               \
        if (member == 0) {                                                                              \
            sweep->heads[0] = ((SPACE value *)first)[rest.head];                                        \
            sweep->heads[1] = ((SPACE value *)second)[rest.head];                                       \
        }                                                                                               \
        return TWO_VALUES(total(dots[0], true), total(dots[1], true));                                  \
    }
SWEEP_IN(sweep_held, local)
SWEEP_IN(sweep_in_place, global)

// Of a member's columns, those from `first` on are taken now and those before `end` exist.
PHASE real4 sweep_columns(int item, Rest rest, int member, int first, int end, Sweep *sweep) {
    int one = first + 2 * (item >> (31 - clz(sweep->run))), other = min(one + 1, end - 1),
        place = item & (sweep->run - 1);
    sweep->first = member + one * rest.members;
    sweep->second = member + other * rest.members;
    if (one >= end) return 0;
    if (!rest.is_alone)
        return sweep_held(place, rest, sweep, rest.columns + one * rest.wides,
                          rest.columns + other * rest.wides);
    return sweep_in_place(place, rest, sweep, (global wide *)(rest.corner + sweep->first * rest.step),
                          (global wide *)(rest.corner + sweep->second * rest.step));
}

PHASE void post_columns(int item, Rest rest, const Sweep *sweep, real4 products, uint stamp) {
    if ((item & (sweep->run - 1)) != 0 || sweep->first >= rest.order) return;
    post_value(notice_of(rest, sweep->first), stamp, FIRST_VALUE(products));
    post_value(notice_of(rest, sweep->first) + WORDS_IN_VALUE, stamp, conjugate(sweep->heads[0]));
    if (sweep->second == sweep->first) return;
    post_value(notice_of(rest, sweep->second), stamp, SECOND_VALUE(products));
    post_value(notice_of(rest, sweep->second) + WORDS_IN_VALUE, stamp, conjugate(sweep->heads[1]));
}

// How many of a member's columns come before this one. The numbers are small enough for floats, which divide sooner.
INLINE int columns_before(Rest rest, int member, int column) {
    return (int)((column - member + rest.members - 0.5f) * rest.per_member);
}

INLINE void multiply_columns(Rest rest, int member, uint stamp, local real4 *shares) {
    int from = columns_before(rest, member, rest.head), end = columns_before(rest, member, rest.order);
    // Sums are soonest within a warp, so few rows get no more than that.
    int least_runs = rest.order - rest.head <= 128 * LANES ? GROUP_SIZE / 32 : 1;
    int runs = min(max(1 << (32 - clz(max(end - from - 1, 0) / 2)), least_runs), max(GROUP_SIZE / 8, 1));
    Sweep sweep;
    sweep.run = GROUP_SIZE >> (31 - clz(runs));
    ROLLED_FOR (int first = from; first < end; first += 2 * runs) {
        real4 own = sweep_columns(ITEM, rest, member, first, end, &sweep);
        post_columns(ITEM, rest, &sweep, run_totals(shares, own, 2 * PARTS, sweep.run), stamp);
    }
}

PHASE real own_squares(int item, Rest rest) {
    wide squares = WIDE_ZERO;
    ROLLED_FOR (int r = rest.head / LANES + item; r < rest.wides; r += GROUP_SIZE)
        squares = MULTIPLY_ADD(rest.x[r], rest.x[r], squares);
    return sum_of_parts(squares);
}

// Leaves v, with A v in the place of w and the head's column in that of x. Returns a work-item's part of v^H A v.
PHASE real read_notices(int item, Rest rest, const Reflector *h, uint stamp, local Heads *heads) {
    real form = 0;
    ROLLED_FOR (int top = rest.head + item; top < rest.order; top += POLLED * GROUP_SIZE) {
        value products[POLLED], column[POLLED];
        UNTIL_NONE (missing) {
            UNROLLED_FOR (int r = 0, i = top; r < POLLED; r++, i += GROUP_SIZE) {
                if (i >= rest.order) continue;
                products[r] = peek_value(notice_of(rest, i), stamp, &missing);
                column[r] = peek_value(notice_of(rest, i) + WORDS_IN_VALUE, stamp, &missing);
            }
        }
        UNROLLED_FOR (int r = 0, i = top; r < POLLED; r++, i += GROUP_SIZE) {
            if (i >= rest.order) continue;
            value v = i == rest.head ? ONE : times(h->factor, elements_of(rest.x)[i]);
            value product = add_product(column[r], h->factor, products[r]);
            elements_of(rest.v)[i] = v;
            elements_of(rest.w)[i] = product;
            elements_of(rest.x)[i] = column[r];
            form += real_of(times(conjugate(v), product));
            if (i != rest.head) continue;
            heads->product_at_head = product;
            heads->corner = real_of(column[r]);
        }
    }
    return form;
}

// Where the results go, for the group that stays to the end.
typedef struct {
    SPARE_FIELD;
    global value *taus;
    global real *diagonal, *beside;
    bool are_written;
} Results;

PHASE void find_vectors(int item, Rest rest, const Reflector *h, real form, local Heads *heads,
                        Results results) {
    real along = squared(h->tau) / 2 * form;
    value w_at_head = add_product(-along * ONE, h->tau, heads->product_at_head);
    ROLLED_FOR (int i = rest.head + item; i < rest.order; i += GROUP_SIZE) {
        value v = elements_of(rest.v)[i], w = add_product(-along * v, h->tau, elements_of(rest.w)[i]);
        value next = add_product(elements_of(rest.x)[i] - w, -conjugate(w_at_head), v);
        elements_of(rest.w)[i] = w;
        elements_of(rest.x)[i] = i > rest.head + 1 ? next : ZERO;
        if (i == rest.head + 1) heads->head = next;
        if (results.are_written) rest.corner[(rest.head - 1) * rest.step + i] = v;
    }
    if (item != 0 || !results.are_written) return;
    results.taus[rest.head - 1] = h->tau;
    results.beside[rest.head - 1] = h->beta;
    results.diagonal[rest.head] = heads->corner - 2 * real_of(w_at_head);
}

KERNEL finish(STACK(value, work), long order, long origin, long head, STACK(real, diagonal),
              STACK(real, beside), MEETING(meeting)) {
    local wide room[ROOM];
    local real4 shares[SHARES];
    local Heads heads;
    local int message;
    Meeting meeting = MEETING_OF(meeting);
    Attendance attendance = roll_call(meeting, &message);
    if (attendance == EXCUSED) return;

    Work work = work_of(START_OF(work, meeting.index), work_view);
    int member = meeting.member, members = meeting.members, rows = (int)(order - origin),
        wides = WIDES_IN(rows);
    Rest rest = {0,
                 column_of(work, origin) + origin,
                 meeting.notices,
                 work.step,
                 room,
                 room + wides,
                 room + 2 * wides,
                 room + 3 * wides,
                 rows,
                 wides,
                 members,
                 (int)(head - origin),
                 1.0f / members,
                 attendance == ALONE};
    int2 own_members = rest.is_alone ? (int2)(0, members) : (int2)(member, member + 1);
    int last = rest.is_alone ? rows - 1 : member + (columns_before(rest, member, rows) - 1) * members;
    Results results = {0, beyond(work, TAUS) + origin, START_OF(diagonal, meeting.index) + origin,
                       START_OF(beside, meeting.index) + origin, last == rows - 1};
    take_columns(ITEM, rest, member);
    take_x(ITEM, rest, beyond(work, X) + origin);
    value at_head = beyond(work, HEADS)[head];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    ROLLED_FOR (; rest.head <= last; rest.head++) {
        uint stamp = stamp_of(meeting, rest.head);
        ROLLED_FOR (int each = own_members.x; each < own_members.y; each++)
            multiply_columns(rest, each, stamp, shares);
        // A group that will post nothing more must not read either, because nobody would wait for it.
        if (rest.head == last && !results.are_written) break;
        Reflector h =
            safe_reflector(at_head, run_totals(shares, (real4)own_squares(ITEM, rest), 1, GROUP_SIZE).x);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        real form = run_totals(shares, (real4)read_notices(ITEM, rest, &h, stamp, &heads), 1, GROUP_SIZE).x;
        barrier(CLK_LOCAL_MEM_FENCE);
        find_vectors(ITEM, rest, &h, form, &heads, results);
        barrier(CLK_LOCAL_MEM_FENCE);
        at_head = heads.head;
    }
}
