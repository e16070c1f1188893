// The PTX that the engine needs.

#define BEGIN_SLICE(slice) \
    __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : OPERANDS_64(slice, 0)::"memory")
// Sixteen values of k. Two octets of columns come from registers, and the rows from local memory. Unless it is to `keep` the
// slice, it starts from zero.
#define MULTIPLY_16_DEEP(slice, first, second, rows, keep)                                          \
    __asm__ volatile(HOPPER_LINE("{ .reg .pred p; setp.ne.u32 p, %69, 0; "                          \
                                 "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" FIRST_60 \
                                 "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, p, 1, 1, 0; }")         \
                     : OPERANDS_64(slice, 0) : "r"((first).x), "r"((second).x), "r"((first).y),     \
                                               "r"((second).y), "l"(rows), "r"((uint)(keep)))
#define END_SLICE(slice)                                                                               \
    __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;") WGMMA_LINE("wait_group.sync.aligned 0;") \
                     : OPERANDS_64(slice, 0)::"memory")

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
