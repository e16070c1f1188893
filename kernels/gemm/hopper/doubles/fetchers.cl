// The team that draws the group's jobs, and copies their steps from the caller's matrices into the ring. A warp takes
// one operand of the even or the odd stages. Depth beyond the edge becomes zeros. Lines beyond it are left as they
// are, since no sum that is kept reads them.

typedef struct {
    Operand m;
    Course course;
    Turn turn;
    // Of its operand in the first stage.
    int boxes;
} Fetch;

INLINE local uchar *claim_boxes(local Shared *shared, const Fetch *fetch, Plan plan) {
    await(&shared->signals[fetch->turn.slot].free, fetch->turn.lap - 1);
    return shared->room + (fetch->boxes + fetch->turn.slot * stage_bytes(plan));
}

INLINE void close_step(local Shared *shared, Fetch *fetch, Plan plan) {
    give_after_copies(&shared->signals[fetch->turn.slot].ready);
    fetch->turn = next_turn(fetch->turn, 2, plan);
    fetch->course.depth += fetch->course.stride;
}

INLINE global const uchar *corner_of(Operand m, int depth) {
    return (global const uchar *)find_stored(m, 0, depth, is_within(m.reflected, depth));
}

// A chunk must start on 16 bytes, and not straddle the end of the depth.
INLINE bool suits_chunks(Operand m, int depth) {
    uint start = (uint)(size_t)corner_of(m, depth) / ELEMENT_BYTES,
         end = runs_along_depth(m, depth) ? m.depth : 0;
    return COMPLEX || (start | m.step | end) % 2 == 0;
}

// A work-item's way through a plain rectangle. The warp copies a few runs of a box at once, and eight times in a pass.
#define RUNS(unit) (WARP * (unit) / 128)
#define PASS_LINES(unit) (8 * RUNS(unit))

typedef struct {
    global const uchar *from;
    uint run_pitch, box_pitch;
    // In a box, of its units in the first eight runs.
    int places[4];
    // In (lines, depth): from its first unit to the edges, and to its next unit in a box.
    int2 room, further;
} Pass;

// `unit` is a constant, and so is `is_whole`, which promises that the pass lies within the edges.
INLINE void fetch_pass(local uchar *to, const Pass *pass, int unit, bool is_whole) {
    UNROLLED_FOR (int i = 0; i < 8; i++) {
        int box = i * RUNS(unit) / SIDE, run = i % (SIDE / RUNS(unit));
        int2 room = pass->room - run * pass->further;
        fetch_unit(is_whole || box * SIDE < room.x,
                   to + pass->places[i % (8 / RUNS(unit))] + i * RUNS(unit) / 8 * 1024,
                   stride_on(pass->from + run * RUNS(unit) * pass->run_pitch, box, pass->box_pitch), unit,
                   is_whole || room.y > 0);
    }
}

// Copies the steps that start before `stop`. `unit` is a constant.
INLINE void fetch_run(local Shared *shared, Fetch *fetch, int stop, int unit, Plan plan) {
    Operand m = fetch->m;
    bool along_depth = runs_along_depth(m, fetch->course.depth);
    uint lane = unforeseen(ITEM) % (uint)WARP, x = lane * unit % 128 / ELEMENT_BYTES, y = lane * unit / 128;
    Pass pass = {.run_pitch = m.step * ELEMENT_BYTES,
                 .further = along_depth ? (int2)(RUNS(unit), 0) : (int2)(0, RUNS(unit))};
    pass.box_pitch = along_depth ? SIDE * pass.run_pitch : 128;
    UNROLLED_FOR (int i = 0; i < 4; i++)
        if (i * RUNS(unit) < 8)
            pass.places[i] = unforeseen(place_in_box(x, y) ^ place_in_box(0, i * RUNS(unit)));
    global const uchar *next = corner_of(m, fetch->course.depth) + (x * ELEMENT_BYTES + y * pass.run_pitch);
#pragma nounroll
    do {
        local uchar *to = claim_boxes(shared, fetch, plan);
        int line = 0, whole_lines = fetch->course.depth + SIDE <= m.depth ? m.lines & -PASS_LINES(unit) : 0;
        pass.from = next;
#define NEXT_PASS                                           \
    line += PASS_LINES(unit), to += PASS_LINES(unit) * 128, \
        pass.from += PASS_LINES(unit) / SIDE * pass.box_pitch
        ROLLED_FOR (; line < whole_lines; NEXT_PASS) fetch_pass(to, &pass, unit, true);
        ROLLED_FOR (; line < m.lines; NEXT_PASS) {
            int2 own = along_depth ? (int2)(y, x) : (int2)(x, y);
            pass.room =
                (int2)(unforeseen(m.lines - line - own.x), unforeseen(m.depth - fetch->course.depth - own.y));
            fetch_pass(to, &pass, unit, false);
        }
        next += fetch->course.stride * (along_depth ? ELEMENT_BYTES : pass.run_pitch);
        close_step(shared, fetch, plan);
    } while (fetch->course.depth < stop);
}

// How far element (line, k) lies inside the stored triangle.
INLINE int inset(Operand m, int2 at) { return (m.is_lower ? 1 : -1) * (at.x + m.diagonal - at.y); }

