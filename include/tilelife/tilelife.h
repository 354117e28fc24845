// The C interface, valid as C99 and as C++. docs/c.md is the manual.
//
// A function that can fail returns a status, and no exception gets out. Arguments are checked
// first, so a refused array is untouched. `options` may always be NULL, for the defaults.
//
// Thread safety: a handle passed as const may be shared; otherwise a call needs exclusive use of
// it. Separate handles may be used at the same time.

#ifndef TILELIFE_TILELIFE_H
#define TILELIFE_TILELIFE_H

#include <stddef.h>
#include <stdint.h>

#include "tilelife/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming): C has its own conventions.

/// Later releases may add statuses.
typedef int tilelife_status;
enum {
  TILELIFE_OK = 0,
  TILELIFE_BAD_INPUT = 1,      ///< An argument or a file is invalid or cannot be read.
  TILELIFE_UNSUPPORTED = 2,    ///< The chosen engine or this processor cannot do it.
  TILELIFE_LIMIT = 3,          ///< The work would pass the coordinate, generation or memory limit.
  TILELIFE_OUT_OF_MEMORY = 4,  ///< The system refused an allocation.
  TILELIFE_WRITE_FAILED = 5,
  TILELIFE_STOPPED = 6,   ///< tilelife_universe_stop() cut a step short.
  TILELIFE_MISMATCH = 7,  ///< tilelife_verify() found a fault.
  TILELIFE_UNEXPECTED = 8
};

/// Why this thread's last failed call failed; empty if none has. Valid until its next failure.
TILELIFE_API const char* tilelife_last_error(void);

/// The library's version, such as "0.3.0".
TILELIFE_API const char* tilelife_version(void);

// Options -----------------------------------------------------------------------------------------

/// Each function reads the keys that concern it, and keeps no pointer to the handle. Whatever makes
/// or steps cells either follows the rule, grid, generation and noise that are stated, or refuses.
typedef struct tilelife_options tilelife_options;

/// Every function that makes a handle sets it to NULL on a failure, and every `_free` takes NULL.
TILELIFE_API tilelife_status tilelife_options_create(tilelife_options** options);
TILELIFE_API tilelife_status tilelife_options_copy(tilelife_options** copy,
                                                   const tilelife_options* options);
TILELIFE_API void tilelife_options_free(tilelife_options* options);

/// For example ("rule", "B36/S23"), ("boundary", "torus") or ("max_memory", "8G"). The manual lists
/// the keys. An unknown key or a bad value is refused, and changes nothing.
TILELIFE_API tilelife_status tilelife_options_set(tilelife_options* options, const char* key,
                                                  const char* value);
TILELIFE_API tilelife_status tilelife_options_set_int(tilelife_options* options, const char* key,
                                                      int64_t value);

/// `handler` is told what a file format cannot hold, and where results will differ from Golly's.
TILELIFE_API tilelife_status tilelife_options_on_warning(
    tilelife_options* options, void (*handler)(const char* message, void* context), void* context);

// Your own rule -----------------------------------------------------------------------------------

/// What a rule's function may ask, during its call. If a question is refused, the answers are 0
/// from then on, and tilelife_rule_create() fails with the cause.
typedef struct tilelife_cell tilelife_cell;

TILELIFE_API int tilelife_cell_state(tilelife_cell* cell);

/// The state of the cell dx to the right and dy down.
TILELIFE_API int tilelife_cell_at(tilelife_cell* cell, int dx, int dy);

/// How many neighbours are in the state, or in any of the states. The cell is not among them.
TILELIFE_API int tilelife_cell_count(tilelife_cell* cell, int state);
TILELIFE_API int tilelife_cell_count_any(tilelife_cell* cell, const int* states, size_t length);

/// Of the cell's coordinates, and of the generation that the step starts from.
TILELIFE_API int tilelife_cell_x_odd(tilelife_cell* cell);
TILELIFE_API int tilelife_cell_y_odd(tilelife_cell* cell);
TILELIFE_API int tilelife_cell_generation_odd(tilelife_cell* cell);

/// Each call gives one more state a probability, which is a number or the cell's value in a field.
/// With the probability that is left, the cell keeps its state. Both return TILELIFE_CHANCES.
TILELIFE_API int tilelife_cell_chance(tilelife_cell* cell, int state, double probability);
TILELIFE_API int tilelife_cell_chance_field(tilelife_cell* cell, int state, const char* name);
enum { TILELIFE_CHANCES = -32767 };

