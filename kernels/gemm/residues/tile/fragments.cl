// Writes the sums of NVIDIA's tensor instructions as residues.

// A warp's 16 columns of 64 rows. Each work-item has [8 rows][column][row], for two columns of two rows.
INLINE void put_fragments(const uint *sums, global uchar *workspace, Plan plan, Spot spot, int row,
                          int column) {
    Modulus by = MODULI[spot.plane / PARTS];
    global uint *to = product_at(workspace, plan, spot.plane, spot.column + column + LANE / 4) +
                      (spot.row + row) / 4 + LANE % 4 * 2;
    UNROLLED_FOR (int i = 0; i < 4; i++)
        *(global uint2 *)(to + i % 2 * 8 * column_words(plan) + i / 2 * 8) =
            (uint2)(remainders(sums + 2 * i, 8, by), remainders(sums + 2 * i + 1, 8, by));
}
