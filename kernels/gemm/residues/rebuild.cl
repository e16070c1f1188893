// Puts each element together from its residues by the Chinese remainder theorem, rounds it once, and writes C. A
// work-item takes one word of every plane. The arithmetic is in integers, because doubles may be slow.
//
// A long number is LIMBS signed limbs, the lowest first, which are LIMB_BITS apart and have room for many products.

// A basis's weights add up to the sum, and some laps of the product of its moduli.
INLINE void remove_laps(int *limbs, constant Basis *basis) {
    int laps = convert_int_rte((limbs[LIMBS - 1] + (limbs[LIMBS - 2] >> LIMB_BITS)) * basis->laps_per_unit);
    UNROLLED_FOR (int j = 0; j < LIMBS; j++) limbs[j] = add_short_product(limbs[j], -laps, basis->product[j]);
}

// The nearest real to a long number times a power of two.
INLINE real rounded_real(const int *limbs, int exponent) {
    // It becomes the top of 128 bits, of which the last stays zero.
    const int unused_bits = 128 - LIMBS * LIMB_BITS;
    ulong high = 0, low = 0;
    int carry = 0;
    UNROLLED_FOR (int j = 0; j < LIMBS; j++) {
        int limb = limbs[j] + carry, place = unused_bits + j * LIMB_BITS;
        ulong digits = limb & ((1 << LIMB_BITS) - 1);
        carry = limb >> LIMB_BITS;
        if (place < 64) low |= digits << place;
        if (place + LIMB_BITS > 64) high |= place < 64 ? digits >> (64 - place) : digits << (place - 64);
    }
    // What does not fit 64 bits leaves a mark in the last, so that it is rounded only once.
    int spare = (int)clz(high ^ ((long)high >> 63)) - 1;
    long top = high << spare | low >> 1 >> (63 - spare) | (low << spare != 0);
    return ldexp((real)top, exponent + 64 - unused_bits - spare);
}

// With FMAs by name, so that no compiler rounds in another way. A real factor scales the parts separately.
INLINE value add_scaled(value sum, value factor, value v) {
#if COMPLEX
    sum = fma(factor.xx, v, sum);
    return factor.y == 0 ? sum : fma((value)(-factor.y, factor.y), v.yx, sum);
#else
    return fma(factor, v, sum);
#endif
}

// One part of a word's four elements. The sum of a pair of planes gives the real part, and the difference the other.
INLINE void rebuild_part(real *parts, const uint *words, int part, int moduli, const int *shifts) {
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
        parts[i] = rounded_real(limbs[i], -basis->shift - shifts[i]);
    }
}

STAGE_KERNEL rebuild(PLANE_PARAMETERS) {
    START_RESIDUES_KERNEL;
    int moduli = moduli_in(workspace);
    uint index = GROUP * ITEMS + ITEM, column = index / column_words(plan),
         word = index - column * column_words(plan);
    uint first_row = word / 16 * 64 + word % 16;
    int2 wanted = window(stored_rows(c, range(column, column + 1)), first_row, 64);
    if (!moduli || column >= c.columns || wanted.x >= wanted.y) return;

    uint words[MOST_MODULI * PARTS];
    global const uint *from = product_at(workspace, plan, 0, column) + word;
    UNROLLED_FOR (int plane = 0; plane < MOST_MODULI * PARTS;
                  plane++, from += (ulong)padded_lines(plan, false) * column_words(plan))
        words[plane] = plane < FEWEST_MODULI * PARTS || plane < moduli * PARTS ? *from : 0;
    int shifts[4], column_shift = shift_of(workspace, plan, basis_of(moduli), false, column);
    UNROLLED_FOR (int i = 0; i < 4; i++)
        shifts[i] = column_shift + shift_of(workspace, plan, basis_of(moduli), true, first_row + 16 * i);

    value sums[4];
    ROLLED_FOR (int part = 0; part < PARTS; part++) {
        real parts[4];
        rebuild_part(parts, words, part, moduli, shifts);
        UNROLLED_FOR (int i = 0; i < 4; i++) {
#if COMPLEX
            sums[i] = (value)(part ? sums[i].x : parts[i], parts[i]);
#else
            sums[i] = parts[i];
#endif
        }
    }

    Output out = output(c_data, c, scalars);
    value old[4];
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        bool is_read = !is_zero(out.beta) && wanted.x <= 16 * i && 16 * i < wanted.y;
        old[i] = is_read ? *element_in(out, first_row + 16 * i, column) : ZERO;
    }
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        if (wanted.x <= 16 * i && 16 * i < wanted.y)
            put_result(out, first_row + 16 * i, column,
                       add_scaled(add_scaled(ZERO, out.beta, old[i]), out.alpha, sums[i]));
    }
}
