// What the C tests share. They are C99, so that they see the header as a C compiler does.

#ifndef TILELIFE_TESTS_CAPI_CHECK_H
#define TILELIFE_TESTS_CAPI_CHECK_H

#include <stdint.h>

#include "tilelife/tilelife.h"

/// Each ends the program, naming its place, unless its argument is as it says.
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == TILELIFE_OK)
#define CHECK_FAILS(status, cause, call) CHECK((call) == (status) && last_error_has(cause))

void check(int holds, const char* condition, const char* file, int line);
int last_error_has(const char* cause);

/// Options from keys and values, which alternate up to a NULL.
tilelife_options* options_with(const char* key, ...);

/// Rows of 0 and 1, about a third of them alive.
void fill_at_random(uint8_t* cells, size_t count);

/// B3/S23 by the book, as a tilelife_kernel. The edges wrap if `torus` is not NULL.
void plain_life(const uint8_t* in, uint8_t* out, size_t width, size_t height, uint64_t generations,
                void* torus);

#endif
