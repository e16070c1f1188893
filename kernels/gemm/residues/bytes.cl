// Arithmetic on words of four bytes. BYTE_DOTS says how the device multiplies them, as `device::ByteDots` counts.

INLINE uint add_dot(uint sum, uint a, uint b) {
#if BYTE_DOTS == 1
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#elif BYTE_DOTS == 2 && defined(__AMDGCN__)
    return __builtin_amdgcn_udot4(a, b, sum, false);
#elif BYTE_DOTS == 3
    // No sum is large enough to saturate. Intel's compiler emulates the extension's other functions.
    return dot_acc_sat(as_uchar4(a), as_uchar4(b), sum);
#else
    uchar4 x = as_uchar4(a), y = as_uchar4(b);
    return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
#endif
}

// Both factors fit 24 bits. NVIDIA's GPUs are slower if they are told so, and others quicker.
INLINE int add_short_product(int sum, int a, int b) {
    return BYTE_DOTS == 1 ? sum + a * b : mad24(a, b, sum);
}

// The lowest byte of each.
INLINE uint word_of(uint a, uint b, uint c, uint d) {
    return as_uint((uchar4)((uchar)a, (uchar)b, (uchar)c, (uchar)d));
}

// Of a number under 2^23, in the lowest byte.
INLINE uint short_remainder(uint x, Modulus by) {
    return add_short_product(x, mul_hi(x, by.short_reciprocal), -by.value);
}

// Of four sums under 2^31, which lie `gap` apart.
INLINE uint remainders(const uint *sums, int gap, Modulus by) {
    uint rests[4];
    UNROLLED_FOR (int i = 0; i < 4; i++)
        rests[i] = sums[i * gap] - (mul_hi(sums[i * gap], by.reciprocal) >> by.shift) * by.value;
    return word_of(rests[0], rests[1], rests[2], rests[3]);
}
