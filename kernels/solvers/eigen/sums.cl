// Sums that work-items share, and sums of what other groups have left in memory.

#define FAN SMALLER(GROUP_SIZE, (HAS_PTX ? 32 : GROUP_SIZE > 64 ? 16 : 8))

#if HAS_PTX && GROUP_SIZE >= 32
// From the lane of the warp whose number differs in the bit `gap`.
INLINE real from_partner(real own, int gap) {
    union {
        real whole;
        uint words[sizeof(real) / 4];
    } v = {own};
    UNROLLED_FOR (int w = 0; w < sizeof(real) / 4; w++)
        __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(v.words[w]) : "r"(gap));
    return v.whole;
}

#define SHARES (GROUP_SIZE / FAN)
#define FOR_USED(u)                      \
    UNROLLED_FOR (int u = 0; u < 4; u++) \
        if (u < used)

INLINE real4 run_totals(SHARED real4 *shares, real4 own, int used, int length) {
    real sums[4] = {own.x, own.y, own.z, own.w};
    UNROLLED_FOR (int gap = 1; gap < FAN; gap *= 2)
        if (gap < length) FOR_USED(u) sums[u] += from_partner(sums[u], gap);
    if (length > FAN) {
        SHARED real *by_warp = (SHARED real *)shares;
        if (ITEM % FAN == 0) FOR_USED(u) by_warp[ITEM / FAN * used + u] = sums[u];
        barrier(CLK_LOCAL_MEM_FENCE);
        by_warp += (ITEM & -length) / FAN * used;
        FOR_USED(u) sums[u] = by_warp[u] + by_warp[used + u];
        UNROLLED_FOR (int warp = 2; warp < SHARES; warp += 2) {
            if (warp * FAN >= length) break;
            FOR_USED(u) sums[u] += by_warp[warp * used + u] + by_warp[(warp + 1) * used + u];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return (real4)(sums[0], sums[1], sums[2], sums[3]);
}
#else
PHASE void gather_shares(int item, SHARED real4 *shares, int length) {
    if ((item & (length - 1)) >= FAN) return;
    real4 sum = shares[item];
    for (int other = FAN; other < length; other += FAN) sum += shares[item + other];
    shares[item] = sum;
}

PHASE real4 add_shares(int item, SHARED real4 *shares, int length) {
    real4 sum = 0;
    for (int other = 0; other < min(length, FAN); other++) sum += shares[(item & -length) + other];
    return sum;
}

// Four sums over each run of `length` neighbouring work-items, which is a power of two. Only the first `used` count.
// Every work-item must come here, and gets the same bits as the rest of its run.
INLINE real4 run_totals(SHARED real4 *shares, real4 own, int used, int length) {
#if GROUP_SIZE > 1
    shares[ITEM] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_shares(ITEM, shares, length);
    barrier(CLK_LOCAL_MEM_FENCE);
    own = add_shares(ITEM, shares, length);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return own;
}
#define SHARES GROUP_SIZE
#endif

INLINE real4 group_totals(SHARED real4 *shares, real4 own) { return run_totals(shares, own, 4, GROUP_SIZE); }

// Values among those four reals.
#if COMPLEX
#define TWO_VALUES(first, second) ((real4)(first, second))
#define FIRST_VALUE(four) (four).xy
#define SECOND_VALUE(four) (four).zw
#else
#define TWO_VALUES(first, second) ((real4)(first, second, (real2)0))
#define FIRST_VALUE(four) (four).x
#define SECOND_VALUE(four) (four).y
#endif

// A GPU waits once for all the loads of a turn, so these loops have no remainder that would take them one by one.
#define AT_ONCE (CPU_STYLE ? 1 : 4)
#define FOR_BATCHES(first, from, to, gap) \
    ROLLED_FOR (int first = (from); first < (to); first += AT_ONCE * (gap))

// Of the elements at `step` times each `gap`th number from `from` up to `to`.
INLINE value spaced_sum(global const value *start, long step, int from, int to, int gap) {
    value sum = ZERO;
    FOR_BATCHES(first, from, to, gap) {
        value parts[AT_ONCE];
        UNROLLED_FOR (int b = 0; b < AT_ONCE; b++)
            parts[b] = first + b * gap < to ? start[min(first + b * gap, to - 1) * step] : ZERO;
        UNROLLED_FOR (int b = 0; b < AT_ONCE; b++) sum += parts[b];
    }
    return sum;
}

// The vector at `from` if it `exists`. The address has to be a safe one anyway, because Mesa may ignore the guard.
INLINE wide wide_if(bool exists, global const value *start, long place) {
    return exists ? load_wide(start + (exists ? place : 0)) : WIDE_ZERO;
}
