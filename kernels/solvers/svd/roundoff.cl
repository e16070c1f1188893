// The relative error of one rounding.
#if DOUBLE
#define ROUNDOFF 0x1p-53
#else
#define ROUNDOFF 0x1p-24f
#endif
