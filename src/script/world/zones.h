/* Zones' handles, definitions and messages. */
#ifndef SALVO_SCRIPT_WORLD_ZONES_H
#define SALVO_SCRIPT_WORLD_ZONES_H

#include "script/world/handle.h"

/* The values that a zone was given, which its definition then leaves alone. The first three can change, and
 * follow a reload unless they are its own. */
enum zone_value {
    ZONE_ACCELERATION = 1,
    ZONE_PULL = 2,
    ZONE_TIME_SCALE = 4,
    ZONE_MAX_LIFE_TIME = 8,
    ZONE_AFFECTS = 16,
    ZONE_MASK = 32
};

/* It ends with NULL. */
extern const char *const zone_affects_names[];

/* Both may raise. The first takes a name or a definition. */
struct compiled_def *zone_definition_find(lua_State *L, salvo_engine *engine, int index);
/* Pushes the handle. `compiled` may be NULL. */
salvo_status zone_handle_add(lua_State *L, salvo_world *world, salvo_zone_def def, unsigned given,
                             struct compiled_def *compiled);

/* Sends onEnter or onLeave, to the definition's parts and then to the function that addZone was given. */
void zone_tell(salvo_world *world, salvo_id zone, enum message message, salvo_id other);
/* Gives live zones the values of definitions that have changed. */
void zones_refresh(salvo_world *world);

#endif
