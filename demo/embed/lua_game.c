/* A game that already has a Lua 5.4 state. Its C steps a world that its scripts fill. */
#include <salvo.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static void check(salvo_engine *engine, salvo_status status) {
    if (status == SALVO_OK) return;
    fprintf(stderr, "%s\n", engine ? salvo_engine_error(engine) : salvo_status_text(status));
    exit(EXIT_FAILURE);
}

static void check_lua(lua_State *lua, int status) {
    if (status == LUA_OK) return;
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    exit(EXIT_FAILURE);
}

/* One of the game's own functions, which takes a world from a script. */
static int count_in_c(lua_State *lua) {
    salvo_world *world = salvo_world_from_lua(lua, 1);
    luaL_argexpected(lua, world, 1, "world");
    lua_pushinteger(lua, (lua_Integer)salvo_world_projectile_count(world));
    return 1;
}

int main(void) {
    lua_State *lua = luaL_newstate();
    if (!lua) return EXIT_FAILURE;
    luaL_openlibs(lua);

    salvo_engine *engine = NULL;
    salvo_world *world = NULL;
    check(NULL, salvo_engine_open(lua, NULL, &engine));
    check(engine, salvo_load(engine, "arsenal.lua"));
    check(engine, salvo_world_create(engine, NULL, &world));

    check_lua(lua, luaL_loadfile(lua, "lua_game.lua"));
    check(engine, salvo_world_push(world, lua));
    lua_pushcfunction(lua, count_in_c);
    check_lua(lua, lua_pcall(lua, 2, 0, 0));

    for (int tick = 0; tick < 60; tick++) {
        check(engine, salvo_world_step(world, 1.0 / 60));
        salvo_events events = salvo_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const salvo_event *event = salvo_event_at(events, i);
            if (event->type == SALVO_EVENT_DEATH) printf("C: number %d dies.\n", (int)event->body_user_id);
        }
    }
    /* The engine and its worlds end with the state. */
    lua_close(lua);
    return EXIT_SUCCESS;
}
