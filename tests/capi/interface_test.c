// Every function of the C interface. It writes its files in the working folder.

#include <stdio.h>
#include <string.h>

#include "check.h"

enum { kWidth = 70, kHeight = 12, kCells = kWidth * kHeight };

static int any_context;
static const uint8_t kGlider[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};

static tilelife_view board_of(const uint8_t* cells) {
  return tilelife_rows(cells, TILELIFE_INT8, kWidth, kHeight);
}

static void arrays_are_stepped(void) {
  uint8_t start[kCells], expected[kCells], cells[kCells];
  fill_at_random(start, kCells);
  plain_life(start, expected, kWidth, kHeight, 1, NULL);
  CHECK_OK(tilelife_step(board_of(start), board_of(cells), 1, NULL));
  CHECK(memcmp(cells, expected, kCells) == 0);

  double columns[kWidth][kHeight];
  const tilelife_view by_columns = {columns, TILELIFE_FLOAT64,  kWidth,
                                    kHeight, sizeof columns[0], sizeof(double)};
  tilelife_options* torus = options_with("boundary", " Torus", NULL);
  tilelife_stepper* stepper = NULL;
  CHECK_OK(tilelife_options_set_int(torus, "threads", 2));
  CHECK_OK(tilelife_stepper_create(&stepper, torus));
  CHECK_OK(tilelife_step(board_of(start), by_columns, 2, torus));
  CHECK_OK(tilelife_step_in_place(by_columns, 3, torus));
  tilelife_options_free(torus);
  CHECK_OK(tilelife_stepper_step(stepper, by_columns, by_columns, 4));
  tilelife_stepper_free(stepper);
  plain_life(start, expected, kWidth, kHeight, 9, &any_context);
  for (int i = 0; i < kCells; ++i) CHECK(columns[i % kWidth][i / kWidth] == expected[i]);
}

static void arrays_lie_on_the_stated_grid_or_are_refused(void) {
  uint8_t start[kCells], expected[kCells], cells[kCells];
  fill_at_random(start, kCells);
  plain_life(start, expected, kWidth, kHeight, 5, &any_context);
  const char* const torus[][2] = {{"topology", ":T70,12"}, {"rule", "B3/S23:T70,12"}};
  for (size_t i = 0; i < 2; ++i) {
    tilelife_options* options = options_with(torus[i][0], torus[i][1], NULL);
    tilelife_stepper* stepper = NULL;
    CHECK_OK(tilelife_stepper_create(&stepper, options));
    CHECK_OK(tilelife_step(board_of(start), board_of(cells), 2, options));
    CHECK_OK(tilelife_stepper_step(stepper, board_of(cells), board_of(cells), 3));
    CHECK(memcmp(cells, expected, kCells) == 0);

    const tilelife_view part = tilelife_rows(cells, TILELIFE_INT8, 8, 8);
    CHECK_FAILS(TILELIFE_BAD_INPUT, "board is 8x8", tilelife_stepper_step(stepper, part, part, 1));
    CHECK_OK(tilelife_options_set(options, "boundary", "dead"));
    CHECK_FAILS(TILELIFE_BAD_INPUT, "contradicts", tilelife_step_in_place(part, 1, options));
    tilelife_stepper_free(stepper);
    tilelife_options_free(options);
  }
  const char* const refused[][3] = {{"size", "12x70", "board is 70x12"},
                                    {"topology", ":T70+1,12", "use a universe"},
                                    {"topology", ":K70*,12", "use a universe"},
                                    {"topology", ":T0,12", "use a universe"},
                                    {"topology", "", "use a universe"}};
  for (size_t i = 0; i < sizeof refused / sizeof refused[0]; ++i) {
    tilelife_options* options = options_with(refused[i][0], refused[i][1], NULL);
    CHECK_FAILS(TILELIFE_BAD_INPUT, refused[i][2],
                tilelife_step_in_place(board_of(cells), 1, options));
    tilelife_options_free(options);
  }
  CHECK(memcmp(cells, expected, kCells) == 0);
}

