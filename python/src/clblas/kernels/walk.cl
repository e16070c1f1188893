// What every kernel here starts with. Each work-item has one place in a source
// and a target of any strides. Offsets and strides count real numbers, so the
// two parts of a complex one are at `at` and `at + 1`. Options: SOURCE and
// TARGET, the types of those numbers, and for each _IS_HALF, _IS_COMPLEX,
// _IS_INTEGER and _IS_BOOL.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PARTS (1 + SOURCE_IS_COMPLEX)

#if SOURCE_IS_HALF
#define LOAD(at) vload_half(0, source + (at))
#else
#define LOAD(at) source[at]
#endif

#if TARGET_IS_HALF && SOURCE_IS_INTEGER
#define STORE(at, value) vstore_half((float)(value), 0, target + (at))
#elif TARGET_IS_HALF
#define STORE(at, value) vstore_half(value, 0, target + (at))
#else
#define STORE(at, value) target[at] = (TARGET)(value)
#endif

#define JOINED(a, b) a##b
#define TWO_OF(type) JOINED(type, 2)
#define EIGHT_OF(type) JOINED(type, 8)
#define CONVERT_TO(type) JOINED(convert_, type)

// One element of the source, in the type to compute with.
#if SOURCE_IS_COMPLEX
typedef TWO_OF(SOURCE) Number;
#define IS_ZERO(number) ((number).x == 0 && (number).y == 0)
Number number_at(global const SOURCE *source, long at) { return vload2(0, source + at); }
#else
#if SOURCE_IS_HALF
typedef float Number;
#else
typedef SOURCE Number;
#endif
#define IS_ZERO(number) ((number) == 0)
Number number_at(global const SOURCE *source, long at) { return LOAD(at); }
#endif

// Eight neighbouring numbers of the source, in the target's type.
#if SOURCE_IS_HALF
#define LOAD_EIGHT(at) CONVERT_TO(EIGHT_OF(TARGET))(vload_half8(0, source + (at)))
#else
#define LOAD_EIGHT(at) CONVERT_TO(EIGHT_OF(TARGET))(vload8(0, source + (at)))
#endif

// `mark` is a third sum of indices times steps, to which each kernel gives its
// own meaning.
typedef struct {
    long from, to, mark;
} Place;

typedef struct {
    long length;
    Place step;
} Axis;

#define WALK                                                                                         \
    global const SOURCE *source, long from, global TARGET *target, long to, global const Axis *axes, \
        int rank, long count

Place advanced(Place at, Place step, long times) {
    return (Place){at.from + times * step.from, at.to + times * step.to, at.mark + times * step.mark};
}

// The first axis is fastest.
Place own_place(long from, long to, global const Axis *axes, int rank) {
    Place at = {from, to, 0};
    ulong rest = get_global_id(0);
    for (; rank > 1; rank--, axes++) {
        const ulong length = axes->length, beyond = rest / length;
        at = advanced(at, axes->step, rest - beyond * length);
        rest = beyond;
    }
    return advanced(at, axes->step, rest);
}
