#include "sim/world.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/rules/actions.h"
#include "sim/space/body_index.h"
#include "sim/space/bounds.h"
#include "sim/step/rewind.h"
#include "sim/step/step.h"
#include "sim/store/check.h"
#include "sim/validate.h"

#define LONGEST_STEP 3600.0

salvo_world_def world_default_def(void) {
    return (salvo_world_def){.size = sizeof(salvo_world_def),
                             .gravity = 9.81,
                             .up = {0, 1, 0},
                             .air_density = 1.225,
                             .speed_of_sound = 340.3,
                             .max_projectiles = 2000000,
                             .max_event_chain = 100000,
                             .max_timers = 8000000,
                             .events = UINT64_MAX,
                             .max_replay_events = 100000};
}

static salvo_status check_settings(struct error *error, salvo_world_def *settings) {
    TRY(check_range(error, "gravity", settings->gravity, -MAX_MAGNITUDE, MAX_MAGNITUDE));
    /* A snapshot or a save gives one that has been normalised, and doing that again could change its last
     * bit. */
    if (!(fabs(vec_dot(settings->up, settings->up) - 1) < 1e-15))
        TRY(check_direction(error, "up", settings->up, &settings->up));
    TRY(bounds_check(error, settings));
    TRY(check_coordinates(error, "wind", settings->wind));
    TRY(check_range(error, "airDensity", settings->air_density, 0, MAX_MAGNITUDE));
    TRY(check_range(error, "speedOfSound", settings->speed_of_sound, 1e-3, MAX_MAGNITUDE));
    TRY(check_range(error, "history", settings->history, 0, LONGEST_HISTORY));
    TRY(check_range(error, "plane", settings->plane, SALVO_PLANE_NONE, SALVO_PLANE_XZ));
    TRY(check_range(error, "maxProjectiles", settings->max_projectiles, 0, MAX_SLOTS));
    TRY(check_range(error, "maxEventChain", settings->max_event_chain, 1, INT32_MAX));
    TRY(check_range(error, "maxReplayEvents", (double)settings->max_replay_events, 0, MAX_SLOTS));
    return check_range(error, "maxTimers", settings->max_timers, 0, MAX_SLOTS);
}

salvo_status world_create(struct catalog *catalog, const salvo_world_def *def, const struct hooks *hooks,
                          struct world **world) {
    salvo_world_def settings = *def;
    TRY(check_settings(&catalog->error, &settings));
    *world = memory_new(&catalog->allocator, 1, sizeof **world);
    if (!*world) return error_out_of_memory(&catalog->error);
    (*world)->env.catalog = catalog;
    (*world)->env.allocator = &catalog->allocator;
    (*world)->env.settings = settings;
    (*world)->env.perform_actions = actions_perform;
    (*world)->env.catch_up = rewind_catch_up;
    if (hooks) (*world)->env.hooks = *hooks;
    return SALVO_OK;
}

void world_destroy(struct world *world) {
    if (!world) return;
    ASSERT(!world_is_busy(world));
    const salvo_allocator *allocator = world->env.allocator;
    frame_free(allocator, &world->frame);
    frame_free(allocator, &world->cache.ghost_frame);
    frame_free(allocator, &world->cache.past_frame);
    history_free(allocator, &world->state.history);
    projectiles_free(allocator, &world->state.projectiles);
    bodies_free(allocator, &world->state.bodies);
    array_free(allocator, &world->state.zones.all);
    sets_free(allocator, &world->cache.index);
    timers_free(allocator, &world->state.timers);
    timers_free(allocator, &world->cache.ghost_timers);
    array_free(allocator, &world->cache.movers.boxes);
    array_free(allocator, &world->cache.movers.slots);
    array_free(allocator, &world->cache.movers.words);
    array_free(allocator, &world->cache.movers.occupants);
    keys_free(allocator, &world->state.keys);
    array_free(allocator, &world->state.updating);
    array_free(allocator, &world->state.raised);
    array_free(allocator, &world->state.reported);
    tree_free(allocator, &world->cache.projectile_index.tree);
    array_free(allocator, &world->cache.projectile_index.members);
    array_free(allocator, &world->cache.projectile_index.strays);
    array_free(allocator, &world->cache.projectile_index.boxes);
    array_free(allocator, &world->cache.ranked);
    array_free(allocator, &world->cache.kernel_scratch);
    array_free(allocator, &world->cache.drawing.ids);
    array_free(allocator, &world->cache.drawing.prefabs);
    array_free(allocator, &world->cache.drawing.numbers);
    array_free(allocator, &world->cache.drawing.groups);
    memory_free(allocator, world, 1, sizeof *world);
}

