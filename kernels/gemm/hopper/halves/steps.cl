// The loop over a stint's steps. The instruction has to be told at build time how many rows it takes, and which way
// round each operand lies, so the loop has 32 forms. Written in OpenCL C, they take three times as long to build.

// A form's rows are a multiple of this.
#define SLAB 32

// clang-format off
#define SUMS_32 TEN() "%10,%11,%12,%13,%14,%15"
#define SUMS_64 FIRST_30 "%30,%31"
#define SUMS_96 FIRST_30 TEN(3) "%40,%41,%42,%43,%44,%45,%46,%47"
#define SUMS_128 FIRST_60 "%60,%61,%62,%63"
#define SUMS_160 FIRST_60 TEN(6) "%70,%71,%72,%73,%74,%75,%76,%77,%78,%79"
#define SUMS_192 FIRST_60 TEN(6) TEN(7) TEN(8) "%90,%91,%92,%93,%94,%95"
#define SUMS_224 FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) "%110,%111"
#define SUMS_256 FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"

// The operands that follow the sums.
#define TURN_OFFSET "%128"
#define TURN_BARRIER "%129"
#define TURN_LAP "%130"
#define LAST_FULL "%131"
#define STEPS_LEFT "%132"
#define A_START "%133"
#define B_START "%134"
#define BARRIERS "%135"
#define OWN_FORM "%136"
#define STAGE_SIZE "%137"
#define LAST_STAGE "%138"
#define OWN_LANE "%139"

// A descriptor's high word is always the same: a swizzle of 128 bytes, and 1024 bytes between groups of runs.
#define PRODUCT(rows, across_depth, a_deeper, b_deeper)                                                              \
    HOPPER_LINE("mov.b64 a, {a_low, 0x40000040}; add.u32 a_low, a_low, " #a_deeper ";")                              \
    HOPPER_LINE("mov.b64 b, {b_low, 0x40000040}; add.u32 b_low, b_low, " #b_deeper ";")                              \
    WGMMA_LINE("mma_async.sync.aligned.m64n" #rows "k16.f32.f16.f16 {" SUMS_##rows "}, b, a, 1, 1, 1, " across_depth ";")
#define FOUR_TIMES(lines) lines lines lines lines

// One step's products are issued before the last one's are awaited, so the cores never rest.
#define FORM(name, product)                                                                                          \
    HOPPER_LINE(name ": add.u32 full, " BARRIERS ", " TURN_BARRIER "; and.b32 bit, " TURN_LAP ", 1;")                \
    HOPPER_LINE("shr.u32 a_low, " TURN_OFFSET ", 4; add.u32 b_low, a_low, " B_START "; add.u32 a_low, a_low, " A_START ";") \
    HOPPER_LINE(name "_wait: mbarrier.try_wait.parity.shared::cta.b64 p, [full], bit; @!p bra.uni " name "_wait;")   \
    WGMMA_LINE("fence.sync.aligned;") FOUR_TIMES(product) WGMMA_LINE("commit_group.sync.aligned;")                   \
    HOPPER_LINE("add.u32 " TURN_OFFSET ", " TURN_OFFSET ", " STAGE_SIZE "; add.u32 " TURN_BARRIER ", " TURN_BARRIER ", 16;") \
    HOPPER_LINE("setp.gt.u32 p, " TURN_OFFSET ", " LAST_STAGE "; @p add.u32 " TURN_LAP ", " TURN_LAP ", 1;")         \
    HOPPER_LINE("@p mov.u32 " TURN_OFFSET ", 0; @p mov.u32 " TURN_BARRIER ", 0;")                                    \
    WGMMA_LINE("wait_group.sync.aligned 1;")                                                                         \
    HOPPER_LINE("setp.ne.and.u32 p, " LAST_FULL ", 0, leads; @p mbarrier.arrive.shared::cta.b64 _, [" LAST_FULL " + 8];") \
    HOPPER_LINE("mov.u32 " LAST_FULL ", full; sub.u32 " STEPS_LEFT ", " STEPS_LEFT ", 1;")                           \
    HOPPER_LINE("setp.ne.u32 p, " STEPS_LEFT ", 0; @p bra.uni " name ";")                                            \
    WGMMA_LINE("wait_group.sync.aligned 0;") HOPPER_LINE("bra.uni done;")

// A name ends in the operands that lie along the depth.
#define FORMS(rows)                                                                                                  \
    FORM("rows_" #rows, PRODUCT(rows, "1, 1", 128, 128)) FORM("rows_" #rows "_a", PRODUCT(rows, "1, 0", 2, 128))     \
    FORM("rows_" #rows "_b", PRODUCT(rows, "0, 1", 128, 2)) FORM("rows_" #rows "_ab", PRODUCT(rows, "0, 0", 2, 2))
#define NAMES(rows) "rows_" #rows ", rows_" #rows "_a, rows_" #rows "_b, rows_" #rows "_ab"
#define FOR_ALL_ROWS(text, between)                                                                                  \
    text(32) between text(64) between text(96) between text(128) between text(160) between text(192) between        \
    text(224) between text(256)
// clang-format on

INLINE uint box_descriptor(uint boxes, Operand operand) {
    return descriptor(boxes + operand.place, operand.is_along_depth ? 16 : BOX_BYTES, 0);
}

INLINE Turn multiply_steps(float *sums, Stages stages, Turn turn, Operand a, Operand b, uint warpgroup,
                           int steps) {
    uint form = (uint)(a.tile_lines - 1) / SLAB * 4 + a.is_along_depth + 2 * b.is_along_depth, last_full = 0;
    // clang-format off
    __asm__ volatile(HOPPER_LINE("{ .reg .pred p, leads; .reg .b32 full, bit, a_low, b_low; .reg .b64 a, b;")
                     HOPPER_LINE("forms: .branchtargets " FOR_ALL_ROWS(NAMES, ", ") ";")
                     HOPPER_LINE("setp.eq.u32 leads, " OWN_LANE ", 0; brx.idx.uni " OWN_FORM ", forms;")
                     FOR_ALL_ROWS(FORMS, "") HOPPER_LINE("done: }")
                     : OPERANDS_64(sums, 0), OPERANDS_64(sums, 64), "+r"(turn.offset), "+r"(turn.barrier),
                       "+r"(turn.lap), "+r"(last_full), "+r"(steps)
                     : "r"(box_descriptor(stages.first, a)), "r"(box_descriptor(stages.first + warpgroup * BOX_BYTES, b)),
                       "r"(stages.barriers), "r"(form), "r"(stages.bytes), "r"(stages.last), "r"(LANE)
                     : "memory");
    // clang-format on
    arrive(last_full + 8);
    return turn;
}
