// Arithmetic on words of four bytes. BYTE_DOTS says how the device multiplies them, as `device::ByteDots` counts.

INLINE uint add_dot(uint sum, uint a, uint b) {
#if BYTE_DOTS == 1
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#elif BYTE_DOTS == 2 && defined(__AMDGCN__)
    return __builtin_amdgcn_udot4(a, b, sum, false);
#elif BYTE_DOTS == 3 && defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
    return sum + dot_4x8packed_uu_uint(a, b);
#else
    return sum + (a & 255) * (b & 255) + (a >> 8 & 255) * (b >> 8 & 255) + (a >> 16 & 255) * (b >> 16 & 255) +
           (a >> 24) * (b >> 24);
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
