// Adds up a tile whose depth is split, as `nvidia/finish.cl` does for a tile of fixed size.

// A work-item has a quad of sums in each eight rows: a pair in each of two columns.
#define QUAD(r) (float4)(sums[4 * (r)], sums[4 * (r) + 1], sums[4 * (r) + 2], sums[4 * (r) + 3])
#define HAS_QUAD(r, tile_rows) ((r) / 2 * 16 < (tile_rows))
#define FOR_QUADS(r, tile_rows)                      \
    UNROLLED_FOR (int r = 0; r < TILE_ROWS / 8; r++) \
        if (HAS_QUAD(r, tile_rows))

// For the combine kernel, which takes each part as a matrix of whole tiles.
INLINE void leave_partial(Stint stint, const float *sums, Operand a, Operand b, global float *partials,
                          Schedule plan) {
    long step = ((uint)a.lines + a.tile_lines - 1) / a.tile_lines * a.tile_lines;
    partials += stint.part * (long)plan.product.number * a.tile_lines * b.tile_lines;
    global float2 *pairs =
        (global float2 *)(partials + stint.row + own_row() + (stint.column + own_column()) * step);
    FOR_QUADS(r, a.tile_lines) pairs[4 * r] = QUAD(r).lo, pairs[4 * r + 4 * step] = QUAD(r).hi;
}

// In their order. Two parts of 64 rows are read at a time, and adding a negative zero changes no sum. The first two
// parts give the same sum either way round, so a group that holds one of them does not read it.
INLINE void add_parts(float *sums, global const float4 *parts, uint own_part, uint count, uint part_quads,
                      int tile_rows) {
    uint held = own_part < 2 ? own_part : count;
    UNROLLED_FOR (int top = 0; top < TILE_ROWS / 8; top += 8) {
        if (!HAS_QUAD(top, tile_rows)) continue;
        UNROLLED_FOR (int i = 0; i < 32; i++) sums[4 * top + i] = own_part < 2 ? sums[4 * top + i] : -0.0f;
        ROLLED_FOR (uint part = 0; part < count; part += 2) {
            float4 quads[2][8];
            UNROLLED_FOR (int p = 0; p < 2; p++) {
                global const float4 *own = parts + (part + p) * part_quads + top * WARP;
                bool is_read = part + p < count && part + p != held;
                UNROLLED_FOR (int r = 0; r < 8; r++)
                    quads[p][r] = is_read && HAS_QUAD(top + r, tile_rows) ? own[r * WARP] : -0.0f;
            }
            UNROLLED_FOR (int i = 0; i < 16; i++) {
                float *own = sums + 4 * (top + i % 8);
                float4 quad = quads[i / 8][i % 8];
                own[0] += quad.x, own[1] += quad.y, own[2] += quad.z, own[3] += quad.w;
            }
        }
    }
}

// Returns whether the sums are whole, and this group's to write. If not, it has left them for another.
INLINE bool has_whole_sums(Stint stint, float *sums, Operand a, Operand b, global uchar *workspace,
                           global uint *counters, Schedule plan) {
    if (!stint.is_split) return true;
    if (plan.has_partials) {
        leave_partial(stint, sums, a, b, (global float *)workspace, plan);
        return false;
    }
    // Each work-item reads only what one of its own number wrote, so they lie as they are held.
    uint tile = stint.tile - plan.whole_tiles, part_quads = a.tile_lines * b.tile_lines / 4;
    global float4 *parts = (global float4 *)workspace + (ulong)(tile * plan.splits) * part_quads +
                           (uint)ITEM / WARP * a.tile_lines * 4 + LANE;
    FOR_QUADS(r, a.tile_lines)(parts + stint.part * part_quads)[r * WARP] = QUAD(r);
    if (!is_last_to_arrive(counters + tile, plan.splits, 2 * b.tile_lines)) return false;
    add_parts(sums, parts, stint.part, plan.splits, part_quads, a.tile_lines);
    return true;
}
