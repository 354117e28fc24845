// A rule that a C function states.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

enum { kWidth = 70, kHeight = 6, kCells = kWidth * kHeight };

static tilelife_view board(const uint8_t* cells) {
  return tilelife_rows(cells, TILELIFE_INT8, kWidth, kHeight);
}

static void fill_with_states(uint8_t* cells) {
  for (int i = 0; i < kCells; ++i) cells[i] = (uint8_t)(i * i % 1009 % 3);
}

static int on_torus(const uint8_t* cells, int x, int y) {
  return cells[(y + kHeight) % kHeight * kWidth + (x + kWidth) % kWidth];
}

/// It asks every kind of question.
static int mixed(tilelife_cell* cell, void* context) {
  const int living[] = {1, 2};
  const int sum = tilelife_cell_state(cell) + tilelife_cell_at(cell, 1, 0) +
                  tilelife_cell_count(cell, 2) + tilelife_cell_count_any(cell, living, 2);
  const int odd = tilelife_cell_x_odd(cell) + 2 * tilelife_cell_y_odd(cell);
  return (sum + odd * (1 + tilelife_cell_generation_odd(cell)) + *(int*)context) % 3;
}

static void step_mixed(const uint8_t* in, uint8_t* out, int generation, int shift) {
  for (int i = 0; i < kCells; ++i) {
    const int x = i % kWidth;
    const int y = i / kWidth;
    const int sum = in[i] + 2 * on_torus(in, x + 1, y) + on_torus(in, x - 1, y) +
                    on_torus(in, x, y + 1) + on_torus(in, x, y - 1);
    out[i] = (uint8_t)((sum + (x % 2 + 2 * (y % 2)) * (1 + generation % 2) + shift) % 3);
  }
}

static void a_function_is_a_rule_everywhere(void) {
  int shift = 1;
  char* rule = NULL;
  CHECK_OK(tilelife_rule_create(&rule, mixed, &shift, 3, "von_neumann", 1));
  uint8_t start[kCells], once[kCells], twice[kCells], cells[kCells];
  fill_with_states(start);
  step_mixed(start, once, 0, shift);
  step_mixed(once, twice, 1, shift);

  tilelife_options* options = options_with("rule", rule, "boundary", "torus", NULL);
  CHECK_OK(tilelife_step(board(start), board(cells), 2, options));
  CHECK(memcmp(cells, twice, kCells) == 0);
  CHECK_FAILS(TILELIFE_BAD_INPUT, "option generation",
              tilelife_step(board(start), board(cells), 1, options));
  CHECK_OK(tilelife_options_set(options, "generation", "1"));
  CHECK_OK(tilelife_step(board(once), board(cells), 1, options));
  CHECK(memcmp(cells, twice, kCells) == 0);
  tilelife_options_free(options);

  CHECK_OK(tilelife_save_rule(rule, "mixed.rule"));
  options = options_with("rule", "mixed.rule", "boundary", "torus", NULL);
  tilelife_universe* life = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, board(start), options));
  CHECK_OK(tilelife_universe_set_rule(life, "mixed.rule"));
  CHECK(remove("mixed.rule") == 0);
  uint64_t table[3][3], counts[4], expected[4] = {0};
  const tilelife_series rows = {3, NULL, NULL, NULL, NULL};
  CHECK_FAILS(TILELIFE_BAD_INPUT, "3 states",
              tilelife_universe_record_states(life, 2, 1, rows, table[0], 2));
  CHECK_OK(tilelife_universe_record_states(life, 2, 1, rows, table[0], 3));
  CHECK_OK(tilelife_universe_read(life, 0, 0, board(cells)));
  CHECK(memcmp(cells, twice, kCells) == 0);
  for (int i = 0; i < kCells; ++i) ++expected[twice[i]];
  CHECK_FAILS(TILELIFE_BAD_INPUT, "3 states", tilelife_universe_state_counts(life, counts, 2));
  CHECK_OK(tilelife_universe_state_counts(life, counts, 4));
  CHECK(memcmp(counts, expected, sizeof counts) == 0);
  CHECK(memcmp(table[2], expected, sizeof table[2]) == 0);

  int state = 0;
  CHECK_OK(tilelife_universe_set(life, 3, 4, 2));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "-1", tilelife_universe_set(life, 3, 4, -1));
  CHECK_OK(tilelife_universe_get(life, 3, 4, &state));
  CHECK(state == 2);
  tilelife_universe_free(life);
  tilelife_options_free(options);
  tilelife_rule_free(rule);
}

static int growth(tilelife_cell* cell, void* context) {
  (void)context;
  tilelife_cell_chance(cell, 1, 0.5);
  return tilelife_cell_chance_field(cell, 2, "food");
}

/// Where the field is a half, no cell can stay empty. Where it is 0, none can reach state 2.
static void check_growth(const uint8_t* cells, int first_fed) {
  int counts[2][3] = {{0}};
  for (int i = 1; i < kCells; ++i) ++counts[i % 2 == first_fed][cells[i]];
  CHECK(counts[1][0] == 0 && counts[1][1] > 70 && counts[1][2] > 70);
  CHECK(counts[0][2] == 0 && counts[0][1] > 70 && counts[0][0] > 70);
  CHECK(cells[0] == 2);  // It is held.
}

