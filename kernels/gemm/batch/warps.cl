// A batch of small products of halves, with a tile of 32 x 32 to each warp. The instruction does not mind in which order
// its lines come, or its terms. So each lane's square goes to it as it was read, and nothing passes through local memory.

INLINE int least_in_warp(int number) {
    __asm__ volatile("redux.sync.min.s32 %0, %0, -1;" : "+r"(number));
    return number;
}

// Elements that the square's columns can be read in at a time.
INLINE int unit_of(Source source, Matrix view) {
    int rows = stored_size(source, view).x;
    uint places = (uint)(size_t)source.next / 2 | (uint)view.step | clamp(rows, 0, LANES);
    return places % 4 == 0 ? 4 : places % 2 == 0 ? 2 : 1;
}

// As it is stored, with zeros past the edges. `unit` is a constant.
INLINE void read_square(uint2 *square, Source source, Matrix view, int unit) {
    int2 size = stored_size(source, view);
    UNROLLED_FOR (int j = 0; j < LANES; j++) {
        global const ushort *column = (global const ushort *)source.next + j * view.step;
        int rows = j < size.y ? size.x : 0;
#define READ(type, index) (rows > (index) * unit ? ((global const type *)column)[index] : (type)0)
        square[j] =
            unit == 4 ? READ(uint2, 0)
            : unit == 2
                ? (uint2)(READ(uint, 0), READ(uint, 1))
                : as_uint2((ushort4)(READ(ushort, 0), READ(ushort, 1), READ(ushort, 2), READ(ushort, 3)));
    }
}

// Leaves four terms of one line in each place.
INLINE void turn_to_lines(uint2 *square, Matrix view) {
    if (has(view, TRANSPOSED)) return;
    ushort16 all = as_ushort16((uint8)(square[0], square[1], square[2], square[3]));
    square[0] = as_uint2(all.s048c), square[1] = as_uint2(all.s159d);
    square[2] = as_uint2(all.s26ae), square[3] = as_uint2(all.s37bf);
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    uint job = GROUP * (GROUP_SIZE / WARP) + (uint)ITEM / WARP;
    if (is_called_off(workspace, plan.gate) || job >= (uint)plan.jobs) return;
    int3 tile = locate(job, plan);
    Output out = OUTPUT_OF(tile.x);
    int line = LANE / 4 * LANES, term = LANE % 4 * LANES,
        depth = is_zero(out.alpha) ? 0 : (int)view_columns(a);
    Source a_source =
        open_source(a_data + operand_offset(plan, entries, tile.x, 0), a, tile.y + line, term, depth);
    Source b_source =
        open_source(b_data + operand_offset(plan, entries, tile.x, 1), b, tile.z + line, term, depth);
    prefetch_output(out, tile.y, tile.z, LANE, WARP);

    float accumulators[LANES][2][4] = {0};
    ROLLED_FOR (; depth > 0; depth -= DEPTH) {
        uint2 rows[LANES], columns[LANES];
        int unit = least_in_warp(min(unit_of(a_source, a), unit_of(b_source, b)));
#define READ_BOTH(unit) read_square(rows, a_source, a, unit), read_square(columns, b_source, b, unit)
        if (unit == 4) READ_BOTH(4);
        else if (unit == 2) READ_BOTH(2);
        else READ_BOTH(1);
        advance(&a_source, a, DEPTH), advance(&b_source, b, DEPTH);
        turn_to_lines(rows, a), turn_to_lines(columns, b);
        UNROLLED_FOR (int j = 0; j < LANES; j++)
            UNROLLED_FOR (int i = 0; i < 2; i++)
                multiply_16x8x16(accumulators[j][i], (uint4)(rows[2 * i], rows[2 * i + 1]).xzyw, columns[j]);
    }

    // A lane has its own four rows, in the columns of two squares.
    wide sums[ITEM_COLUMNS][1];
    UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++) {
        const float *top = accumulators[j % LANES][0] + j / LANES,
                    *bottom = accumulators[j % LANES][1] + j / LANES;
        sums[j][0] = (wide)(top[0], top[2], bottom[0], bottom[2]);
    }
    blend_all(out, sums, tile.y + line, tile.z + 2 * term);
}