static void a_block_has_walls_and_neighbours(void) {
  // The block's left and top ghost cells are junk behind walls, and the rest is the whole board.
  enum { kGhosts = 2, kInnerWidth = kWidth - kGhosts, kInnerHeight = kHeight - kGhosts };
  uint8_t in[kHeight][kWidth], out[kHeight][kWidth], board[kInnerHeight][kInnerWidth];
  fill_at_random(in[0], kCells);
  memset(out, 9, sizeof out);
  for (int y = 0; y < kInnerHeight; ++y) memcpy(board[y], &in[y + kGhosts][kGhosts], kInnerWidth);
  plain_life(board[0], board[0], kInnerWidth, kInnerHeight, 2, NULL);

  tilelife_stepper* stepper = NULL;
  CHECK_OK(tilelife_stepper_create(&stepper, NULL));
  const tilelife_view from = board_of(in[0]), to = board_of(out[0]);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "a step of 3",
              tilelife_stepper_step_block(stepper, from, to, 3, kGhosts, 0, TILELIFE_ALL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "walls",
              tilelife_stepper_step_block(stepper, from, to, 1, kGhosts, 16, TILELIFE_ALL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "region",
              tilelife_stepper_step_block(stepper, from, to, 1, kGhosts, 0, 3));
  for (tilelife_region region = TILELIFE_INTERIOR; region <= TILELIFE_RIM; ++region) {
    CHECK_OK(tilelife_stepper_step_block(stepper, from, to, 2, kGhosts,
                                         TILELIFE_LEFT | TILELIFE_TOP, region));
  }
  tilelife_stepper_free(stepper);
  for (int i = 0; i < kCells; ++i) {
    const int x = i % kWidth, y = i / kWidth;
    const int own = x >= kGhosts && x < kInnerWidth && y >= kGhosts && y < kInnerHeight;
    CHECK(out[y][x] == (own ? board[y - kGhosts][x - kGhosts] : 9));
  }
}

static void bad_arrays_are_refused_untouched(void) {
  int32_t cells[16];
  for (int i = 0; i < 16; ++i) cells[i] = 3;
  const struct {
    const char* cause;
    tilelife_view view;
  } bad[] = {{"null", {NULL, TILELIFE_INT32, 4, 4, 4, 16}},
             {"overflow", {cells, TILELIFE_INT32, 4, 4, 4, PTRDIFF_MAX}},
             {"overflow", tilelife_rows(cells, TILELIFE_INT32, SIZE_MAX / 2, 2)},
             {"overlap", {cells, TILELIFE_INT32, 4, 4, 0, 16}},
             {"cell type", tilelife_rows(cells, 99, 4, 4)}};
  for (size_t i = 0; i < sizeof bad / sizeof bad[0]; ++i) {
    CHECK_FAILS(TILELIFE_BAD_INPUT, bad[i].cause, tilelife_step_in_place(bad[i].view, 1, NULL));
  }
  const tilelife_view upper = tilelife_rows(cells, TILELIFE_INT32, 4, 3);
  const tilelife_view lower = tilelife_rows(cells + 4, TILELIFE_INT32, 4, 3);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "overlap", tilelife_step(upper, lower, 1, NULL));
  CHECK_FAILS(TILELIFE_LIMIT, "2^62", tilelife_step_in_place(upper, (uint64_t)-1, NULL));
  for (int i = 0; i < 16; ++i) CHECK(cells[i] == 3);
}

static int is_described(const tilelife_universe* life, const char* key, const char* expected) {
  char text[128];
  CHECK_OK(tilelife_universe_describe(life, key, text, sizeof text));
  return strcmp(text, expected) == 0;
}

