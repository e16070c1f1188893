// Copies one step of a tile's lines from the caller's matrix into boxes. Depth beyond the edge becomes zeros.
// Lines beyond it are left as they are, since no sum that is kept reads them.

// What a work-item copies at a time if an operand is not aligned to a chunk.
#define NARROW_UNIT (HALF ? 16 : ELEMENT_BYTES)
// Whether whole steps of such units have code of their own. That of a structured kernel is long enough.
#define HAS_NARROW_STEPS (!(HALF | STRUCTURED))
// Whether halves at even places have. A tile of more than one box each way would spill registers.
#define HAS_PAIRS (HALF & !STRUCTURED & (A_LINES == SIDE) & (TILE_COLUMNS == SIDE))

typedef struct {
    int x, y, box;
} Unit;

// Work-items take the runs of the boxes in turn, `unit` bytes each. A work-item's s-th lies
// `unit_at(s * GROUP_SIZE)` further than its first.
INLINE Unit unit_at(uint index, int unit) {
    uint run = index * unit / 128;
    Unit at = {index * unit % 128 / ELEMENT_BYTES, run % SIDE, run / SIDE};
    return at;
}

// A work-item's way through a plain rectangle of the storage.
typedef struct {
    global const uchar *next;
    // Of its first unit in the boxes.
    int place;
    // Lines from that unit to the edge.
    int lines;
    bool along_depth, is_aligned;
} Feed;

// Bytes from a run to the next, and from a box to the next.
INLINE uint2 pitches(Operand m, bool along_depth) {
    return (uint2)(m.step * ELEMENT_BYTES, along_depth ? 128 * m.step : 128);
}

INLINE Unit own_unit(int item, bool is_aligned) { return unit_at(item, is_aligned ? 16 : NARROW_UNIT); }

INLINE global const uchar *corner_at(Operand m, int depth) {
    return (global const uchar *)find_stored(m, 0, depth, is_within(m.reflected, depth));
}

INLINE bool suits_chunks(Operand m, int depth) {
    return ELEMENT_BYTES == 16 || ((uint)(size_t)corner_at(m, depth) | m.step * ELEMENT_BYTES) % 16 == 0;
}

INLINE Feed open_feed(Operand m, int depth, bool is_aligned) {
    Feed feed;
    feed.is_aligned = is_aligned;
    feed.along_depth = runs_along_depth(m, depth);
    Unit own = own_unit(unforeseen(ITEM), feed.is_aligned);
    uint2 apart = pitches(m, feed.along_depth);
    feed.next = corner_at(m, depth) + (own.x * ELEMENT_BYTES + own.y * apart.x + own.box * apart.y);
    feed.place = unforeseen(own.box * BOX_BYTES + place_in_box(own.x, own.y));
    feed.lines = m.lines - own.box * SIDE - (feed.along_depth ? own.y : own.x);
    return feed;
}

INLINE bool has_line(Feed feed, Unit further) {
    return feed.lines > (feed.along_depth ? further.y : 0) + further.box * SIDE;
}

INLINE local uchar *place_of_unit(local uchar *boxes, Feed feed, Unit further) {
    return boxes + (feed.place ^ place_in_box(0, further.y % 8)) +
           (further.y / 8 * 1024 + further.box * BOX_BYTES);
}

INLINE global const uchar *find_unit(Feed feed, Operand m, Unit further) {
    uint2 apart = pitches(m, feed.along_depth);
    global const uchar *from = further.y ? stride_on(feed.next, further.y, apart.x) : feed.next;
    return further.box ? stride_on(from, further.box, apart.y) : from;
}

// In one slice. NVIDIA's compiler unrolls before it knows the constants, so each needless turn lengthens the build.
#define MOST_TURNS \
    (((A_LINES > TILE_COLUMNS ? A_LINES : TILE_COLUMNS) * 128 / SLICES - 1) / (GROUP_SIZE * NARROW_UNIT) + 1)

// One of SLICES parts of a whole step, with no branch, so that it can go between the multiplications.
// `tile_lines`, `unit` and `slice` are constants.
INLINE void fetch_slice(local uchar *boxes, Feed *feed, Operand m, int tile_lines, int unit, int slice) {
    feed->lines = unforeseen(feed->lines);
    int share = tile_lines * 128 / SLICES, turn = GROUP_SIZE * unit,
        first = (slice * share + turn - 1) / turn;
    UNROLLED_FOR (int later = 0; later < MOST_TURNS; later++) {
        int s = (first + later) * turn;
        if (s >= (slice + 1) * share) continue;
        Unit further = unit_at(s, 1);
        copy_if(has_line(*feed, further), place_of_unit(boxes, *feed, further), find_unit(*feed, m, further),
                unit);
    }
    if (slice == SLICES - 1) feed->next += pitches(m, !feed->along_depth).y;
}

