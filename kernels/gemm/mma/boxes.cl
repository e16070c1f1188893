// Where an operand's elements lie in local memory.
//
// A step of a tile is a row of boxes: square pieces of the storage, 128 bytes a side, the same way round as
// they are stored. So x runs along the depth or along the lines, and y across. The 16-byte chunks of each
// run are shuffled by its y, which keeps the copies and both ways of reading free of bank conflicts.

#define SIDE (128 / ELEMENT_BYTES)
#define BOX_BYTES (SIDE * 128)
#define A_LINES (TILE_ROWS / PARTS)
// A step is multiplied in slices, each as deep as the instruction.
#define SLICES (DEPTH / (HALF ? 16 : 4))

// It only moves and flips bits. So the place of a sum of disjoint parts is the XOR of their places.
INLINE int place_in_box(int x, int y) {
    return y * 128 + (x * ELEMENT_BYTES ^ (y * 64 & 64) ^ (y * 16 & 32) ^ (y * 4 & 16));
}

INLINE int place_of(bool along_depth, int line, int k) {
    return along_depth ? place_in_box(k, (uint)line % SIDE) : place_in_box((uint)line % SIDE, k);
}

// How to read one step of an operand.
typedef struct {
    int boxes;
    bool along_depth;
    // Element (line, k) of the step is above the view's diagonal if line - k < `diagonal`.
    int diagonal;
    bool conjugated_above, conjugated_below;
} Bearing;

// The offset of an element in the ring, given that of the boxes. `own` is a work-item's first (line, k), and
// `further` a constant that shares no bit with it.
INLINE int find_element(int boxes, bool along_depth, int2 own, int2 further) {
    int first = boxes + (uint)own.x / SIDE * BOX_BYTES + place_of(along_depth, own.x, own.y);
    return (first ^ place_of(along_depth, further.x, 0) ^ place_of(along_depth, 0, further.y)) +
           further.x / SIDE * BOX_BYTES;
}
