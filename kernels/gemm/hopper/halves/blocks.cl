// C passes through the ring too, so that it moves in chunks of 16 bytes, and its old elements come ahead. A *block* is
// 64 rows of a tile. In a stage, each of its columns lies as far from the start of a chunk as it does in C.

#define BLOCK_SUMS (SIDE / 2)
// The extra chunk also puts eight columns in different banks.
#define PITCH (SIDE * OUTPUT_BYTES + 16)

typedef struct {
    global uchar *far;
    long step;
    int rows, columns;
    // The rows that C stores in the first column. Each further column's are one lower.
    int2 band;
    // Whether it is aligned for pairs of elements, and whether each chunk is stored whole or not at all.
    bool is_paired, is_in_chunks;
} Block;

// Its `rows` are all of the tile's that are left, and so may be over 64.
INLINE Block first_block(global uchar *c_data, Storage c, Operand a, Operand b, Stint stint, Schedule plan) {
    Block block = {c_data + offset_in(c, stint.product, stint.column) + (long)stint.row * OUTPUT_BYTES,
                   c.step, min(a.tile_lines, a.lines - stint.row), min(b.tile_lines, b.lines - stint.column),
                   (int2)(plan.highest, plan.lowest + 1) + (stint.column - stint.row)};
    uint starts = (uint)(size_t)block.far | (uint)c.step;
    block.is_paired = starts % (2 * OUTPUT_BYTES) == 0;
    block.is_in_chunks = (starts | block.rows * OUTPUT_BYTES) % 16 == 0 &&
                         block.band.x + block.columns <= 1 && block.band.y >= block.rows;
    return block;
}

INLINE Block next_block(Block block) {
    block.far += SIDE * OUTPUT_BYTES, block.rows -= SIDE, block.band -= SIDE;
    return block;
}

INLINE int skew_of(Block block, int column) {
    return ((uint)(size_t)block.far + column * (uint)block.step) % 16;
}

// For the feeders, of which eight take a column. Their columns are all skewed alike.
INLINE void fetch_old(local uchar *stage, Block block) {
    int first = (uint)ITEM % FEEDERS / 8, skew = skew_of(block, first),
        end = skew + min(block.rows, SIDE) * OUTPUT_BYTES;
    ROLLED_FOR (int at = (uint)ITEM % 8 * 16; at < end; at += 128) {
        global const uchar *from = block.far + first * block.step + (at - skew);
        UNROLLED_FOR (int column = 0; column < TILE_COLUMNS;
                      column += FEEDERS / 8, from += FEEDERS / 8 * block.step)
            copy_if(first + column < block.columns, stage + (first + column) * PITCH + at, from, 16);
    }
}

// For two warps.
INLINE void prefetch_old(Block block) {
    ROLLED_FOR (int column = (uint)ITEM % (2 * WARP); column < block.columns; column += 2 * WARP)
        ROLLED_FOR (int at = 0; at < block.rows * OUTPUT_BYTES; at += 128)
            __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(block.far + column * block.step + at));
}

#if HALF_OUTPUT
typedef ushort Element;
typedef uint Pair;
INLINE Pair get_apart(local const Element *place) { return upsample(place[1], place[0]); }
INLINE void put_apart(local Element *place, Pair pair) { place[0] = pair, place[1] = pair >> 16; }

INLINE Pair blend_pair(float2 sums, float beta, Pair pair) {
    float low, high;
    __asm__("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
            : "=f"(low), "=f"(high) : "r"(pair));
    sums = fma(beta, (float2)(low, high), sums);
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(sums.y), "f"(sums.x));
    return pair;
}
#else
typedef float Element;
typedef float2 Pair;
INLINE Pair get_apart(local const Element *place) { return (Pair)(place[0], place[1]); }
INLINE void put_apart(local Element *place, Pair pair) { place[0] = pair.x, place[1] = pair.y; }
INLINE Pair blend_pair(float2 sums, float beta, Pair pair) { return fma(beta, pair, sums); }
#endif

// A work-item's sums of one block, times alpha. The compiler would index them in memory, if it could tell that the cases
// are alike.
INLINE void take_block(float *taken, const float *sums, int block, float alpha) {
#define TAKE(number)                                                       \
    UNROLLED_FOR (int i = 0; i < BLOCK_SUMS; i++)                          \
    __asm__ volatile("mul.rn.f32 %0, %1, %2; // " #number : "=f"(taken[i]) \
                     : "f"(alpha), "f"(sums[number * BLOCK_SUMS + i]))
    if (block == 0) TAKE(0);
    else if (block == 1) TAKE(1);
    else if (block == 2) TAKE(2);
    else TAKE(3);
}

