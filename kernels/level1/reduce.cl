// Reduces one or two vectors to a number, in a fixed order. The file before this one says how:
//
//   Running, start, take   what a work-item gathers from vectors of elements
//   Partial, settle, merge what it has when it is done, and how two of those are joined
//   finish                 the result
//
// A `variant` is that file's choice among things so alike that they share a program.
// Each group takes `span` elements, and on a CPU a lone one takes all spans in turn. A lone group writes the result.
// Otherwise each leaves a partial result, and a second launch of one group joins the `partial_count` of them.

INLINE Partial reduce_span(global const stored *x_data, Vector x, global const stored *y_data, Vector y,
                           Range span, int variant) {
    Running running[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) running[r] = start();
    global const stored *xs = x_data + x.offset + span.from * x.stride,
                        *ys = y_data + y.offset + span.from * y.stride;
    long first = span.from;

    if (x.stride == 1 && y.stride == 1 && suits_wide(xs) && suits_wide(ys)) {
        for (; first + STRIP <= span.to; first += STRIP, xs += STRIP, ys += STRIP) {
            wide left[ITEM_ROWS], right[ITEM_ROWS];
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                left[r] = load_wide(xs + STRIP_PLACE(r));
                right[r] = READS_Y ? load_wide(ys + STRIP_PLACE(r)) : WIDE_ZERO;
            }
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                take(running + (CPU_STYLE ? r : 0), left[r], right[r], first + STRIP_PLACE(r), x.length,
                     variant);
        }
    }
    for (; first < span.to; first += STRIP, xs += STRIP * x.stride, ys += STRIP * y.stride) {
        int2 present = window(span, first, STRIP);
        GPU_UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            int i = STRIP_PLACE(r);
            wide right = READS_Y ? gather(ys, y.stride, i, present) : WIDE_ZERO;
            take(running, gather(xs, x.stride, i, present), right, first + i, x.length, variant);
        }
    }

    // A CPU hides the latency of additions behind several sums; a GPU, behind other work-items.
    Partial mine = settle(running[0], variant);
    UNROLLED_FOR (int r = 1; r < (CPU_STYLE ? ITEM_ROWS : 1); r++)
        mine = merge(mine, settle(running[r], variant));
    return mine;
}

KERNEL reduce(global const stored *x_data, Vector x, global const stored *y_data, Vector y, long variant,
              long span, global Partial *partials, long partial_count, global void *result,
              long result_offset) {
    Partial mine = settle(start(), 0);
    if (partial_count > 0) {
        for (int i = ITEM; i < partial_count; i += GROUP_SIZE) mine = merge(mine, partials[i]);
    } else {
        long from = GROUP * span;
        do {
            Range own = range(from, min(from + span, x.length));
            mine = merge(mine, reduce_span(x_data, x, y_data, y, own, (int)variant));
        } while (CPU_STYLE && (from += GROUP_COUNT * span) < x.length);
    }

#if GROUP_SIZE > 1
    local Partial shared[GROUP_SIZE];
    shared[ITEM] = mine;
    for (int half_way = GROUP_SIZE / 2; half_way > 0; half_way /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ITEM < half_way) shared[ITEM] = merge(shared[ITEM], shared[ITEM + half_way]);
    }
    if (ITEM > 0) return;
    mine = shared[0];
#endif

    if (GROUP_COUNT == 1) finish(mine, result, result_offset, x.length, (int)variant);
    else partials[GROUP] = mine;
}
