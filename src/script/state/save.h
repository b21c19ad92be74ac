/* A world as bytes that another process, machine or release can open. */
#ifndef SALVO_SCRIPT_STATE_SAVE_H
#define SALVO_SCRIPT_STATE_SAVE_H

#include "script/world/script_world.h"
#include "sim/saving.h"

/* What the world was given that a save cannot hold, so that a load can ask for it again. */
enum saved_need {
    NEEDS_SWEEP = 1,
    NEEDS_TRACKER = 2
};

/* The bytes are left in the engine's `saved`. It may raise. */
salvo_status world_save(lua_State *L, salvo_world *world, struct known_shapes known);

#endif
