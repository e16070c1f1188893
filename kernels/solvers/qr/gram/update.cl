// Multiplies the columns that follow a panel by its Q^H, as C - V Z, in two launches. For few columns they are quicker
// than gemm's. The first tile of `a` is the panel, and each later one has SIDE columns of C. A group takes one chunk of a
// tile's rows.

#define HALF_GROUP (GROUP_SIZE / 2)

// Each tile's sums end up in the first of its `partials` columns of the board.
typedef struct {
    SPARE_FIELD;
    long reflectors, tiles, partials, chunks, chunk_rows;
} Update;

// `v` and `c` end with the chunk's rows.
typedef struct {
    SPARE_FIELD;
    Dense v, c, partials;
    int matrix, tile, chunk, start;
} Piece;

INLINE void find_piece(Piece *piece, STACK(stored, a), STACK(stored, board), Update update, int first_tile) {
    uint tiles = (uint)update.tiles - first_tile, line = GROUP / (uint)update.chunks;
    piece->matrix = line / tiles, piece->tile = first_tile + line % tiles,
    piece->chunk = GROUP % (uint)update.chunks;
    piece->start = piece->chunk * (int)update.chunk_rows;
    Dense a = DENSE(a, piece->matrix);
    a.rows = min(a.rows, piece->start + (int)update.chunk_rows);
    piece->c = beyond(a, 0, piece->tile == 0 ? 0 : (int)update.reflectors + (piece->tile - 1) * SIDE);
    a.columns = (int)update.reflectors;
    piece->v = a;
    piece->partials =
        beyond(DENSE(board, piece->matrix), 0, FIRST_PARTIAL + piece->tile * (int)update.partials);
    piece->partials.columns = (int)update.partials;
}

#define FIND_PIECE(piece, first_tile) \
    find_piece(piece, a_data, a_view, a_stride, board_data, board_view, board_stride, update, first_tile)

// One half of a strip has rows of V, and the other has the same rows of C.
PHASE void read_half(int item, Row *own, const Piece *piece, int top) {
    Dense m = piece->v;
    if (item >= HALF_GROUP) m.start = piece->c.start, m.columns = piece->c.columns;
    read_row(own, m, top + (uint)item % HALF_GROUP);
}

PHASE void fill_strip(int item, local Strip *strip, const Row *own, int top) {
    FOR_SIDE (k) IN_STRIP(strip, k) = own->at[k];
    if (top == 0)
        ROLLED_FOR (int k = item; k < SIDE; k++) IN_STRIP(strip, k) = k == item ? ONE : ZERO;
}

PHASE void finish_products(int item, const Piece *piece) {
    Held sums;
    add_partials(item, sums, piece->partials, false);
    post_partial(item, piece->partials.start, sums);
}