static void chances_fields_and_masks_reach_universes_and_steppers(void) {
  char* rule = NULL;
  CHECK_OK(tilelife_rule_create(&rule, growth, NULL, 3, NULL, 1));
  float food[kCells + 1];
  for (int i = 0; i <= kCells; ++i) food[i] = i % 2 == 0 ? 0.5F : 0;
  const uint8_t empty[kCells] = {0}, mask[kCells] = {2};
  uint8_t cells[kCells], same[kCells];

  tilelife_options* options = options_with("rule", rule, NULL);
  tilelife_options* seeded = options_with("noise_seed", "7", NULL);
  CHECK_OK(tilelife_options_set_mask(seeded, "keep_alive", board(mask)));
  CHECK_OK(tilelife_options_set_field(options, "food",
                                      tilelife_rows(food, TILELIFE_FLOAT32, kWidth, kHeight)));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "same noise",
              tilelife_step(board(empty), board(same), 1, options));
  tilelife_universe* life = NULL;
  tilelife_stepper* stepper = NULL;
  CHECK_OK(tilelife_universe_from_array(&life, board(empty), options));
  CHECK_OK(tilelife_stepper_create(&stepper, options));
  CHECK_OK(tilelife_universe_set_perturbation(life, seeded));
  CHECK_OK(tilelife_stepper_set_perturbation(stepper, seeded));
  CHECK_OK(tilelife_universe_step(life, 1));
  CHECK_OK(tilelife_universe_read(life, 0, 0, board(cells)));
  check_growth(cells, 0);
  CHECK_OK(tilelife_stepper_step(stepper, board(empty), board(same), 1));
  CHECK(memcmp(cells, same, kCells) == 0);

  // Options that state no seed leave it at 7, and so give the same cells again.
  CHECK_OK(tilelife_options_set_mask(options, "keep_alive", board(mask)));
  CHECK_OK(tilelife_stepper_set_perturbation(stepper, options));
  CHECK_OK(tilelife_stepper_set_generation(stepper, 0));
  CHECK_OK(tilelife_stepper_step(stepper, board(empty), board(same), 1));
  CHECK(memcmp(cells, same, kCells) == 0);
  CHECK_OK(tilelife_universe_set_perturbation(life, options));
  CHECK_OK(tilelife_universe_set_generation(life, 0));
  CHECK_OK(tilelife_universe_write(life, 0, 0, board(empty)));
  CHECK_OK(tilelife_universe_step(life, 1));
  CHECK_OK(tilelife_universe_read(life, 0, 0, board(same)));
  CHECK(memcmp(cells, same, kCells) == 0);
  CHECK_OK(tilelife_options_set(options, "noise_seed", "0"));
  CHECK_OK(tilelife_stepper_set_perturbation(stepper, options));
  CHECK_OK(tilelife_stepper_set_generation(stepper, 0));
  CHECK_OK(tilelife_stepper_step(stepper, board(empty), board(same), 1));
  CHECK(memcmp(cells, same, kCells) != 0);

  CHECK_OK(tilelife_universe_write(life, 0, 0, board(empty)));
  CHECK_OK(tilelife_universe_set_field(life, "food",
                                       tilelife_rows(food + 1, TILELIFE_FLOAT32, kWidth, kHeight)));
  CHECK_OK(tilelife_universe_step(life, 1));
  CHECK_OK(tilelife_universe_read(life, 0, 0, board(cells)));
  check_growth(cells, 1);
  tilelife_stepper_free(stepper);
  tilelife_universe_free(life);
  tilelife_options_free(seeded);
  tilelife_options_free(options);
  tilelife_rule_free(rule);
}

static int faulty(tilelife_cell* cell, void* context) {
  switch (*(int*)context) {
    case 0: return -1;
    case 1: return tilelife_cell_at(cell, 2, 0);
    case 2: return tilelife_cell_chance(cell, 1, 1.5);
    case 3: return tilelife_cell_chance_field(cell, 1, NULL);
    default: return tilelife_cell_chance(cell, 1, 0.5) != 0;
  }
}

static void a_faulty_function_is_refused_with_its_cause(void) {
  const char* const causes[] = {"state -1", "(2, 0)", "1.5", "null pointer", "gave a chance"};
  char* rule = NULL;
  for (int fault = 0; fault < 5; ++fault) {
    CHECK_FAILS(TILELIFE_BAD_INPUT, causes[fault],
                tilelife_rule_create(&rule, faulty, &fault, 2, "moore", 1));
    CHECK(rule == NULL && last_error_has("middle one"));
  }
  CHECK_FAILS(TILELIFE_BAD_INPUT, "function", tilelife_rule_create(&rule, NULL, NULL, 2, NULL, 1));
  CHECK_FAILS(TILELIFE_BAD_INPUT, "states", tilelife_rule_create(&rule, growth, NULL, -3, NULL, 1));
}

int main(void) {
  a_function_is_a_rule_everywhere();
  chances_fields_and_masks_reach_universes_and_steppers();
  a_faulty_function_is_refused_with_its_cause();
  return 0;
}
