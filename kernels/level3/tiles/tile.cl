// A group's work on one tile.

typedef struct {
    SPARE_FIELD;
    Strip a, x;
    // Its first row, in the order of the substitution. Its last is the last of the strips.
    int top;
    value alpha;
    bool has_unit_diagonal;
    // In Cholesky's method, A is the adjoint of X, and a tile on the diagonal finds both.
    bool is_factored;
    // Where that notes a failure, and its first row in the caller's matrix.
    global int *info;
    long origin;
} Tile;

// What a work-item keeps from one step to the next.
typedef struct {
    SPARE_FIELD;
    Share a, x;
    Sums sums;
    value passing_a[SHARE_OF(ROWS)], passing_x[SHARE_OF(COLUMNS)];
    int known_a, known_x, failure;
} Own;

// A group's local memory. One step is fetched during the work on the other.
typedef struct {
    Held steps[2];
    int is_ready[2];
} Room;

PHASE void start_tile(int item, Own *own, const Tile *tile) {
    own->a = share_of(item, tile->a, ROWS);
    own->x = share_of(item, tile->x, COLUMNS);
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) own->sums[r][c] = ZERO;
    own->known_a = own->known_x = own->failure = 0;
}

// Finds out whether other groups have solved all that the step at k needs.
PHASE void check_step(int item, Own *own, const Tile *tile, int k, bool may_wait, local int *is_ready) {
    if (item != 0) return;
    *is_ready = has_rows(tile->x.progress, min(k + STEP, tile->x.awaited), may_wait, &own->known_x) &&
                has_rows(tile->a.progress, min(k + STEP, tile->a.awaited), may_wait, &own->known_a);
}

PHASE void request_step(Own *own, const Tile *tile, local Held *held, int k) {
    request(held->a, own->passing_a, tile->a, own->a, k, ROWS);
    request(held->x, own->passing_x, tile->x, own->x, k, COLUMNS);
}

PHASE void receive_step(Own *own, const Tile *tile, local Held *held) {
    receive(held->a, own->passing_a, tile->a, own->a, ROWS);
    receive(held->x, own->passing_x, tile->x, own->x, COLUMNS);
}

// One running sum would double the residual of a large solve. A complex one has twice the terms, and registers to spare.
PHASE void add_step(int item, Own *own, local Held *held) {
#if COMPLEX && !FACTORS
    Sums of_step;
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) of_step[r][c] = ZERO;
    add_terms(item, of_step, held, 0, STEP, 0);
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) own->sums[r][c] += of_step[r][c];
#else
    add_terms(item, own->sums, held, 0, STEP, 0);
#endif
}

// Some rows of the tile's `rows`. They start at `row`, which is row `first` of the step.
typedef struct {
    int first, row, length, rows;
} Slab;

// The last work-items do this, because the first have the most to do next.
PHASE void prepare_divisors(int item, const Tile *tile, local Held *held, const Slab *slab) {
    int k = GROUP_SIZE - 1 - item, row = slab->row + k;
    if (k < STEP)
        held->divisors[k] =
            divisor(tile->has_unit_diagonal || row >= slab->rows ? ONE : *held_a(held, row, k));
}

// Turns the slab's right-hand sides into what is left of them.
PHASE void subtract_sums(int item, Own *own, const Tile *tile, local Held *held, const Slab *slab) {
    int own_row = first_own(item).x - slab->row;
    int own_place = (slab->first + own_row) * X_PITCH + first_own(item).y;
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        // One test for the rows that are always in the same slab lets their reads overlap.
        if ((uint)(own_row + rows_to(r - r % ROWS_TOGETHER)) >= slab->length) continue;
        UNROLLED_FOR (int left = 0; left < ITEM_COLUMNS; left += ITEM_RUN) {
            local value *place = held->x + (own_place + rows_to(r) * X_PITCH + columns_to(left));
            value rests[ITEM_RUN];
            read_held(rests, place, ITEM_RUN);
            UNROLLED_FOR (int c = 0; c < ITEM_RUN; c++)
                rests[c] = scaled(tile->alpha, rests[c]) - own->sums[r][left + c];
            write_held(place, rests, ITEM_RUN);
        }
    }
}

PHASE void solve_columns(int item, Own *own, const Tile *tile, local Held *held, const Slab *slab) {
    UNROLLED_FOR (int left = 0; left < COLUMNS; left += GROUP_SIZE) {
        if (left + item >= COLUMNS) continue;
#if FACTORS
        if (tile->is_factored)
            factor_slab(held, slab->first, slab->row, slab->rows, left + item, &own->failure);
#endif
        if (!tile->is_factored) solve_slab(held, slab->first, slab->row, left + item);
    }
}

PHASE void add_slab(int item, Own *own, local Held *held, const Slab *slab) {
    int unsolved = slab->row + slab->length;
    ROLLED_FOR (int k = 0; k < slab->length && unsolved < slab->rows; k += CORNER)
        add_terms(item, own->sums, held, slab->first + k, CORNER, unsolved);
}

PHASE void write_step(int item, Own *own, const Tile *tile, local Held *held, int k) {
    // On the diagonal, only A has all of the result.
    write_back(tile->is_factored ? held->a : held->x, tile->is_factored, tile->x, own->x, k, COLUMNS);
#if FACTORS
    if (tile->is_factored && item == 0 && k + STEP >= tile->x.depth)
        note_failure(tile->info, tile->origin, own->failure);
#endif
}

PHASE void publish_step(int item, const Tile *tile, int k) {
    if (item == GROUP_SIZE - 1) publish(tile->x.progress, min(k + STEP, tile->x.depth));
}

INLINE void solve_step(Own *own, const Tile *tile, local Held *held, int k) {
    Slab slab = {0, k - tile->top, tile->is_factored ? CORNER : SLAB, tile->x.depth - tile->top};
    if (!tile->is_factored) prepare_divisors(ITEM, tile, held, &slab);
    ROLLED_FOR (int first = 0; first < min(STEP, tile->x.depth - k);
                first += tile->is_factored ? CORNER : SLAB) {
        slab.first = first;
        slab.row = k - tile->top + first;
        subtract_sums(ITEM, own, tile, held, &slab);
        barrier(CLK_LOCAL_MEM_FENCE);
        solve_columns(ITEM, own, tile, held, &slab);
        barrier(CLK_LOCAL_MEM_FENCE);
        add_slab(ITEM, own, held, &slab);
    }
    write_step(ITEM, own, tile, held, k);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    publish_step(ITEM, tile, k);
}

INLINE void solve_tile(local Room *room, const Tile *tile) {
    Own own;
    start_tile(ITEM, &own, tile);
    bool is_shared = GROUPS_COOPERATE && tile->x.progress;
    // A turn requests the step at `next` if that is ready, and works on the one at k if that has been requested.
    ROLLED_FOR (int k = 0, next = 0, turn = 0; k < tile->x.depth; turn ^= 1) {
        local Held *held = room->steps + (uint)k / STEP % 2;
        bool has_work = k < next;
        if (is_shared) check_step(ITEM, &own, tile, next, !has_work, room->is_ready + turn);
        if (has_work) receive_step(&own, tile, held);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (next < tile->x.depth && (!is_shared || room->is_ready[turn])) {
            request_step(&own, tile, room->steps + (uint)next / STEP % 2, next);
            next += STEP;
        }
        if (!has_work) continue;
        if (k < tile->top) add_step(ITEM, &own, held);
        else solve_step(&own, tile, held, k);
        k += STEP;
    }
}
