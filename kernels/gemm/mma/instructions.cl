// The PTX that the engine needs, all of it from NVIDIA's Ampere GPUs on.

// One instruction. The compiler would make it two, and keep each product in a register.
INLINE global const uchar *stride_on(global const uchar *from, uint count, uint pitch) {
    __asm__("mad.wide.u32 %0, %1, %2, %0;" : "+l"(from) : "r"(count), "r"(pitch));
    return from;
}

// Waits for all of this work-item's copies but those of the last STAGES - 2 steps.
#define AWAIT_COPIES() __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory")

#define LOAD_MATRICES(way)                                                                              \
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" way ".shared.b16 {%0,%1,%2,%3}, [%4];"             \
                     : "=r"(first), "=r"(second), "=r"(third), "=r"(fourth) : "r"(SHARED_ADDRESS(line)) \
                     : "memory")

// Each work-item names a line of one of four 8x8 matrices, and gets two halves of each.
INLINE uint4 load_matrices(local const uchar *line, bool transposed) {
    uint first, second, third, fourth;
    if (transposed) LOAD_MATRICES(".trans");
    else LOAD_MATRICES("");
    return (uint4)(first, second, third, fourth);
}

#if HALF
INLINE void multiply_16x8x16(float *sums, uint4 columns, uint2 rows) {
    __asm__("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};" : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(columns.x), "r"(columns.y), "r"(columns.z), "r"(columns.w), "r"(rows.x), "r"(rows.y));
}
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Hopper's deeper shapes measured slower, and the A100 has only half of this one.
INLINE void multiply_16x8x4(double *sums, double2 columns, double row) {
#if ON_HOPPER
    __asm__("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
            : "d"(columns.x), "d"(columns.y), "d"(row));
#else
    UNROLLED_FOR (int i = 0; i < 4; i += 2)
        __asm__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                : "+d"(sums[i]), "+d"(sums[i + 1]) : "d"(i ? columns.y : columns.x), "d"(row));
#endif
}
#endif
