// Lets several work-items form one sum. Their number is a power of two that the host chooses.

// A group's work-items are `abreast` sums by `count` sharers.
typedef struct {
    int count, abreast, own, sum, gap;
} Sharers;

// Neighbouring work-items take neighbouring terms of one sum, or else neighbouring sums.
INLINE Sharers sharers_of(int count, bool along_terms) {
    int abreast = GROUP_SIZE / count;
    Sharers sharers = {count, abreast, along_terms ? ITEM % count : ITEM / abreast,
                       along_terms ? ITEM / count : ITEM % abreast, along_terms ? 1 : abreast};
    return sharers;
}

// The whole sum, for the sharer whose `own` is 0. Every work-item of the group must come here.
INLINE value pooled(Sharers sharers, local value *shares, value sum) {
#if GROUP_SIZE > 1
    shares[ITEM] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sharers.own == 0)
        for (int other = 1; other < sharers.count; other++) sum += shares[ITEM + other * sharers.gap];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return sum;
}
