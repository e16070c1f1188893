// The PTX that all of NVIDIA's tensor-core kernels share.

#define SHARED_ADDRESS(pointer) ((uint)(size_t)(pointer))
#define ELEMENT_BYTES (HALF ? 2 : (int)sizeof(value))
#define OUTPUT_BYTES (HALF_OUTPUT ? 2 : (int)sizeof(value))

INLINE void summers_meet(void) { __asm__ volatile("bar.sync 1, %0;" ::"n"(SUMMERS) : "memory"); }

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
