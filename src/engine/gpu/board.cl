// All the work on a board that does not depend on the rule. board_layout.hpp describes the layout.

#define HALO 16

#define LAYOUT uint pitch, uint width, uint height

// Where word 0 of the board's row y is.
ulong row_at(uint pitch, long y) { return (y + HALO) * pitch + 1; }

uint words_in(uint width) { return (width + 31) / 32; }

// The bits of word x that are cells of the board.
uint mask_of(uint x, uint width) { return ~0u >> (32 - min(width - 32 * x, 32u)); }

// The 32 cells from x on, of a row that repeats without end.
uint wrapped_word(global const uint* row, uint x, uint width) {
  uint word = 0;
  for (uint done = 0; done < 32;) {
    const uint count = min(32 - x % 32, width - x);
    word |= (row[x / 32] & mask_of(x / 32, width)) >> x % 32 << done;
    done += count;
    x = (x + count) % width;
  }
  return word;
}

// Fills the ghost cells at both ends of each row of a torus.
kernel void wrap_rows(global uint* cells, LAYOUT) {
  if (get_global_id(0) >= height) return;
  global uint* const row = cells + row_at(pitch, get_global_id(0));
  const uint last = words_in(width) - 1;
  row[-1] = wrapped_word(row, (width - 32 % width) % width, width);
  row[last + 1] = wrapped_word(row, 32 * (last + 1) % width, width);
  row[last] = wrapped_word(row, 32 * last, width);
}

// Then fills the ghost rows above and below it.
kernel void wrap_columns(global uint* cells, LAYOUT) {
  if (get_global_id(0) >= words_in(width) + 2) return;
  cells += get_global_id(0);
  for (uint i = 0; i < HALO; ++i) {
    cells[row_at(pitch, -1L - i) - 1] = cells[row_at(pitch, height - 1 - i % height) - 1];
    cells[row_at(pitch, height + i) - 1] = cells[row_at(pitch, i % height) - 1];
  }
}

// The members of the array that measure() adds to, which starts as zeros. The first column and row
// are kept inverted, so that all four bounds are maxima.
enum { kCountLow, kCountHigh, kNotLeft, kNotTop, kRight, kBottom, kMeasures };

