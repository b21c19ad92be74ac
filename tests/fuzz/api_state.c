/* The calls that the API fuzzer makes on snapshots and saves. */
#include "api_session.h"

/* A snapshot is out of its place during a call, so that a script that calls back cannot destroy it. */
static salvo_status use_snapshot(struct session *session, size_t choice) {
    salvo_snapshot **place = &PICK(session, session->snapshots[session->world == session->worlds[1]]);
    salvo_snapshot *snapshot = *place;
    uint64_t hash = 0;
    *place = NULL;
    salvo_status status = choice == 0 || !snapshot ? salvo_world_snapshot(session->world, &snapshot)
                          : choice == 1            ? salvo_snapshot_hash(snapshot, &hash)
                                                   : salvo_world_restore(session->world, snapshot);
    if (*place || status == SALVO_ERROR_ARGUMENT)
        salvo_snapshot_destroy(snapshot);
    else
        *place = snapshot;
    return status;
}

static salvo_status save_and_load(struct session *session) {
    const void *bytes = NULL;
    size_t size = 0;
    salvo_world *loaded = NULL;
    salvo_status status = salvo_world_save(session->world, NULL, &bytes, &size);
    if (status == SALVO_OK) status = salvo_world_load(session->engine, bytes, size, NULL, &loaded);
    require(status != SALVO_ERROR_FILE, salvo_engine_error(session->engine));
    if (!loaded) return status;
    succeeded(session, salvo_world_step(loaded, 0.1));
    return salvo_world_destroy(loaded);
}

salvo_status call_state(struct session *session) {
    const salvo_replay *replay = NULL;
    size_t choice = draw(session, 7);
    if (choice == 6) return save_and_load(session);
    return choice == 5 ? salvo_world_replay_events(session->world, &replay) : use_snapshot(session, choice);
}
