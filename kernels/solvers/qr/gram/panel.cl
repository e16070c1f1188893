// Factors a panel in one launch. A task is one pass over one chunk of its rows, and groups draw the tasks in order. So a
// group waits only for tasks that running groups hold, however few of them the device runs at a time.

// They start as zeros, and the last group to leave makes them so again.
enum { DRAWN, ARRIVED, PROGRESS, LEFT, FIRST_MASK };

// The passes that have ended, and the span of their last orders, in one word.
INLINE uint progress_of(uint passes, Span span) { return passes << 16 | span.first << 8 | span.end; }
INLINE uint passes_in(uint progress) { return progress >> 16; }
INLINE int first_in(uint progress) { return progress >> 8 & 255; }
INLINE int end_in(uint progress) { return progress & 255; }

INLINE uint acquire(global uint *word) {
#if NVIDIA_ATOMICS
    uint seen;
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory");
    return seen;
#else
    return atomic_or(word, 0);
#endif
}

INLINE void release(global uint *word, uint news) {
#if NVIDIA_ATOMICS
    __asm__ volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(word), "r"(news) : "memory");
#else
    atomic_xchg(word, news);
#endif
}

// Waits until the task's pass can start, or will not be needed.
PHASE void draw_task(int item, local Shared *shared, global uint *counters, int chunks, int columns) {
    if (item != 0) return;
    uint task = atomic_inc(counters + DRAWN), progress = 0;
    while (passes_in(progress) < task / chunks && end_in(progress) < columns)
        progress = acquire(counters + PROGRESS);
    shared->task = task;
    shared->progress = progress;
    shared->masks[NONZERO] = shared->masks[REACHED] = shared->needs_new_scales = 0;
    shared->accepted = SIDE;
}

PHASE void fetch_orders(int item, local Orders *own, global const Orders *orders, int columns, bool are_any) {
    if (are_any)
        UNROLLED_FOR (int i = 0; i < SIDE * SIDE; i += GROUP_SIZE)
            ((local value *)own->weights)[i + item] = ((global const value *)orders->weights)[i + item];
    if (item < SIDE && are_any) own->betas[item] = orders->betas[item];
    if (item < 2 * SIDE) own->scales[item] = are_any && item < columns ? orders->scales[item] : 1;
}

PHASE void post_chunk(int item, local Shared *shared, global value *partial, Held gram, const uint *masks) {
    post_partial(item, partial, gram);
    UNROLLED_FOR (int m = 0; m < MASKS; m++) atomic_or(shared->masks + m, masks[m]);
}

PHASE void post_masks(int item, local Shared *shared, global uint *counters) {
    if (item < MASKS) atomic_or(counters + FIRST_MASK + item, shared->masks[item]);
}

PHASE void end_pass(int item, global uint *counters, uint progress) {
    if (item != 0) return;
    UNROLLED_FOR (int m = 0; m < MASKS; m++) counters[FIRST_MASK + m] = 0;
    release(counters + PROGRESS, progress);
}

PHASE void leave(int item, global uint *counters, uint groups) {
    if (item != 0 || atomic_inc(counters + LEFT) != groups - 1) return;
    counters[DRAWN] = counters[PROGRESS] = counters[LEFT] = 0;
}

// Each matrix has as many groups as chunks, which have `chunk_rows` each.
KERNEL factor(STACK(stored, a), STACK(stored, tau), STACK(stored, board), long chunk_rows) {
    local Shared shared;
    if (view_columns(a_view) == 0) return;
    int chunks = (int)view_columns(board_view) - FIRST_PARTIAL;
    long matrix = GROUP / (uint)chunks;
    Dense panel = DENSE(a, matrix), board = DENSE(board, matrix), partials = beyond(board, 0, FIRST_PARTIAL);
    global uint *counters = (global uint *)place_of(board, 0, COUNTERS);
    global Orders *orders = (global Orders *)place_of(board, 0, ORDERS);
    while (true) {
        draw_task(ITEM, &shared, counters, chunks, panel.columns);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        uint pass = shared.task / chunks, chunk = shared.task % chunks;
        Span span = {first_in(shared.progress), end_in(shared.progress)};
        if (pass > passes_in(shared.progress)) break;
        fetch_orders(ITEM, &shared.orders, orders, panel.columns, pass > 0);
        barrier(CLK_LOCAL_MEM_FENCE);

        Held gram;
        FOR_HELD (r, c) gram[r][c] = ZERO;
        uint masks[MASKS] = {0, 0};
        bool is_last_pass = span.end == panel.columns;
        int start = chunk * (int)chunk_rows, end = min(start + (int)chunk_rows, panel.rows);
        ROLLED_FOR (int top = start; top < end; top += STRIP) {
            pass_row(ITEM, &shared, masks, panel, top, span);
            barrier(CLK_LOCAL_MEM_FENCE);
            add_products(ITEM, gram, &shared.strip, is_last_pass ? 0 : min(end - top, STRIP), 0);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (is_last_pass) continue;

        post_chunk(ITEM, &shared, place_of(partials, 0, chunk), gram, masks);
        barrier(CLK_LOCAL_MEM_FENCE);
        post_masks(ITEM, &shared, counters);
        if (!arrives_last(counters + ARRIVED, chunks, &shared.message)) continue;
        int found = find_reflectors(&shared, orders, partials, panel, DENSE(tau, matrix),
                                    counters[FIRST_MASK + NONZERO], counters[FIRST_MASK + REACHED], span.end);
        Span next = {span.end, span.end + found};
        barrier(CLK_LOCAL_MEM_FENCE);
        end_pass(ITEM, counters, progress_of(pass + 1, next));
    }
    leave(ITEM, counters, chunks);
}
