// What all kernels of the symmetric eigenproblem share. They work on matrices that are scaled to a norm near 1.

// A NEGLIGIBLE element is far below a rounding of the norm, yet its square is far above the least normal number.
#if DOUBLE
#define NEGLIGIBLE 0x1p-400
#else
#define NEGLIGIBLE 0x1p-40f
#endif

// What one work-item does between two barriers, given its number. PoCL 3.1 miscompiles many branches that differ between
// work-items if it sees them in the same function as a barrier. It also crashes on a static function that is
// always given the same local array.
#if ON_GPU || GROUP_SIZE == 1
#define PHASE INLINE
#else
#define PHASE __attribute__((noinline))
#endif

// A large function that may hold barriers. A CPU has none, and then compiles it only once.
#if CPU_STYLE
#define STAGE OUT_OF_LINE
#else
#define STAGE INLINE
#endif

// Asking for a work-item's number would have PoCL inline the function all the same.
#define ITEM_HERE (GROUP_SIZE == 1 ? 0 : ITEM)

#define FAN SMALLER(GROUP_SIZE, (GROUP_SIZE > 64 ? 16 : 8))

PHASE void gather_shares(int item, local real4 *shares) {
    if (item >= FAN) return;
    real4 sum = shares[item];
    for (int other = FAN; other < GROUP_SIZE; other += FAN) sum += shares[item + other];
    shares[item] = sum;
}

// Four sums over the group, with the same bits in every work-item. All of them must come here.
INLINE real4 group_totals(local real4 *shares, real4 own) {
#if GROUP_SIZE > 1
    shares[ITEM] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_shares(ITEM, shares);
    barrier(CLK_LOCAL_MEM_FENCE);
    own = shares[0];
    for (int other = 1; other < FAN; other++) own += shares[other];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return own;
}

#if COMPLEX && LANES > 1
#define WIDE_ONE REPEAT(ONE)
#else
#define WIDE_ONE ((wide)ONE)
#endif

// Clears the lanes that are not for rows from `rows.x` up to `rows.y`.
INLINE wide only_in(int2 rows, int row, wide v) {
#if LANES > 1
    return lanes_within(rows - row) ? v : WIDE_ZERO;
#else
    return rows.x <= row && row < rows.y ? v : WIDE_ZERO;
#endif
}