// Any step of a rectangle, which may be the last and ragged one. No copy is narrower than four bytes, so halves at odd places pass through registers.
INLINE void fetch_with_care(local uchar *boxes, Feed feed, Operand m, int depth, int tile_lines) {
    int unit = feed.is_aligned ? 16 : NARROW_UNIT;
    Unit own = own_unit(unforeseen(ITEM), feed.is_aligned);
    uint2 apart = pitches(m, feed.along_depth);
    int depth_left = m.depth - depth - (feed.along_depth ? own.x : own.y);
#if HALF
#pragma unroll 2
    for (int s = 0; s < tile_lines * 128 && !feed.is_aligned; s += GROUP_SIZE * 16) {
        Unit further = unit_at(s, 1);
        int2 room = (int2)(feed.lines - (feed.along_depth ? further.y : 0) - further.box * SIDE,
                           depth_left - (feed.along_depth ? 0 : further.y));
        *(local uint4 *)place_of_unit(boxes, feed, further) =
            shifted_chunk(feed.next + (further.y * apart.x + further.box * apart.y),
                          all(room > 0) ? 2 * min(feed.along_depth ? room.y : room.x, 8) : 0);
    }
    if (!feed.is_aligned) return;
#endif
    ROLLED_FOR (int s = 0; s < tile_lines * 128; s += GROUP_SIZE * unit) {
        Unit further = unit_at(s, 1);
        int room = feed.along_depth ? depth_left * ELEMENT_BYTES : (depth_left - further.y) * unit;
        int bytes = has_line(feed, further) ? clamp(room, 0, unit) : 0;
        global const uchar *from = feed.next + (further.y * apart.x + further.box * apart.y);
        if (feed.is_aligned) copy_or_clear(place_of_unit(boxes, feed, further), from, 16, bytes);
        else copy_or_clear(place_of_unit(boxes, feed, further), from, NARROW_UNIT, bytes);
    }
}

// A whole step of halves whose runs start at even places. A warp copies a run in pairs, which need no registers on the way.
INLINE void fetch_pairs(local uchar *boxes, Operand m, int depth) {
    bool along_depth = runs_along_depth(m, depth);
    Unit own = unit_at(unforeseen(ITEM), 4);
    uint pitch = unforeseen(m.step) * 2;
    global const uchar *from = corner_at(m, depth) + (own.x * 2 + own.y * pitch);
    int runs = along_depth ? m.lines - own.y : own.x < m.lines ? SIDE : 0;
    UNROLLED_FOR (int y = 0; y < SIDE; y += GROUP_SIZE / WARP)
        copy_if(y < runs, boxes + (place_in_box(own.x, own.y) ^ place_in_box(0, y % 8)) + y / 8 * 1024,
                stride_on(from, y, pitch), 4);
}

// Readers conjugate a reflection.
INLINE void fetch_across_diagonal(local uchar *boxes, Operand m, int depth, int tile_lines) {
    int own = unforeseen(ITEM);
#pragma unroll 4
    for (int first = 0; first < tile_lines * SIDE; first += GROUP_SIZE) {
        Unit at = unit_at(first + own, ELEMENT_BYTES);
        int line = at.box * SIDE + (m.flags & TRANSPOSED ? at.y : at.x),
            k = depth + (m.flags & TRANSPOSED ? at.x : at.y);
        int below = line + m.diagonal - k;
        bool is_stored = m.is_lower ? below >= 0 : below <= 0;
        bool exists = line < m.lines && k < m.depth && (is_stored || (m.flags & MIRRORED));
        bool is_one = exists && below == 0 && (m.flags & UNIT_DIAGONAL);
        global const stored *from = find_stored(m, line, k, !is_stored);
        local uchar *to = boxes + at.box * BOX_BYTES + place_in_box(at.x, at.y);
#if HALF
        *(local ushort *)to = is_one ? 0x3c00 : exists ? *(global const ushort *)from : 0;
#else
        int bytes = below == 0 && (m.flags & HERMITIAN) ? (int)sizeof(real) : ELEMENT_BYTES;
        if (is_one) *(local value *)to = ONE;
        else copy_or_clear(to, from, ELEMENT_BYTES, exists ? bytes : 0);
#endif
    }
}

// A step at once, of any kind.
INLINE void fetch_step(local uchar *boxes, Feed *feed, Operand m, int depth, int tile_lines) {
    bool is_whole = depth + SIDE <= m.depth;
    if (is_within(m.crossing, depth)) {
        fetch_across_diagonal(boxes, m, depth, tile_lines);
    } else if (is_whole && feed->is_aligned) {
        UNROLLED_FOR (int slice = 0; slice < SLICES; slice++)
            fetch_slice(boxes, feed, m, tile_lines, 16, slice);
    } else if (HAS_NARROW_STEPS ? is_whole : false) {
        UNROLLED_FOR (int slice = 0; slice < SLICES; slice++)
            fetch_slice(boxes, feed, m, tile_lines, NARROW_UNIT, slice);
    } else {
        if (HAS_PAIRS && is_whole && ((uint)(size_t)corner_at(m, depth) / 2 | m.step) % 2 == 0)
            fetch_pairs(boxes, m, depth);
        else fetch_with_care(boxes, *feed, m, depth, tile_lines);
        feed->next += pitches(m, !feed->along_depth).y;
    }
}

// Steps from `depth` on that start before this are whole, and plain in the same way.
INLINE int end_of_run(Operand m, int depth) {
    return min(m.depth - SIDE + 1, STRUCTURED && depth < m.crossing.y ? m.crossing.x : INT_MAX);
}
