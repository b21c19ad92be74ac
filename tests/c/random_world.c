#include "random_world.h"

#include "base/random.h"
#include "sim/timer.h"

#include <check.h>
#include <stdlib.h>

static unsigned pick(struct random_world *world, unsigned count) {
    return (unsigned)(random_next(&world->seed) % count);
}

static vector somewhere(struct random_world *world) {
    return vec_add(world->center, random_vector(&world->seed, 6 * world->size));
}

static void launch_one(struct random_world *world, vector position) {
    static const double speeds[] = {0, 2, 8, 8, 20, 20, 20, 300};
    const struct prefab *prefab =
        &world->bare->prefabs[pick(world, (unsigned)world->bare->catalog.prefabs.count)];
    double speed = speeds[pick(world, COUNT_OF(speeds))] * world->size;
    salvo_launch_def def = bare_launch_def(position, random_vector(&world->seed, speed));
    def.aim = world->bodies[pick(world, RANDOM_BODIES)];
    def.owner = pick(world, 4) == 0 ? world->bodies[pick(world, RANDOM_BODIES)] : 0;
    salvo_id id = bare_launch(world->bare, prefab, def);
    salvo_id timer = 0;
    if (!prefab_listens(prefab, MESSAGE_COLLISION) || !projectile_is_alive(world->bare->world, id)) return;
    struct timer_def fuse = {.owner = id, .delay = random_between(&world->seed, 0, 0.5)};
    struct watch_def watch = {id, world->size, pick(world, 2), 0, DEFAULT_MASK};
    REQUIRE_OK(pick(world, 2) ? timer_start(world->bare->world, &fuse, &timer)
                              : timer_start_watch(world->bare->world, &watch, &timer));
}

static void meddle_in_collision(void *context, salvo_id projectile, enum message message,
                                union message_argument argument) {
    (void)message;
    struct collision *collision = argument.collision;
    struct random_world *world = context;
    struct world *sim = world->bare->world;
    collision->response = (enum response)pick(world, RESPONSE_RIGIDBODY + 1);
    unsigned choice = pick(world, 8);
    if (choice == 0)
        REQUIRE_OK(projectile_set_velocity(sim, projectile, random_vector(&world->seed, 9 * world->size)));
    if (choice == 1) launch_one(world, projectile_position(sim, projectile));
    if (choice == 2 && collision->hit.body)
        REQUIRE_OK(projectile_attach(sim, projectile, collision->hit.body));
    if (choice > 2 && collision->hit.is_target)
        REQUIRE_OK(target_damage(sim, collision->hit.body, &(salvo_damage_def){.amount = 1}));
}

static void meddle_on_time(void *context, salvo_id timer, salvo_id owner, salvo_id target) {
    struct random_world *world = context;
    (void)timer;
    if (target) projectile_explode(world->bare->world, owner);
    REQUIRE_OK(
        projectile_set_velocity(world->bare->world, owner, random_vector(&world->seed, 9 * world->size)));
}

static struct prefab *add_prefab(struct random_world *world, enum response response,
                                 enum steering_kind kind) {
    static const double radii[] = {0, 0, 0.01, 0.05, 0.4};
    struct prefab *prefab = bare_prefab(world->bare);
    prefab->response = response;
    prefab->radius = radii[pick(world, COUNT_OF(radii))] * world->size;
    prefab->start_speed = 10 * world->size;
    prefab->max_life_time = random_between(&world->seed, 10, 50) * world->dt;
    prefab->bounciness = pick(world, 5) / 4.0;
    prefab->friction = pick(world, 3) / 4.0;
    bare_steering(world->bare, prefab, kind)->gravity = 10 * world->size;
    return prefab;
}

static void add_prefabs(struct random_world *world) {
    for (int i = 0; i < PLAIN_PREFABS; i++)
        add_prefab(world, RESPONSE_EXPLODE, i ? STEERING_GRAVITY : STEERING_STRAIGHT);
    for (int response = RESPONSE_DESTROY; response <= RESPONSE_RIGIDBODY; response++)
        add_prefab(world, (enum response)response, STEERING_GRAVITY);
    for (int kind = STEERING_BALLISTIC; kind <= STEERING_TUMBLING; kind++)
        add_prefab(world, (enum response)pick(world, RESPONSE_RIGIDBODY + 1), (enum steering_kind)kind);
    add_prefab(world, RESPONSE_BOUNCE, STEERING_GRAVITY)->steerings->drag = 2;
    add_prefab(world, RESPONSE_BOUNCE, STEERING_GRAVITY)->hits_owner = true;
    add_prefab(world, RESPONSE_EXPLODE, STEERING_HOMING)->hits_only_aim = true;
    add_prefab(world, RESPONSE_EXPLODE, STEERING_GRAVITY)->listens = message_bit(MESSAGE_COLLISION);
    add_prefab(world, RESPONSE_EXPLODE, STEERING_STRAIGHT)->listens = message_bit(MESSAGE_COLLISION);
    add_prefab(world, RESPONSE_EXPLODE, STEERING_STRAIGHT)->mask = UINT64_MAX;

    static const enum shape_kind hulls[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX, SHAPE_COMPOUND};
    random_figure(&world->seed, hulls[pick(world, COUNT_OF(hulls))], world->size / 5, true, &world->hull);
    add_prefab(world, pick(world, 2) ? RESPONSE_EXPLODE : RESPONSE_BOUNCE, STEERING_GRAVITY)->shape =
        world->hull.shape;
    if (pick(world, 2))
        add_prefab(world, RESPONSE_EXPLODE, STEERING_GRAVITY)->target_shape = world->hull.shape;
}

