// Factors or expands a tile in a core's cache. It has at most GROUP_ROWS blocks of DEPTH rows.

// Columns that share each load of v.
#define ABREAST 4

// The odd vector spreads a row over the sets of the cache.
typedef union {
    wide vectors[HEIGHT / LANES + 1];
    value elements[HEIGHT + LANES];
} Column;

// Columns and rows beyond the tile's are zeros, as far as any loop goes.
typedef struct {
    Column columns[SIDE + ABREAST - 1], v;
    int vectors;
} Held;

OUT_OF_LINE void move_tile(Held *held, Tile tile, bool writing) {
    int runs = tile.panel.down == 1 ? tile.panel.columns : 1;
    ROLLED_FOR (int run = 0; run < runs; run++) {
        ROLLED_FOR (int block = 0; block < tile.blocks; block++) {
            global stored *top = place_of(tile.panel, top_of(tile, block), run);
            int rows = rows_of(tile, block);
            bool is_upper = is_triangle(tile, block);
            if (tile.panel.down == 1) {
                int2 present = (int2)(0, is_upper ? min(rows, run + 1) : rows);
                wide *own = held->columns[run].vectors + block * SIDE / LANES;
                ROLLED_FOR (int i = 0; i < present.y; i += LANES, own++) {
                    if (writing) write_wide(top, 1, i, present, *own);
                    else *own = read_wide(top, 1, i, present);
                }
                continue;
            }
            ROLLED_FOR (int i = 0; i < rows; i++, top += tile.panel.down) {
                PREFETCH(top + 8 * tile.panel.down);
                ROLLED_FOR (int k = is_upper ? i : 0; k < tile.panel.columns; k++) {
                    value *own = held->columns[k].elements + block * SIDE + i;
                    if (writing) top[k] = *own;
                    else *own = top[k];
                }
            }
        }
    }
}

INLINE void fetch_tile(Held *held, Tile tile) {
    held->vectors = WIDES_IN(max(height_of(tile), tile.taus.rows));
    ROLLED_FOR (int k = 0; k < tile.panel.columns + ABREAST - 1; k++)
        ROLLED_FOR (int r = 0; r < held->vectors; r++) held->columns[k].vectors[r] = WIDE_ZERO;
    move_tile(held, tile, false);
}

// v^H times some columns.
OUT_OF_LINE void multiply(value *products, const Held *held, int j, const Column *columns) {
    Dot dots[ABREAST];
    UNROLLED_FOR (int c = 0; c < ABREAST; c++) dots[c] = no_products();
    ROLLED_FOR (int r = j / LANES; r < held->vectors; r++)
        UNROLLED_FOR (int c = 0; c < ABREAST; c++)
            add_products(dots + c, held->v.vectors[r], columns[c].vectors[r]);
    UNROLLED_FOR (int c = 0; c < ABREAST; c++) products[c] = total(dots[c], true);
}

// Multiplies the columns from `first` on by I - tau v v^H.
OUT_OF_LINE void reflect(Held *held, int j, value tau, int first, int end) {
    ROLLED_FOR (Column *columns = held->columns + first; columns < held->columns + end; columns += ABREAST) {
        value products[ABREAST], weights[ABREAST];
        multiply(products, held, j, columns);
        UNROLLED_FOR (int c = 0; c < ABREAST; c++) weights[c] = times(-tau, products[c]);
        ROLLED_FOR (int r = j / LANES, vectors = held->vectors; r < vectors; r++) {
            wide v = held->v.vectors[r];
            UNROLLED_FOR (int c = 0; c < ABREAST; c++)
                columns[c].vectors[r] = wide_add_product(columns[c].vectors[r], weights[c], v);
        }
    }
}

// Moves what lies below the diagonal of column j into v, and leaves zeros.
OUT_OF_LINE void take_below(Held *held, int j) {
    wide *column = held->columns[j].vectors;
    ROLLED_FOR (int r = j / LANES; r < held->vectors; r++) {
        Mask below = lanes_within((int2)(j + 1 - r * LANES, LANES));
        held->v.vectors[r] = select(WIDE_ZERO, column[r], below);
        column[r] = select(column[r], WIDE_ZERO, below);
    }
}

OUT_OF_LINE value make_reflector(Held *held, int j) {
    Column *column = held->columns + j;
    wide *v = held->v.vectors, squares = WIDE_ZERO;
    take_below(held, j);
    Lanes sizes = {WIDE_ZERO};
    ROLLED_FOR (int r = j / LANES; r < held->vectors; r++) {
        wide size = v[r] < 0 ? -v[r] : v[r];
        sizes.whole = size > sizes.whole ? size : sizes.whole;
    }
    real largest = 0;
    UNROLLED_FOR (int p = 0; p < WIDTH; p++) largest = sizes.part[p] > largest ? sizes.part[p] : largest;
    int exponent = exponent_for(largest);
    ROLLED_FOR (int r = j / LANES; r < held->vectors; r++) {
        wide x = v[r] * two_to_the(-exponent);
        squares = MULTIPLY_ADD(x, x, squares);
    }

    Reflector h = reflector(column->elements[j], length_from(sum_of_parts(squares), exponent));
    ROLLED_FOR (int r = j / LANES; r < held->vectors; r++) {
        v[r] = wide_add_product(WIDE_ZERO, h.factor, v[r] * two_to_the(-h.exponent));
        column->vectors[r] += v[r];
    }
    column->elements[j] = h.beta * ONE;
    held->v.elements[j] = ONE;
    return h.tau;
}

OUT_OF_LINE void factor_tile(Tile tile, Dense gram) {
    Held held;
    fetch_tile(&held, tile);
    ROLLED_FOR (int j = 0; j < tile.taus.rows; j++) {
        value tau = make_reflector(&held, j), products[ABREAST];
        put(tile.taus, j, 0, tau);
        if (!is_zero(tau)) reflect(&held, j, conjugate(tau), j + 1, tile.panel.columns);
        ROLLED_FOR (int k = 0; k < j && j < gram.rows; k++) {
            if (k % ABREAST == 0) multiply(products, &held, j, held.columns + k);
            put(gram, j, k, products[k % ABREAST]);
        }
    }
    move_tile(&held, tile, true);
}

OUT_OF_LINE void expand_tile(Tile tile, bool from_identity) {
    Held held;
    fetch_tile(&held, tile);
    // The later reflectors leave a column of X alone, so its room can hold v until that is used.
    ROLLED_FOR (int j = tile.panel.columns - 1; j >= 0; j--) {
        take_below(&held, j);
        ROLLED_FOR (int i = 0; i <= j && from_identity; i++)
            held.columns[j].elements[i] = i == j ? ONE : ZERO;
        held.v.elements[j] = ONE;
        value tau = j < tile.taus.rows ? get(tile.taus, j, 0) : ZERO;
        if (!is_zero(tau)) reflect(&held, j, tau, j, tile.panel.columns);
    }
    move_tile(&held, tile, true);
}

// Both kernels do what those of `tile_gpu.cl` do.
KERNEL factor(STACK(stored, a), STACK(stored, tau), STACK(stored, gram), Level level) {
    Tile tile = OWN_TILE;
    factor_tile(tile, DENSE(gram, tile.matrix));
}

KERNEL expand(STACK(stored, a), STACK(stored, tau), Level level, long from_identity) {
    expand_tile(OWN_TILE, from_identity);
}
