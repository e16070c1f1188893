/* clblast_half.h: conversions for the H routines. Part of clblas-rs.
 * SPDX-License-Identifier: Apache-2.0
 *
 * It needs no header of OpenCL, because some vendors' kits lack CL/cl_half.h.
 */

#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

#include <stdint.h>
#include <string.h>

/* The 16 bits of an IEEE half. */
typedef unsigned short half;

/* Rounds to the nearest half, and to the even one of two that are as near. */
static inline half FloatToHalf(float value) {
    uint32_t bits, sign, exponent, digits, dropped;
    memcpy(&bits, &value, sizeof bits);
    sign = (bits >> 16) & 0x8000;
    exponent = (bits >> 23) & 0xff;
    digits = bits & 0x7fffff;
    if (exponent == 0xff && digits) return (half)(sign | 0x7e00 | (digits >> 13));
    if (exponent > 127 + 15) return (half)(sign | 0x7c00);
    if (exponent < 127 - 25) return (half)sign;
    if (exponent >= 127 - 14) {
        /* A carry out of the digits goes into the exponent, and may make an infinity. */
        digits |= (exponent - (127 - 15)) << 23;
        dropped = 13;
    } else {
        /* A subnormal half spells out the leading 1. */
        digits |= 0x800000;
        dropped = 13 + (127 - 14) - exponent;
    }
    digits += (1u << (dropped - 1)) - 1 + ((digits >> dropped) & 1);
    return (half)(sign | (digits >> dropped));
}

static inline float HalfToFloat(half value) {
    uint32_t exponent = (value >> 10) & 0x1fu, digits = value & 0x3ffu, bits;
    float magnitude = (float)digits / (1 << 24);
    if (exponent) {
        bits = ((exponent == 0x1f ? 0xff : exponent + (127 - 15)) << 23) | (digits << 13);
        memcpy(&magnitude, &bits, sizeof bits);
    }
    return (value & 0x8000) ? -magnitude : magnitude;
}

#endif
