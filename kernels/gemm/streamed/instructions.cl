// The PTX that the engine needs.

// A product of one part of each operand. Two octets of columns come from registers, and the rows from local memory.
// `keep` says whether it adds to the slice, or starts from zero.
#define MULTIPLY_16_DEEP(columns, offset, keep)                                                              \
    HOPPER_LINE("add.u64 rows, %88, " TEXT_OF((offset) / 16) ";")                                            \
    WGMMA_LINE("mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" FIRST_64 "}, {" columns "}, rows, " #keep \
               ", 1, 1, 0;")
#define BOTH_HALVES(a_part, early, late, keep)           \
    MULTIPLY_16_DEEP(early, (a_part) * PART_BYTES, keep) \
    MULTIPLY_16_DEEP(late, (a_part) * PART_BYTES + PART_BYTES / 2, 1)
#define WITH_PART_0(a_part, keep) BOTH_HALVES(a_part, "%64,%65,%66,%67", "%68,%69,%70,%71", keep)
#define WITH_PART_1(a_part, keep) BOTH_HALVES(a_part, "%72,%73,%74,%75", "%76,%77,%78,%79", keep)
#define WITH_PART_2(a_part, keep) BOTH_HALVES(a_part, "%80,%81,%82,%83", "%84,%85,%86,%87", keep)
#define PARTS_OF(a_part, b_part, keep) WITH_PART_##b_part(a_part, keep)

#define IN_REGISTERS(columns, part, word) "r"(columns[0].parts[part].word), "r"(columns[1].parts[part].word)
#define PART_IN_REGISTERS(columns, part)                                                            \
    IN_REGISTERS(columns, part, x), IN_REGISTERS(columns, part, y), IN_REGISTERS(columns, part, z), \
        IN_REGISTERS(columns, part, w)

// One statement starts the `products` and waits for them. With a branch between the two, NVIDIA's assembler may use the
// registers of B again while the cores still read them.
#define FORM_SLICE(slice, columns, rows, products)                                                           \
    __asm__ volatile(HOPPER_LINE("{ .reg .u64 rows; wgmma.fence.sync.aligned;") products HOPPER_LINE(        \
                         "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }")              \
                     : OPERANDS_64(slice, 0) : PART_IN_REGISTERS(columns, 0), PART_IN_REGISTERS(columns, 1), \
                                               PART_IN_REGISTERS(columns, 2), "l"(rows) : "memory")

// Has the additions to the sums made here, and not when their results are first needed.
#define KEEP_ORDER(sums) __asm__ volatile("" : OPERANDS_64(sums, 0))

// The reverse of `load_matrices`.
INLINE void store_matrices(local uchar *line, uint4 pairs) {
    __asm__ volatile(
        "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(SHARED_ADDRESS(line)),
        "r"(pairs.x), "r"(pairs.y), "r"(pairs.z), "r"(pairs.w) : "memory");
}

// A pair is two bfloat16 numbers in one word.
INLINE uint nearest_pair(float2 x) {
    uint pair;
    __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(x.x), "f"(x.y));
    return pair;
}

INLINE uint shuffled_bytes(uint low, uint high, uint selector) {
    uint word;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(selector));
    return word;
}

INLINE uint truncated_pair(float2 x) { return shuffled_bytes(as_uint(x.x), as_uint(x.y), 0x7632); }
INLINE uint swapped(uint pair) { return shuffled_bytes(pair, 0, 0x1032); }
INLINE float2 floats_of(uint pair) { return as_float2((uint2)(pair << 16, pair & 0xffff0000u)); }

#define ON_PAIRS(name, instruction)                                              \
    INLINE uint name(uint x, uint y) {                                           \
        uint pair;                                                               \
        __asm__(instruction ".u16x2 %0, %1, %2;" : "=r"(pair) : "r"(x), "r"(y)); \
        return pair;                                                             \
    }
ON_PAIRS(larger_of_pairs, "max")
ON_PAIRS(smaller_of_pairs, "min")
ON_PAIRS(sum_of_pairs, "add")

// Adds both numbers of a pair, as integers.
INLINE uint add_both(uint total, uint pair) {
    __asm__("dp2a.lo.u32.u32 %0, %1, 0x101, %0;" : "+r"(total) : "r"(pair));
    return total;
}

INLINE uint from_lane_apart(uint word, int distance) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(distance));
    return word;
}

INLINE int sum_in_warp(int number) {
    __asm__ volatile("redux.sync.add.s32 %0, %0, -1;" : "+r"(number));
    return number;
}

INLINE bool is_any_in_warp(bool yes) {
    uint any = yes;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p; }"
        : "+r"(any));
    return any;
}

INLINE uint any_bits_in_warp(uint word) {
    __asm__ volatile("redux.sync.or.b32 %0, %0, -1;" : "+r"(word));
    return word;
}

// The first two are the group's and the summers'.
#define WARPGROUP_BARRIER (2 + (uint)ITEM / 128)

INLINE void warpgroup_meets(void) {
    __asm__ volatile("bar.sync %0, 128;" ::"r"(WARPGROUP_BARRIER) : "memory");
}

// The second vote only shows the compiler that a warp stays together, or it would wait for each of the cores' instructions.
INLINE bool is_any_in_warpgroup(bool yes) {
    uint any = yes;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, %1, 128, p; selp.u32 %0, 1, 0, p; }"
        : "+r"(any) : "r"(WARPGROUP_BARRIER) : "memory");
    return is_any_in_warp(any);
}

#define COPY_UNLESS(policy, size)                                                           \
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async." policy               \
                     ".shared.global [%0], [%1], " size ", p; }" ::"r"(SHARED_ADDRESS(to)), \
                     "l"(from), "r"((uint)is_missing) : "memory")

// What is missing is not read, and becomes zeros.
INLINE void copy_unless(bool is_missing, local uchar *to, global const void *from, int unit) {
    COPY(unit, COPY_UNLESS);
}
