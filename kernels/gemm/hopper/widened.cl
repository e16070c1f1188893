// Multiplies a step of thirds on the tensor cores for doubles, where `wgmma` could spoil the sums. Such steps tend to follow each
// other, so the sums stay doubles between them. They lie as `wgmma` has them.

typedef double Total;

// Four pairs of reals, from their three parts.
INLINE float8 join_thirds(const uint4 *parts) {
    float4 even = as_float4(parts[2] << 16), odd = as_float4(parts[2] & 0xffff0000u);
    UNROLLED_FOR (int part = 1; part >= 0; part--)
        even += as_float4(parts[part] << 16), odd += as_float4(parts[part] & 0xffff0000u);
    return (float8)(even.x, odd.x, even.y, odd.y, even.z, odd.z, even.w, odd.w);
}

// `line` is in the first plane, and as for `load_matrices`.
INLINE float8 load_thirds(local const uchar *line) {
    uint4 parts[3];
    UNROLLED_FOR (int part = 0; part < 3; part++)
        parts[part] = load_matrices(line + part * PART_BYTES, false);
    return join_thirds(parts);
}

INLINE void multiply_pairs(Total *totals, float2 first_column, float2 second_column, float2 row) {
    __asm__("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};" : "+d"(totals[0]), "+d"(totals[1]), "+d"(totals[2]), "+d"(totals[3])
            : "d"((double)first_column.x), "d"((double)second_column.x), "d"((double)first_column.y),
              "d"((double)second_column.y), "d"((double)row.x), "d"((double)row.y));
}

// A work-item has a pair from each eight reals of its two columns. Each turn takes one of those pairs.
INLINE void multiply_in_doubles(Total *totals, local const uchar *rows, float8 first, float8 second) {
    const int eight_rows = 3 * PART_BYTES;
    rows += unforeseen(LANE / 8 * eight_rows + LANE % 8 * 16);
    ROLLED_FOR (int turn = 0; turn < 4; turn++, rows += PART_BYTES / 4) {
        UNROLLED_FOR (int octet = 0; octet < SLICE_LENGTH / 4; octet += 4) {
            float8 pairs = load_thirds(rows + octet * eight_rows);
            float2 each[4] = {pairs.s01, pairs.s23, pairs.s45, pairs.s67};
            UNROLLED_FOR (int i = 0; i < 4; i++)
                multiply_pairs(totals + 4 * (octet + i), first.s01, second.s01, each[i]);
        }
        first = first.s23456767, second = second.s23456767;
    }
}
