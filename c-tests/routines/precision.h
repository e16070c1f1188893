// The element types, and their conversion from and to the host's one type.
#ifndef ELEMENT_PRECISION_H
#define ELEMENT_PRECISION_H

#include <complex.h>

#include "harness/check.h"

typedef double complex Value;
typedef enum { SINGLE, DOUBLE, COMPLEX_SINGLE, COMPLEX_DOUBLE, HALF, UINT32 } Precision;

// Unlike re + im * I, this keeps a NaN or an infinity in its own part.
static inline Value make_value(double re, double im) { return __builtin_complex(re, im); }

size_t element_size(Precision precision);
bool is_complex(Precision precision);
bool needs_doubles(Precision precision);
Precision real_part(Precision precision);

// An element of any precision. Real precisions drop the imaginary part.
typedef union {
    cl_float S;
    cl_double D;
    cl_float2 C;
    cl_double2 Z;
    cl_half H;
    cl_uint index;
} Element;

Element to_element(Precision precision, Value value);
void store(Precision precision, void *array, size_t index, Value value);
Value load(Precision precision, const void *array, size_t index);

#endif
