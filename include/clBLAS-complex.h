/* clBLAS-complex.h: complex scalars.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef CLBLAS_COMPLEX_H_
#define CLBLAS_COMPLEX_H_

#ifdef __APPLE__
#include <OpenCL/cl_platform.h>
#else
#include <CL/cl_platform.h>
#endif

typedef cl_float2 FloatComplex;
typedef cl_double2 DoubleComplex;

/** The real and the imaginary part. Either can be assigned to. */
#define CREAL(v) ((v).s[0])
#define CIMAG(v) ((v).s[1])

/* __inline is known to C89 compilers too. */
static __inline FloatComplex floatComplex(float real, float imag) {
    FloatComplex number;
    CREAL(number) = real;
    CIMAG(number) = imag;
    return number;
}

static __inline DoubleComplex doubleComplex(double real, double imag) {
    DoubleComplex number;
    CREAL(number) = real;
    CIMAG(number) = imag;
    return number;
}

#endif
