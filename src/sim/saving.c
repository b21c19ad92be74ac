#include "sim/saving.h"

#include "sim/save/body_archive.h"
#include "sim/save/event_archive.h"
#include "sim/save/history_archive.h"
#include "sim/save/key_archive.h"
#include "sim/save/pool_archive.h"
#include "sim/save/projectile_archive.h"
#include "sim/save/timer_archive.h"
#include "sim/save/zone_archive.h"
#include "sim/space/bounds.h"
#include "sim/validate.h"
#include "sim/world.h"

void archive_settings(struct archive *archive, salvo_world_def *settings) {
    archive_begin_object(archive, "the world's options", 0, NULL);
    INTEGER("seed", settings->seed, UINT64_MAX);
    AMOUNT("gravity", settings->gravity);
    VECTOR("up", settings->up);
    VECTOR("wind", settings->wind);
    AMOUNT("airDensity", settings->air_density);
    AMOUNT("speedOfSound", settings->speed_of_sound);
    settings->plane = (salvo_plane)archive_integer(archive, "plane", settings->plane, SALVO_PLANE_XZ);
    INTEGER("maxProjectiles", settings->max_projectiles, UINT32_MAX);
    INTEGER("maxEventChain", settings->max_event_chain, UINT32_MAX);
    INTEGER("maxTimers", settings->max_timers, UINT32_MAX);
    if (archive_has(archive, 2)) AMOUNT("history", settings->history);
    if (archive_stores(archive)) INTEGER("events", settings->events, UINT64_MAX);
    if (archive_stores(archive)) INTEGER("maxReplayEvents", settings->max_replay_events, MAX_SLOTS);
    if (archive_has(archive, 2) && (archive_stores(archive) || world_has_bounds(settings))) {
        VECTOR("the min of bounds", settings->bounds_min);
        VECTOR("the max of bounds", settings->bounds_max);
    }
}

static void archive_clock(struct archive *archive, struct world *world) {
    struct clock *clock = &world->state.clock;
    archive_begin_object(archive, "the world", 0, NULL);
    clock->shown = clock->step_end = NUMBER("time", clock->now, 0, 1e15);
    NUMBER("the start of the last step", clock->step_start, 0, clock->now);
    clock->dt = archive_reads(archive) ? clock->now - clock->step_start : clock->dt;
    if (archive_reads(archive))
        world->cache.index.from = world->cache.index.until = world->cache.index.looked_ahead = clock->now;
}

/* They come after the objects, so that a diff names an object that is missing before it names a count. */
static void archive_counters(struct archive *archive, struct world *world) {
    struct state *state = &world->state;
    archive_begin_object(archive, "the world's counters", 0, NULL);
    INTEGER("the count of random draws", state->random_count, UINT64_MAX);
    INTEGER("the count of launches", state->projectiles.launches, MOST_LAUNCHES / 2);
    INTEGER("the count of bodies added", state->bodies.added, MOST_SERIALS);
    INTEGER("the count of timers started", state->timers.started, MOST_SERIALS);
    if (archive_has(archive, 2)) {
        INTEGER("its replicator", state->replication.replicator, UINT64_MAX);
        FLAG("cosmetic", state->replication.is_cosmetic);
    }
    archive_key_store(archive, &state->keys);
    archive_free_projectiles(archive, world);
    archive_free_items(archive, "the free slots of bodies", &state->bodies.pool, sizeof(struct body),
                       offsetof(struct body, generation));
    archive_free_items(archive, "the free slots of timers", &state->timers.pool, sizeof(struct timer),
                       offsetof(struct timer, generation));
}

void archive_world(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    archive_clock(archive, world);
    archive_pool_size(archive, "timers", &world->state.timers.pool, sizeof(struct timer));
    archive_bodies(references, world);
    if (archive_is_ok(archive)) archive_projectiles(references, world);
    if (archive_is_ok(archive)) archive_zones(references, world);
    if (archive_is_ok(archive)) archive_timers(references, world);
    if (archive_is_ok(archive)) archive_history(references, world);
    if (archive_is_ok(archive)) archive_counters(archive, world);
    archive_events(references, "the last step's event", &world->state.reported);
    archive_events(references, "pending event", &world->state.raised);
    if (!archive_reads(archive) || !archive_is_ok(archive) ||
        !archive_require_memory(archive, world_list_updating(world)))
        return;
    const char *broken = world_validate(world);
    archive_require(archive, !broken, broken);
}

salvo_event *world_kept_event(struct world *world, size_t index) {
    event_list *reported = &world->state.reported, *raised = &world->state.raised;
    if (index < reported->count) return &reported->items[index];
    return index - reported->count < raised->count ? &raised->items[index - reported->count] : NULL;
}

void world_mark_prefabs(const struct world *world, bool *is_used) {
    const struct projectile_store *store = &world->state.projectiles;
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p))
        is_used[p->prefab] = true;
    const salvo_event *event;
    for (size_t i = 0; (event = world_kept_event((struct world *)world, i)) != NULL; i++)
        if (event->prefab) is_used[catalog_find_definition(world->env.catalog, event->prefab)] = true;
}

salvo_status world_list_orphans(struct world *world, id_list *ids) {
    const struct projectile_store *store = &world->state.projectiles;
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        if (p->watched || id_kind(p->owner) != ID_BODY || bodies_find(world, p->owner)) continue;
        if (!array_push(world->env.allocator, ids, projectile_id(p)))
            return error_out_of_memory(error_of(world));
    }
    return SALVO_OK;
}
