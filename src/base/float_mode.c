#include "base/float_mode.h"

#include <string.h>

#ifdef FLOAT_MODE_IS_SSE_ALONE

/* mingw-w64's fesetenv neither resets nor restores SSE's mode, so a fenv_t is only room for it. */
_Static_assert(sizeof(fenv_t) >= sizeof(unsigned), "the mode must fit");

void float_mode_set_default(void) {
    _mm_setcsr(SSE_DEFAULT);
}

void float_mode_replace(fenv_t *saved) {
    memcpy(saved, &(unsigned){_mm_getcsr()}, sizeof(unsigned));
    float_mode_set_default();
}

void float_mode_restore(const fenv_t *saved) {
    unsigned mode;
    memcpy(&mode, saved, sizeof mode);
    _mm_setcsr(mode);
}

#else

void float_mode_set_default(void) {
    (void)fesetenv(FE_DFL_ENV);
}

void float_mode_replace(fenv_t *saved) {
    (void)fegetenv(saved);
    float_mode_set_default();
}

void float_mode_restore(const fenv_t *saved) {
    (void)fesetenv(saved);
}

#endif
