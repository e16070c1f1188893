// Puts each element together from its residues by the Chinese remainder theorem, rounds it, and writes C. A work-item
// takes one word of every plane, in each of REBUILT_COLUMNS. The arithmetic is in integers, because doubles may be slow.
//
// A long number is LIMBS signed limbs, the lowest first, which are LIMB_BITS apart and have room for many products.

// A basis's weights add up to the sum, and some laps of the product of its moduli.
INLINE void remove_laps(int *limbs, constant Basis *basis) {
    int laps = convert_int_rte((limbs[LIMBS - 1] + (limbs[LIMBS - 2] >> LIMB_BITS)) * basis->laps_per_unit);
    UNROLLED_FOR (int j = 0; j < LIMBS; j++) limbs[j] = add_short_product(limbs[j], -laps, basis->product[j]);
}

INLINE long pair_of(const int *limbs) { return limbs[0] + (long)limbs[1] * (1 << LIMB_BITS); }

#if DOUBLE
// Three pieces are each exact as a double. If joining the upper two rounds, the last is too small to matter.
INLINE real real_of(const int *limbs) {
    const long unit = 1L << 2 * LIMB_BITS;
    long low = pair_of(limbs), middle = pair_of(limbs + 2) + (low >> 2 * LIMB_BITS),
         high = pair_of(limbs + 4) + (middle >> 2 * LIMB_BITS) + limbs[6] * unit;
    return fma(fma((real)high, (real)unit, (real)(middle & (unit - 1))), (real)unit,
               (real)(low & (unit - 1)));
}
#else
INLINE real real_of(const int *limbs) {
    return (long)(pair_of(limbs) + ((ulong)pair_of(limbs + 2) << 2 * LIMB_BITS));
}
#endif

// One part of a word's four elements. The sum of a pair of planes gives the real part, and the difference the other.
INLINE void rebuild_part(real *parts, global const uint *from, ulong plane_words, int part, int moduli) {
    uint words[MOST_MODULI * PARTS];
    UNROLLED_FOR (int plane = 0; plane < MOST_MODULI * PARTS; plane++, from += plane_words)
        words[plane] = plane < FEWEST_MODULI * PARTS || plane < moduli * PARTS ? *from : 0;

    constant Basis *basis = basis_of(moduli);
    int limbs[4][LIMBS] = {{0}};
    UNROLLED_FOR (int number = 0; number < MOST_MODULI; number++) {
        if (number >= FEWEST_MODULI && number >= moduli) continue;
        UNROLLED_FOR (int i = 0; i < 4; i++) {
            int residue = words[number * PARTS] >> 8 * i & 255;
            if (COMPLEX) residue += (1 - 2 * part) * (int)(words[number * PARTS + COMPLEX] >> 8 * i & 255);
            UNROLLED_FOR (int j = 0; j < LIMBS; j++)
                limbs[i][j] = add_short_product(limbs[i][j], residue, basis->weights[part][number][j]);
        }
    }
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        remove_laps(limbs[i], basis);
        parts[i] = real_of(limbs[i]);
    }
}

// NVIDIA's GPUs take a third less time if the usual weights are constants in their instructions.
INLINE void rebuild_any_part(real *parts, global const uint *from, ulong plane_words, int part, int moduli) {
    if (BYTE_DOTS != 1 || moduli > FEWEST_MODULI) rebuild_part(parts, from, plane_words, part, moduli);
    else if (COMPLEX && part) rebuild_part(parts, from, plane_words, COMPLEX, FEWEST_MODULI);
    else rebuild_part(parts, from, plane_words, 0, FEWEST_MODULI);
}

// In two steps, of which only the second can round, because the whole power may be out of range.
INLINE real unscaled(real sum, int shift) {
    return sum * power_of_two(-(shift >> 1)) * power_of_two((shift >> 1) - shift);
}

// Takes an element's parts in turn.
#if COMPLEX
INLINE value followed_by(value v, real part) { return (value)(v.y, part); }
#else
INLINE value followed_by(value v, real part) { return part; }
#endif

// Four sums that are 16 rows apart. Rows count from the first, and those that are `wanted` exist.
INLINE void put_word(Output out, uint row, uint column, int2 wanted, const value *sums) {
    // Adding a negative zero changes nothing, not even the sign of a zero.
    value old[4];
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        bool is_read = !is_zero(out.beta) && wanted.x <= 16 * i && 16 * i < wanted.y;
        old[i] = is_read ? add_scaled(-ZERO, out.beta, element_in(out, row, column)[16 * i]) : -ZERO;
    }
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        if (wanted.x <= 16 * i && 16 * i < wanted.y)
            put_result(out, (long)row + 16 * i, column, add_scaled(old[i], out.alpha, sums[i]));
    }
}

STAGE_KERNEL rebuild(PLANE_PARAMETERS) {
    START_RESIDUES_KERNEL;
    int moduli = moduli_in(workspace);
    if (!moduli) return;
    constant Basis *basis = basis_of(moduli);
    uint index = GROUP * ITEMS + ITEM, strip = index / column_words(plan),
         word = index - strip * column_words(plan);
    uint row = word / 16 * 64 + word % 16, first_column = strip * REBUILT_COLUMNS;
    int row_shifts[4];
    UNROLLED_FOR (int i = 0; i < 4; i++)
        row_shifts[i] = basis->shift + shift_of(workspace, plan, basis, true, row + 16 * i);
    Outline outline = outline_from(c, row, first_column);

    // A loop of their own over the parts would have the compiler keep all residues in registers.
    value sums[4] = {ZERO};
    ROLLED_FOR (int turn = 0; turn < REBUILT_COLUMNS * PARTS; turn++) {
        uint column = first_column + turn / PARTS;
        int2 wanted = rows_in(outline, turn / PARTS);
        if (max(wanted.x, 0) >= min(wanted.y, 64)) continue;
        int column_shift = shift_of(workspace, plan, basis, false, column);
        real parts[4];
        rebuild_any_part(parts, product_at(workspace, plan, 0, column) + word,
                         (ulong)padded_lines(plan, false) * column_words(plan), turn % PARTS, moduli);
        UNROLLED_FOR (int i = 0; i < 4; i++)
            sums[i] = followed_by(sums[i], unscaled(parts[i], row_shifts[i] + column_shift));
        if (turn % PARTS == PARTS - 1) put_word(output(c_data, c, scalars), row, column, wanted, sums);
    }
}
