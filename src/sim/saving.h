/* The simulation's share of a snapshot and a save. */
#ifndef SALVO_SIM_SAVING_H
#define SALVO_SIM_SAVING_H

#include "sim/save/fields.h"
#include "sim/save/references.h"
#include "sim/save/world_copy.h"
#include "sim/store/hooks.h"

struct world;

/* Its host's callbacks and which events it keeps are left as they are. */
void archive_settings(struct archive *archive, salvo_world_def *settings);
/* To read, the world must be new. If that fails, it is fit only for world_destroy. */
void archive_world(struct references *references, struct world *world);

/* Sets the flag of each prefab that archive_world will refer to, by the catalog's numbers. */
void world_mark_prefabs(const struct world *world, bool *is_used);
/* The last step's events and then those raised since, from 0. NULL past the last. */
salvo_event *world_kept_event(struct world *world, size_t index);
/* Appends the projectiles that no script has met, and whose owner is a body that is gone. */
salvo_status world_list_orphans(struct world *world, id_list *ids);

#endif
