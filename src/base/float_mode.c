#include "base/float_mode.h"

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
