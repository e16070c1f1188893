// Writes a warp's sums as halves. A pair of them is too short a store, so they change hands in local memory, in
// pieces of 32 rows by 16 columns.

#if HALF_OUTPUT
// It keeps the four columns that half a warp writes in banks of their own.
#define PIECE_PITCH 40
#define PIECE_BYTES (16 * PIECE_PITCH * 4)
#define PIECES (SUM_COUNT / 8)

INLINE int2 corner_of_piece(uint p) { return (int2)(p % (ITEM_ROWS / 4) * 32, p / (ITEM_ROWS / 4) * 16); }

#define PAIR(column, row) "f"(sums[c + column][r + row].x), "f"(sums[c + column][r + row].y)
#define PUT_PAIR(base, offset, x, y) "st.shared.v2.f32 [%" #base " + " #offset "], {%" #x ", %" #y "};"

// Lays out piece `p`, a constant, if it is the `wanted` one. The branch is written out, or the compiler would
// index the sums, and move them from registers to memory.
INLINE void lay_out(local float *piece, wide (*sums)[ITEM_ROWS], int p, int wanted) {
    local float *own = piece + LANE / 4 * PIECE_PITCH + LANE % 4 * 2;
    int r = corner_of_piece(p).x / 8, c = corner_of_piece(p).y / 8;
    // clang-format off
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %18, %19; @p bra.uni SKIP; bar.warp.sync -1;"
                     PUT_PAIR(16, 0, 0, 1) PUT_PAIR(16, 32, 2, 3) PUT_PAIR(16, 64, 4, 5) PUT_PAIR(16, 96, 6, 7)
                     PUT_PAIR(17, 0, 8, 9) PUT_PAIR(17, 32, 10, 11) PUT_PAIR(17, 64, 12, 13) PUT_PAIR(17, 96, 14, 15)
                     "bar.warp.sync -1; SKIP: }"
                     ::PAIR(0, 0), PAIR(0, 1), PAIR(0, 2), PAIR(0, 3), PAIR(1, 0), PAIR(1, 1), PAIR(1, 2), PAIR(1, 3),
                     "r"(SHARED_ADDRESS(own)), "r"(SHARED_ADDRESS(own + 8 * PIECE_PITCH)), "r"(wanted), "r"(p)
                     : "memory");
    // clang-format on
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

// A work-item takes eight rows of two columns in each piece. It reads C as far ahead as its registers allow.
INLINE void put_chunks(Output out, wide (*sums)[ITEM_ROWS], global stored *first, int2 room,
                       local float *piece) {
    int2 own = (int2)(LANE % 4 * 8, LANE / 4);
    first += own.x + own.y * out.matrix.step;
    room -= own;
    uint4 old[PIECES][2];
    UNROLLED_FOR (int p = 0; p < PIECES; p++) {
        UNROLLED_FOR (int i = 0; i < 2 * PIECES; i++) {
            int2 at = corner_of_piece(i / 2) + (int2)(0, i % 2 * 8);
            if (p != (PIECES > 4 ? i / 4 : 0)) continue;
            bool is_read = !is_zero(out.beta) && at.x < room.x && at.y < room.y;
            old[i / 2][i % 2] = is_read ? *(global const uint4 *)(first + at.x + at.y * out.matrix.step) : 0;
        }
        lay_out(piece, sums, p, p);
        UNROLLED_FOR (int c = 0; c < 2; c++) {
            int2 at = corner_of_piece(p) + (int2)(0, c * 8);
            float8 run = *(local const float8 *)(piece + (8 * c + own.y) * PIECE_PITCH + own.x);
            uint4 chunk =
                (uint4)(blend_pair(out, run.s01, old[p][c].x), blend_pair(out, run.s23, old[p][c].y),
                        blend_pair(out, run.s45, old[p][c].z), blend_pair(out, run.s67, old[p][c].w));
            if (at.x < room.x && at.y < room.y)
                *(global uint4 *)(first + at.x + at.y * out.matrix.step) = chunk;
        }
    }
}

// A work-item takes one row of each piece.
INLINE void put_elements(Output out, wide (*sums)[ITEM_ROWS], global stored *first, Outline outline,
                         local float *piece) {
    ROLLED_FOR (uint wanted = 0; wanted < PIECES; wanted++) {
        int2 at = corner_of_piece(wanted), present = columns_in(outline, at.x + LANE) - at.y;
        if (at.x >= outline.rows || at.y >= outline.columns) continue;
        global ushort *row = (global ushort *)first + at.x + LANE + at.y * out.matrix.step;
        uint stored_bits = ~(~0u << clamp(present.y, 0, 16)) & ~0u << clamp(present.x, 0, 16);
        uint read_bits = is_zero(out.beta) ? 0 : stored_bits;
        ushort old[16];
        UNROLLED_FOR (int c = 0; c < 16; c++) old[c] = read_bits >> c & 1 ? row[c * out.matrix.step] : 0;
        UNROLLED_FOR (int p = 0; p < PIECES; p++) lay_out(piece, sums, p, wanted);
        UNROLLED_FOR (int c = 0; c < 16; c += 2) {
            float2 pair = (float2)(piece[c * PIECE_PITCH + LANE], piece[(c + 1) * PIECE_PITCH + LANE]);
            uint both = blend_pair(out, pair, upsample(old[c + 1], old[c]));
            if (stored_bits >> c & 1) row[c * out.matrix.step] = (ushort)both;
            if (stored_bits >> c & 2) row[(c + 1) * out.matrix.step] = (ushort)(both >> 16);
        }
    }
}

// In place of `blend_all`. `pieces` has PIECE_BYTES for each warp.
INLINE void put_halves(Output out, wide (*sums)[ITEM_ROWS], long own_row, long own_column,
                       local uchar *pieces) {
    local float *piece = (local float *)(pieces + (uint)ITEM / WARP * PIECE_BYTES);
    long row = own_row - LANE % 4 * 2, column = own_column - LANE / 4;
    global stored *first = out.data + out.matrix.offset + row + column * out.matrix.step;
    Outline outline = outline_from(out.matrix, row, column);
    int2 room = min((int2)(outline.rows, outline.columns), 8 * (int2)(ITEM_ROWS, ITEM_COLUMNS));
    bool is_aligned = ((uint)(size_t)first | ((uint)out.matrix.step | room.x) * 2) % 16 == 0;
    if (is_aligned && is_inside(outline, room.x, room.y)) put_chunks(out, sums, first, room, piece);
    else put_elements(out, sums, first, outline, piece);
}
#endif
