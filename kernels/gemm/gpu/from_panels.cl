// Feeds multiply.cl from packed blocks, which need neither bounds nor transposing.

#define A_PITCH TILE_ROWS
#define B_PITCH TILE_COLUMNS
#define SHARE(bytes) (((bytes) / 16 + GROUP_SIZE - 1) / GROUP_SIZE)
#define IN_BLOCK(s, bytes) ((bytes) / 16 % GROUP_SIZE == 0 || ITEM + (s) * GROUP_SIZE < (bytes) / 16)

typedef struct {
    Blocks next;
    uint4 a[SHARE(A_BYTES)], b[SHARE(B_BYTES)];
} Feed;

INLINE void open_feed(Feed *feed, Job job, OPERAND_PARAMETERS) { feed->next = find_blocks(job, workspace, a, plan); }

INLINE void fetch(Feed *feed) {
    UNROLLED_FOR (int s = 0; s < SHARE(A_BYTES); s++)
        if (IN_BLOCK(s, A_BYTES)) feed->a[s] = ((global const uint4 *)feed->next.a)[ITEM + s * GROUP_SIZE];
    UNROLLED_FOR (int s = 0; s < SHARE(B_BYTES); s++)
        if (IN_BLOCK(s, B_BYTES)) feed->b[s] = ((global const uint4 *)feed->next.b)[ITEM + s * GROUP_SIZE];
    feed->next.a += A_BYTES;
    feed->next.b += B_BYTES;
}

INLINE void deliver(Feed *feed, local real *a, local real *b) {
    UNROLLED_FOR (int s = 0; s < SHARE(A_BYTES); s++)
        if (IN_BLOCK(s, A_BYTES)) ((local uint4 *)a)[ITEM + s * GROUP_SIZE] = feed->a[s];
    UNROLLED_FOR (int s = 0; s < SHARE(B_BYTES); s++)
        if (IN_BLOCK(s, B_BYTES)) ((local uint4 *)b)[ITEM + s * GROUP_SIZE] = feed->b[s];
}
