// A stage holds one step of A's parts as the cores read them: [row / 8][part][k / 8][row % 8][k % 8].

#define A_LINES (TILE_ROWS / PARTS)
#define PART_BYTES 512
#define EIGHT_ROWS (3 * PART_BYTES)
#define STAGE_BYTES (TILE_ROWS / 8 * EIGHT_ROWS)

// A slice is a work-item's sums over one step: [8 rows][column][row], for two columns.
#define SLICE_LENGTH 64
