#pragma once

// Chooses what Highway compiles. Include it before any of Highway's headers.

#define HWY_WANT_AVX3_DL            // The AVX-512 with funnel shifts.
#define HWY_COMPILE_ALL_ATTAINABLE  // Also what the baseline makes redundant, so it can be forced.
#define HWY_BROKEN_EMU128 1         // The fallback is plain words, not emulated vectors.
#define HWY_IS_DEBUG_BUILD 0        // Its assertions would need its library.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | TILELIFE_NEON | HWY_SCALAR))

// Highway's target for NEON without the cryptography extension, which was HWY_NEON until 1.0.3.
#define TILELIFE_NEON (HWY_NEON_WITHOUT_AES != 0 ? HWY_NEON_WITHOUT_AES : HWY_NEON)

// Every 64-bit Arm has NEON. This turns off Highway's detection there, which would compile NEON as
// an optional target and ask for the cryptography extension with it.
#ifdef __aarch64__
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

#include <hwy/detect_targets.h>

#ifndef HWY_NEON_WITHOUT_AES
#define HWY_NEON_WITHOUT_AES 0
#endif