static void a_bad_option_changes_nothing(void) {
  tilelife_options* options = options_with("rule", "b36s23", "size", "20 x 10", NULL);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "mean 'threads'", tilelife_options_set(options, "thread", "1"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "option rule", tilelife_options_set(options, "rule", "B9"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "packed", tilelife_options_set(options, "engine", "fast"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "-1", tilelife_options_set_int(options, "threads", -1));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "size", tilelife_options_set(options, "size", "3x"));
  tilelife_universe* life = NULL;
  CHECK_OK(tilelife_universe_create(&life, options));
  CHECK(is_described(life, "rule", "B36/S23") && is_described(life, "topology", ":P20,10"));
  tilelife_universe_free(life);

  CHECK_OK(tilelife_options_set(options, "topology", ":T20+3,10"));
  CHECK_OK(tilelife_options_set(options, "engine", "reference"));
  CHECK_OK(tilelife_universe_create(&life, options));
  CHECK(is_described(life, "topology", ":T20+3,10"));
  tilelife_universe_free(life);

  CHECK_OK(tilelife_options_set(options, "topology", ":T100000"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "contradicts", tilelife_universe_create(&life, options));
  CHECK_OK(tilelife_options_set(options, "size", "1e5"));
  CHECK_OK(tilelife_options_set(options, "engine", "packed"));
  CHECK_OK(tilelife_options_set(options, "max_memory", "8M"));
  CHECK_FAILS(TILELIFE_LIMIT, "cap of 8 MiB", tilelife_universe_create(&life, options));
  CHECK(life == NULL);
  tilelife_options_free(options);
}

static void null_pointers_are_named(void) {
  tilelife_universe* life = NULL;
  const tilelife_view none = {0};
  uint64_t number = 0;
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'options'", tilelife_options_create(NULL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "null", tilelife_options_set(NULL, NULL, NULL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'stepper'", tilelife_stepper_step(NULL, none, none, 1));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'path'", tilelife_universe_load(&life, NULL, NULL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'universe'", tilelife_universe_step(NULL, 1));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'universe'", tilelife_universe_digest(NULL, &number));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "'kernel'", tilelife_verify(NULL, NULL, NULL, NULL));
  tilelife_options_free(NULL);
  tilelife_stepper_free(NULL);
  tilelife_universe_free(NULL);
  tilelife_verdict_free(NULL);
}

static void a_glider_crosses_the_plane(void) {
  tilelife_universe *life = NULL, *glider = NULL;
  uint64_t low = 9, high = 9;
  CHECK_OK(tilelife_universe_create(&life, NULL));
  CHECK_OK(tilelife_universe_write(life, 0, 0, tilelife_rows(kGlider, TILELIFE_INT8, 3, 3)));
  CHECK_OK(tilelife_universe_digest(life, &low));
  CHECK(low == 0x2131bb3951cba264);  // Published in the manual.

  tilelife_universe_stop(life);
  CHECK_FAILS(TILELIFE_STOPPED, "stopped", tilelife_universe_step(life, 1000));
  CHECK_OK(tilelife_universe_step(life, 40));
  CHECK_OK(tilelife_universe_generation(life, &low));
  CHECK(low == 40);
  tilelife_box box;
  CHECK_OK(tilelife_universe_bounds(life, &box));
  CHECK(box.x == 10 && box.y == 10 && box.width == 3 && box.height == 3);
  uint8_t window[9];
  CHECK_OK(tilelife_universe_read(life, 10, 10, tilelife_rows(window, TILELIFE_INT8, 3, 3)));
  CHECK(memcmp(window, kGlider, 9) == 0);

  CHECK_OK(tilelife_universe_from_array(&glider, tilelife_rows(window, TILELIFE_INT8, 3, 3), NULL));
  CHECK_OK(tilelife_universe_place(life, -50, -60, glider));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "board", tilelife_universe_set(glider, 3, 0, 1));
  CHECK_OK(tilelife_universe_set(life, 99, 98, 7));
  int alive = 0;
  CHECK_OK(tilelife_universe_get(life, 99, 98, &alive));
  CHECK_OK(tilelife_universe_population(life, &low, &high));
  CHECK(alive == 1 && low == 11 && high == 0 && is_described(life, "population", "11"));

  tilelife_point cells[11];
  size_t count = 0;
  CHECK_FAILS(TILELIFE_BAD_INPUT, "room", tilelife_universe_live_cells(life, cells, 10, &count));
  CHECK_OK(tilelife_universe_live_cells(life, cells, 11, &count));
  CHECK(count == 11 && cells[0].x == -49 && cells[0].y == -60 && cells[10].x == 99);
  char tiny[2];
  CHECK_FAILS(TILELIFE_BAD_INPUT, "room", tilelife_universe_describe(life, "population", tiny, 2));
  tilelife_universe_free(glider);
  tilelife_universe_free(life);
}

