/* The events that a replay cancelled and added. */
#include "api/api.h"
#include "script/runtime/call.h"
#include "script/world/json.h"

bool salvo_world_is_replaying(const salvo_world *world) {
    return world && world->sim && world->replay.is_replaying;
}

salvo_status salvo_world_replay_events(salvo_world *world, const salvo_replay **replay) {
    WORLD_ENTRY(world, salvo_world_replay_events(world, replay));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)replay, "replay"));
    TRY(replay_list(world));
    replay_confirm(world);
    *replay = &world->replay.answer;
    return SALVO_OK;
}

salvo_status api_find_replay_event(salvo_world *world, const salvo_event *event, size_t *index) {
    TRY(api_check_world(world));
    *index = ((uintptr_t)event - (uintptr_t)world->replay.listed.items) / sizeof *event;
    if (*index < world->replay.listed.count && event == &world->replay.listed.items[*index]) return SALVO_OK;
    return error_set(
        &world->engine->catalog.error, SALVO_ERROR_ARGUMENT,
        "event must point into the lists of salvo_world_replay_events, since the last step or restore");
}

struct json_job {
    salvo_world *world;
    size_t index;
};

static salvo_status write_json(lua_State *L, void *context) {
    const struct json_job *job = context;
    replay_push_extras(L, job->world, job->index);
    write_event_json(L, job->world, &job->world->replay.listed.items[job->index]);
    return SALVO_OK;
}

salvo_status salvo_replay_event_json(salvo_world *world, const salvo_event *event, const char **json) {
    WORLD_ENTRY(world, salvo_replay_event_json(world, event, json));
    struct json_job job = {world, 0};
    TRY(api_find_replay_event(world, event, &job.index));
    TRY(api_check_pointer(world->engine, (const void *)json, "json"));
    TRY(call_from_host(world->engine, BUDGET_NONE, write_json, &job));
    *json = world->engine->text.items;
    return SALVO_OK;
}