/// Returns the cell's next state, or TILELIFE_CHANCES.
typedef int (*tilelife_rule_function)(tilelife_cell* cell, void* context);

/// Calls the function now, with every possible answer to its questions, and never again. `rule`
/// gets the rule's text, which serves wherever a rule is stated. There are 2 to 256 states. The
/// neighbourhood is "moore" or NULL, "von_neumann", "hexagonal" or "circular"; the usual radius
/// is 1.
TILELIFE_API tilelife_status tilelife_rule_create(char** rule, tilelife_rule_function function,
                                                  void* context, int states,
                                                  const char* neighbourhood, int radius);
TILELIFE_API void tilelife_rule_free(char* rule);

/// Writes a rule file, whole or not at all. If its path ends in ".rule", that states the rule too.
TILELIFE_API tilelife_status tilelife_save_rule(const char* rule, const char* path);

// Arrays ------------------------------------------------------------------------------------------

/// Signedness makes no difference, and `bool` is TILELIFE_INT8.
typedef int tilelife_cell_type;
enum {
  TILELIFE_INT8 = 0,
  TILELIFE_INT16 = 1,
  TILELIFE_INT32 = 2,
  TILELIFE_INT64 = 3,
  TILELIFE_FLOAT32 = 4,
  TILELIFE_FLOAT64 = 5,
  TILELIFE_BIT_LITTLE = 6,  ///< Cell x is bit x % 8 of byte x / 8, or bit x % 64 of a 64-bit word.
  TILELIFE_BIT_BIG = 7      ///< Cell x is bit 7 - x % 8 of byte x / 8.
};

/// The caller's array. Cell (x, y) is at byte `x * x_stride + y * y_stride` from `data`. Under Life
/// and the rules of its kind, any nonzero element is alive, and results are written as 0 and 1.
/// Under any other rule, each element must be one of its states. In an array of bits, the width
/// counts cells, `x_stride` is 1, and each row starts on a byte.
typedef struct tilelife_view {
  void* data;
  tilelife_cell_type type;
  size_t width;
  size_t height;
  ptrdiff_t x_stride;
  ptrdiff_t y_stride;
} tilelife_view;

/// A view of rows that follow each other without gaps. `data` may be const if it is only an input.
TILELIFE_API tilelife_view tilelife_rows(const void* data, tilelife_cell_type type, size_t width,
                                         size_t height);

/// A view of bits in which each row takes a whole number of 64-bit words, and not only of bytes.
TILELIFE_API tilelife_view tilelife_bits(const uint64_t* words, size_t width, size_t height);

/// Sets the option "keep_dead" or "keep_alive" to a copy of the array, which has the board's size.
/// A view with no cells frees them again. The cells of "keep_alive" are held in its own states.
TILELIFE_API tilelife_status tilelife_options_set_mask(tilelife_options* options, const char* key,
                                                       tilelife_view mask);

/// Supplies a field of the rule, as a copy of an array of the board's size. Its numbers are from 0
/// to 1, and are rounded to multiples of 2^-16. A view with no cells removes the field.
TILELIFE_API tilelife_status tilelife_options_set_field(tilelife_options* options, const char* name,
                                                        tilelife_view probabilities);

/// Writes to `out` what `in` becomes. The two have the same size, and may differ in type and
/// layout. They may be the same view, but not otherwise share a byte. A "size" or a
/// "topology" in the options must be that of the arrays. Noise needs the option "generation", and
/// so does a rule with chance, or one that asks if the generation is odd if `generations` is odd.
TILELIFE_API tilelife_status tilelife_step(tilelife_view in, tilelife_view out,
                                           uint64_t generations, const tilelife_options* options);
TILELIFE_API tilelife_status tilelife_step_in_place(tilelife_view cells, uint64_t generations,
                                                    const tilelife_options* options);

/// For a time loop: it keeps its threads, plan and scratch, so a repeated call allocates nothing.
typedef struct tilelife_stepper tilelife_stepper;

TILELIFE_API tilelife_status tilelife_stepper_create(tilelife_stepper** stepper,
                                                     const tilelife_options* options);