// Finds V^H a. Below the diagonal R meets only V's zeros, so there the first tile gives the Gram matrix of V.
KERNEL project(STACK(stored, a), STACK(stored, board), Update update) {
    local Strip strip;
    local int message;
    Piece piece;
    FIND_PIECE(&piece, 0);
    Held sums;
    Row own;
    FOR_HELD (r, c) sums[r][c] = ZERO;
    read_half(ITEM, &own, &piece, piece.start);
    ROLLED_FOR (int top = piece.start, end = piece.v.rows; top < end; top += HALF_GROUP) {
        fill_strip(ITEM, &strip, &own, top);
        // The next rows are on their way while these are multiplied.
        read_half(ITEM, &own, &piece, top + HALF_GROUP);
        barrier(CLK_LOCAL_MEM_FENCE);
        add_products(ITEM, sums, &strip, min(end - top, HALF_GROUP), HALF_GROUP);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    post_partial(ITEM, place_of(piece.partials, 0, piece.chunk), sums);
    global uint *counters = (global uint *)place_of(DENSE(board, piece.matrix), 0, COUNTERS);
    if (arrives_last(counters + piece.tile, (uint)update.chunks, &message)) finish_products(ITEM, &piece);
}

// `gram[j].at[k]` is the element k rows below the diagonal, or for 0 the conjugate of tau.
typedef struct {
    Row gram[SIDE], weights[SIDE];
} Substitution;

PHASE void fetch_system(int item, local Substitution *system, global const value *gram, const Piece *piece,
                        Dense tau) {
    int k = OWN_COLUMN;
    value own_tau = k < tau.rows ? conjugate(get(tau, k, 0)) : ZERO, in_gram[OWN_ROWS], products[OWN_ROWS];
    FOR_OWN_ROWS (t)
        in_gram[t] = gram[OWN_ROW(t) * SIDE + k], products[t] = piece->partials.start[OWN_ROW(t) * SIDE + k];
    FOR_OWN_ROWS (t) {
        system->gram[k].at[(OWN_ROW(t) - k) & (SIDE - 1)] = OWN_ROW(t) == k ? own_tau : in_gram[t];
        system->weights[OWN_ROW(t)].at[k] = OWN_ROW(t) < tau.rows ? products[t] : ZERO;
    }
}

// As in `weights.cl`.
PHASE void substitute(int item, local Substitution *system, int reflectors) {
    if (item >= SIDE) return;
    Row rests;
    FOR_SIDE (j) rests.at[j] = system->weights[j].at[item];
    ROLLED_FOR (int j = 0; j < reflectors; j++) {
        value z = times(system->gram[j].at[0], rests.at[0]);
        subtract_and_shift(&rests, z, system->gram + j, reflectors - j);
        system->weights[j].at[item] = z;
    }
}

// A work-item takes half of the columns in two rows, which halves its reads of Z.
#define FOR_PAIR(r) UNROLLED_FOR (int r = 0; r < 2; r++)
#define FOR_HALF_SIDE(k) UNROLLED_FOR (int k = 0; k < SIDE / 2; k++)
#define FOR_AHEAD(l) UNROLLED_FOR (int l = 0; l < AHEAD; l++)
#define AHEAD (COMPLEX ? 2 : 8)

PHASE void subtract_from_rows(int item, local const Row *weights, const Piece *piece, int top) {
    int own_column = (uint)item / HALF_GROUP * (SIDE / 2), row = top + (uint)item % HALF_GROUP;
    Dense v = beyond(piece->v, row, 0), c = beyond(piece->c, row, own_column);
    if (v.rows <= 0) return;
    // Without a second row it takes the first twice.
    long apart = v.rows > HALF_GROUP ? HALF_GROUP * v.down : 0;
    value sums[2][SIDE / 2], factors[2][AHEAD], next[2][AHEAD];
    FOR_PAIR (r)
        FOR_HALF_SIDE (k) sums[r][k] = ZERO;
    FOR_PAIR (r)
        FOR_AHEAD (l) next[r][l] = ZERO;
    ROLLED_FOR (int first = -AHEAD; first < v.columns; first += AHEAD) {
        FOR_AHEAD (l) {
            FOR_PAIR (r) factors[r][l] = next[r][l];
            FOR_PAIR (r) next[r][l] = first + AHEAD + l < v.columns ? v.start[r * apart] : ZERO;
            v.start += v.across;
        }
        if (first < 0) continue;
        FOR_AHEAD (l) {
            if (first + l >= row) factors[0][l] = first + l == row ? ONE : ZERO;
            FOR_HALF_SIDE (k)
                FOR_PAIR (r)
                    sums[r][k] =
                        add_product(sums[r][k], factors[r][l], weights[first + l].at[own_column + k]);
        }
    }
    global stored *place = c.start;
    FOR_HALF_SIDE (k) {
        FOR_PAIR (r) sums[r][k] = (k < c.columns ? place[r * apart] : ZERO) - sums[r][k];
        place += c.across;
    }
    FOR_HALF_SIDE (k) {
        if (k < c.columns) c.start[apart] = sums[1][k], c.start[0] = sums[0][k];
        c.start += c.across;
    }
}

KERNEL subtract(STACK(stored, a), STACK(stored, tau), STACK(stored, board), Update update) {
    local Substitution system;
    Piece piece;
    FIND_PIECE(&piece, 1);
    global const value *gram = place_of(DENSE(board, piece.matrix), 0, FIRST_PARTIAL);
    fetch_system(ITEM, &system, gram, &piece, DENSE(tau, piece.matrix));
    barrier(CLK_LOCAL_MEM_FENCE);
    substitute(ITEM, &system, (int)update.reflectors);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED_FOR (int top = piece.start; top < piece.v.rows; top += STRIP)
        subtract_from_rows(ITEM, system.weights, &piece, top);
}
