// Living in the caller's process: the cases that must know of every thread in it.

#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier)

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { kWidth = 600, kHeight = 96, kCells = kWidth * kHeight, kGenerations = 6 };

static uint8_t start[kCells], expected[kCells];

static long threads_in_process(void) {
  FILE* const status = fopen("/proc/self/status", "r");
  CHECK(status != NULL);
  char line[256];
  long threads = 0;
  while (fgets(line, sizeof line, status) != NULL) {
    if (strncmp(line, "Threads:", 8) == 0) threads = strtol(line + 8, NULL, 10);
  }
  fclose(status);
  return threads;
}

/// Steps an array and a universe, in many small tasks.
static void step_and_check(const char* threads) {
  tilelife_options* options = options_with("threads", threads, "tile_size", "512x8", NULL);
  uint8_t cells[kCells];
  const tilelife_view in = tilelife_rows(start, TILELIFE_INT8, kWidth, kHeight);
  const tilelife_view out = tilelife_rows(cells, TILELIFE_INT8, kWidth, kHeight);
  CHECK_OK(tilelife_step(in, out, kGenerations, options));
  CHECK(memcmp(cells, expected, kCells) == 0);

  tilelife_universe* life = NULL;
  memset(cells, 0, kCells);
  CHECK_OK(tilelife_universe_from_array(&life, in, options));
  CHECK_OK(tilelife_universe_step(life, kGenerations));
  CHECK_OK(tilelife_universe_read(life, 0, 0, out));
  CHECK(memcmp(cells, expected, kCells) == 0);
  uint64_t number = 0;
  CHECK_OK(tilelife_universe_population(life, &number, NULL));
  CHECK_OK(tilelife_universe_digest(life, &number));
  tilelife_universe_free(life);
  tilelife_options_free(options);
}

/// Large enough that any part of the work might wish for more threads.
static void take_a_large_soup_through_a_file(void) {
  tilelife_options* options = options_with("threads", "1", NULL);
  tilelife_universe *soup = NULL, *back = NULL;
  uint64_t before = 0, after = 1;
  CHECK_OK(tilelife_universe_soup(&soup, 4096, 4096, 0.37, 0, options));
  CHECK_OK(tilelife_universe_step(soup, 8));
  CHECK_OK(tilelife_universe_digest(soup, &before));
  CHECK_OK(tilelife_universe_save(soup, "guest.pbm", options));
  CHECK_OK(tilelife_universe_load(&back, "guest.pbm", options));
  CHECK_OK(tilelife_universe_digest(back, &after));
  CHECK(remove("guest.pbm") == 0 && before == after);
  tilelife_universe_free(back);
  tilelife_universe_free(soup);
  tilelife_options_free(options);
}

/// Returns the threads that a forked child has once it has stepped with this many.
static int threads_in_a_child_that_steps(const char* threads) {
  const pid_t child = fork();
  CHECK(child != -1);
  if (child == 0) {
    alarm(60);  // Waiting for a worker that was not copied would be for ever.
    step_and_check(threads);
    _exit(100 + (int)threads_in_process());
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) > 100);
  return WEXITSTATUS(status) - 100;
}

static void openmp_threads_step_alone_and_keep_their_own_errors(void) {
#ifdef _OPENMP
  const long before = threads_in_process();
#pragma omp parallel for num_threads(4) schedule(static, 1)
  for (int thread = 0; thread < 4; ++thread) {
    const char name[] = {'k', 'e', 'y', (char)('0' + thread), 0};
    tilelife_options* options = options_with(NULL);
    CHECK(tilelife_options_set(options, name, "1") == TILELIFE_BAD_INPUT);
    step_and_check("1");
    CHECK(last_error_has(name));
    tilelife_options_free(options);
  }
  CHECK(threads_in_process() <= before + 3);
#else
  puts("SKIPPED: this compiler has no OpenMP");
#endif
}

int main(void) {
  fill_at_random(start, kCells);
  plain_life(start, expected, kWidth, kHeight, kGenerations, NULL);

  CHECK(threads_in_process() == 1);  // Loading the library starts none,
  step_and_check("1");
  take_a_large_soup_through_a_file();
  CHECK(threads_in_process() == 1);  // and nor does working on one.
  const int threads_in_early_child = threads_in_a_child_that_steps("2");
  openmp_threads_step_alone_and_keep_their_own_errors();

  const long before = threads_in_process();
  step_and_check("2");
  CHECK(threads_in_process() <= before + 1);
  CHECK(threads_in_early_child == 1 + threads_in_process() - before);
  if (threads_in_process() == before) puts("SKIPPED: there is no worker for fork() to leave out");
  CHECK(threads_in_a_child_that_steps("2") == 1);
  return 0;
}