/// A stepper with the same options, generation and position.
TILELIFE_API tilelife_status tilelife_stepper_copy(tilelife_stepper** copy,
                                                   const tilelife_stepper* stepper);
TILELIFE_API void tilelife_stepper_free(tilelife_stepper* stepper);

/// As tilelife_step().
TILELIFE_API tilelife_status tilelife_stepper_step(tilelife_stepper* stepper, tilelife_view in,
                                                   tilelife_view out, uint64_t generations);

/// Replaces the noise, its seed and the fixed cells with those of the options, and any fields that
/// they have. A rule with chance keeps its seed unless they state one.
TILELIFE_API tilelife_status tilelife_stepper_set_perturbation(tilelife_stepper* stepper,
                                                               const tilelife_options* options);

/// The generation of the next step's input, on which noise depends. It starts at the option
/// "generation", and each step adds its generations, unless it is of TILELIFE_INTERIOR.
TILELIFE_API tilelife_status tilelife_stepper_set_generation(tilelife_stepper* stepper,
                                                             uint64_t generation);

/// Says that a block's first own cell is the cell (x, y) of a board of this size. A block needs
/// that under noise or fixed cells.
TILELIFE_API tilelife_status tilelife_stepper_set_position(tilelife_stepper* stepper, int64_t x,
                                                           int64_t y, uint64_t board_width,
                                                           uint64_t board_height);

/// Sides, to be joined with `|`.
enum { TILELIFE_LEFT = 1, TILELIFE_RIGHT = 2, TILELIFE_TOP = 4, TILELIFE_BOTTOM = 8 };

typedef int tilelife_region;
enum { TILELIFE_ALL = 0, TILELIFE_INTERIOR = 1, TILELIFE_RIM = 2 };

/// Advances one block of a larger board by at most `ghosts` generations. Both views include that
/// many ghost cells on each side, which are never written. Beyond the sides in `walls` the cells
/// are always dead. TILELIFE_INTERIOR reads no ghost cell, and TILELIFE_RIM does the rest; these
/// two need separate arrays.
TILELIFE_API tilelife_status tilelife_stepper_step_block(tilelife_stepper* stepper,
                                                         tilelife_view in, tilelife_view out,
                                                         uint64_t generations, size_t ghosts,
                                                         int walls, tilelife_region region);

// Universes and files -----------------------------------------------------------------------------

/// Cells that evolve in the library's own memory.
typedef struct tilelife_universe tilelife_universe;

typedef struct tilelife_point {
  int64_t x;
  int64_t y;
} tilelife_point;

typedef struct tilelife_box {
  int64_t x;
  int64_t y;
  uint64_t width;
  uint64_t height;
} tilelife_box;

/// No live cells, on the infinite plane unless the options have a "size" or a "topology".
TILELIFE_API tilelife_status tilelife_universe_create(tilelife_universe** universe,
                                                      const tilelife_options* options);

/// These two make a board with dead edges, unless the options say otherwise.
TILELIFE_API tilelife_status tilelife_universe_from_array(tilelife_universe** universe,
                                                          tilelife_view cells,
                                                          const tilelife_options* options);
TILELIFE_API tilelife_status tilelife_universe_soup(tilelife_universe** universe, uint64_t width,
                                                    uint64_t height, double density, uint64_t seed,
                                                    const tilelife_options* options);

/// Reads a file of any format. Each key of the options replaces its own part of what the file
/// says. After a run with fixed cells, steps are refused until each of its masks is set again.
TILELIFE_API tilelife_status tilelife_universe_load(tilelife_universe** universe, const char* path,
                                                    const tilelife_options* options);

/// Writes the whole file or nothing, in the format that its extension or the options name.
TILELIFE_API tilelife_status tilelife_universe_save(const tilelife_universe* universe,
                                                    const char* path,
                                                    const tilelife_options* options);

/// A universe with the same state and options, which evolves on its own.
TILELIFE_API tilelife_status tilelife_universe_copy(tilelife_universe** copy,
                                                    const tilelife_universe* universe);
TILELIFE_API void tilelife_universe_free(tilelife_universe* universe);

