#include "sim/world.h"

#include "base/random.h"
#include "sim/steering/steering.h"
#include "sim/step/step.h"
#include "sim/store/check.h"

#include <stdlib.h>

salvo_world_def world_default_def(void) {
    return (salvo_world_def){.size = sizeof(salvo_world_def),
                             .gravity = 9.81,
                             .up = {0, 1, 0},
                             .air_density = 1.225,
                             .speed_of_sound = 340.3,
                             .max_projectiles = 2000000,
                             .max_event_chain = 100000,
                             .max_timers = 8000000,
                             .events = UINT64_MAX};
}

static salvo_status check_settings(struct error *error, salvo_world_def *settings) {
    TRY(check_range(error, "gravity", settings->gravity, -MAX_MAGNITUDE, MAX_MAGNITUDE));
    TRY(check_direction(error, "up", settings->up, &settings->up));
    TRY(check_coordinates(error, "wind", settings->wind));
    TRY(check_range(error, "airDensity", settings->air_density, 0, MAX_MAGNITUDE));
    TRY(check_range(error, "speedOfSound", settings->speed_of_sound, 1e-3, MAX_MAGNITUDE));
    TRY(check_range(error, "plane", settings->plane, SALVO_PLANE_NONE, SALVO_PLANE_XZ));
    TRY(check_range(error, "maxProjectiles", settings->max_projectiles, 0, MAX_SLOTS));
    TRY(check_range(error, "maxEventChain", settings->max_event_chain, 1, INT32_MAX));
    return check_range(error, "maxTimers", settings->max_timers, 0, MAX_SLOTS);
}

salvo_status world_create(struct catalog *catalog, const salvo_world_def *def, const struct hooks *hooks,
                          struct world **world) {
    salvo_world_def settings = *def;
    TRY(check_settings(&catalog->error, &settings));
    *world = memory_new(&catalog->allocator, 1, sizeof **world);
    if (!*world) return error_out_of_memory(&catalog->error);
    (*world)->catalog = catalog;
    (*world)->allocator = &catalog->allocator;
    (*world)->settings = settings;
    if (hooks) (*world)->hooks = *hooks;
    return SALVO_OK;
}

void world_destroy(struct world *world) {
    if (!world) return;
    const salvo_allocator *allocator = world->allocator;
    timeline_free(allocator, &world->timeline);
    timeline_free(allocator, &world->spare_timeline);
    fleet_free(allocator, &world->fleet);
    bodies_free(allocator, &world->bodies);
    pool_free(allocator, &world->timers, sizeof(struct timer));
    array_free(allocator, &world->movers.words);
    array_free(allocator, &world->movers.occupants);
    array_free(allocator, &world->updating);
    array_free(allocator, &world->raised);
    array_free(allocator, &world->reported);
    array_free(allocator, &world->ranked);
    array_free(allocator, &world->kernel_scratch);
    array_free(allocator, &world->drawing.ids);
    array_free(allocator, &world->drawing.prefabs);
    array_free(allocator, &world->drawing.numbers);
    memory_free(allocator, world, 1, sizeof *world);
}

const salvo_world_def *world_settings(const struct world *world) {
    return &world->settings;
}

bool world_is_busy(const struct world *world) {
    return world->timeline.stepping || world->timeline.message_depth > 0 || world->ghost;
}

double world_time(const struct world *world) {
    return world->timeline.shown;
}

double world_step_start(const struct world *world) {
    return world->timeline.stepping ? world->timeline.step_start : world->timeline.step_end;
}

double world_step_end(const struct world *world) {
    return world->timeline.step_end;
}

size_t world_projectile_count(const struct world *world) {
    return world->fleet.count;
}

void world_watch_object(struct world *world, salvo_id object) {
    struct projectile *p = fleet_find(&world->fleet, object);
    struct body *body = bodies_find_readable(world, object);
    if (p) p->watched = true;
    if (body) body->watched = true;
}

static uint64_t stream_seed(const struct world *world, enum id_kind kind, uint64_t serial) {
    return random_nth(random_nth(world->settings.seed, kind), serial);
}

uint64_t projectile_random(const struct world *world, struct projectile *p) {
    return random_nth(stream_seed(world, ID_PROJECTILE, p->serial), p->random_count++);
}

uint64_t world_random(struct world *world, salvo_id object) {
    /* A prediction draws on no stream but its ghost's. */
    struct projectile *p =
        world->ghost ? fleet_at(&world->fleet, GHOST_SLOT) : fleet_find(&world->fleet, object);
    if (p) return projectile_random(world, p);
    struct body *body = bodies_find_readable(world, object);
    if (body) return random_nth(stream_seed(world, ID_BODY, body->serial), body->random_count++);
    return random_nth(stream_seed(world, ID_NONE, 0), world->random_count++);
}

static int by_rank(const void *left, const void *right) {
    const struct ranked_id *a = left;
    const struct ranked_id *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void sort_ranked(struct world *world) {
    if (world->ranked.count > 1)
        qsort(world->ranked.items, world->ranked.count, sizeof(struct ranked_id), by_rank);
}

/* Puts the list back in launch order after some have joined it late. */
static void sort_updating(struct world *world) {
    id_list *updating = &world->updating;
    world->ranked.count = 0;
    if (!array_reserve(world->allocator, &world->ranked, updating->count)) return;
    for (size_t i = 0; i < updating->count; i++) {
        const struct projectile *p = fleet_find(&world->fleet, updating->items[i]);
        if (p)
            world->ranked.items[world->ranked.count++] = (struct ranked_id){0, p->serial, updating->items[i]};
    }
    sort_ranked(world);
    updating->count = world->ranked.count;
    for (size_t i = 0; i < updating->count; i++)
        updating->items[i] = world->ranked.items[i].id;
}

static void refresh_flight(struct world *world, struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    bool is_held =
        (steering && steering->kind == STEERING_TUMBLING) || p->supported || p->state == SALVO_RIGIDBODY;
    double now = flight_now(world, p);
    if (!prefab_of(world, p)->auto_rotate && !p->posed)
        flight_pose(world, p, now, flight_rotation(world, p, now), vec_zero());
    if (prefab_of(world, p)->auto_rotate && !is_held) p->posed = false;
    fleet_drop_tuning(&world->fleet, p);
    steering_file(world, p);
    flight_renew(world, p);
}

void world_refresh_prefabs(struct world *world) {
    size_t updating_before = world->updating.count;
    for (struct projectile *p = fleet_next(&world->fleet, NULL); p; p = fleet_next(&world->fleet, p)) {
        if (!prefab_of(world, p)->changed) continue;
        refresh_flight(world, p);
        if (!p->updating && prefab_listens(prefab_of(world, p), MESSAGE_UPDATE))
            p->updating =
                remember_failure(world, array_push(world->allocator, &world->updating, projectile_id(p)));
    }
    if (world->updating.count > updating_before) sort_updating(world);
}
