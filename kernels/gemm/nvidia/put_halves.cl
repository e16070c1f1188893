// Writes a warp's sums as halves. A pair of them is too short an access, so C passes through local memory, in
// pieces of up to 128 rows: the old elements come in, the sums are blended into them, and they go out again.

#if HALF_OUTPUT
#define PIECE_ROWS SMALLER(8 * ITEM_ROWS, 128)
#define PIECE_COLUMNS (8 * ITEM_COLUMNS)
#define PIECE_BYTES (PIECE_ROWS * PIECE_COLUMNS * 2)
// Chunks of 16 bytes in a column.
#define CHUNKS (PIECE_ROWS / 8)
// Pairs that a work-item waits for together.
#define AT_A_TIME SMALLER(CHUNKS, ITEM_ROWS > 16 ? 8 : 16)

typedef struct {
    local uchar *room;
    global ushort *first;
    long step;
    Outline outline;
    bool has_old, is_in_chunks;
} Piece;

// `row` and `column` are the warp's first. `rooms` has PIECE_BYTES for each warp.
INLINE Piece find_piece(Output out, long row, long column, local uchar *rooms) {
    Piece piece = {rooms + (uint)ITEM / WARP * PIECE_BYTES, (global ushort *)element_in(out, row, column),
                   out.matrix.step, outline_from(out.matrix, row, column), !is_zero(out.beta)};
    int rows = min(piece.outline.rows, PIECE_ROWS), columns = min(piece.outline.columns, PIECE_COLUMNS);
    piece.is_in_chunks = ((uint)(size_t)piece.first | ((uint)piece.step | rows) * 2) % 16 == 0 &&
                         (rows <= 0 || columns <= 0 || is_inside(piece.outline, rows, columns));
    return piece;
}

// The chunks of eight columns are shuffled into different banks. As with boxes, places combine by XOR.
INLINE int place_in_piece(uint row, uint column) {
    return (column * PIECE_ROWS + row) * 2 ^ (CHUNKS < 8 ? column % 8 * CHUNKS / 8 : column % 8) * 16;
}

// `is_out` is a constant.
INLINE void move_chunks(Piece piece, bool is_out) {
    int row = LANE % CHUNKS * 8, column = LANE / CHUNKS;
    int columns = row < piece.outline.rows ? piece.outline.columns - column : 0;
    global ushort *chunk = piece.first + row + column * piece.step;
    UNROLLED_FOR (int c = 0; c < PIECE_COLUMNS; c += WARP / CHUNKS, chunk += WARP / CHUNKS * piece.step) {
        local uchar *place = piece.room + (place_in_piece(row, column) ^ place_in_piece(0, c % 8)) +
                             place_in_piece(0, c / 8 * 8);
        uint4 bits = is_out ? *(local const uint4 *)place : 0;
        if (!is_out) copy_if(c < columns, place, chunk, 16);
        else if (c < columns) *(global uint4 *)chunk = bits;
    }
}

// The compiler would branch around each of them.
INLINE void move_if(uint wanted, global ushort *element, ushort *bits, bool is_out) {
    if (is_out)
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.u16 [%0], %1; }" ::"l"(element),
                         "h"(*bits), "r"(wanted));
    else
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; mov.u16 %0, 0; @p ld.global.u16 %0, [%1]; }"
                         : "=h"(*bits) : "l"(element), "r"(wanted));
}

// A work-item takes a row of each 32, and eight columns at a time.
INLINE void move_elements(Piece piece, bool is_out) {
    uint stored_bits[PIECE_ROWS / WARP];
    global ushort *next = piece.first + LANE;
    ROLLED_FOR (int column = 0; column < min(PIECE_COLUMNS, piece.outline.columns); column += 8) {
        ushort bits[8][PIECE_ROWS / WARP];
        UNROLLED_FOR (int r = 0; r < PIECE_ROWS / WARP; r++) {
            int2 present = clamp(columns_in(piece.outline, r * WARP + LANE) - column, 0, 8);
            stored_bits[r] = ~(~0u << present.y) & ~0u << present.x;
        }
        uint own = place_in_piece(LANE, column);
#define IN_ROOM(c, r)                                                             \
    (*(local ushort *)(piece.room + (own ^ place_in_piece((r) * WARP, c) % 128) + \
                       place_in_piece((r) * WARP, c) / 128 * 128))
        UNROLLED_FOR (int c = 0; c < 8; c++, next += piece.step) {
            UNROLLED_FOR (int r = 0; r < PIECE_ROWS / WARP; r++) {
                if (is_out) bits[c][r] = IN_ROOM(c, r);
                move_if(stored_bits[r] >> c & 1, next + r * WARP, bits[c] + r, is_out);
            }
        }
        UNROLLED_FOR (int c = 0; c < 8 && !is_out; c++)
            UNROLLED_FOR (int r = 0; r < PIECE_ROWS / WARP; r++) IN_ROOM(c, r) = bits[c][r];
    }
}

// Chunks arrive in the background, so a kernel with room to spare can ask before it multiplies.
INLINE void ask_for_old(Piece piece) {
    warp_sync();
    if (piece.has_old && piece.is_in_chunks) move_chunks(piece, false);
}

// Two elements of C, from their sums and their old bits.
INLINE uint blend_pair(Output out, float2 sums, uint old) {
    float low, high;
    __asm__("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
            : "=f"(low), "=f"(high) : "r"(old));
    // With no beta nothing was read, and adding a negative zero changes no sum.
    sums = fma(is_zero(out.beta) ? -0.0f : out.beta, (float2)(low, high), out.alpha * sums);
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(old) : "f"(sums.y), "f"(sums.x));
    return old;
}

// `first` is a constant: the number of the piece's first eight rows.
INLINE void blend_piece(Output out, Piece piece, wide (*sums)[ITEM_ROWS], int first) {
    int own = place_in_piece(LANE % 4 * 2, LANE / 4);
#define PAIR_AT(c, r) (*(local uint *)(piece.room + (own ^ 16 * (r)) + place_in_piece(0, 8 * (c))))
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        UNROLLED_FOR (int top = 0; top < CHUNKS; top += AT_A_TIME) {
            uint old[AT_A_TIME];
            UNROLLED_FOR (int r = 0; r < AT_A_TIME; r++) old[r] = piece.has_old ? PAIR_AT(c, top + r) : 0;
            UNROLLED_FOR (int r = 0; r < AT_A_TIME; r++)
                PAIR_AT(c, top + r) = blend_pair(out, sums[c][first + top + r], old[r]);
        }
    }
}

// In place of `blend_all`. `has_asked` is about the first piece.
INLINE void put_halves(Output out, wide (*sums)[ITEM_ROWS], long row, long column, local uchar *rooms,
                       bool has_asked) {
    UNROLLED_FOR (int first = 0; first < ITEM_ROWS; first += CHUNKS) {
        Piece piece = find_piece(out, row + 8 * first, column, rooms);
        if (first > 0 || !has_asked) ask_for_old(piece);
        if (piece.has_old && !piece.is_in_chunks) move_elements(piece, false);
        await_all_copies();
        warp_sync();
        blend_piece(out, piece, sums, first);
        warp_sync();
        if (piece.is_in_chunks) move_chunks(piece, true);
        else move_elements(piece, true);
    }
}
#endif
