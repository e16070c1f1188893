// The target gets the source combined with `other`, in which the mark is the
// place. All three have one type.

// In the order of `_OPERATIONS` in _arithmetic.py.
enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, AND, OR, XOR, MAXIMUM, MINIMUM, NEGATE, ASSIGN_WHERE };

#if SOURCE_IS_COMPLEX
Number product(Number a, Number b) { return (Number)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Smith's method, which squares nothing.
Number quotient(Number a, Number b) {
    if (b.y == 0) return a / b.x;
    if (fabs(b.x) < fabs(b.y)) a = (Number)(a.y, -a.x), b = (Number)(b.y, -b.x);
    const SOURCE ratio = b.y / b.x;
    return (Number)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}

Number power(Number a, Number b) {
    if (b.y == 0 && b.x == trunc(b.x) && fabs(b.x) < 100) {
        Number result = (Number)(1, 0);
        for (int rest = fabs(b.x); rest; rest >>= 1, a = product(a, a))
            if (rest & 1) result = product(result, a);
        return b.x < 0 ? quotient((Number)(1, 0), result) : result;
    }
    if (IS_ZERO(a)) return b.x > 0 ? a : (Number)(NAN);
    const Number logarithm = product(b, (Number)(log(hypot(a.x, a.y)), atan2(a.y, a.x)));
    return exp(logarithm.x) * (Number)(cos(logarithm.y), sin(logarithm.y));
}
#elif SOURCE_IS_INTEGER
// A negative power is rounded towards 0.
ulong power(Number a, Number b) {
    ulong result = b >= 0 || abs(a) == 1, square = a;
    for (ulong rest = abs(b); rest; rest >>= 1, square *= square)
        if (rest & 1) result *= square;
    return result;
}
#endif

Number combined(int operation, Number a, Number b) {
    switch (operation) {
#if SOURCE_IS_INTEGER
    // Only unsigned numbers are sure to wrap around.
    case ADD:
        return (ulong)a + b;
    case SUBTRACT:
        return (ulong)a - b;
    case MULTIPLY:
        return (ulong)a * b;
    case NEGATE:
        return -(ulong)a;
    case POWER:
        return power(a, b);
    case MAXIMUM:
        return max(a, b);
    case MINIMUM:
        return min(a, b);
    case AND:
        return a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
#else
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case NEGATE:
        return -a;
#endif
#if SOURCE_IS_COMPLEX
    case MULTIPLY:
        return product(a, b);
    case DIVIDE:
        return quotient(a, b);
    case POWER:
        return power(a, b);
#elif !SOURCE_IS_INTEGER
    case MAXIMUM:
        return a > b || isnan(a) ? a : b;
    case MINIMUM:
        return a < b || isnan(a) ? a : b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case POWER:
        return b == 2 ? a * a : pow(a, b);
#endif
    default:
        return a;
    }
}

kernel void arithmetic(WALK, global const SOURCE *other, long start, int operation) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    const Number b = number_at(other, start + at.mark);
    if (operation == ASSIGN_WHERE && IS_ZERO(b)) return;
    const Number result = combined(operation, number_at(source, at.from), b);
#if TARGET_IS_COMPLEX
    STORE(at.to, result.x), STORE(at.to + 1, result.y);
#else
    STORE(at.to, TARGET_IS_BOOL ? result != 0 : result);
#endif
}
