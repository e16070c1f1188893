// Hopper's tile: each warpgroup multiplies its 64 columns with `wgmma`, straight from local memory.

#define START_TILE_KERNEL SPARE_THE_ASSEMBLER

// The warpgroup.
typedef uint Seat;

// Descriptors, which count in 16 bytes.
typedef struct {
    ulong a, b;
} Places;

INLINE Seat own_seat(void) { return own_warpgroup(); }

INLINE Places places_in(Stage stage, Seat warpgroup) {
    ulong a = descriptor(SHARED_ADDRESS(stage.a), EIGHT_DEEP, EIGHT_LINES);
    return (Places){a, a + ((uint)(stage.b - stage.a) + warpgroup * 8 * EIGHT_LINES) / 16};
}

#define BF16 "bf16"
#define F16 "f16"

#define MULTIPLY_16_DEEP(format, a_offset, b_offset, keep)                                                \
    HOPPER_LINE(                                                                                          \
        "add.u64 a, %64, " TEXT_OF((a_offset) / 16) "; add.u64 b, %65, " TEXT_OF((b_offset) / 16) ";")    \
    WGMMA_LINE("mma_async.sync.aligned.m64n128k16.f32." format "." format " {" FIRST_64 "}, b, a, " #keep \
               ", 1, 1, 0, 0;")
// One statement for all, because each that names a whole slice lengthens the build.
#define START_SLICE(slice, at, products)                                                             \
    __asm__ volatile(HOPPER_LINE("{ .reg .u64 a, b; wgmma.fence.sync.aligned;")                      \
                         products WGMMA_LINE("commit_group.sync.aligned; }") : OPERANDS_64(slice, 0) \
                     : "l"((at).a), "l"((at).b) : "memory")
#define AWAIT_SLICE(slice, later) \
    __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned " #later ";") : OPERANDS_64(slice, 0)::"memory")
#define KEEP_ORDER(sums) __asm__ volatile("" : OPERANDS_64(sums, 0))

// A step's blocks as floats, each [k][place].
typedef struct {
    float a[DEPTH * TILE_ROWS], b[DEPTH * TILE_COLUMNS];
} TileMemory;

// Two pairs of a work-item's rows, which are eight apart, become neighbours.
INLINE int joined_place(int line) { return line / 16 * 16 + line % 8 / 2 * 4 + line / 8 % 2 * 2 + line % 2; }

INLINE void join_run(float *run, STAGE_SPACE const uchar *block, int line, int index);

INLINE void join_block(local float *floats, STAGE_SPACE const uchar *block, int lines) {
    ROLLED_FOR (int i = ITEM; i < lines * DEPTH / RUN; i += SUMMERS) {
        int line = i % lines, index = i / lines;
        float run[RUN];
        join_run(run, block, line, index);
        UNROLLED_FOR (int k = 0; k < RUN; k++)
            floats[(index * RUN + k) * lines + joined_place(line)] = run[k];
    }
}

INLINE void multiply_with_fmas(float *sums, local TileMemory *memory, Stage stage) {
    summers_meet();
    join_block(memory->a, stage.a, TILE_ROWS);
    join_block(memory->b, stage.b, TILE_COLUMNS);
    summers_meet();
    local const float *a = memory->a + joined_place(own_row()), *b = memory->b + joined_place(own_column());
    _Pragma("unroll 4") for (int k = 0; k < DEPTH; k++, a += TILE_ROWS, b += TILE_COLUMNS) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r += 2) {
            float4 rows = *(local const float4 *)(a + r * ROW_GAP);
            float factors[4] = {rows.x, rows.y, rows.z, rows.w};
            UNROLLED_FOR (int i = 0; i < 8; i++)
                sums[4 * r + i] = fma(factors[i / 4 * 2 + i % 2], b[i & 2], sums[4 * r + i]);
        }
    }
    summers_meet();
}

INLINE void multiply_with_care(Total *totals, Stage stage) {
    int item = unforeseen(ITEM);
    local const uchar *columns = stage.b + (uint)item / WARP * 2 * EIGHT_LINES + (uint)item % WARP * 16;
    multiply_in_doubles(totals, stage.a, load_thirds(columns), load_thirds(columns + EIGHT_LINES));
}
