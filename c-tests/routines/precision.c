#include "routines/precision.h"

#include <math.h>

size_t element_size(Precision precision) {
    static const size_t sizes[] = {[SINGLE] = 4,          [DOUBLE] = 8, [COMPLEX_SINGLE] = 8,
                                   [COMPLEX_DOUBLE] = 16, [HALF] = 2,   [UINT32] = 4};
    return sizes[precision];
}

bool is_complex(Precision precision) {
    return precision == COMPLEX_SINGLE || precision == COMPLEX_DOUBLE;
}

bool needs_doubles(Precision precision) { return real_part(precision) == DOUBLE; }

Precision real_part(Precision precision) {
    return precision == COMPLEX_SINGLE ? SINGLE : precision == COMPLEX_DOUBLE ? DOUBLE : precision;
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

// Rounds to nearest even. A carry out of the mantissa lands in the exponent, as it should.
static cl_half to_half(double value) {
    if (isnan(value)) return HALF_NAN;
    double size = fmin(fabs(value), 65536);
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    int bits = ((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent));
    return (signbit(value) ? HALF_SIGN : 0) | bits;
}

static double from_half(cl_half half) {
    int bits = half & ~HALF_SIGN, exponent = bits >> 10, mantissa = bits & 0x3ff;
    double size = bits > HALF_INFINITY    ? NAN
                  : bits == HALF_INFINITY ? INFINITY
                  : exponent == 0         ? ldexp(mantissa, -24)
                                          : ldexp(0x400 + mantissa, exponent - 25);
    return half & HALF_SIGN ? -size : size;
}

Element to_element(Precision precision, Value value) {
    double re = creal(value), im = cimag(value);
    switch (precision) {
        case SINGLE: return (Element){.S = re};
        case DOUBLE: return (Element){.D = re};
        case COMPLEX_SINGLE: return (Element){.C = floatComplex(re, im)};
        case COMPLEX_DOUBLE: return (Element){.Z = doubleComplex(re, im)};
        case HALF: return (Element){.H = to_half(re)};
        default: return (Element){.index = isfinite(re) ? re : CL_UINT_MAX};
    }
}

void store(Precision precision, void *array, size_t index, Value value) {
    Element element = to_element(precision, value);
    memcpy((char *)array + index * element_size(precision), &element, element_size(precision));
}

Value load(Precision precision, const void *array, size_t index) {
    Element element;
    memcpy(&element, (const char *)array + index * element_size(precision), element_size(precision));
    switch (precision) {
        case SINGLE: return element.S;
        case DOUBLE: return element.D;
        case COMPLEX_SINGLE: return make_value(CREAL(element.C), CIMAG(element.C));
        case COMPLEX_DOUBLE: return make_value(CREAL(element.Z), CIMAG(element.Z));
        case HALF: return from_half(element.H);
        default: return element.index;
    }
}
