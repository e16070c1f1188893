// Hopper's instruction for a warpgroup of four warps, which owns 64 columns of the tile.
//
// `wgmma` needs the sm_90a target, which no build option selects. So its lines start with a marker
// that makes them comments; the host removes it from the PTX text, changes the target, and builds again.

#define HOPPER_LINE(text) "//@@" text "\n"
#define WGMMA_LINE(text) HOPPER_LINE("wgmma." text)
// The assembler works out constants too.
#define TEXT_OF(constant) SPELLED(constant)
#define SPELLED(words) #words
// Starts a kernel. The first build then has nothing to assemble, and the host takes the line out for the second.
#define SPARE_THE_ASSEMBLER __asm__ volatile("exit; //@@first build")

// Where the instruction finds an operand, and how far apart its pieces lie along the depth and across it.
INLINE ulong descriptor(uint address, uint leading_bytes, uint stride_bytes) {
    return (address & 0x3ffff) >> 4 | (ulong)(leading_bytes / 16) << 16 | (ulong)(stride_bytes / 16) << 32;
}

// The instruction takes descriptors from the warp's own registers. The compiler keeps there only what it knows to be
// the same in all lanes.
INLINE uint same_in_warp(uint word) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(word));
    return word;
}

INLINE uint own_warpgroup(void) { return same_in_warp(ITEM / 128); }

// Two warpgroups with many sums need the registers of a third, which only feeds them. Only a whole one can hand them over.
#define HANDS_REGISTERS_OVER (GROUP_ROWS * GROUP_COLUMNS == 256 && GROUP_SIZE == 384)

INLINE void hand_registers_over(void) {
    if (HANDS_REGISTERS_OVER) __asm__ volatile(HOPPER_LINE("setmaxnreg.dec.sync.aligned.u32 40;"));
}

INLINE void take_registers_over(void) {
    if (HANDS_REGISTERS_OVER) __asm__ volatile(HOPPER_LINE("setmaxnreg.inc.sync.aligned.u32 232;"));
}

#define OPERANDS_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define OPERANDS_16(d, i) OPERANDS_4(d, i), OPERANDS_4(d, i + 4), OPERANDS_4(d, i + 8), OPERANDS_4(d, i + 12)
#define OPERANDS_32(d, i) OPERANDS_16(d, i), OPERANDS_16(d, i + 16)
#define OPERANDS_64(d, i) OPERANDS_32(d, i), OPERANDS_32(d, i + 32)
#define TEN(tens)                                                                                 \
    "%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4,%" #tens "5,%" #tens "6,%" #tens \
    "7,%" #tens "8,%" #tens "9,"
#define FIRST_30 TEN() TEN(1) TEN(2)
#define FIRST_60 FIRST_30 TEN(3) TEN(4) TEN(5)
#define FIRST_64 FIRST_60 "%60,%61,%62,%63"
