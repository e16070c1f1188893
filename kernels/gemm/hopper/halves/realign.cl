// Copies operands that tensor maps cannot take to where they can: the same way round, with every column aligned.
// A work-item moves sixteen bytes.

// Counted in elements. `to_step` is a multiple of eight, and `items` the work-items that this operand takes.
typedef struct {
    long from, step, stride, rows, columns, to, to_step, items;
} Copy;

KERNEL realign(global const stored *a_data, Copy a, global const stored *b_data, Copy b,
               global stored *workspace) {
    long item = (long)GROUP * GROUP_SIZE + ITEM;
    bool is_a = item < a.items;
    if (item >= a.items + b.items) return;
    Copy copy = is_a ? a : b;
    uint index = (uint)(is_a ? item : item - a.items), chunks = (uint)copy.to_step / 8;
    uint run = index / chunks, product = run / (uint)copy.columns;
    long row = (index - run * chunks) * 8L, column = run - product * (uint)copy.columns;
    global const stored *from =
        (is_a ? a_data : b_data) + copy.from + product * copy.stride + column * copy.step + row;
    ((global uint4 *)(workspace + copy.to))[index] =
        shifted_chunk((global const uchar *)from, 2 * (int)clamp(copy.rows - row, 0L, 8L));
}
