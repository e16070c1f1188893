// The sum of products, for reduce.cl.

#define READS_Y 1
typedef Dot Running;
typedef value Partial;

INLINE Running start(void) { return no_products(); }
INLINE void take(Running *running, wide x, wide y, long index, long length) { add_products(running, x, y); }
INLINE Partial settle(Running running, bool conjugated) { return total(running, conjugated); }
INLINE Partial merge(Partial one, Partial other) { return one + other; }
INLINE void finish(Partial all, global void *result, long offset, long length) {
    ((global value *)result)[offset] = all;
}