// It leaves the step as if the whole matrix were stored.
INLINE void fetch_across_diagonal(local Shared *shared, Fetch *fetch, Plan plan) {
    enum { RUNS_AT_ONCE = WARP / SIDE };
    Operand m = fetch->m;
    local uchar *boxes = claim_boxes(shared, fetch, plan);
    int x = LANE % SIDE, y = LANE / SIDE;
    int2 own = (m.flags & TRANSPOSED ? (int2)(y, x) : (int2)(x, y)) + (int2)(0, fetch->course.depth);
    int2 next_run = m.flags & TRANSPOSED ? (int2)(1, 0) : (int2)(0, 1);
    bool is_mirrored = m.flags & MIRRORED, is_unit = m.flags & UNIT_DIAGONAL,
         is_hermitian = COMPLEX && m.flags & HERMITIAN;
    ROLLED_FOR (int line = 0; line < m.lines; line += SIDE) {
        global const stored *straight = find_stored(m, own.x + line, own.y, false),
                            *reflected = find_stored(m, own.x + line, own.y, true);
        UNROLLED_FOR (int run = 0; run < SIDE; run += RUNS_AT_ONCE) {
            int2 at = own + (int2)(line, 0) + run * next_run;
            bool is_read = (at.x < m.lines) & (at.y < m.depth) & (is_mirrored | (inset(m, at) >= is_unit));
            fetch_unit(true, boxes + line * 128 + place_in_box(x, y + run),
                       (global const uchar *)(inset(m, at) >= 0 ? straight + run * m.step : reflected + run),
                       ELEMENT_BYTES, is_read);
        }
    }
    if (is_unit || is_hermitian) {
        await_all_copies();
        ROLLED_FOR (int line = 0; line < m.lines; line += SIDE) {
            UNROLLED_FOR (int run = 0; run < SIDE; run += RUNS_AT_ONCE) {
                int2 at = own + (int2)(line, 0) + run * next_run;
                local ulong *parts = (local ulong *)(boxes + line * 128 + place_in_box(x, y + run));
                if (is_unit && inset(m, at) == 0 && at.y < m.depth) parts[0] = as_ulong(1.0);
                if (is_hermitian && inset(m, at) <= 0) parts[1] = inset(m, at) ? parts[1] ^ 1ul << 63 : 0;
            }
        }
        mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    close_step(shared, fetch, plan);
}

INLINE void fetch_steps(local Shared *shared, Fetch *fetch, Plan plan) {
    ROLLED_FOR (int depth = fetch->course.depth; depth < fetch->course.end; depth = fetch->course.depth) {
        int stop =
            min(STRUCTURED && depth < fetch->m.crossing.x ? fetch->m.crossing.x : INT_MAX, fetch->course.end);
        if (is_within(fetch->m.crossing, depth)) fetch_across_diagonal(shared, fetch, plan);
        else if (suits_chunks(fetch->m, depth)) fetch_run(shared, fetch, stop, 16, plan);
        else fetch_run(shared, fetch, stop, 8, plan);
        if (!STRUCTURED) break;
    }
}

// Each job is followed by one draw, so the last puts the counter back to zero.
INLINE uint draw_job(local uint *message, global uint *counter, Plan plan) {
    if (ITEM == MULTIPLIERS + MOVERS) *message = GROUP_COUNT + count_on(counter, (uint)plan.jobs - 1);
    meet(FETCHERS_MEETING, FETCHERS);
    return for_whole_warp(*message);
}

// A choice between whole structs would go through memory.
INLINE Matrix either(bool is_b, Matrix a, Matrix b) {
#define EITHER(field) .field = is_b ? b.field : a.field
    Matrix m = {EITHER(offset), EITHER(step),  EITHER(rows),  EITHER(columns),
                EITHER(shift),  EITHER(below), EITHER(above), EITHER(flags)};
    return m;
}

INLINE void run_fetchers(local Shared *shared, uint warp, MULTIPLY_PARAMETERS) {
    bool is_b = warp % 2, is_odd = warp / 2, posts = warp == 3;
    Fetch fetch = {.turn = {is_odd, 0}, .boxes = first_boxes(is_b, plan)};
    uint posted = 0, draws = 0, job = GROUP;
#pragma nounroll
    do {
        Stint stint = find_stint(job, MULTIPLY_ARGUMENTS);
        if (job == GROUP) meet(GROUP_MEETING, GROUP_SIZE);
        if (stint.is_wanted) {
            if (posts) post_stint(shared, posted++, stint);
            int first = is_b ? stint.column : stint.row;
            fetch.m = operand((is_b ? b_data : a_data) + operand_offset(plan, entries, stint.product, is_b),
                              either(is_b, a, b), range(first, first + (is_b ? stint.columns : stint.rows)));
            fetch.course = course_of(stint, is_odd, plan);
            fetch_steps(shared, &fetch, plan);
            if (is_odd && leaves_a_stage_empty(stint)) {
                claim_boxes(shared, &fetch, plan);
                close_step(shared, &fetch, plan);
            }
        }
        bool is_drawn = counters && GROUP_COUNT < (uint)plan.jobs;
        job = is_drawn ? draw_job(shared->drawn + draws++ % 2, counters + plan.draws_counter, plan)
                       : job + GROUP_COUNT;
    } while (job < (uint)plan.jobs);
    Stint none = {.is_wanted = false};
    if (posts) post_stint(shared, posted, none);
    await_all_copies();
}