static void a_population_past_64_bits_is_exact(void) {
  // A block in an 8x8 leaf, and 40 levels that each hold four of the level below: 2^82 cells.
  FILE* const file = fopen("blocks.mc", "w");
  CHECK(file != NULL);
  fputs("[M2]\n$.**$.**$\n", file);
  for (int n = 1; n <= 40; ++n) fprintf(file, "%d %d %d %d %d\n", n + 3, n, n, n, n);
  CHECK(fclose(file) == 0);

  tilelife_universe* life = NULL;
  uint64_t low = 9, high = 9;
  CHECK_OK(tilelife_universe_load(&life, "blocks.mc", NULL));
  CHECK_OK(tilelife_universe_step(life, 1000000));
  CHECK_OK(tilelife_universe_population(life, &low, &high));
  CHECK(low == 0 && high == 1 << 18 && is_described(life, "engine", "hashlife"));
  CHECK(is_described(life, "population", "4835703278458516698824704"));
  CHECK_FAILS(TILELIFE_LIMIT, "64 bits", tilelife_universe_population(life, &low, NULL));
  CHECK(remove("blocks.mc") == 0);
  tilelife_universe_free(life);
}

static void count_warning(const char* message, void* count) { *(int*)count += message[0] != 0; }

static void a_soup_goes_through_files(void) {
  tilelife_options* options = options_with("boundary", "torus", NULL);
  tilelife_universe *soup = NULL, *back = NULL;
  CHECK_OK(tilelife_universe_soup(&soup, 64, 64, 0.5, 0, options));
  CHECK_OK(tilelife_universe_save(soup, "soup.rle.gz", NULL));
  CHECK_OK(tilelife_universe_load(&back, "soup.rle.gz", NULL));
  uint64_t digest = 0, width = 0, height = 0;
  CHECK_OK(tilelife_universe_digest(back, &digest));
  CHECK_OK(tilelife_universe_size(back, &width, &height));
  CHECK(digest == 0x3fd61a309fa1c194);  // Published in the manual.
  CHECK(width == 64 && height == 64 && is_described(back, "boundary", "torus"));
  tilelife_universe_free(back);

  int warnings = 0;
  CHECK_OK(tilelife_options_on_warning(options, count_warning, &warnings));
  CHECK_OK(tilelife_options_set(options, "format", "cells"));
  CHECK_OK(tilelife_universe_save(soup, "soup.rle.gz", options));
  CHECK(warnings != 0);  // That format cannot say "torus".

  CHECK(remove("soup.rle.gz") == 0);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "soup.rle.gz",
              tilelife_universe_load(&back, "soup.rle.gz", NULL));
  CHECK_FAILS(TILELIFE_WRITE_FAILED, "nowhere",
              tilelife_universe_save(soup, "nowhere/a.rle", NULL));
  tilelife_universe_free(soup);
  tilelife_options_free(options);
}