/// Replaces the noise, its seed and the fixed cells with those of the options, and any fields that
/// they have. A rule with chance keeps its seed unless they state one.
TILELIFE_API tilelife_status tilelife_universe_set_perturbation(tilelife_universe* universe,
                                                                const tilelife_options* options);

/// As tilelife_options_set_field(), between steps.
TILELIFE_API tilelife_status tilelife_universe_set_field(tilelife_universe* universe,
                                                         const char* name,
                                                         tilelife_view probabilities);

/// These keep everything else. Noise depends on the generation.
TILELIFE_API tilelife_status tilelife_universe_set_rule(tilelife_universe* universe,
                                                        const char* rule);
TILELIFE_API tilelife_status tilelife_universe_set_generation(tilelife_universe* universe,
                                                              uint64_t generation);

/// Whatever the status, the cells hold a whole generation, and the generation count says which.
TILELIFE_API tilelife_status tilelife_universe_step(tilelife_universe* universe,
                                                    uint64_t generations);

/// The caller's arrays, of `rows` elements each. Measures whose array is NULL are not computed.
typedef struct tilelife_series {
  size_t rows;
  uint64_t* population;
  uint64_t* births;  ///< In the one step that made the row's generation.
  uint64_t* deaths;
  tilelife_box* bounds;
} tilelife_series;

/// Steps, and fills row i once i * every generations are done. Row 0 is the present generation,
/// with no births or deaths, so the series needs generations / every + 1 rows.
TILELIFE_API tilelife_status tilelife_universe_record(tilelife_universe* universe,
                                                      uint64_t generations, uint64_t every,
                                                      tilelife_series series);

/// Also fills `counts`, which has `series.rows` rows of `states` elements, with the cells in each
/// state. It is refused unless the rule has that many states.
TILELIFE_API tilelife_status tilelife_universe_record_states(tilelife_universe* universe,
                                                             uint64_t generations, uint64_t every,
                                                             tilelife_series series,
                                                             uint64_t* counts, size_t states);

/// Steps, and adds to each cell's element the number of new generations in which the cell was
/// alive, or was born or died. The arrays have the size of the board, and either may be NULL. An
/// array is refused if an element, taken as signed, might not hold its sum exactly.
TILELIFE_API tilelife_status tilelife_universe_accumulate(tilelife_universe* universe,
                                                          uint64_t generations,
                                                          const tilelife_view* occupancy,
                                                          const tilelife_view* flips);

/// Makes the step in progress, or else the next one, soon return TILELIFE_STOPPED. It may be called
/// from any thread and from a signal handler.
TILELIFE_API void tilelife_universe_stop(tilelife_universe* universe);

TILELIFE_API tilelife_status tilelife_universe_generation(const tilelife_universe* universe,
                                                          uint64_t* generation);

/// The population is high * 2^64 + low. `high` may be NULL, and then one that needs it is refused.
TILELIFE_API tilelife_status tilelife_universe_population(const tilelife_universe* universe,
                                                          uint64_t* low, uint64_t* high);

/// The cells in each state, and 0 for the states that the rule lacks. Only a bounded board counts
/// those in state 0. It is refused if the rule has more than `capacity` states.
TILELIFE_API tilelife_status tilelife_universe_state_counts(const tilelife_universe* universe,
                                                            uint64_t* counts, size_t capacity);

/// The smallest box around the live cells; all zero if there are none.
TILELIFE_API tilelife_status tilelife_universe_bounds(const tilelife_universe* universe,
                                                      tilelife_box* bounds);

/// The board's size; 0 where it is unbounded.
TILELIFE_API tilelife_status tilelife_universe_size(const tilelife_universe* universe,
                                                    uint64_t* width, uint64_t* height);

/// A hash of the cells, the same in every release.
TILELIFE_API tilelife_status tilelife_universe_digest(const tilelife_universe* universe,
                                                      uint64_t* digest);

/// Writes the "rule", "states", "boundary", "topology", "population", "engine", "isa", "device",
/// "threads" or a key of the noise as a string. It is refused if `capacity` is too small. 128 bytes
/// suffice, except for a rule that has no notation; "rule_length" gives the length of its text.
TILELIFE_API tilelife_status tilelife_universe_describe(const tilelife_universe* universe,
                                                        const char* key, char* text,
                                                        size_t capacity);

