// geqrf and orgqr for a crowd of tiny matrices. A group holds several in DEPTH elements of local memory, element by
// element, and each has one work-item.

typedef struct {
    SPARE_FIELD;
    // The group's first matrix.
    Dense a;
    long stride;
    int matrices, pitch;
} Crowd;

#define HELD(i, j) held[((j) * crowd.a.rows + (i)) * crowd.pitch]

// Neighbouring work-items move neighbours in memory, several each so that they wait for them together.
PHASE void move_crowd(int item, local value *held, Crowd crowd, bool writing) {
    enum { AT_ONCE = 8 };
    bool is_by_columns = crowd.a.down == 1;
    uint size = crowd.a.rows * crowd.a.columns, line = is_by_columns ? crowd.a.rows : crowd.a.columns;
    uint total = size * crowd.matrices;
    ROLLED_FOR (uint first = item; first < total; first += AT_ONCE * GROUP_SIZE) {
        value moved[AT_ONCE];
        int places[AT_ONCE];
        UNROLLED_FOR (int turn = 0; turn < AT_ONCE; turn++) {
            uint number = first + turn * GROUP_SIZE, matrix = number / size;
            uint along = number % size % line, across = number % size / line;
            int i = is_by_columns ? along : across, j = is_by_columns ? across : along;
            global stored *element = place_of(crowd.a, i, j) + matrix * crowd.stride;
            places[turn] = number < total ? (j * crowd.a.rows + i) * crowd.pitch + matrix : -1;
            moved[turn] = places[turn] >= 0 && !writing ? *element : ZERO;
            if (places[turn] >= 0 && writing) *element = held[places[turn]];
        }
        UNROLLED_FOR (int turn = 0; turn < AT_ONCE; turn++)
            if (places[turn] >= 0 && !writing) held[places[turn]] = moved[turn];
    }
}

// Multiplies the columns after j by I - tau v v^H, where v lies below the diagonal of column j.
INLINE void reflect_later(local value *held, Crowd crowd, int j, value tau) {
    if (is_zero(tau)) return;
    ROLLED_FOR (int k = j + 1; k < crowd.a.columns; k++) {
        value product = HELD(j, k);
        _Pragma("unroll 4") for (int i = j + 1; i < crowd.a.rows; i++) product =
            add_product(product, conjugate(HELD(i, j)), HELD(i, k));
        value weight = times(-tau, product);
        HELD(j, k) += weight;
        _Pragma("unroll 4") for (int i = j + 1; i < crowd.a.rows; i++) HELD(i, k) =
            add_product(HELD(i, k), weight, HELD(i, j));
    }
}

PHASE void factor_own(int item, local value *held, Crowd crowd, Dense taus) {
    if (item >= crowd.matrices) return;
    held += item;
    ROLLED_FOR (int j = 0; j < taus.rows; j++) {
        real largest = 0, squares = 0;
        ROLLED_FOR (int i = j + 1; i < crowd.a.rows; i++) largest = fmax(largest, larger_part(HELD(i, j)));
        int exponent = exponent_for(largest);
        ROLLED_FOR (int i = j + 1; i < crowd.a.rows; i++)
            squares += squared(HELD(i, j) * two_to_the(-exponent));
        Reflector h = reflector(HELD(j, j), length_from(squares, exponent));
        ROLLED_FOR (int i = j + 1; i < crowd.a.rows; i++) HELD(i, j) = reflector_element(h, HELD(i, j));
        HELD(j, j) = h.beta * ONE;
        put(taus, j, 0, h.tau);
        reflect_later(held, crowd, j, conjugate(h.tau));
    }
}

PHASE void form_own(int item, local value *held, Crowd crowd, Dense taus) {
    if (item >= crowd.matrices) return;
    held += item;
    ROLLED_FOR (int j = crowd.a.columns - 1; j >= 0; j--) {
        value tau = j < taus.rows ? get(taus, j, 0) : ZERO;
        reflect_later(held, crowd, j, tau);
        ROLLED_FOR (int i = 0; i < crowd.a.rows; i++)
            HELD(i, j) = i == j ? ONE - tau : i < j || is_zero(tau) ? ZERO : times(-tau, HELD(i, j));
    }
}

// A group takes `each` of the `count` matrices. The odd pitch spreads a matrix over the banks.
KERNEL tiny(STACK(stored, a), STACK(stored, tau), long count, long each, long forms_q) {
    local value held[DEPTH];
    long first = GROUP * each;
    Crowd crowd;
    crowd.a = DENSE(a, first), crowd.stride = a_stride;
    crowd.matrices = (int)min(each, count - first), crowd.pitch = (int)each | 1;
    move_crowd(ITEM, held, crowd, false);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (forms_q) form_own(ITEM, held, crowd, DENSE(tau, first + ITEM));
    else factor_own(ITEM, held, crowd, DENSE(tau, first + ITEM));
    barrier(CLK_LOCAL_MEM_FENCE);
    move_crowd(ITEM, held, crowd, true);
}
