// The sum of products, for reduce.cl. The variant says whether x is conjugated.

#define READS_Y 1
typedef Dot Running;
typedef value Partial;

INLINE Running start(void) { return no_products(); }
INLINE void take(Running *running, wide x, wide y, long index, long length, int variant) {
    add_products(running, x, y);
}
INLINE Partial settle(Running running, int variant) { return total(running, variant); }
INLINE Partial merge(Partial one, Partial other) { return one + other; }
INLINE void finish(Partial all, global void *result, long offset, long length, int variant) {
    store((global stored *)result + offset, all);
}