static void the_verifier_tells_right_from_wrong(void) {
  tilelife_options* options = options_with("max_size", "12", "max_generations", "4", NULL);
  tilelife_verdict* verdict = NULL;
  CHECK_OK(tilelife_verify(&verdict, plain_life, NULL, options));
  CHECK(tilelife_verdict_failure(verdict) == NULL);
  CHECK(strstr(tilelife_verdict_report(verdict), "OK") != NULL);
  tilelife_verdict_free(verdict);

  CHECK_FAILS(TILELIFE_MISMATCH, "Wrong cell",
              tilelife_verify(&verdict, plain_life, &any_context, options));
  const tilelife_failure* failure = tilelife_verdict_failure(verdict);
  CHECK(strcmp(failure->fault, "wrong_cell") == 0 && strcmp(failure->mistake, "torus_edges") == 0);
  uint8_t right[12 * 12];
  const tilelife_view board = failure->board;
  plain_life(board.data, right, board.width, board.height, failure->generations, NULL);
  const size_t cell = (size_t)failure->cell.y * board.width + (size_t)failure->cell.x;
  CHECK(failure->expected == right[cell] && failure->actual == !right[cell]);
  tilelife_verdict_free(verdict);

  CHECK_OK(tilelife_options_set(options, "topology", ":T9,7"));
  CHECK_OK(tilelife_verify(NULL, plain_life, &any_context, options));
  CHECK_OK(tilelife_options_set(options, "flip_probability", "1%"));
  CHECK_FAILS(TILELIFE_UNSUPPORTED, "noise", tilelife_verify(NULL, plain_life, NULL, options));
  tilelife_options_free(options);
}

static void a_time_loop_records_combines_and_counts(void) {
  uint64_t words[3] = {0, 7, 0};  // A blinker.
  const uint8_t upright[3] = {0x40, 0x40, 0x40};
  tilelife_universe* life = NULL;
  tilelife_universe* copy = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, tilelife_bits(words, 3, 3), NULL));
  CHECK_OK(tilelife_universe_copy(&copy, life));

  uint64_t births[2] = {9, 9};
  tilelife_box bounds[2];
  const tilelife_series series = {2, NULL, births, NULL, bounds};
  CHECK_FAILS(TILELIFE_BAD_INPUT, "need 4 rows", tilelife_universe_record(life, 3, 1, series));
  CHECK_OK(tilelife_universe_record(life, 3, 3, series));
  CHECK(births[0] == 0 && births[1] == 2 && bounds[0].width == 3 && bounds[1].x == 1);
  uint8_t bytes[3] = {0};
  CHECK_OK(tilelife_universe_read(life, 0, 0, tilelife_rows(bytes, TILELIFE_BIT_BIG, 3, 3)));
  CHECK(memcmp(bytes, upright, 3) == 0);

  uint64_t distance = 0;
  CHECK_OK(tilelife_universe_distance(life, copy, &distance));
  CHECK(distance == 4);
  CHECK_OK(tilelife_universe_combine(life, TILELIFE_XOR, copy, NULL));
  int counts[2] = {0};
  CHECK_OK(
      tilelife_universe_count_neighbours(life, 0, 1, tilelife_rows(counts, TILELIFE_INT32, 2, 1)));
  CHECK(counts[0] == 2 && counts[1] == 4);
  const tilelife_point up = {0, -1};
  CHECK_OK(tilelife_universe_combine(life, TILELIFE_AND_NOT, copy, &up));
  CHECK_OK(
      tilelife_universe_count_blocks(life, 0, 0, 2, tilelife_rows(counts, TILELIFE_INT32, 2, 1)));
  CHECK(counts[0] == 1 && counts[1] == 1);

  tilelife_universe_stop(life);
  CHECK(tilelife_universe_record(life, 1, 1, series) == TILELIFE_STOPPED);
  tilelife_universe_free(copy);
  tilelife_universe_free(life);
}

