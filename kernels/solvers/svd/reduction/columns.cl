// The first stage of a step. A run of work-items takes ITEM_COLUMNS columns of a chunk, ITEM_ROWS vectors at a time.
// Then they all take rows of it.
//
// Every other step takes its chunks in the other order, and so starts with what the last one has left in the cache.

#define MOST_RUNS SMALLER(GROUP_SIZE, 64)
// The second half takes so many columns and vectors at a time.
#define SWEPT 4
#define SWEPT_ROWS DEPTH
// The elements in a line of the cache.
#define LINE (128 / (int)sizeof(value))

typedef struct {
    // x^H x and then x^H L, and L's row on the diagonal.
    value dots[BORDER], top[BORDER];
    // The conjugates of the chunk's part of the row to be cleared.
    value factors[MOST_RUNS * ITEM_COLUMNS + SWEPT];
} ForColumns;

typedef struct {
    int first, count, run;
} Chunk;

PHASE void load_top(int item, Work work, SHARED ForColumns *common) {
    for (int l = GROUP_SIZE - 1 - item; l < work.pending; l += GROUP_SIZE)
        common->top[l] = beyond(work, LEFT + l)[work.at];
}

PHASE void open_columns(int item, Work work, int number, value head, SHARED ForColumns *common,
                        Reflector *h) {
    *h = safe_reflector(head, real_of(common->dots[0]));
    if (item + number != 0) return;
    beyond(work, LEFT_TAUS)[work.at] = h->tau;
    beyond(work, FACTORS)[work.at] = h->factor;
    work.chain[2 * work.at] = h->beta;
}

// A work-item's parts of x^H times each of its columns, and of their elements in the row to be cleared.
PHASE void multiply_columns(int item, Work work, Chunk chunk, SHARED ForColumns *common, real4 *parts) {
    int member = item & (chunk.run - 1), place = item / chunk.run * ITEM_COLUMNS;
    bool is_busy = place < chunk.count;
    global const value *columns[ITEM_COLUMNS];
    Dot dots[ITEM_COLUMNS];
    value heads[ITEM_COLUMNS], pending[ITEM_COLUMNS];
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        columns[c] = column_of(work, chunk.first + min(place + c, chunk.count - 1));
        dots[c] = no_products();
        heads[c] = member == 0 ? columns[c][work.at] : ZERO;
        pending[c] = ZERO;
    }
    int gap = chunk.run * LANES, end = is_busy ? work.padded : 0;
    ROLLED_FOR (int top = work.origin + member * LANES; top < end; top += ITEM_ROWS * gap) {
        wide x[ITEM_ROWS], elements[ITEM_ROWS][ITEM_COLUMNS];
        UNROLLED_FOR (int r = 0, row = top; r < ITEM_ROWS; r++, row += gap) {
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                elements[r][c] = wide_if(r == 0 || row < end, columns[c], row);
            x[r] = wide_if(r == 0 || row < end, beyond(work, X), row);
        }
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) add_products(dots + c, x[r], elements[r][c]);
    }
    ROLLED_FOR (int l = member; l < work.pending; l += chunk.run) {
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            pending[c] = add_product(pending[c], common->dots[1 + l], columns[c][work.padded + l]);
            heads[c] = add_product(heads[c], -common->top[l], columns[c][work.padded + l]);
        }
    }
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        parts[c] = TWO_VALUES(total(dots[c], true) - pending[c], heads[c]);
}

// Adds two rows to R: the column reflector's, and for now the row to be cleared, which so gets its sum of squares too.
PHASE void reflect_column(int item, Work work, Chunk chunk, int c, const Reflector *h, real4 totals,
                          SHARED ForColumns *common) {
    if (item & (chunk.run - 1)) return;
    int place = item / chunk.run * ITEM_COLUMNS + c, column = chunk.first + place;
    value head = SECOND_VALUE(totals);
    value change = times(conjugate(h->tau), add_product(head, conjugate(h->factor), FIRST_VALUE(totals)));
    common->factors[place] = column > work.at + 1 ? conjugate(head - change) : ZERO;
    if (place >= chunk.count) return;
    below(work, column)[work.pending] = change;
    below(work, column)[work.pending + 1] = head - change;
}

