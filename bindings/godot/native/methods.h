/* The methods that salvo.h does not say enough to generate. Each list ends with a NULL name. */
#ifndef SALVO_GODOT_METHODS_H
#define SALVO_GODOT_METHODS_H

#include "raw.h"

extern const struct method host_methods[], body_methods[], value_methods[], drawing_methods[];

/* To Godot's output, at the file and line of the Lua that the text names, if any. */
void host_report(struct instance *self, salvo_log_level level, const char *origin, const char *text);
void host_close(struct instance *self);

#endif