static void a_blinkers_occupancy_and_flips_are_accumulated(void) {
  uint64_t words[3] = {0, 7, 0};
  int32_t alive[9] = {10};
  int8_t flips[9] = {0};
  const int32_t expected_alive[9] = {10, 3, 0, 2, 5, 2, 0, 3, 0};
  const int8_t expected_flips[9] = {0, 7, 0, 7, 0, 7, 0, 7, 0};
  const tilelife_view alive_view = tilelife_rows(alive, TILELIFE_INT32, 3, 3);
  const tilelife_view flips_view = tilelife_rows(flips, TILELIFE_INT8, 3, 3);
  tilelife_universe* life = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, tilelife_bits(words, 3, 3), NULL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "wider type",
              tilelife_universe_accumulate(life, 301, &alive_view, &flips_view));
  CHECK_OK(tilelife_universe_accumulate(life, 5, &alive_view, &flips_view));
  CHECK_OK(tilelife_universe_accumulate(life, 2, NULL, &flips_view));
  tilelife_universe_stop(life);
  CHECK(tilelife_universe_accumulate(life, 5, &alive_view, NULL) == TILELIFE_STOPPED);
  CHECK(memcmp(alive, expected_alive, sizeof alive) == 0);
  CHECK(memcmp(flips, expected_flips, sizeof flips) == 0);
  tilelife_universe_free(life);
}

static void noise_and_fixed_cells_reach_universes_and_blocks(void) {
  enum { kSide = 12 };
  uint8_t start[kSide][kSide];
  uint8_t whole[kSide][kSide];
  uint8_t mask[kSide][kSide] = {{0}};
  fill_at_random(&start[0][0], sizeof start);
  mask[5][4] = 1;
  const tilelife_view cells = tilelife_rows(start, TILELIFE_INT8, kSide, kSide);
  tilelife_options* options =
      options_with("flip_probability", "0.3", "noise_seed", "9", "engine", "reference", NULL);
  CHECK_OK(tilelife_options_set_mask(options, "keep_alive",
                                     tilelife_rows(mask, TILELIFE_INT8, kSide, kSide)));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "from 0 to 1",
              tilelife_options_set(options, "birth_probability", "2"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "use a stepper", tilelife_step_in_place(cells, 1, options));

  tilelife_universe* life = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, cells, options));
  CHECK_OK(tilelife_universe_step(life, 2));
  CHECK_OK(tilelife_universe_read(life, 0, 0, cells));
  CHECK_OK(tilelife_universe_step(life, 1));
  CHECK_OK(tilelife_universe_read(life, 0, 0, tilelife_rows(whole, TILELIFE_INT8, kSide, kSide)));
  CHECK(whole[5][4] == 1);

  // The board's outermost cells serve as ghost cells.
  tilelife_stepper* stepper = NULL;
  CHECK_OK(tilelife_stepper_create(&stepper, NULL));
  CHECK_OK(tilelife_stepper_set_perturbation(stepper, options));
  CHECK_OK(tilelife_stepper_set_generation(stepper, 2));
  CHECK_OK(tilelife_stepper_set_position(stepper, 1, 1, kSide, kSide));
  CHECK_OK(tilelife_stepper_step_block(stepper, cells, cells, 1, 1, 0, TILELIFE_ALL));
  for (int y = 1; y < kSide - 1; ++y) CHECK(memcmp(&start[y][1], &whole[y][1], kSide - 2) == 0);

  CHECK_OK(tilelife_universe_set_perturbation(life, NULL));
  CHECK_OK(tilelife_universe_step(life, 1));
  CHECK_OK(tilelife_universe_read(life, 0, 0, cells));
  uint8_t plain[kSide][kSide];
  plain_life(&whole[0][0], &plain[0][0], kSide, kSide, 1, NULL);
  CHECK(memcmp(start, plain, sizeof plain) == 0);
  tilelife_stepper_free(stepper);
  tilelife_universe_free(life);
  tilelife_options_free(options);
}

static uint64_t digest_after(tilelife_universe* life, uint64_t generations) {
  uint64_t digest = 0;
  CHECK_OK(tilelife_universe_step(life, generations));
  CHECK_OK(tilelife_universe_digest(life, &digest));
  return digest;
}