PHASE void add_chunk(int item, Work work, Chunk chunk, bool is_first, global value *sums,
                     SHARED ForColumns *common) {
    int end = work.padded + work.pending + 2;
    ROLLED_FOR (int done = 0; done < max(chunk.count, (int)is_first); done += SWEPT) {
        global const value *columns[SWEPT];
        value factors[SWEPT];
        UNROLLED_FOR (int c = 0; c < SWEPT; c++) {
            columns[c] = column_of(work, chunk.first + min(done + c, chunk.count - 1));
            factors[c] = done + c < chunk.count ? common->factors[done + c] : ZERO;
        }
        ROLLED_FOR (int top = work.origin + item * LANES; top < end; top += SWEPT_ROWS * GROUP_SIZE * LANES) {
            wide totals[SWEPT_ROWS], elements[SWEPT_ROWS][SWEPT];
            UNROLLED_FOR (int r = 0, row = top; r < SWEPT_ROWS; r++, row += GROUP_SIZE * LANES) {
                bool exists = r == 0 || row < end;
                totals[r] = wide_if(exists & (!is_first | (done > 0)), sums, row);
                UNROLLED_FOR (int c = 0; c < SWEPT; c++)
                    elements[r][c] = wide_if(exists & (done + c < chunk.count), columns[c], row);
            }
            UNROLLED_FOR (int r = 0, row = top; r < SWEPT_ROWS; r++, row += GROUP_SIZE * LANES) {
                UNROLLED_FOR (int c = 0; c < SWEPT; c++)
                    totals[r] = wide_add_product(totals[r], factors[c], elements[r][c]);
                if (r == 0 || row < end) store_wide(sums + row, totals[r]);
            }
        }
    }
}

// The memory would otherwise stand idle while the groups work from their caches.
PHASE void fetch_ahead(int item, Work work, int first, int count) {
#if HAS_PTX
    ROLLED_FOR (int column = first; column < first + count; column++)
        ROLLED_FOR (int row = work.origin + item * LINE; row < work.padded + BORDER; row += GROUP_SIZE * LINE)
            __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(column_of(work, column) + row));
#endif
}

STAGE void reflect_columns(Work work, int number, SHARED ForColumns *common, SHARED real4 *shares) {
    value head = beyond(work, HEADS)[work.at];
    load_top(ITEM_HERE, work, common);
    gather_totals(beyond(work, DOTS), BORDER, live_spans(work), 1 + work.pending, common->dots, shares);
    Reflector h;
    open_columns(ITEM_HERE, work, number, head, common, &h);

    int runs = clamp(work.chunk / ITEM_COLUMNS, 1, MOST_RUNS), width = runs * ITEM_COLUMNS;
    int each = (uint)(work.order - work.at - 2 + work.tasks) / (uint)work.tasks;
    int from = min(work.at + 1 + number * each, work.order), count = min(each, work.order - from);
    // A task without columns still has to leave its zeros.
    int chunks = (uint)max(count - 1, 0) / (uint)width + 1;
    ROLLED_FOR (int done = 0; done < chunks; done++) {
        int skipped = (work.at % 2 ? chunks - 1 - done : done) * width;
        Chunk chunk = {from + skipped, min(width, count - skipped), GROUP_SIZE / runs};
        real4 parts[ITEM_COLUMNS];
        multiply_columns(ITEM_HERE, work, chunk, common, parts);
        int next = skipped + (work.at % 2 ? -width : width);
        fetch_ahead(ITEM_HERE, work, from + next, next < 0 ? 0 : min(width, count - next));
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            reflect_column(ITEM_HERE, work, chunk, c, &h, run_totals(shares, parts[c], 2 * PARTS, chunk.run),
                           common);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        add_chunk(ITEM_HERE, work, chunk, done == 0, beyond(work, SUMS + number), common);
    }
}
