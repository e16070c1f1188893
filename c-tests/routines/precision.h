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

// The sets of precisions in table.def. Each member is F(letter, real letter, the prefix of the
// clBLAS name, the prefix of the Netlib name, ...).
#define S_ONLY(F, ...) F(S, S, S, s, __VA_ARGS__)
#define D_ONLY(F, ...) F(D, D, D, d, __VA_ARGS__)
#define H_ONLY(F, ...) F(H, H, H, h, __VA_ARGS__)
#define SD(F, ...) S_ONLY(F, __VA_ARGS__) D_ONLY(F, __VA_ARGS__)
#define CZ(F, ...) F(C, S, C, c, __VA_ARGS__) F(Z, D, Z, z, __VA_ARGS__)
#define SCZ(F, ...) S_ONLY(F, __VA_ARGS__) CZ(F, __VA_ARGS__)
#define SDCZ(F, ...) SD(F, __VA_ARGS__) CZ(F, __VA_ARGS__)
#define SDCZH(F, ...) SDCZ(F, __VA_ARGS__) H_ONLY(F, __VA_ARGS__)
#define MIXED(F, ...) F(C, S, Cs, cs, __VA_ARGS__) F(Z, D, Zd, zd, __VA_ARGS__)
#define SD_MIXED(F, ...) SD(F, __VA_ARGS__) MIXED(F, __VA_ARGS__)
#define REAL_RESULT(F, ...) \
    SD(F, __VA_ARGS__) F(C, S, Sc, sc, __VA_ARGS__) F(Z, D, Dz, dz, __VA_ARGS__)
#define INDEX_RESULT(F, ...)                                  \
    F(S, S, iS, is, __VA_ARGS__) F(D, D, iD, id, __VA_ARGS__) \
    F(C, S, iC, ic, __VA_ARGS__) F(Z, D, iZ, iz, __VA_ARGS__)

#define PRECISION_S SINGLE
#define PRECISION_D DOUBLE
#define PRECISION_C COMPLEX_SINGLE
#define PRECISION_Z COMPLEX_DOUBLE
#define PRECISION_H HALF

#endif
