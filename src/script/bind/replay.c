#include "script/bind/replay.h"

#include "script/runtime/arguments.h"
#include "script/world/script_world.h"

/* A host's finalizer may run at any allocation and step the world, which empties the list. */
static void push_list(lua_State *L, salvo_world *world, size_t first, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && first + i < world->replay.listed.count; i++) {
        replay_push_event(L, world, first + i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

int world_replay_events(lua_State *L) {
    salvo_world *world = open_world_self(L);
    script_check(L, world->engine, replay_list(world));
    salvo_replay answer = world->replay.answer;
    push_list(L, world, 0, answer.cancelled.count);
    push_list(L, world, answer.cancelled.count, answer.added.count);
    lua_pushboolean(L, answer.is_complete);
    replay_confirm(world);
    return 3;
}