// Counts and bounds the live cells or, given `other`, the cells that differ from it. An item takes
// one word from each of `rows` rows.
kernel void measure(global const uint* cells, LAYOUT, global const uint* other, uint other_pitch,
                    uint rows, global uint* total) {
  local uint group[kMeasures];
  if (get_local_id(0) == 0) {
    for (int i = 0; i < kMeasures; ++i) group[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint x = get_global_id(0) % words_in(width);
  const uint first = get_global_id(0) / words_in(width) * rows;
  uint count = 0, columns = 0, top = ~0u, bottom = 0;
  for (uint y = first; y < min(first + rows, height); ++y) {
    uint word = cells[row_at(pitch, y) + x];
    if (other) word ^= other[row_at(other_pitch, y) + x];
    word &= mask_of(x, width);
    count += popcount(word);
    columns |= word;
    top = word != 0 ? min(top, y) : top;
    bottom = word != 0 ? y + 1 : bottom;
  }
  if (count != 0) {
    atomic_add(&group[kCountLow], count);
    atomic_max(&group[kNotLeft], ~(32 * x + 31 - clz(columns & -columns)));
    atomic_max(&group[kNotTop], ~top);
    atomic_max(&group[kRight], 32 * x + 32 - clz(columns));
    atomic_max(&group[kBottom], bottom);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_local_id(0) != 0) return;
  const uint before = atomic_add(&total[kCountLow], group[kCountLow]);
  if (before + group[kCountLow] < before) atomic_inc(&total[kCountHigh]);
  for (int i = kNotLeft; i < kMeasures; ++i) atomic_max(&total[i], group[i]);
}

// Merges a patch into the rectangle from (left, top) to just before (right, bottom). The patch's
// words line up with the board's. A cell becomes bit 2 * old + patch of `table`.
kernel void merge(global uint* cells, LAYOUT, global const uint* patch, uint patch_pitch, uint left,
                  uint top, uint right, uint bottom, uint table) {
  const uint x = left / 32 + get_global_id(0) % patch_pitch;
  const uint y = top + get_global_id(0) / patch_pitch;
  if (y >= bottom || x >= words_in(right)) return;
  const uint mask = mask_of(x, right) & (x == left / 32 ? ~0u << left % 32 : ~0u);
  const uint given = patch[get_global_id(0)];
  const uint old = cells[row_at(pitch, y) + x];
  const uint merged = bitselect(bitselect(-(table & 1), -(table >> 1 & 1), given),
                                bitselect(-(table >> 2 & 1), -(table >> 3 & 1), given), old);
  cells[row_at(pitch, y) + x] = bitselect(old, merged, mask);
}

// docs/noise.md defines the random numbers and the thresholds.

#define DIGITS 60

uint mix_bits(uint z) {
  z = (z ^ z >> 16) * 0x7FEB352Du;
  z = (z ^ z >> 15) * 0x846CA68Bu;
  return z ^ z >> 16;
}

// For each cell, one binary digit of its threshold, which depends on its old and its new state.
uint digit_of(ulong4 thresholds, int digit, uint old, uint next) {
  const uint4 of_kind = -(convert_uint4(thresholds >> digit) & 1);
  return bitselect(bitselect(of_kind.x, of_kind.y, old), bitselect(of_kind.z, of_kind.w, old),
                   next);
}

// The cells whose random numbers are below their thresholds. The comparison goes from the top digit
// down, and ends when no cell is tied.
uint errors_of(uint x, uint y, uint4 keys, ulong4 thresholds, uint old, uint next) {
  uint b = mix_bits(x + keys.x);
  uint c = mix_bits(y + keys.y + b);
  uint a = mix_bits((b ^ keys.z) + c);
  c ^= a;
  uint errors = digit_of(thresholds, DIGITS, old, next);
  uint tied = ~errors;
  for (int digit = DIGITS - 1; digit >= 0 && tied != 0; --digit) {
    const uint threshold = digit_of(thresholds, digit, old, next);
    errors |= tied & threshold & ~a;
    tied &= ~(threshold ^ a);
    const uint next_a = c * 0xC61D672Bu;
    c = rotate(c - b, 19u);
    b = rotate(b - a, 8u);
    a = next_a;
  }
  return errors;
}

// The same for a word whose first cell is bit keys.w of generator x. A rank's block may start there.
uint shifted_errors_of(uint x, uint y, uint4 keys, ulong4 thresholds, uint old, uint next) {
  const uint shift = keys.w;
  const uint first = errors_of(x, y, keys, thresholds, old << shift, next << shift) >> shift;
  if (shift == 0) return first;
  const uint rest = 32 - shift;
  return first | errors_of(x + 1, y, keys, thresholds, old >> rest, next >> rest) << rest;
}

// Finishes the generation that the rule has made of `before`, in the rows from `top` to just before
// `bottom`. Without noise `before` is null, and so is a mask that has no cells.
kernel void perturb(global uint* cells, LAYOUT, global const uint* before, global const uint* dead,
                    global const uint* alive, uint4 keys, ulong4 thresholds, uint top,
                    uint bottom) {
  const uint x = (uint)get_global_id(0) % words_in(width);
  const uint y = (uint)get_global_id(0) / words_in(width) + top;
  if (y >= bottom) return;
  const ulong at = row_at(pitch, y) + x;
  uint word = cells[at];
  if (before) {
    word ^= shifted_errors_of(x, y, keys, thresholds, before[at], word) & mask_of(x, width);
  }
  if (dead) word &= ~dead[at];
  if (alive) word |= alive[at];
  cells[at] = word;
}
