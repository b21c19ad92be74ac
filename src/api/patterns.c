/* Bullet patterns, and cancelling shots. */
#include "api/api.h"
#include "sim/play.h"
#include "sim/timer.h"

#include <inttypes.h>

void salvo_play_def_init(salvo_play_def *def, size_t size) {
    salvo_play_def defaults = play_default_def();
    api_write_def(def, size, &defaults, sizeof defaults);
}

void salvo_cancel_def_init(salvo_cancel_def *def, size_t size) {
    salvo_cancel_def defaults = {.radius = INFINITY};
    api_write_def(def, size, &defaults, sizeof defaults);
}

salvo_status salvo_play(salvo_world *world, const char *pattern, const salvo_play_def *def, salvo_id *play) {
    WORLD_ENTRY(world, salvo_play(world, pattern, def, play));
    if (play) *play = 0;
    TRY(api_check_change(world));
    TRY(api_check_pointer(world->engine, pattern, "pattern"));
    salvo_play_def whole = play_default_def();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    salvo_id id = 0;
    TRY(play_create(world->sim, pattern, &whole, &id));
    if (play) *play = id;
    play_start(world->sim, id);
    return SALVO_OK;
}

bool salvo_play_is_alive(salvo_world *world, salvo_id play) {
    WORLD_ENTRY_AS(bool, world, salvo_play_is_alive(world, play));
    return api_check_world(world) == SALVO_OK && play_is_alive(world->sim, play);
}

salvo_status salvo_play_cancel(salvo_world *world, salvo_id play) {
    WORLD_ENTRY(world, salvo_play_cancel(world, play));
    TRY(api_check_change(world));
    if (!play_is_alive(world->sim, play))
        return error_set(&world->engine->catalog.error, SALVO_ERROR_STALE_ID,
                         "%" PRIu64 " is not the id of a pattern that is playing in this world", play);
    timer_cancel(world->sim, play);
    return SALVO_OK;
}

salvo_status salvo_world_cancel_shots(salvo_world *world, const salvo_cancel_def *def, size_t *count) {
    WORLD_ENTRY(world, salvo_world_cancel_shots(world, def, count));
    size_t cancelled = 0;
    if (count) *count = 0;
    TRY(api_check_change(world));
    salvo_cancel_def whole = salvo_cancel_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    return world_cancel_shots(world->sim, &whole, count ? count : &cancelled);
}
