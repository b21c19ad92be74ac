/* The C fields of handles and hits, in a save or a hash. */
#ifndef SALVO_SCRIPT_STATE_HANDLE_ARCHIVE_H
#define SALVO_SCRIPT_STATE_HANDLE_ARCHIVE_H

#include "script/world/handle.h"
#include "script/world/hit_value.h"
#include "sim/saving.h"

/* The classes of handles, in the order in which a diff looks at them. It ends with NULL. */
extern const struct class *const handle_classes[];
unsigned handle_class_number(const struct class *class);
size_t handle_class_size(const struct class *class);

/* All but its class, its id, its definition and whether it is alive. A hash leaves out a dead one's last
 * values, which depend on whether a script met it while it lived. */
void archive_handle(struct references *references, struct handle *handle);
void archive_hit(struct archive *archive, struct hit_value *value);

/* Whether a user value is saved. A dead timer or target calls nothing again. */
bool handle_slot_is_state(const struct handle *handle, int slot);
/* What a path calls it. */
const char *handle_slot_name(const struct handle *handle, int slot);
/* Such as `weapon 12 "bow"`. */
void handle_spell(const struct handle *handle, char *text, size_t size);

#endif
