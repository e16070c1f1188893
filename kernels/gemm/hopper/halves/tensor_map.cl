// Hopper's tensor copy engine, driven from OpenCL. A CUDA program has the driver encode a tensor map on the
// host. A kernel can encode its own, so boxes arrive straight from the caller's matrix: swizzled as `wgmma` wants
// them, and with zeros past the edges. The address and the strides must be multiples of 16 bytes.

#define SET(field, value) \
    HOPPER_LINE("tensormap.replace.tile." field ".shared::cta.b1024.b32 [%0], " value ";")
#define SET_LONG(field, value) \
    HOPPER_LINE("tensormap.replace.tile." field ".shared::cta.b1024.b64 [%0], " value ";")

// For one whole warp. The third dimension is the batch, which has at most `count` matrices. Lines that run along the depth
// come in one copy, so the map has to know how many they are.
INLINE void make_map(global uchar *map, local uint *draft, global const uchar *data, Operand operand,
                     int lines, int depth, uint count) {
    Storage storage = operand.storage;
    int2 sides = operand.is_along_depth ? (int2)(depth, operand.lines) : (int2)(operand.lines, depth);
    draft[LANE] = 0;
    warp_sync();
    if (LANE == 0) {
        // Element type 6 is half, and swizzle 3 is that of 128 bytes.
        // clang-format off
        __asm__ volatile(SET_LONG("global_address", "%1") SET("rank", "2") SET("elemtype", "6") SET("swizzle_mode", "3")
                         SET("global_dim", "0, %2") SET("global_dim", "1, %3") SET("global_dim", "2, %4")
                         SET_LONG("global_stride", "0, %5") SET_LONG("global_stride", "1, %6")
                         SET("box_dim", "0, %7") SET("box_dim", "1, %8") SET("box_dim", "2, 1")
                         SET("element_stride", "0, 1") SET("element_stride", "1, 1") SET("element_stride", "2, 1")
                         ::"r"(SHARED_ADDRESS(draft)), "l"(data + storage.start), "r"(sides.x), "r"(sides.y),
                         "r"(storage.stride ? count : 1), "l"(storage.step), "l"(storage.stride ? storage.stride : 16),
                         "n"(SIDE), "r"(operand.is_along_depth ? lines : SIDE) : "memory");
        // clang-format on
    }
    warp_sync();
    __asm__ volatile(HOPPER_LINE("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                                 ".sync.aligned [%0], [%1], 128;")
                         HOPPER_LINE("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;")::"l"(map),
                     "r"(SHARED_ADDRESS(draft)) : "memory");
}

INLINE void copy_box(uint to, global const uchar *map, int row, int column, int product, uint full) {
    __asm__ volatile(
        HOPPER_LINE("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                    "[%0], [%1, {%2, %3, %4}], [%5];")::"r"(to),
        "l"(map), "r"(row), "r"(column), "r"(product), "r"(full) : "memory");
}

// For one work-item.
INLINE void copy_step(Stages stages, Turn turn, global const uchar *map, Operand operand, int line, int lines,
                      int term, int product) {
    uint full = full_of(stages, turn), to = stages.first + turn.offset + operand.place;
    __asm__ volatile("mbarrier.expect_tx.shared::cta.b64 [%0], %1;" ::"r"(full), "r"(lines * 128) : "memory");
    if (operand.is_along_depth) return copy_box(to, map, term, line, product, full);
    ROLLED_FOR (int done = 0; done < lines; done += SIDE)
        copy_box(to + done * 128, map, line + done, term, product, full);
}
