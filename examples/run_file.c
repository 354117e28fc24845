// Runs a pattern from a file. Ctrl-C ends the run early, and still gives a whole generation.
//
//     run_file FILE GENERATIONS [OUTPUT]

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <tilelife/tilelife.h>

static tilelife_universe* life;

static void stop(int signal_number) {
  (void)signal_number;
  tilelife_universe_stop(life);  // NOLINT(bugprone-signal-handler): it is made for this.
}

static tilelife_status run(const char* path, uint64_t generations, const char* output) {
  tilelife_status status = tilelife_universe_load(&life, path, NULL);
  if (status != TILELIFE_OK) return status;

  signal(SIGINT, stop);
  status = tilelife_universe_step(life, generations);
  signal(SIGINT, SIG_DFL);
  if (status != TILELIFE_OK && status != TILELIFE_STOPPED) return status;

  uint64_t generation = 0;
  char population[128];  // As text, since it may pass 64 bits.
  tilelife_universe_generation(life, &generation);
  status = tilelife_universe_describe(life, "population", population, sizeof population);
  if (status != TILELIFE_OK) return status;
  printf("%s cells at generation %" PRIu64 "\n", population, generation);
  return output != NULL ? tilelife_universe_save(life, output, NULL) : TILELIFE_OK;
}

int main(int argc, char** argv) {
  char* end = NULL;
  const uint64_t generations = argc == 3 || argc == 4 ? strtoull(argv[2], &end, 10) : 0;
  if (end == NULL || end == argv[2] || *end != '\0') {
    fputs("usage: run_file FILE GENERATIONS [OUTPUT]\n", stderr);
    return 2;
  }
  const tilelife_status status = run(argv[1], generations, argv[3]);
  if (status != TILELIFE_OK) fprintf(stderr, "run_file: %s\n", tilelife_last_error());
  tilelife_universe_free(life);
  return status != TILELIFE_OK;
}
