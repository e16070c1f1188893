// A panel has at most SIDE columns, and its rows are cut into blocks of SIDE. A group takes a tile of some blocks.
// `ops/solvers/qr/tree.rs` explains which.

#if CPU_STYLE
#define SIDE DEPTH
#define HEIGHT (GROUP_ROWS * SIDE)
#else
#define SIDE GROUP_COLUMNS
#define HEIGHT (GROUP_ROWS * DEPTH)
#endif

// Block b of a level starts at row `origin + b * spacing`, or at the top if that is negative.
typedef struct {
    SPARE_FIELD;
    long origin, spacing, blocks, blocks_in_tile, tiles;
} Level;

// `taus` is a column with a place for each of the tile's reflectors.
typedef struct {
    SPARE_FIELD;
    Dense panel, taus;
    long matrix, first_row, spacing, panel_rows;
    int blocks;
} Tile;

INLINE Tile own_tile(STACK(stored, a), STACK(stored, tau), Level level) {
    long index = GROUP % (uint)level.tiles;
    Tile tile;
    tile.matrix = GROUP / (uint)level.tiles;
    tile.panel = DENSE(a, tile.matrix);
    tile.taus = DENSE(tau, tile.matrix);
    tile.taus.start = place_of(tile.taus, 0, index);
    tile.first_row = level.origin + index * level.blocks_in_tile * level.spacing;
    tile.spacing = level.spacing;
    tile.panel_rows = view_rows(a_view);
    tile.blocks = (int)min(level.blocks_in_tile, level.blocks - index * level.blocks_in_tile);
    return tile;
}

#define OWN_TILE own_tile(a_data, a_view, a_stride, tau_data, tau_view, tau_stride, level)

INLINE long top_of(Tile tile, int block) { return max(tile.first_row + block * tile.spacing, 0L); }
INLINE int rows_of(Tile tile, int block) {
    return (int)min(tile.panel_rows - top_of(tile, block), (long)SIDE);
}

// Only the last block can be short.
INLINE int height_of(Tile tile) { return (tile.blocks - 1) * SIDE + rows_of(tile, tile.blocks - 1); }

// Whether a block is the R of a lower level. What lies below its diagonal belongs to that level, and counts as zero.
INLINE bool is_triangle(Tile tile, int block) { return tile.spacing > SIDE && top_of(tile, block) > 0; }
