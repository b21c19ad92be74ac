/* A projectile's fields and methods. */
#ifndef SALVO_SCRIPT_BIND_PROJECTILE_H
#define SALVO_SCRIPT_BIND_PROJECTILE_H

#include "script/runtime/class.h"

extern const struct binding projectile_binding;

#endif
