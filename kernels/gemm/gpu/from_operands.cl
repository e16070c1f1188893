// Feeds multiply.cl straight from the caller's matrices. Work-items read single elements in the
// order of the storage, which is as quick at any offset or leading dimension as at an aligned one.

// The padding spreads a transposing write over the banks, and keeps vectors aligned.
#define A_PITCH (TILE_ROWS + WIDTH)
#define B_PITCH (TILE_COLUMNS + WIDTH)
#define A_LINES (TILE_ROWS / PARTS)
#define SHARE(lines) (((lines) * STEP + GROUP_SIZE - 1) / GROUP_SIZE)

// A compiler may unroll a function before it inlines it, so the loop's own bound is a literal.
#define FOR_SHARE(s, count)                                          \
    UNROLLED_FOR (int s = 0; s < SHARE(A_LINES + TILE_COLUMNS); s++) \
        if (s < (count))

typedef struct {
    global const stored *data, *next;
    Matrix view;
    long first_line;
    int lines;
} Source;

typedef struct {
    Source a_source, b_source;
    long depth;
    value a[SHARE(A_LINES)], b[SHARE(TILE_COLUMNS)];
} Feed;

// A work-item's s-th (row, column) in a stored block of `rows` rows. All sizes are powers of two, so
// the work-item's part and the constant part never carry into each other.
INLINE int2 item_place(int rows) { return (int2)((uint)ITEM % rows, (uint)ITEM / rows); }
INLINE int2 place_offset(int s, int rows) { return (int2)(s * GROUP_SIZE % rows, s * GROUP_SIZE / rows); }

INLINE Source open_source(global const stored *data, Matrix view, Range lines, int tile_lines, long depth) {
    int2 place = has(view, TRANSPOSED) ? item_place(STEP) : item_place(tile_lines);
    Source source = {data, data + strided(view, lines.from, depth).start + place.x + place.y * view.step,
                     view, lines.from, (int)(lines.to - lines.from)};
    return source;
}

INLINE void open_feed(Feed *feed, Job job, OPERAND_PARAMETERS) {
    feed->depth = (long)first_step(job) * STEP;
    feed->a_source = open_source(a_data + operand_offset(plan, entries, job.product, 0), a, job.rows, A_LINES,
                                 feed->depth);
    feed->b_source = open_source(b_data + operand_offset(plan, entries, job.product, 1), b, job.columns,
                                 TILE_COLUMNS, feed->depth);
}

// `size` is the part of the stored block that exists.
INLINE void fetch_general(value *share, int count, Source source, int rows, int2 size) {
    int2 room = size - item_place(rows);
    FOR_SHARE (s, count) {
        int2 offset = place_offset(s, rows);
        share[s] = offset.x < room.x && offset.y < room.y
                       ? load(source.next + offset.x + offset.y * source.view.step)
                       : ZERO;
    }
}

INLINE void fetch_source(value *share, Source *source, int tile_lines, long depth) {
    Matrix view = source->view;
    int steps_left = (int)min(view_columns(view) - depth, (long)STEP);
    if (STRUCTURED) {
        view.flags &= ~(long)CONJUGATED;
        FOR_SHARE (s, SHARE(tile_lines)) {
            int2 place = has(view, TRANSPOSED) ? (item_place(STEP) + place_offset(s, STEP)).yx
                                               : item_place(tile_lines) + place_offset(s, tile_lines);
            share[s] = element(source->data, view, source->first_line + place.x, depth + place.y);
        }
    } else if (has(view, TRANSPOSED)) {
        fetch_general(share, SHARE(tile_lines), *source, STEP, (int2)(steps_left, source->lines));
        source->next += STEP;
    } else {
        fetch_general(share, SHARE(tile_lines), *source, tile_lines, (int2)(source->lines, steps_left));
        source->next += STEP * view.step;
    }
}

INLINE void fetch(Feed *feed) {
    fetch_source(feed->a, &feed->a_source, A_LINES, feed->depth);
    fetch_source(feed->b, &feed->b_source, TILE_COLUMNS, feed->depth);
    feed->depth += STEP;
}

// All but `share`, `block` and `conjugated` are constants.
INLINE void deliver_share(const value *share, local real *block, bool conjugated, int pitch, int tile_lines,
                          bool expanded, bool transposed) {
    int rows = transposed ? STEP : tile_lines;
    if (tile_lines * STEP < GROUP_SIZE && ITEM >= tile_lines * STEP) return;
    FOR_SHARE (s, SHARE(tile_lines)) {
        int2 place = item_place(rows) + place_offset(s, rows);
        value element = conjugate_if(conjugated, share[s]);
        PUT_REALS(block, pitch, transposed ? place.y : place.x, transposed ? place.x : place.y, element,
                  expanded);
    }
}

INLINE void deliver_source(const value *share, local real *block, Matrix view, int pitch, int tile_lines,
                           bool expanded) {
    if (has(view, TRANSPOSED))
        deliver_share(share, block, has(view, CONJUGATED), pitch, tile_lines, expanded, true);
    else deliver_share(share, block, has(view, CONJUGATED), pitch, tile_lines, expanded, false);
}

INLINE void deliver(Feed *feed, local real *a, local real *b) {
    deliver_source(feed->a, a, feed->a_source.view, A_PITCH, A_LINES, true);
    deliver_source(feed->b, b, feed->b_source.view, B_PITCH, TILE_COLUMNS, false);
}
