// Hopper's tensor copy engine, driven from OpenCL. A CUDA program has the driver encode a tensor map on the
// host. A kernel can encode its own, so boxes arrive straight from the caller's matrix: swizzled as `wgmma` wants
// them, and with zeros past the edges. The address and the strides must be multiples of 16 bytes.

#define SIDE 64
#define BOX_BYTES (SIDE * 128)

#define SET(field, value) \
    HOPPER_LINE("tensormap.replace.tile." field ".shared::cta.b1024.b32 [%0], " value ";")
#define SET_LONG(field, value) \
    HOPPER_LINE("tensormap.replace.tile." field ".shared::cta.b1024.b64 [%0], " value ";")

// For one whole warp. The third dimension is the batch, whose matrices lie `stride` apart. Lines that run along
// the depth come in one copy, and others in one for each box.
INLINE void make_map(global uchar *map, local uint *draft, global const stored *data, Matrix m, long stride,
                     uint count, int lines) {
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
                         ::"r"(SHARED_ADDRESS(draft)), "l"(data + m.offset), "r"((uint)m.rows), "r"((uint)m.columns),
                         "r"(stride ? count : 1), "l"(m.step * 2), "l"(stride ? stride * 2 : 16), "n"(SIDE),
                         "r"(has(m, TRANSPOSED) ? lines : SIDE) : "memory");
        // clang-format on
    }
    warp_sync();
    __asm__ volatile(HOPPER_LINE("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                                 ".sync.aligned [%0], [%1], 128;")
                         HOPPER_LINE("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;")::"l"(map),
                     "r"(SHARED_ADDRESS(draft)) : "memory");
    if (LANE == 0) __asm__ volatile(HOPPER_LINE("prefetch.tensormap [%0];")::"l"(map) : "memory");
}

// Starts to copy one step of `lines` lines, a constant. `first` is their (line, depth, product).
INLINE void copy_boxes(uint to, global const uchar *map, bool along_depth, int3 first, int lines, uint full) {
    UNROLLED_FOR (int line = 0; line < lines; line += SIDE) {
        if (along_depth && line > 0) break;
        int2 at = first.xy + (int2)(line, 0);
        __asm__ volatile(
            HOPPER_LINE("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                        "[%0], [%1, {%2, %3, %4}], [%5];")::"r"(to + line * 128),
            "l"(map), "r"(along_depth ? at.y : at.x), "r"(along_depth ? at.x : at.y), "r"(first.z),
            "r"(full) : "memory");
    }
}

// Describes the start of a step to `wgmma`.
INLINE ulong box_descriptor(uint boxes, bool along_depth) {
    return descriptor(boxes, along_depth ? 16 : BOX_BYTES, 1024) | 1ul << 62;
}

// The same, `k` further along the depth.
INLINE ulong deeper(ulong start, bool along_depth, int k) { return start + k * (along_depth ? 2 : 128) / 16; }
