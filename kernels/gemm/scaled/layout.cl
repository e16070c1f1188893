// A block of halves is [line / 8][part][depth / 8][line % 8][depth % 8]. It is half as deep again as the tensor
// engine's, and so of the same size: the two share their panels and their ring.

#define HALVES_DEPTH (DEPTH * 3 / 2)
#define HALVES_PART_BYTES (EIGHT_LINES / 2)

INLINE int steps_of_halves(Matrix lines) { return (2 * step_count(lines) + 2) / 3; }
