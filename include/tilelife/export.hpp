#pragma once

/// Marks what the library exports; every other symbol is hidden.
#define TILELIFE_API __attribute__((visibility("default")))