const salvo_world_def *world_settings(const struct world *world) {
    return &world->env.settings;
}

bool world_is_busy(const struct world *world) {
    return world->frame.stepping || world->frame.defer_depth > 0 || is_predicting(world);
}

double world_time(const struct world *world) {
    return world->state.clock.shown;
}

double world_step_start(const struct world *world) {
    return world->frame.stepping ? world->state.clock.step_start : world->state.clock.step_end;
}

double world_step_end(const struct world *world) {
    return world->state.clock.step_end;
}

uint64_t world_step_count(const struct world *world) {
    return world->state.keys.epoch;
}

size_t world_projectile_count(const struct world *world) {
    return world->state.projectiles.count;
}

void world_watch_object(struct world *world, salvo_id object) {
    struct projectile *p = projectiles_find(&world->state.projectiles, object);
    struct body *body = bodies_find_readable(world, object);
    if (p) p->watched = true;
    if (body) body->watched = true;
}

static void refresh_flight(struct world *world, struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    bool is_held = movement_of(steering)->poses || p->supported || p->state == SALVO_RIGIDBODY;
    double now = flight_now(world, p);
    if (!prefab_of(world, p)->auto_rotate && !p->posed)
        flight_pose(world, p, now, flight_rotation(world, p, now), vec_zero());
    if (prefab_of(world, p)->auto_rotate && !is_held) p->posed = false;
    projectiles_drop_tuning(&world->state.projectiles, p);
    steering_register(world, p);
    flight_renew(world, p);
}

void world_refresh_prefabs(struct world *world) {
    bool has_new_updates = false;
    const struct projectile_store *store = &world->state.projectiles;
    for (struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        if (!prefab_of(world, p)->changed) continue;
        projectiles_fetch_ahead(store, p->slot);
        refresh_flight(world, p);
        has_new_updates |= !p->updating && prefab_listens(prefab_of(world, p), MESSAGE_UPDATE);
    }
    if (has_new_updates) remember_failure(world, world_list_updating(world));
}

bool world_list_updating(struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    id_list *updating = &world->state.updating;
    world->cache.ranked.count = 0;
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        if (!p->updating && !prefab_listens(prefab_of(world, p), MESSAGE_UPDATE)) continue;
        if (!array_push(world->env.allocator, &world->cache.ranked,
                        (struct ranked_id){0, p->serial, projectile_id(p)}))
            return false;
    }
    if (!array_reserve(world->env.allocator, updating, world->cache.ranked.count)) return false;
    sort_ranked(world);
    updating->count = world->cache.ranked.count;
    for (size_t i = 0; i < updating->count; i++) {
        updating->items[i] = world->cache.ranked.items[i].id;
        projectiles_find(store, updating->items[i])->updating = true;
    }
    return true;
}

static salvo_status report_trouble(struct world *world) {
    bool lost_something = world->env.lost_something;
    bool host_erred = world->env.host_erred;
    world->env.lost_something = world->env.host_erred = false;
    if (lost_something)
        return error_set(error_of(world), SALVO_ERROR_MEMORY,
                         "out of memory: some of the step's events were lost");
    if (!host_erred) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "%s; the step took it as a miss",
                     world->env.host_fault.message);
}

salvo_status world_step(struct world *world, double dt) {
    TRY(check_range(error_of(world), "dt", dt, 0, LONGEST_STEP));
    if (world_is_busy(world))
        return error_set(error_of(world), SALVO_ERROR_STATE,
                         "a world cannot be stepped from inside its own callbacks");
    step_run(world, dt);
    /* Once memory has run out, a timer may be missing from its queue. */
    const char *broken = HAS_ASSERTIONS && !world->env.lost_something ? world_validate(world) : NULL;
    if (broken) assertion_failed(__FILE__, __LINE__, broken);
    return report_trouble(world);
}

uint64_t world_take_work(struct world *world) {
    uint64_t work = world->env.work;
    world->env.work = 0;
    return work;
}
