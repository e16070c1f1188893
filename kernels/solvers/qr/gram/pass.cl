// The half of a pass that all groups share: each applies the latest reflectors to its rows, and sums the Gram matrix of
// what remains. `ops/solvers/qr/gram.rs` explains the method.

// What the root tells the rows. They are for columns that have been multiplied by their `scales`.
typedef struct {
    // Reflector j takes weights[j].at[k] times its vector from the kth column after its own. That vector is
    // weights[j].at[0] times its own.
    Row weights[SIDE];
    real betas[SIDE];
    // One for each column of the whole panel, and as many that are spare.
    real scales[2 * SIDE];
} Orders;

// The reflectors from `first` up to `end` are in the orders, and the earlier ones have been applied.
typedef struct {
    int first, end;
} Span;

// A bit for each column that remains.
enum {
    // The column has an element that is not zero.
    NONZERO,
    // It or an earlier one has such an element below this one's diagonal.
    REACHED,
    MASKS
};

typedef struct {
    // Columns take turns, so that one can be written while the last is read.
    Row gram[SIDE], top[SIDE], top_columns[2];
    value factors[SIDE];
    real squares[SIDE], betas[SIDE], over_betas[SIDE];
} Root;

typedef struct {
    Orders orders;
    union {
        Strip strip;
        Root root;
    };
    uint masks[MASKS], task, progress;
    int accepted, needs_new_scales, message;
} Shared;

// The reciprocal of a power of two.
INLINE real undoing(real scale) {
#if DOUBLE
    return as_double((2046L << 52) - as_long(scale));
#else
    return as_float((254 << 23) - as_int(scale));
#endif
}

// Leaves in the strip what the next reflectors will act on.
PHASE void pass_row(int item, local Shared *shared, uint *masks, Dense panel, int top, Span span) {
    local const Orders *orders = &shared->orders;
    local const real *scales = orders->scales + span.first;
    Dense active = beyond(panel, span.first, span.first);
    int row = top + item - span.first, count = span.end - span.first;
    bool is_present = (uint)row < active.rows;
    Row own;
    read_row(&own, active, row);
    FOR_SIDE (k) own.at[k] *= scales[k];

    global stored *place = place_of(active, row, 0);
    ROLLED_FOR (int j = 0; j < count; j++, place += active.across) {
        value v = row > j ? times(own.at[0], orders->weights[j].at[0]) : row == j ? ONE : ZERO;
        value r = (row == j ? orders->betas[j] * ONE : own.at[0]) * undoing(scales[j]);
        subtract_and_shift(&own, v, orders->weights + j, active.columns - j);
        if (is_present) *place = row > j ? v : r;
    }
    if (count == active.columns) return;

    // The sums are of what memory holds, which may have lost bits if it is subnormal.
    FOR_SIDE (k) IN_STRIP(&shared->strip, k) = own.at[k];
    uint nonzero = 0;
    _Pragma("unroll 4") for (int k = 0; k < active.columns - count; k++, place += active.across) {
        real scale = scales[count + k];
        value stays = IN_STRIP(&shared->strip, k) * undoing(scale);
        if (is_present && count > 0) *place = stays;
        stays = is_present && row >= count ? stays : ZERO;
        nonzero |= (uint)!is_zero(stays) << k;
        IN_STRIP(&shared->strip, k) = stays * scale;
    }
    uint from_the_first = nonzero | -nonzero;
    masks[NONZERO] |= nonzero;
    masks[REACHED] |= from_the_first & (row - count < SIDE ? (1u << (row - count)) - 1 : UINT_MAX);
}