static void add_body(struct random_world *world, size_t index) {
    salvo_body_def def = bare_body_def(world->figures[index].shape, somewhere(world));
    def.rotation = random_rotation(&world->seed);
    def.health = 20;
    def.user_id = index;
    if (pick(world, 3) == 0)
        def.velocity = random_vector(&world->seed, (pick(world, 4) ? 3 : 40) * world->size);
    if (def.shape->kind == SHAPE_PLANE) {
        def.position =
            vec_add_scaled(world->center, quat_rotate(def.rotation, def.shape->as.normal), -7 * world->size);
        def.velocity = vec_scale(def.velocity, 0.02);
    }
    world->bodies[index] = bare_add(world->bare, def, index % 2);
}

struct random_world *random_world_open(uint64_t seed, enum bare_path path, size_t population) {
    static const double sizes[] = {0.2, 1, 1, 30}, ticks[] = {0.1, 1.0 / 60, 1.0 / 60, 1.0 / 240};
    struct random_world *world = calloc(1, sizeof *world);
    if (!world) abort();
    world->seed = seed;
    world->population = population;
    world->size = sizes[pick(world, COUNT_OF(sizes))];
    world->dt = ticks[pick(world, COUNT_OF(ticks))];
    world->center = pick(world, 4) ? vec_zero() : random_vector(&world->seed, 10000);
    world->bare = bare_world_open(
        path,
        &(struct hooks){.context = world, .message = meddle_in_collision, .timer_fired = meddle_on_time});
    add_prefabs(world);
    /* A plane that moves leaves the cull nothing to do, so most worlds have none. */
    bool has_planes = pick(world, 3) == 0;
    for (size_t i = 0; i < RANDOM_BODIES; i++) {
        enum shape_kind kind = (enum shape_kind)(i % (SHAPE_COMPOUND + 1));
        if (kind == SHAPE_PLANE && !has_planes) kind = SHAPE_MESH;
        random_figure(&world->seed, kind, world->size * random_between(&world->seed, 0.2, i ? 2 : 5),
                      !has_planes || i > 5, &world->figures[i]);
        add_body(world, i);
    }
    return world;
}

static void disturb_body(struct random_world *world, size_t index) {
    struct world *sim = world->bare->world;
    salvo_id id = world->bodies[index];
    salvo_body_info info;
    if (!body_is_alive(sim, id)) {
        add_body(world, index);
        return;
    }
    if (world->figures[index].shape->reach == INFINITY) return;
    REQUIRE_OK(body_read(sim, id, &info));
    vector nearby = vec_add(info.position, random_vector(&world->seed, world->size / 2));
    quaternion turned_a_little =
        quat_multiply(quat_from_turn(random_vector(&world->seed, 0.1)), info.rotation);
    switch (pick(world, 6)) {
    case 0: body_remove(sim, id); break;
    case 1: REQUIRE_OK(body_teleport(sim, id, &nearby, NULL)); break;
    case 2: REQUIRE_OK(body_move_to(sim, id, &nearby, NULL)); break;
    case 3: REQUIRE_OK(body_move_to(sim, id, &nearby, &turned_a_little)); break;
    case 4: REQUIRE_OK(body_set_velocity(sim, id, vec_zero())); break;
    default: REQUIRE_OK(body_set_velocity(sim, id, random_vector(&world->seed, 3 * world->size))); break;
    }
}

void random_world_step(struct random_world *world) {
    disturb_body(world, pick(world, RANDOM_BODIES));
    for (size_t i = world_projectile_count(world->bare->world); i < world->population; i++)
        launch_one(world, somewhere(world));
    static const double stretches[] = {0, 0.3, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    REQUIRE_OK(world_step(world->bare->world, world->dt * stretches[pick(world, COUNT_OF(stretches))]));
}

void random_world_close(struct random_world *world) {
    bare_world_close(world->bare);
    for (size_t i = 0; i < RANDOM_BODIES; i++)
        shape_release(world->figures[i].shape);
    shape_release(world->hull.shape);
    free(world);
}

static bool same_event(const salvo_event *a, const salvo_event *b) {
    return a->type == b->type && a->time == b->time && a->projectile == b->projectile && a->body == b->body &&
           vec_equal(a->position, b->position) && vec_equal(a->point, b->point) &&
           vec_equal(a->normal, b->normal) && vec_equal(a->vector, b->vector) &&
           a->started_inside == b->started_inside;
}

void require_same_step(const struct bare_world *a, const struct bare_world *b, uint64_t seed, int step) {
    salvo_events ours = world_events(a->world), theirs = world_events(b->world);
    for (size_t i = 0; i < ours.count && i < theirs.count; i++) {
        const salvo_event *one = salvo_event_at(ours, i), *other = salvo_event_at(theirs, i);
        REQUIRE(same_event(one, other),
                "world %d, step %d: type %d of prefab %u on body %d at %.12f, against type %d of prefab %u "
                "on body %d at %.12f",
                (int)seed, step, one->type, one->prefab, (int)one->body_user_id, one->time, other->type,
                other->prefab, (int)other->body_user_id, other->time);
        REQUIRE(i == 0 || salvo_event_at(ours, i - 1)->time <= one->time, "world %d: events are out of order",
                (int)seed);
        REQUIRE(isfinite(vec_length(one->position) + vec_length(one->vector)), "world %d: NaN", (int)seed);
    }
    REQUIRE(ours.count == theirs.count, "world %d, step %d: %zu events against %zu", (int)seed, step,
            ours.count, theirs.count);
    REQUIRE(world_hash(a->world) == world_hash(b->world), "world %d, step %d: the hashes differ", (int)seed,
            step);
}
