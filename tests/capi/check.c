#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check(int holds, const char* condition, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nThe last error was: %s\n", file, line, condition,
          tilelife_last_error());
  abort();
}

int last_error_has(const char* cause) { return strstr(tilelife_last_error(), cause) != NULL; }

tilelife_options* options_with(const char* key, ...) {
  tilelife_options* options = NULL;
  CHECK_OK(tilelife_options_create(&options));
  va_list rest;
  va_start(rest, key);
  for (; key != NULL; key = va_arg(rest, const char*)) {
    CHECK_OK(tilelife_options_set(options, key, va_arg(rest, const char*)));
  }
  va_end(rest);
  return options;
}

void fill_at_random(uint8_t* cells, size_t count) {
  uint32_t state = 1;
  for (size_t i = 0; i < count; ++i) {
    state = state * 1664525 + 1013904223;
    cells[i] = (state >> 16) % 3 == 0;
  }
}

static int live_around(const uint8_t* cells, size_t width, size_t height, size_t x, size_t y,
                       int wraps) {
  int count = 0;
  for (size_t i = 0; i < 9; ++i) {
    const size_t column = x + width + i % 3 - 1;  // Moved by a board, so as not to be negative.
    const size_t row = y + height + i / 3 - 1;
    const int inside = column / width == 1 && row / height == 1;
    if (i != 4 && (inside || wraps)) count += cells[row % height * width + column % width];
  }
  return count;
}

void plain_life(const uint8_t* in, uint8_t* out, size_t width, size_t height, uint64_t generations,
                void* torus) {
  uint8_t* const old = malloc(width * height);
  CHECK(old != NULL);
  memmove(out, in, width * height);
  for (; generations != 0; --generations) {
    memcpy(old, out, width * height);
    for (size_t i = 0; i < width * height; ++i) {
      const int count = live_around(old, width, height, i % width, i / width, torus != NULL);
      out[i] = count == 3 || (count == 2 && old[i]);
    }
  }
  free(old);
}
