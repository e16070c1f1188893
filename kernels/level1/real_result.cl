// Stores a real result, in a buffer that counts real numbers.
INLINE void store_real_part(global void *result, long offset, value v) {
#if COMPLEX
    ((global real *)result)[offset] = v.x;
#else
    store((global stored *)result + offset, v);
#endif
}