static void a_file_goes_on_as_its_run_did(void) {
  uint8_t cells[kCells], mask[kCells] = {1}, expected[kCells];
  fill_at_random(cells, kCells);
  tilelife_options* noisy = options_with("flip_probability", "10%", "noise_seed", "9", "generation",
                                         "1e3", "engine", "reference", NULL);
  tilelife_universe *life = NULL, *back = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, board_of(cells), noisy));
  CHECK_OK(tilelife_universe_save(life, "noisy.rle", NULL));
  CHECK_OK(tilelife_universe_load(&back, "noisy.rle", NULL));
  CHECK(digest_after(back, 3) == digest_after(life, 3));
  tilelife_universe_free(back);
  CHECK_OK(tilelife_universe_read(life, 0, 0, board_of(expected)));
  CHECK_OK(tilelife_step_in_place(board_of(cells), 3, noisy));
  CHECK(memcmp(cells, expected, kCells) == 0);

  CHECK_OK(tilelife_options_set_mask(noisy, "keep_alive", board_of(mask)));
  CHECK_OK(tilelife_universe_set_perturbation(life, noisy));
  CHECK_OK(tilelife_universe_save(life, "noisy.rle", NULL));
  tilelife_options* amending = options_with("noise_seed", "4", NULL);
  CHECK_OK(tilelife_universe_load(&back, "noisy.rle", amending));
  CHECK(is_described(back, "flip_probability", "0.1") && is_described(back, "noise_seed", "4"));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "alive", tilelife_universe_step(back, 1));
  tilelife_universe_free(back);
  CHECK_OK(tilelife_options_set(amending, "noise_seed", "9"));
  CHECK_OK(tilelife_options_set_mask(amending, "keep_alive", board_of(mask)));
  CHECK_OK(tilelife_universe_load(&back, "noisy.rle", amending));
  CHECK(digest_after(back, 3) == digest_after(life, 3));
  tilelife_universe_free(back);
  tilelife_universe_free(life);

  FILE* const file = fopen("noisy.rle", "w");
  CHECK(file != NULL && fputs("x = 3, y = 3\nbo$2bo$", file) >= 0 && fclose(file) == 0);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "cut", tilelife_universe_load(&back, "noisy.rle", NULL));
  CHECK(remove("noisy.rle") == 0);
  tilelife_options_free(amending);
  tilelife_options_free(noisy);
}

static void the_rule_and_the_generation_are_replaced(void) {
  tilelife_universe* life = NULL;
  uint64_t number = 0;
  CHECK_OK(tilelife_universe_from_array(&life, tilelife_rows(kGlider, TILELIFE_INT8, 3, 3), NULL));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "B9", tilelife_universe_set_rule(life, "B9"));
  CHECK_OK(tilelife_universe_set_rule(life, "B/S012345678"));
  CHECK_OK(tilelife_universe_set_generation(life, 70));
  CHECK(digest_after(life, 7) == 0x2131bb3951cba264);  // Nothing changes under that rule.
  CHECK_OK(tilelife_universe_generation(life, &number));
  CHECK(number == 77);
  tilelife_universe_free(life);
}

int main(void) {
  CHECK(strcmp(tilelife_last_error(), "") == 0);
  CHECK(strcmp(tilelife_version(), TILELIFE_VERSION) == 0);
  arrays_are_stepped();
  arrays_lie_on_the_stated_grid_or_are_refused();
  a_block_has_walls_and_neighbours();
  bad_arrays_are_refused_untouched();
  a_bad_option_changes_nothing();
  null_pointers_are_named();
  a_glider_crosses_the_plane();
  a_population_past_64_bits_is_exact();
  a_soup_goes_through_files();
  a_time_loop_records_combines_and_counts();
  a_blinkers_occupancy_and_flips_are_accumulated();
  noise_and_fixed_cells_reach_universes_and_blocks();
  a_file_goes_on_as_its_run_did();
  the_rule_and_the_generation_are_replaced();
  the_verifier_tells_right_from_wrong();
  return 0;
}
