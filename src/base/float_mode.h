/* The floating-point mode that every result assumes: round to nearest, subnormals kept, and no traps. Audio
 * and physics code often leaves a thread in another. */
#ifndef SALVO_BASE_FLOAT_MODE_H
#define SALVO_BASE_FLOAT_MODE_H

#include "base/compiler.h"

#include <fenv.h>
#include <stdbool.h>

#define SSE_STICKY_FLAGS 0x3fU
#define SSE_DEFAULT 0x1f80U

/* There only SSE's mode counts: the x87's differs from one C library to the next, and no result depends on
 * it. */
#if defined(_WIN64) && defined(_M_X64) && !defined(_M_ARM64EC)
#define FLOAT_MODE_IS_SSE_ALONE
#include <xmmintrin.h>
#endif

/* It takes a few instructions. On a processor that it does not know it says false, which is only slower. */
static inline bool float_mode_is_default(void) {
#if defined(FLOAT_MODE_IS_SSE_ALONE)
    return (_mm_getcsr() & ~SSE_STICKY_FLAGS) == SSE_DEFAULT;
#elif HAS_EXTENSIONS && defined(__x86_64__)
    enum {
        X87_DEFAULT = 0x37f
    };
    unsigned sse;
    unsigned short x87; /* The C library takes its rounding from here when it reads and writes numbers. */
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    return (sse & ~SSE_STICKY_FLAGS) == SSE_DEFAULT && x87 == X87_DEFAULT;
#elif HAS_EXTENSIONS && defined(__aarch64__)
    unsigned long long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return false;
#endif
}

void float_mode_set_default(void);
/* The same, after saving the thread's mode for float_mode_restore. */
void float_mode_replace(fenv_t *saved);
void float_mode_restore(const fenv_t *saved);

#endif
