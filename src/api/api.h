/* What the files that implement salvo.h share. */
#ifndef SALVO_API_API_H
#define SALVO_API_API_H

#include "script/world/script_world.h"

/* The first line of each function of salvo.h that calculates, or may call the host. The world may be NULL. */
#define WORLD_ENTRY(world, call) HOST_ENTRY(salvo_world_engine(world), call)
#define WORLD_ENTRY_AS(type, world, call) HOST_ENTRY_AS(type, salvo_world_engine(world), call)

/* Whether the engine can be called now. For NULL there is nowhere to leave a message. */
salvo_status api_check_engine(salvo_engine *engine);
salvo_status api_check_world(salvo_world *world);
/* The same for a call that changes the world. */
salvo_status api_check_change(salvo_world *world);
salvo_status api_check_pointer(salvo_engine *engine, const void *pointer, const char *name);

/* Fails if anything is running that could be using what is about to be destroyed. */
salvo_status api_check_idle(salvo_engine *engine, const char *what);
salvo_status api_find_event(salvo_world *world, size_t index, const salvo_event **event);
/* Its place in the last lists of salvo_world_replay_events. */
salvo_status api_find_replay_event(salvo_world *world, const salvo_event *event, size_t *index);
/* Also checks that the Lua in this process is the right one. */
salvo_status api_read_engine_def(const salvo_engine_def *given, salvo_engine_def *def);

/* Lays a host's def, which may be older and so smaller, or NULL, over one that holds the defaults. */
salvo_status api_read_def(struct error *error, const void *given, void *def, size_t size);
/* The other way round, for ..._init. */
void api_write_def(void *def, size_t size, const void *defaults, size_t defaults_size);

salvo_launch_def api_default_launch_def(void);
/* Drops the shapes that only the engine still holds. */
void api_sweep_shapes(salvo_engine *engine);

#endif
