// The tables that src/engines/kinds/residues/moduli.rs fills in after this file: `MODULI`, and `BASES`.

typedef struct {
    int value;
    // For dividing by multiplying. The first is for numbers under 2^23. The second is to be shifted down.
    uint short_reciprocal, reciprocal, shift;
    // For each part of an element: what a byte of it counts for in each place, and what then remains to be added.
    uint byte_weights[2][2], offsets[2];
} Modulus;

// The first so many of the moduli, from FEWEST_MODULI to MOST_MODULI of them.
typedef struct {
    // No sum of two lines of this size reaches half the product of the moduli.
    int size;
    // The inverse of such a line's norm, in roundings of a real, and a little more.
    float grain;
    // Long numbers are shifted up so far that the product fills their top limb.
    int shift;
    float laps_per_unit;
    // Their limbs are aligned, and so fetched, in pairs.
    int product[LIMBS + LIMBS % 2], weights[PARTS][MOST_MODULI][LIMBS + LIMBS % 2];
} __attribute__((aligned(16))) Basis;

#define STAGE_BYTES ((TILE_ROWS + TILE_COLUMNS) * DEPTH)
#ifdef SPARE_THE_ASSEMBLER
#define START_RESIDUES_KERNEL SPARE_THE_ASSEMBLER
#else
#define START_RESIDUES_KERNEL
#endif
