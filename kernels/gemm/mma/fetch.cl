// Copies one step of a tile's lines from the caller's matrix into boxes. Depth beyond the edge becomes zeros.
// Lines beyond it are left as they are, since no sum that is kept reads them.

// What a work-item copies at a time if an operand is not aligned to a chunk.
#define NARROW_UNIT (HALF ? 16 : ELEMENT_BYTES)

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

INLINE local uchar *place_of_unit(local uchar *boxes, Unit own, Unit further) {
    return boxes + (own.box + further.box) * BOX_BYTES +
           (place_in_box(own.x, own.y) ^ place_in_box(0, further.y));
}

// A work-item's way through a plain rectangle of the storage.
typedef struct {
    global const uchar *next;
    // Lines from its first to the edge.
    int lines;
    bool along_depth;
} Feed;

INLINE global const uchar *corner_at(Operand m, int depth) {
    return (global const uchar *)find_stored(m, 0, depth, is_within(m.reflected, depth));
}

INLINE bool suits_chunks(Operand m, int depth) {
    return ((uint)(size_t)corner_at(m, depth) | m.step * ELEMENT_BYTES) % 16 == 0;
}

// Bytes from a run to the next, and from a box to the next.
INLINE uint2 pitches(Operand m, bool along_depth) {
    return (uint2)(m.step * ELEMENT_BYTES, along_depth ? 128 * m.step : 128);
}

INLINE global const uchar *find_unit(global const uchar *first, uint2 pitches, Unit further) {
    if (further.y) first = stride_on(first, further.y, pitches.x);
    return further.box ? stride_on(first, further.box, pitches.y) : first;
}

INLINE Feed open_feed(Operand m, int depth, int unit) {
    Feed feed;
    Unit own = unit_at(unforeseen(ITEM), unit);
    feed.along_depth = runs_along_depth(m, depth);
    uint2 apart = pitches(m, feed.along_depth);
    feed.next = corner_at(m, depth) + (own.x * ELEMENT_BYTES + own.y * apart.x + own.box * apart.y);
    feed.lines = m.lines - own.box * SIDE - (feed.along_depth ? own.y : own.x);
    return feed;
}

INLINE int lines_left(Feed feed, Unit further) {
    return feed.lines - (feed.along_depth ? further.y : 0) - further.box * SIDE;
}

#define UNITS_EACH(tile_lines, unit) ((tile_lines) * (128 / (unit)) / GROUP_SIZE)

// One of SLICES parts of a whole step, with no branch, so that it can go between the multiplications.
// `tile_lines`, `unit` and `slice` are constants.
INLINE void fetch_slice(local uchar *boxes, Feed *feed, Operand m, int tile_lines, int unit, int slice) {
    UNROLLED_FOR (int s = 0; s < UNITS_EACH(A_LINES + TILE_COLUMNS, NARROW_UNIT); s++) {
        if (s >= UNITS_EACH(tile_lines, unit) || s * SLICES / UNITS_EACH(tile_lines, unit) != slice) continue;
        Unit further = unit_at(s * GROUP_SIZE, unit);
        copy_if(lines_left(*feed, further) > 0, place_of_unit(boxes, unit_at(ITEM, unit), further),
                find_unit(feed->next, pitches(m, feed->along_depth), further), unit);
    }
    if (slice == SLICES - 1) feed->next += pitches(m, !feed->along_depth).y;
}

// A whole step at once, which may be the last and ragged one.
INLINE void fetch_rectangle(local uchar *boxes, Operand m, int depth, int tile_lines) {
    bool is_aligned = suits_chunks(m, depth);
    int unit = is_aligned ? 16 : NARROW_UNIT;
    Feed feed = open_feed(m, depth, unit);
    if (is_aligned && depth + SIDE <= m.depth) {
        UNROLLED_FOR (int slice = 0; slice < SLICES; slice++)
            fetch_slice(boxes, &feed, m, tile_lines, 16, slice);
        return;
    }
    Unit own = unit_at(unforeseen(ITEM), unit);
    uint2 apart = pitches(m, feed.along_depth);
    int depth_left = m.depth - depth - (feed.along_depth ? own.x : own.y);
#if HALF
    // No copy is narrower than four bytes, so halves at odd places pass through registers.
#pragma unroll 2
    for (int s = 0; s < UNITS_EACH(tile_lines, 16) && !is_aligned; s++) {
        Unit further = unit_at(s * GROUP_SIZE, 16);
        int2 room = (int2)(lines_left(feed, further), depth_left - (feed.along_depth ? 0 : further.y));
        *(local uint4 *)place_of_unit(boxes, own, further) =
            shifted_chunk(feed.next + (further.y * apart.x + further.box * apart.y),
                          all(room > 0) ? 2 * min(feed.along_depth ? room.y : room.x, 8) : 0);
    }
    if (!is_aligned) return;
#endif
    ROLLED_FOR (int s = 0; s < tile_lines * 128; s += GROUP_SIZE * unit) {
        Unit further = unit_at(s, 1);
        int room = feed.along_depth ? depth_left * ELEMENT_BYTES : (depth_left - further.y) * unit;
        int bytes = lines_left(feed, further) > 0 ? clamp(room, 0, unit) : 0;
        global const uchar *from = feed.next + (further.y * apart.x + further.box * apart.y);
        if (is_aligned) copy_or_clear(place_of_unit(boxes, own, further), from, 16, bytes);
        else copy_or_clear(place_of_unit(boxes, own, further), from, NARROW_UNIT, bytes);
    }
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

INLINE void fetch_step(local uchar *boxes, Operand m, int depth, int tile_lines) {
    if (is_within(m.crossing, depth)) fetch_across_diagonal(boxes, m, depth, tile_lines);
    else fetch_rectangle(boxes, m, depth, tile_lines);
}

// Steps from `depth` on that start before this are whole, and plain in the same way.
INLINE int end_of_run(Operand m, int depth) {
    return min(m.depth - SIDE + 1, STRUCTURED && depth < m.crossing.y ? m.crossing.x : INT_MAX);
}
