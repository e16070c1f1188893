// Works out the figures of LINES lines, each of which is shared by some of a group's work-items.

#define SHARERS (GROUP_SIZE / LINES)
// The tallies of a line are merged in so many heaps first.
#define HEAPS 8
#define STRAY_RATIO 4
// Covers the rounding of the survey's own sums, and of the judge's arithmetic.
#define UNDERSTATED (1 - 0x1p-10f)

#if COMPLEX
// Orders magnitudes, with NaNs above infinity.
INLINE uint rank_of(value size) { return max(as_uint(size.x), as_uint(size.y)); }
INLINE float added_parts(value v) { return v.x + v.y; }
INLINE uint bits_of(value v) { return as_uint(v.x) | as_uint(v.y); }
#else
INLINE uint rank_of(value size) { return as_uint(size); }
INLINE float added_parts(value v) { return v; }
INLINE uint bits_of(value v) { return as_uint(v); }
#endif

// The top element is kept out of the other figures, which it could swamp.
typedef struct {
    value top;
    int place;
    uint largest, bits;
    float total, roots;
} Tally;

INLINE void count(Tally *tally, value size) {
    tally->largest = max(tally->largest, rank_of(size));
    tally->bits |= bits_of(size);
    tally->total += added_parts(size);
    tally->roots += added_parts(native_sqrt(size));
}

INLINE void meet(Tally *tally, value size, int place) {
    bool is_top = rank_of(size) > rank_of(tally->top);
    count(tally, is_top ? tally->top : size);
    tally->top = is_top ? size : tally->top;
    tally->place = is_top ? place : tally->place;
}

INLINE void merge(Tally *tally, Tally other) {
    tally->largest = max(tally->largest, other.largest);
    tally->bits |= other.bits;
    tally->total += other.total;
    tally->roots += other.roots;
    meet(tally, other.top, other.place);
}

// Into the first of `count` that lie `gap` apart.
INLINE void merge_heap(local Tally *tallies, int gap, int count) {
    Tally tally = tallies[0];
    EIGHTFOLD_FOR (int other = 1; other < count; other++) merge(&tally, tallies[other * gap]);
    tallies[0] = tally;
}

INLINE Line describe(Tally tally, int reals) {
    float top = as_float(rank_of(tally.top));
    bool is_stray = !isfinite(top) || top > STRAY_RATIO * as_float(tally.largest);
    if (!is_stray) count(&tally, tally.top);
    float largest = as_float(tally.largest);
    Line line = {.spread = INFINITY,
                 .evenness = 1,
                 .stray = is_stray ? tally.place : NO_STRAY,
                 .peak = as_uint(isfinite(top) ? top : largest) >> 23,
                 .is_barely_split = tally.bits % (1 << 11) == 0 && tally.bits % (1 << 13) != 0};
    if (!isfinite(tally.total)) {
        line.spread = 0;
    } else if (largest != 0) {
        line.spread = tally.total / largest * UNDERSTATED;
        line.evenness = tally.roots / (sqrt((float)reals) * sqrt(tally.total)) * UNDERSTATED;
        line.shift = 14 - ilogb(largest);
    }
    return line;
}

// A work-item's line among the group's, and its number among the sharers of that.
typedef struct {
    int line, sharer;
} Share;

// Neighbouring work-items read neighbouring elements.
INLINE Share own_share(Matrix m) {
    int abreast = has(m, TRANSPOSED) ? 8 : LINES;
    return (Share){ITEM % abreast + ITEM / (SHARERS * abreast) * abreast, ITEM / abreast % SHARERS};
}

// A barrier stands between each two of these three.
INLINE void hand_in(local Tally *tallies, Share share, Tally tally) {
    tallies[share.sharer * LINES + share.line] = tally;
}

INLINE void gather_heaps(local Tally *tallies) {
    if (ITEM < HEAPS * LINES) merge_heap(tallies + ITEM, HEAPS * LINES, SHARERS / HEAPS);
}

// For the first LINES work-items.
INLINE Line describe_own_line(local Tally *tallies, int reals) {
    merge_heap(tallies + ITEM, LINES, HEAPS);
    return describe(tallies[ITEM], reals);
}
