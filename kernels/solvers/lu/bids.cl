// The choice of a pivot in a shared panel. Every column waits for it, so it has only integers and no branches.

// The largest bid wins. `high` and `low` are the bits of a magnitude, with NaN above infinity, under a bit that says
// that there is one. `rank` settles ties.
typedef struct {
    uint high, low, rank;
} Bid;

INLINE Bid bid_of(value v, uint rank, bool is_live) {
#if COMPLEX
    real magnitude = fabs(v.x) + fabs(v.y);
#else
    real magnitude = v;
#endif
#if DOUBLE
    Bid made = {is_live ? as_uint2(magnitude).y | 1u << 31 : 0, as_uint2(magnitude).x, rank};
#else
    Bid made = {is_live ? as_uint(magnitude) | 1u << 31 : 0, 0, rank};
#endif
    return made;
}

INLINE bool outbids(Bid one, Bid other) {
    return one.high != other.high ? one.high > other.high
           : one.low != other.low ? one.low > other.low
                                  : one.rank > other.rank;
}

// A team is a warp, or on a CPU a single work-item.
INLINE uint team_max(uint own) {
#if HAS_REDUX
    __asm__ volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(own));
#elif HAS_PTX
    UNROLLED_FOR (int distance = 16; distance > 0; distance /= 2) {
        uint other;
        __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(own), "r"(distance));
        own = max(own, other);
    }
#endif
    return own;
}

// The best of a team's bids, of which each work-item has `count`.
INLINE Bid best_in_team(const Bid *bids, int count) {
    Bid best = {0, 0, 0};
    for (int b = 0; b < count; b++) best.high = max(best.high, bids[b].high);
    best.high = team_max(best.high);
#if DOUBLE
    for (int b = 0; b < count; b++) best.low = max(best.low, bids[b].high == best.high ? bids[b].low : 0);
    best.low = team_max(best.low);
#endif
    for (int b = 0; b < count; b++)
        best.rank = max(best.rank, bids[b].high == best.high && bids[b].low == best.low ? bids[b].rank : 0);
    best.rank = team_max(best.rank);
    return best;
}

#define BID_WORDS (2 * WORDS_IN_REAL)

INLINE void post_bid(global ulong *at, uint stamp, Bid bid) {
    post_pair(at, stamp, (uint2)(bid.high, bid.rank));
    if (DOUBLE) post_word(at + 2, stamp, bid.low);
}

INLINE Bid peek_bid(global ulong *at, uint stamp, uint *missing) {
    uint2 pair = peek_pair(at, stamp, missing);
    Bid bid = {pair.x, DOUBLE ? peek_word(at + 2, stamp, missing) : 0, pair.y};
    return bid;
}
