// The split into scaled halves: two planes. A block is half as deep again as one of thirds, and so of the same size.
// That lets operands that the guard turns away take the same panels and the same launches, as thirds.

#define HALVES_DEPTH (DEPTH * 3 / 2)
#define HALVES_PART_BYTES (EIGHT_LINES / 2)

INLINE int steps_of_halves(Matrix lines) { return (2 * step_count(lines) + 2) / 3; }
