/* clblast_half.h against Khronos's conversions: every half, and the floats on and beside every boundary. */

#include <CL/cl_half.h>
#include <clblast_half.h>
#include <math.h>
#include <stdio.h>

static int differs(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    half ours = FloatToHalf(value);
    if (isnan(value) ? isnan(cl_half_to_float(ours)) : ours == cl_half_from_float(value, CL_HALF_RTE)) return 0;
    return printf("FloatToHalf(%a) is %#x\n", value, ours);
}

int main(void) {
    for (uint32_t bits = 0; bits <= 0xffff; bits++) {
        float ours = HalfToFloat((half)bits), theirs = cl_half_to_float((cl_half)bits);
        if (isnan(theirs) ? !isnan(ours) : memcmp(&ours, &theirs, sizeof ours) != 0)
            return printf("HalfToFloat(%#x) is %a\n", bits, ours), 1;
    }
    /* A half, and the middle between two, has none of a float's last 12 bits. */
    for (uint32_t high = 0; high < 1u << 20; high++)
        if (differs((high << 12) - 1) || differs(high << 12) || differs((high << 12) + 1)) return 1;
    return 0;
}
