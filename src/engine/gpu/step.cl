// One pass: each work-group takes a tile through up to 16 generations.
//
// A work-item keeps a block of 4 words by 16 rows in registers. In each generation it publishes the
// block's rim in local memory, frames the block with its neighbours' rims, and walks down it with
// the rule's circuit.
//
//     +--------+--------+--------+     The blocks at a tile's edge have no true neighbours, so
//     |        |        |        |     wrong cells spread inwards, by one cell a generation.
//     +---.....+........+.....---+     Tiles therefore overlap, and each stores only what lies
//     |   :    |        |    :   |     inside the dots: all but 16 cells on each side.
//     +---.....+........+.....---+
//     |        |        |        |     The board is padded to whole tiles, so no load or store
//     +--------+--------+--------+     needs a check. See board_layout.hpp.
//
// step_source.cpp puts these in front of this file: ITEMS, the size of a work-group; UNROLL;
// from_west() and from_east(); and the circuit, as Signals, row_gates() and pair_gates().

#define WORDS 4
#define ROWS 16

// The block is at [1..ROWS][1..WORDS], inside its frame.
typedef uint Block[ROWS + 2][WORDS + 2];

// Local memory holds ten arrays of a uint4 for each item, so that a warp's accesses fall in
// different banks. In this order, a block that lacks a neighbour reads from the adjoining array.
#define LEFT(quarter) ((quarter) * ITEMS)
#define TOP (4 * ITEMS)
#define BOTTOM (5 * ITEMS)
#define RIGHT(quarter) ((6 + (quarter)) * ITEMS)

INLINE uint4 get_row(Block b, int y) { return (uint4)(b[y][1], b[y][2], b[y][3], b[y][4]); }

INLINE uint4 get_column(Block b, int y, int x) {
  return (uint4)(b[y][x], b[y + 1][x], b[y + 2][x], b[y + 3][x]);
}

INLINE void set_row(Block b, int y, uint west, uint4 words, uint east) {
  b[y][0] = west;
  b[y][1] = words.x;
  b[y][2] = words.y;
  b[y][3] = words.z;
  b[y][4] = words.w;
  b[y][5] = east;
}

INLINE void set_column(Block b, int y, int x, uint4 words) {
  b[y][x] = words.x;
  b[y + 1][x] = words.y;
  b[y + 2][x] = words.z;
  b[y + 3][x] = words.w;
}

INLINE void publish_rim(local uint4* own, Block b) {
  own[TOP] = get_row(b, 1);
  own[BOTTOM] = get_row(b, ROWS);
  UNROLL for (int i = 0; i < ROWS / 4; ++i) {
    own[LEFT(i)] = get_column(b, 1 + 4 * i, 1);
    own[RIGHT(i)] = get_column(b, 1 + 4 * i, WORDS);
  }
}

INLINE void fill_frame(Block b, local const uint4* own, uint columns) {
  local const uint4* const above = own + BOTTOM - columns;
  local const uint4* const below = own + TOP + columns;
  set_row(b, 0, above[-1].w, above[0], above[1].x);
  UNROLL for (int i = 0; i < ROWS / 4; ++i) {
    set_column(b, 1 + 4 * i, 0, own[RIGHT(i) - 1]);
    set_column(b, 1 + 4 * i, WORDS + 1, own[LEFT(i) + 1]);
  }
  set_row(b, ROWS + 1, below[-1].w, below[0], below[1].x);
}

INLINE void scan_row(Signals* signals, const uint* row) {
  UNROLL for (int x = 1; x <= WORDS; ++x) {
    row_gates(&signals[x - 1], from_west(row[x - 1], row[x]), row[x],
              from_east(row[x], row[x + 1]));
  }
}

// The signals of the last four rows take turns in `window`.
INLINE void step_block(Block b) {
  Signals window[4][WORDS];
  scan_row(window[0], b[0]);
  scan_row(window[1], b[1]);
  UNROLL for (int y = 1; y < ROWS; y += 2) {
    scan_row(window[(y + 1) % 4], b[y + 1]);
    scan_row(window[(y + 2) % 4], b[y + 2]);
    UNROLL for (int x = 0; x < WORDS; ++x) {
      pair_gates(&b[y][x + 1], &b[y + 1][x + 1], &window[(y - 1) % 4][x], &window[y % 4][x],
                 &window[(y + 1) % 4][x], &window[(y + 2) % 4][x]);
    }
  }
}

// Kills the cells that lie off the board, given the board's coordinates of the block's first cell.
// Negative ones have wrapped round to large numbers.
INLINE void clip_block(Block b, uint left, uint top, uint width, uint height) {
  uint masks[WORDS];
  UNROLL for (int x = 0; x < WORDS; ++x) {
    const uint first = left + 32 * x;
    masks[x] = first >= width ? 0 : ~0u >> (32 - min(width - first, 32u));
  }
  const uint rows = top >= height ? 0 : min(height - top, 16u);
  UNROLL for (int y = 0; y < ROWS; ++y) {
    const uint row_mask = (int)(y - rows) >> 31;
    UNROLL for (int x = 0; x < WORDS; ++x) b[y + 1][x + 1] &= masks[x] & row_mask;
  }
}

// The items of a group stand in `rows` rows of `columns`. There is at least one generation.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void step_tiles(
    global const uint* restrict from, global uint* restrict to, uint pitch, uint width, uint height,
    uint has_dead_edges, uint columns, uint rows, uint tiles_across, uint first_tile,
    uint generations) {
  local uint4 rims[10 * ITEMS];
  const uint item = get_local_id(0);
  const uint column = item % columns;
  const uint row = item / columns;

  const uint tile = first_tile + get_group_id(0);
  const uint tile_x = tile % tiles_across * (WORDS * columns - 1);
  const uint tile_y = tile / tiles_across * (ROWS * (rows - 2));
  const uint x = tile_x + WORDS * column;
  const uint y = tile_y + ROWS * row;
  const bool needs_clipping =
      has_dead_edges && (tile_x == 0 || 32 * (tile_x + WORDS * columns - 1) > width ||
                         tile_y == 0 || tile_y + ROWS * (rows - 1) > height);

  Block b;
  from += (ulong)y * pitch + x;
  UNROLL for (int i = 1; i <= ROWS; ++i, from += pitch) {
    UNROLL for (int j = 0; j < WORDS; ++j) b[i][j + 1] = from[j];
  }

  uint to_go = generations;
  do {
    publish_rim(rims + item, b);
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_frame(b, rims + item, columns);
    step_block(b);
    // A compiler that knew this to be 0 would keep a mask for every word in a register.
    const uint zero = to_go / 32;
    if (needs_clipping) clip_block(b, 32 * (x - 1) + zero, y - ROWS + zero, width, height);
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (--to_go != 0);

  // Tiles that lie side by side share a word, and each stores its own half.
  if (row == 0 || row == rows - 1) return;
  to += (ulong)y * pitch + x;
  UNROLL for (int i = 1; i <= ROWS; ++i, to += pitch) {
    if (column == 0) {
      ((global ushort*)to)[1] = b[i][1] >> 16;
    } else {
      to[0] = b[i][1];
    }
    to[1] = b[i][2];
    to[2] = b[i][3];
    if (column == columns - 1) {
      ((global ushort*)to)[6] = b[i][4];
    } else {
      to[3] = b[i][4];
    }
  }
}