// A warp writes its own 16 columns, four at a time.
INLINE int column_to_write(int turn) { return (uint)ITEM / WARP * 16 + LANE / 8 + 4 * turn; }

// Where a work-item's first pair and first chunk lie in each block of a tile. They are found while the first step is on
// its way.
typedef struct {
    int pair, chunk;
    long far_chunk;
} Places;

INLINE Places own_places(Block block) {
    Places places = {own_column() * PITCH + skew_of(block, own_column()) + own_row() * OUTPUT_BYTES,
                     column_to_write(0) * PITCH + LANE % 8 * 16,
                     column_to_write(0) * block.step + LANE % 8 * 16};
    __asm__ volatile("" : "+r"(places.pair), "+r"(places.chunk), "+l"(places.far_chunk));
    return places;
}

// `is_paired` is a constant.
INLINE void blend_pairs(local uchar *own, const float *sums, float beta, bool is_paired) {
#define FOR_PAIRS(i) UNROLLED_FOR (int i = 0; i < BLOCK_SUMS / 2; i++)
#define PLACE(i) ((local Element *)(own + (i) % 2 * 8 * PITCH) + (i) / 2 * 8)
    Pair pairs[BLOCK_SUMS / 2];
    FOR_PAIRS (i) pairs[i] = 0;
    if (beta != 0)
        FOR_PAIRS (i) pairs[i] = is_paired ? *(local Pair *)PLACE(i) : get_apart(PLACE(i));
    FOR_PAIRS (i) {
        // With no beta nothing was read, and adding a negative zero changes no sum.
        Pair pair = blend_pair((float2)(sums[2 * i], sums[2 * i + 1]), beta == 0 ? -0.0f : beta, pairs[i]);
        if (is_paired) *(local Pair *)PLACE(i) = pair;
        else put_apart(PLACE(i), pair);
    }
    warp_sync();
}

// The compiler would branch around each of them.
INLINE void store_chunk_if(bool wanted, global uchar *to, uint4 bits) {
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %5, 0; @p st.global.v4.u32 [%0], {%1, %2, %3, %4}; }" ::"l"(to),
        "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w), "r"((uint)wanted));
}

INLINE void write_chunks(local const uchar *stage, Block block, Places places) {
    UNROLLED_FOR (int line = 0; line < SIDE * OUTPUT_BYTES; line += 128) {
        int columns =
            line + LANE % 8 * 16 < block.rows * OUTPUT_BYTES ? block.columns - column_to_write(0) : 0;
        global uchar *far = block.far + places.far_chunk + line;
        uint4 bits[4];
        UNROLLED_FOR (int i = 0; i < 4; i++)
            bits[i] = *(local const uint4 *)(stage + places.chunk + 4 * i * PITCH + line);
        UNROLLED_FOR (int i = 0; i < 4; i++, far += 4 * block.step)
            store_chunk_if(4 * i < columns, far, bits[i]);
    }
}

// The chunks in which a column starts and ends go an element at a time.
INLINE void write_ragged(local const uchar *stage, Block block, Places places) {
    int own = LANE % 8 * 16;
    global uchar *start = block.far + places.far_chunk - own;
    UNROLLED_FOR (int i = 0; i < 4; i++, start += 4 * block.step) {
        int column = column_to_write(i), rows = column < block.columns ? min(block.rows, SIDE) : 0;
        uint2 span = as_uint2(min(max(block.band + column, (int2)0), (int2)rows)) * OUTPUT_BYTES +
                     (uint)(size_t)start % 16;
        local const uchar *near = stage + places.chunk - own + 4 * i * PITCH;
        global uchar *far = (global uchar *)((size_t)start & -16L);
        UNROLLED_FOR (int line = 0; line < SIDE * OUTPUT_BYTES; line += 128) {
            uint at = line + own;
            store_chunk_if(at >= span.x && at + 16 <= span.y, far + at, *(local const uint4 *)(near + at));
        }
        UNROLLED_FOR (int end = 0; end < 2; end++) {
            uint at = ((end ? span.y : span.x) & -16) + LANE * OUTPUT_BYTES % 16;
            Element element = *(local const Element *)(near + at);
            if (at >= span.x && at < span.y) *(global Element *)(far + at) = element;
        }
    }
}

INLINE void put_block(local uchar *stage, Block block, Places places, const float *sums, float beta) {
    if (block.is_paired) blend_pairs(stage + places.pair, sums, beta, true);
    else blend_pairs(stage + places.pair, sums, beta, false);
    if (block.is_in_chunks) write_chunks(stage, block, places);
    else write_ragged(stage, block, places);
}
