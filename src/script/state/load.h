/* Opening a save as a new world. */
#ifndef SALVO_SCRIPT_STATE_LOAD_H
#define SALVO_SCRIPT_STATE_LOAD_H

#include "script/world/script_world.h"
#include "sim/saving.h"

struct load_def {
    const void *bytes;
    size_t size;
    struct known_shapes known;
    salvo_world_def host; /* Only its callbacks and their context are used. */
};

/* At `options` is nil, or a list of the scripts' tracker and onError. On success it pushes the world. It does
 * not raise. */
salvo_status world_load(lua_State *L, salvo_engine *engine, const struct load_def *def, int options,
                        salvo_world **world);

#endif
