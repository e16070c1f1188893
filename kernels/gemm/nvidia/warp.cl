// The PTX that all of NVIDIA's tensor-core kernels share.

#define SHARED_ADDRESS(pointer) ((uint)(size_t)(pointer))
#define ELEMENT_BYTES (HALF ? 2 : (int)sizeof(value))
#define OUTPUT_BYTES (HALF_OUTPUT ? 2 : (int)sizeof(value))

INLINE void summers_meet(void) { __asm__ volatile("bar.sync 1, %0;" ::"n"(SUMMERS) : "memory"); }

// True in one of `expected` groups, which can then read all that the others wrote. The counter starts at zero and is
// left at zero. The group's first `summers` work-items must come here.
INLINE bool is_last_to_arrive(global uint *counter, uint expected, uint summers) {
    uint earlier = expected, is_last;
    __asm__ volatile("bar.sync 1, %0;" ::"r"(summers) : "memory");
    if (ITEM == 0)
        __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier)
                         : "l"(counter), "r"(expected - 1) : "memory");
    __asm__ volatile("{ .reg .pred p; setp.eq.u32 p, %1, %2; bar.red.popc.u32 %0, 1, %3, p; }" : "=r"(is_last)
                     : "r"(earlier), "r"(expected - 1), "r"(summers) : "memory");
    return is_last;
}

INLINE void warp_sync(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

// The same number, but the compiler cannot work out ahead what follows from it, and hold that in registers.
INLINE int unforeseen(int number) {
    __asm__ volatile("" : "+r"(number));
    return number;
}

// Few groups share a multiprocessor, so little hides the wait for C at the end. `helpers` work-items ask for
// its tile beforehand.
INLINE void prefetch_output(Output out, long row, long column, uint helper, uint helpers) {
    if (is_zero(out.beta)) return;
    uint line_elements = 128 / OUTPUT_BYTES, lines = (TILE_ROWS / PARTS + line_elements - 1) / line_elements;
    row += helper % lines * line_elements;
    int columns = row < out.matrix.rows ? (int)min(out.matrix.columns - column, (long)TILE_COLUMNS) : 0;
    ROLLED_FOR (int c = helper / lines; c < columns; c += helpers / lines)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(element_in(out, row, column + c)));
}
