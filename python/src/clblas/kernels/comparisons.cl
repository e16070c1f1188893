// The target gets 1 where the source stands to `other` in one of the `wanted`
// relations. The mark is the place there.

// As `_Relation` in _arithmetic.py.
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// It is 0 beside a NaN.
#define RELATION(a, b) ((a < b) * LESS | (a == b) * EQUAL | (a > b) * GREATER)

kernel void comparisons(WALK, global const SOURCE *other, long start, int wanted) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    const Number a = number_at(source, at.from), b = number_at(other, start + at.mark);
#if SOURCE_IS_COMPLEX
    // NumPy orders complex numbers by their real parts first.
    const int first = RELATION(a.x, b.x), second = RELATION(a.y, b.y);
    const int found = first == EQUAL || !second ? second : first;
#else
    const int found = RELATION(a, b);
#endif
    STORE(at.to, ((found ? found : UNORDERED) & wanted) != 0);
}
