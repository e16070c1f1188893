// Each warp copies its own lines from the caller's matrix into its own slots of local memory, with zeros beyond the edges.
// They lie there the same way round as they are stored, and each column of the storage is padded to keep the banks apart.

#define SLOTS 2
#define PITCH(along_depth, lines) ((along_depth) ? 128 + 16 * PARTS : (lines) * ELEMENT_BYTES + 32)
#define SLOT_BYTES(lines)                                                                     \
    ((lines) * PITCH(true, lines) > STEP * PITCH(false, lines) ? (lines) * PITCH(true, lines) \
                                                               : STEP * PITCH(false, lines))

INLINE int place_of(bool along_depth, int lines, int line, int k) {
    return (along_depth ? line : k) * PITCH(along_depth, lines) + (along_depth ? k : line) * ELEMENT_BYTES;
}

// Some lines of one operand. The host keeps every size within an int.
typedef struct {
    global const stored *first;
    int step, lines;
    bool along_depth;
} Operand;

INLINE Operand operand(global const stored *data, Matrix view, int first_line) {
    bool along_depth = has(view, TRANSPOSED);
    return (Operand){data + view.offset + first_line * (along_depth ? view.step : 1), (int)view.step,
                     (int)view_rows(view) - first_line, along_depth};
}

INLINE global const stored *element_of(Operand m, int line, int k) {
    return m.first + (m.along_depth ? k : line) + (long)(m.along_depth ? line : k) * m.step;
}

// A work-item's way through the storage. It copies units of 16 bytes if they are aligned, and else single elements.
typedef struct {
    global const uchar *next;
    // Of its first unit in a slot, and how many of its units exist.
    int place, count;
    bool is_aligned;
} Feed;

// For steps from `depth` on, which are `left` deep. `lines` is a constant, here and below.
INLINE Feed open_feed(Operand m, int lines, int depth, int left) {
    Feed feed;
    feed.is_aligned = ((uint)(size_t)m.first |
                       (m.step | (m.along_depth ? depth | left : min(m.lines, lines))) * ELEMENT_BYTES) %
                          16 ==
                      0;
    // In powers of two: the elements of a unit, and the units of a column.
    int unit = feed.is_aligned ? 3 - PARTS : 0, across = 31 - clz(m.along_depth ? STEP : lines) - unit;
    int lane = (uint)unforeseen(ITEM) % WARP, x = (lane & (1 << across) - 1) << unit, y = lane >> across;
    int2 size = m.along_depth ? (int2)(left, m.lines) : (int2)(m.lines, left);
    feed.next = (global const uchar *)element_of(m, m.along_depth ? y : x, depth + (m.along_depth ? x : y));
    feed.place = y * PITCH(m.along_depth, lines) + x * ELEMENT_BYTES;
    feed.count = x < size.x ? (size.y - y + (WARP >> across) - 1) >> (5 - across) : 0;
    return feed;
}

// `along_depth` and `unit` are constants too.
INLINE void copy_units(local uchar *to, Feed feed, int step, int lines, bool along_depth, int unit) {
    int columns = WARP * unit / (along_depth ? 128 : lines * ELEMENT_BYTES);
    uint stride = columns * ELEMENT_BYTES * step;
    UNROLLED_FOR (int i = 0; i < lines * 128 / (unit * WARP); i++) {
        copy_unless(i >= feed.count, to + i * columns * PITCH(along_depth, lines), feed.next, unit);
        feed.next = stride_on(feed.next, 1, stride);
    }
}

// The steps of a job end at whole steps from its end. So the first is the ragged one, and none is followed by zeros.
typedef struct {
    int from, to, count;
} Steps;

INLINE int end_of_step(Steps steps, int step) { return steps.to - (steps.count - 1 - step) * STEP; }
INLINE int start_of_step(Steps steps, int step) { return max(steps.from, end_of_step(steps, step) - STEP); }

typedef struct {
    Operand operand;
    Feed feed;
    local uchar *slots;
} Stream;

INLINE local uchar *slot_of(const Stream *stream, int lines, int step) {
    return stream->slots + (uint)step % SLOTS * SLOT_BYTES(lines);
}

INLINE void fetch(Stream *stream, int lines, Steps steps, int step) {
    if (step < steps.count) {
        Operand m = stream->operand;
        Feed *feed = &stream->feed;
        local uchar *to = slot_of(stream, lines, step) + feed->place;
        feed->count = unforeseen(feed->count);
        if (feed->is_aligned && m.along_depth) copy_units(to, *feed, m.step, lines, true, 16);
        else if (feed->is_aligned) copy_units(to, *feed, m.step, lines, false, 16);
        else if (m.along_depth) copy_units(to, *feed, m.step, lines, true, ELEMENT_BYTES);
        else copy_units(to, *feed, m.step, lines, false, ELEMENT_BYTES);
        feed->next += (uint)(m.along_depth ? 128 : 128 * m.step);
    }
    close_copies();
}

INLINE Stream open_stream(Operand m, int lines, local uchar *slots, Steps steps, int first) {
    Stream stream = {m, .slots = slots};
    ROLLED_FOR (int step = first; step < first + SLOTS; step++) {
        int depth = start_of_step(steps, step);
        stream.feed = open_feed(m, lines, depth, end_of_step(steps, step) - depth);
        fetch(&stream, lines, steps, step);
    }
    return stream;
}

// Waits for the oldest step that is under way.
INLINE void await_slot(void) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(SLOTS - 1) : "memory");
    warp_sync();
}
