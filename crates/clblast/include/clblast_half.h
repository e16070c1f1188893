/* clblast_half.h: conversions for the H routines. Part of clblas-rs.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

#include <CL/cl_half.h>

/* The 16 bits of an IEEE half. */
typedef unsigned short half;

/* Rounds to the nearest half. */
static inline half FloatToHalf(float value) { return cl_half_from_float(value, CL_HALF_RTE); }

static inline float HalfToFloat(half value) { return cl_half_to_float(value); }

#endif
