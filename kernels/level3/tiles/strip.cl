// The moves between memory and a step that is held.

// The lines that a tile uses of an operand: rows of A, or columns of X. Along them, k counts in the order of the
// substitution. Element k of a line is there if it is before `depth`, and at most `reach` + the line.
typedef struct {
    SPARE_FIELD;
    global stored *start;
    long along, across;
    int lines, depth, reach;
    bool has_neighbours_along, conjugated;
    // If other groups have to solve the elements before `awaited`, this counts those that they have.
    global int *progress;
    int awaited;
} Strip;

#define SHARE_OF(lines) ((STEP * (lines) + GROUP_SIZE - 1) / GROUP_SIZE)

// A work-item has evenly spaced elements of each step, along a line or in the same place of several lines.
typedef struct {
    SPARE_FIELD;
    // Where the first element of the first step is in memory, and where it is held. The next are so much further on.
    global stored *address;
    long stride;
    int place, pace;
    int k, line;
    bool spans_lines;
} Share;

// Neighbouring work-items get neighbours in memory, which go to different banks.
INLINE Share share_of(uint item, Strip m, int lines) {
    const uint run = SMALLER(STEP, 8), few = SMALLER(GROUP_SIZE / STEP, 4), bundle = item / (run * few);
    Share own;
    own.spans_lines = m.has_neighbours_along || GROUP_SIZE < lines;
    own.k = own.spans_lines ? item % run + bundle % (STEP / run) * run : item / lines;
    own.line = own.spans_lines ? item / run % few + bundle / (STEP / run) * few : item % lines;
    own.address = m.start + own.k * m.along + own.line * m.across;
    own.stride = own.spans_lines ? GROUP_SIZE / STEP * m.across : GROUP_SIZE / lines * m.along;
    own.place = own.k * (lines + PADDING) + own.line;
    own.pace = own.spans_lines ? GROUP_SIZE / STEP : GROUP_SIZE / lines * (lines + PADDING);
    return own;
}

INLINE bool is_whole(Strip m, int first, int lines) {
    return m.lines == lines && first + STEP <= min(m.depth, m.reach);
}

// Which of a work-item's elements of the step at `first` are there: the first of them, and how many.
INLINE uint2 present_of(Strip m, Share own, int first, int lines) {
    int k = first + own.k, slack = m.reach + own.line - k;
    int2 range =
        own.spans_lines ? (int2)(-slack, m.lines - own.line) : (int2)(0, min(m.depth - k, slack + 1));
    uint2 held = as_uint2(max(range, (int2)0));
    const uint over_lines = GROUP_SIZE / STEP, along = (GROUP_SIZE + lines - 1) / lines;
    uint2 numbers = own.spans_lines ? (held + over_lines - 1) / over_lines : (held + along - 1) / along;
    return (uint2)(numbers.x, k < m.depth && own.line < m.lines ? max(numbers.x, numbers.y) - numbers.x : 0);
}

// Goes through the work-item's elements of the step at `first`, with each one's number s, `address` and `place` in `step`.
#define FOR_OWN(step, m, own, first, lines)                               \
    global stored *address = own.address + (first) * m.along;             \
    local value *place = step + own.place;                                \
    if (STEP * lines >= GROUP_SIZE || (own.k < STEP && own.line < lines)) \
        UNROLLED_FOR (int s = 0; s < SHARE_OF(lines); s++, address += own.stride, place += own.pace)

// `request` starts to bring a step, which is there after `receive` and a barrier.
#if COPIES_AHEAD
INLINE void copy_or_clear(local value *to, global const stored *from, bool is_there) {
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"((uint)(size_t)to), "l"(from),
                     "n"(sizeof(value)), "r"(is_there ? (uint)sizeof(value) : 0) : "memory");
}

INLINE void request(local value *step, value *passing, Strip m, Share own, int first, int lines) {
    if (is_whole(m, first, lines)) {
        FOR_OWN (step, m, own, first, lines) copy_or_clear(place, address, true);
    } else {
        uint2 present = present_of(m, own, first, lines);
        FOR_OWN (step, m, own, first, lines) copy_or_clear(place, address, s - present.x < present.y);
    }
}

INLINE void receive(local value *step, const value *passing, Strip m, Share own, int lines) {
    __asm__ volatile("cp.async.wait_all;" ::: "memory");
    if (!COMPLEX || !m.conjugated) return;
    FOR_OWN (step, m, own, 0, lines) *place = conjugate_if(true, *place);
}
#else
INLINE void request(local value *step, value *passing, Strip m, Share own, int first, int lines) {
    uint2 present = present_of(m, own, first, lines);
    FOR_OWN (step, m, own, first, lines) passing[s] = s - present.x < present.y ? *address : ZERO;
}

INLINE void receive(local value *step, const value *passing, Strip m, Share own, int lines) {
    FOR_OWN (step, m, own, 0, lines) *place = conjugate_if(m.conjugated, passing[s]);
}
#endif

INLINE void write_back(local value *step, bool conjugated, Strip m, Share own, int first, int lines) {
    uint2 present =
        is_whole(m, first, lines) ? (uint2)(0, SHARE_OF(lines)) : present_of(m, own, first, lines);
    FOR_OWN (step, m, own, first, lines) {
        value solved = conjugate_if(conjugated, *place);
        if (s - present.x < present.y) *address = solved;
    }
}
