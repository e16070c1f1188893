// What all kernels of the eigenproblem and the SVD share. They work on matrices that are scaled to a norm near 1.

// A NEGLIGIBLE element is far below a rounding of the norm, yet its square is far above the least normal number.
#if DOUBLE
#define NEGLIGIBLE 0x1p-400
#else
#define NEGLIGIBLE 0x1p-40f
#endif

// Memory that a team of work-items has in common.
#if GROUP_SIZE == 1
#define SHARED
#else
#define SHARED local
#endif

// A large function that may hold barriers. A CPU has none, and then compiles it only once.
#if CPU_STYLE
#define STAGE OUT_OF_LINE
#else
#define STAGE INLINE
#endif

// A GPU's compiler would unroll such a loop, for little but a longer build.
#if CPU_STYLE
#define PLAIN_FOR for
#else
#define PLAIN_FOR ROLLED_FOR
#endif

// Asking for a work-item's number would have PoCL inline the function all the same.
#define ITEM_HERE (GROUP_SIZE == 1 ? 0 : ITEM)

#if COMPLEX && LANES > 1
#define WIDE_ONE REPEAT(ONE)
#else
#define WIDE_ONE ((wide)ONE)
#endif

// Clears the lanes that are not for rows from `rows.x` up to `rows.y`.
INLINE wide only_in(int2 rows, int row, wide v) {
#if CPU_STYLE && LANES > 1
    return lanes_within(rows - row) ? v : WIDE_ZERO;
#else
    Lanes lanes = {v};
    UNROLLED_FOR (int l = 0; l < LANES; l++)
        lanes.lane[l] = rows.x <= row + l && row + l < rows.y ? lanes.lane[l] : ZERO;
    return lanes.whole;
#endif
}