/// Lists the live cells row by row, and says how many. It is refused if they are past `capacity`.
TILELIFE_API tilelife_status tilelife_universe_live_cells(const tilelife_universe* universe,
                                                          tilelife_point* cells, size_t capacity,
                                                          size_t* count);

TILELIFE_API tilelife_status tilelife_universe_get(const tilelife_universe* universe, int64_t x,
                                                   int64_t y, int* state);
TILELIFE_API tilelife_status tilelife_universe_set(tilelife_universe* universe, int64_t x,
                                                   int64_t y, int state);

/// These two copy the rectangle whose top-left cell is (x, y).
TILELIFE_API tilelife_status tilelife_universe_read(const tilelife_universe* universe, int64_t x,
                                                    int64_t y, tilelife_view out);
TILELIFE_API tilelife_status tilelife_universe_write(tilelife_universe* universe, int64_t x,
                                                     int64_t y, tilelife_view cells);

/// Copies the live cells of `pattern`, moved by (x, y).
TILELIFE_API tilelife_status tilelife_universe_place(tilelife_universe* universe, int64_t x,
                                                     int64_t y, const tilelife_universe* pattern);

typedef int tilelife_operation;
enum { TILELIFE_AND = 0, TILELIFE_OR = 1, TILELIFE_XOR = 2, TILELIFE_AND_NOT = 3 };

/// Combines every cell with that of `other`, moved by `offset`. Outside `other`, its cells are
/// dead. If `offset` is NULL, two boards must have the same size.
TILELIFE_API tilelife_status tilelife_universe_combine(tilelife_universe* universe,
                                                       tilelife_operation operation,
                                                       const tilelife_universe* other,
                                                       const tilelife_point* offset);

/// The number of cells whose states differ. Two boards must have the same size.
TILELIFE_API tilelife_status tilelife_universe_distance(const tilelife_universe* universe,
                                                        const tilelife_universe* other,
                                                        uint64_t* distance);

/// Sets element (i, j) of `out` to the number of live cells in the square of `side` cells whose
/// top-left cell is (x + i * side, y + j * side). A signed element must hold side * side.
TILELIFE_API tilelife_status tilelife_universe_count_blocks(const tilelife_universe* universe,
                                                            int64_t x, int64_t y, uint64_t side,
                                                            tilelife_view out);

/// Like tilelife_universe_read(), but gives the number of each cell's eight neighbours that are
/// alive.
TILELIFE_API tilelife_status tilelife_universe_count_neighbours(const tilelife_universe* universe,
                                                                int64_t x, int64_t y,
                                                                tilelife_view out);

// The verifier ------------------------------------------------------------------------------------

/// Advances `in` by `generations` and writes every cell of `out`. Cell (x, y) is byte
/// `y * width + x`.
typedef void (*tilelife_kernel)(const uint8_t* in, uint8_t* out, size_t width, size_t height,
                                uint64_t generations, void* context);

/// The smallest failing case that was found. It lasts as long as its verdict.
typedef struct tilelife_failure {
  const char* fault;     ///< Such as "wrong_cell".
  const char* mistake;   ///< A well-known one that explains it, such as "torus_edges", or "none".
  tilelife_view board;   ///< The input that shows the fault,
  uint64_t generations;  ///< and after how many generations.
  tilelife_point cell;   ///< The first wrong cell.
  int expected;          ///< Its state in the reference; -1 if no cell is to blame.
  int actual;            ///< Its state in the kernel's output; -1 if there is none.
} tilelife_failure;

typedef struct tilelife_verdict tilelife_verdict;

/// Compares a kernel with the reference engine. If it is at fault, the status is TILELIFE_MISMATCH
/// and tilelife_last_error() is the report. With that status and with TILELIFE_OK, `verdict` gets
/// a handle, unless it is NULL.
TILELIFE_API tilelife_status tilelife_verify(tilelife_verdict** verdict, tilelife_kernel kernel,
                                             void* context, const tilelife_options* options);
TILELIFE_API void tilelife_verdict_free(tilelife_verdict* verdict);

/// For people: lines of plain text. It lasts as long as the verdict.
TILELIFE_API const char* tilelife_verdict_report(const tilelife_verdict* verdict);

/// NULL if the kernel passed.
TILELIFE_API const tilelife_failure* tilelife_verdict_failure(const tilelife_verdict* verdict);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
